import { fieldsCheck } from "../../runtime/arguments/checks.js";
import { explain } from "../../runtime/arguments/explain.js";
import { outline } from "../../runtime/libraries/foreign-schema.js";
import type { JsonSchema } from "../../runtime/schema/json-schema.js";
import { defineTool } from "../../runtime/tools/define-tool.js";
import type { CallContext } from "../../runtime/types/context.js";
import type { AnyTool } from "../../runtime/types/tool.js";
import { type Fields, kindOf } from "../../runtime/values.js";

/** A tool whose arguments are a flat object, with no constraint but their types. */
export function facadeTool(definition: {
  name: string;
  description: string;
  properties: Record<string, JsonSchema>;
  required: string[];
  func(args: Fields, context: CallContext): unknown;
  readOnly?: boolean;
  resultLimit?: number | undefined;
}): AnyTool {
  const { properties, required, ...rest } = definition;
  const inputSchema: JsonSchema = { type: "object", properties, required, additionalProperties: false };
  function validate(value: unknown) {
    const shape = outline(inputSchema);
    // The shape from `outline` does not check keys, so `fieldsCheck` refuses unknown ones.
    const hasFields = fieldsCheck(shape);
    const issues = explain({ ...shape, check: (given) => kindOf(given) === "object" && hasFields(given) }, value);
    return issues.length > 0 ? { issues } : { value };
  }
  return defineTool({ ...rest, inputSchema, schema: { "~standard": { validate } } } as never);
}
