// What a wrapper says about its tool: the runtime's `ToolSpec`, as data and code for `literal` to print.
import { describeInjections } from "../../templates/runtime/arguments/inject.js";
import { mapValues } from "../../templates/runtime/schema/walk.js";
import { without } from "../../templates/runtime/values.js";
import { requestedSchema } from "../model/form.js";
import { type ManifestTool, SCHEMA_KEYS } from "../model/manifest.js";
import type { JsonSchema } from "../model/schema.js";
import type { Export, Origin, Tool } from "../model/tool.js";
import { judgesCode } from "./judges.js";
import { member, propertyKey, RawCode, schemaLiteral } from "./text.js";
import { functionOf, SOURCE } from "./tool-type.js";

/** Each of these adds an import to the wrapper, and gives the code that refers to what is imported. */
export interface WrapperImports {
  /** An export of the user's, or of a package. It must be read lazily, as its module may import the output. */
  exported(exported: Export): string;
  /** Any export of any file in `templates/runtime/`. */
  runtime(name: string): string;
  runtimeType(name: string): string;
}

const lazy = (expression: string): RawCode => new RawCode(`() => ${expression}`);

/** Every other key of the manifest's entry is passed on. */
const NOT_IN_SPEC: (keyof ManifestTool)[] = [
  ...SCHEMA_KEYS,
  ...(["file", "injected", "needs", "natives", "resultRules", "schemas", "exposes", "withheld", "resultKind"] as const),
];

/** Undefined fields are not printed. */
export function specOf(tool: Tool, published: ManifestTool, imports: WrapperImports): object {
  // Without a written type, the compiler would infer one in which a union's members have each other's keys.
  const lazySchema = (schema: JsonSchema) =>
    new RawCode(`(): ${imports.runtimeType("JsonSchema")} => (${schemaLiteral(schema, "  ")})`);
  const exposed = tool.exposes.map((one) => ("file" in one || "package" in one ? imports.exported(one) : one.name));
  return Object.assign(without(published, NOT_IN_SPEC), usesOfContext(tool), {
    voidResult: published.resultKind === "void" || undefined,
    schemas: judgesCode(tool, imports),
    forms:
      tool.forms &&
      mapValues(tool.forms, (form) => ({
        schema: lazySchema(requestedSchema(form.input)),
        schemas: form.schemas && judgesCode({ ...tool, ...form }, imports),
        classes: form.classes && classesOf(form.classes, imports),
      })),
    func: lazy(functionOf(tool.origin)),
    receiver: receiverOf(tool.origin),
    classes: tool.classes && classesOf(tool.classes, imports),
    exposes: tool.exposes.length > 0 ? lazy(`[${exposed.join(", ")}]`) : undefined,
  });
}

function usesOfContext({ parameters, origin }: Tool): object {
  const receiver = receiverOf(origin);
  const { needs, reportsProgress, elicits } = describeInjections({
    parameters,
    ...(receiver && "from" in receiver && { receiver }),
  });
  return {
    needs: needs.length > 0 ? needs : undefined,
    reportsProgress: reportsProgress || undefined,
    elicits: elicits || undefined,
  };
}

function classesOf(classes: NonNullable<Tool["classes"]>, imports: WrapperImports): RawCode {
  const entries = Object.entries(classes).map(([key, one]) => {
    const exported = imports.exported(one);
    return `${propertyKey(key)}: ${one.member ? member(exported, one.member) : exported}`;
  });
  return lazy(`({ ${entries.join(", ")} })`);
}

function receiverOf({ method, exportName, functionName }: Origin) {
  if (!method) return undefined;
  const { instanceKey } = method;
  return instanceKey === undefined ? lazy(member(SOURCE, exportName)) : { from: instanceKey, method: functionName };
}
