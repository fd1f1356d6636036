import { normalise, outline } from "./foreign-schema.js";
import { safely } from "./messages.js";
import type { ObjectSchema } from "./schema.js";
import type { InputShape } from "./shape.js";
import type { ToolSpec } from "./spec.js";
import { createTool } from "./tool.js";
import type { Issue, Tool } from "./types.js";
import { isThenable } from "./values.js";
import { clip, invalidArguments, MOST_ISSUES, show } from "./words.js";

interface SchemaResult {
  readonly value?: unknown;
  readonly issues?:
    | readonly {
        readonly message: string;
        readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[] | undefined;
      }[]
    | undefined;
}

/** A Standard Schema that can also give JSON Schema, as those of zod and ArkType can. */
export interface DescribedSchema<Input = unknown, Output = Input> {
  readonly "~standard": {
    readonly validate: (value: unknown) => SchemaResult | Promise<SchemaResult>;
    readonly jsonSchema: { readonly input: (options: { target: "draft-2020-12" }) => Record<string, unknown> };
    readonly types?: { readonly input: Input; readonly output: Output } | undefined;
  };
}

export interface ToolDefinition<Name extends string, Input, Output, Result> {
  name: Name;
  description: string;
  schema: DescribedSchema<Input, Output>;
  func: (args: Output) => Result;
  returnDirect?: boolean | undefined;
  requiresApproval?: boolean | undefined;
  readOnly?: boolean | undefined;
  destructive?: boolean | undefined;
  idempotent?: boolean | undefined;
  /** Milliseconds. */
  timeout?: number | undefined;
}

/** Makes a tool at run time. Throws if a provider would refuse its name, description or schema. */
export function defineTool<Name extends string, Input, Output, Result>(
  definition: ToolDefinition<Name, Input, Output, Result>,
): Tool<Name, (args: Output) => Result, Output, unknown, unknown extends Input ? Output : Input> {
  const { name, description, schema, func, timeout } = definition;
  function refuse(problem: string): never {
    throw new TypeError(`Cannot define the tool ${show(name)}: ${problem}.`);
  }
  if (typeof name !== "string" || !/^[A-Za-z][A-Za-z0-9_]{0,63}$/.test(name)) {
    refuse("its name must be a letter and then at most 63 letters, digits or underscores");
  }
  if (typeof description !== "string" || !description.trim()) refuse("it needs a description");
  if (typeof func !== "function") refuse("its func must be a function");
  if (timeout !== undefined && !(timeout >= 1)) refuse("its timeout must be at least 1 millisecond");
  const standard = schema?.["~standard"];
  if (!standard?.jsonSchema) refuse("its schema must be a Standard Schema that can give JSON Schema, such as zod 4's");
  const jsonSchema = standard.jsonSchema.input({ target: "draft-2020-12" });
  const shape = (schema as { "~shape"?: InputShape })["~shape"];
  const inputSchema = shape ? (jsonSchema as unknown as ObjectSchema) : normalise(jsonSchema);
  if (!inputSchema) refuse("its schema must describe an object");

  function parse(json: unknown, mustBeSync?: true): unknown {
    const result = standard.validate(json);
    if (!isThenable(result)) return unwrap(result);
    if (!mustBeSync) return result.then(unwrap);
    safely(() => result);
    throw new TypeError(`The schema of ${name} is asynchronous, so use invoke or execute rather than validate.`);
  }

  const spec = {
    ...definition,
    inputSchema: () => inputSchema,
    parameters: [{ fields: Object.keys(inputSchema.properties ?? {}) }],
    func: () => func,
    ...(shape ? { input: shape } : { input: outline(inputSchema), parse }),
  };
  return createTool(spec as ToolSpec<Name, typeof func>) as never;
}

function unwrap({ value, issues }: SchemaResult): unknown {
  if (!issues) return value;
  const ours = issues.slice(0, MOST_ISSUES).map(({ message, path = [] }): Issue => {
    const keys = Array.from(path, (step) => (typeof step === "object" ? step.key : step));
    return { path: keys.map((key) => (typeof key === "number" ? key : String(key))), message: clip(message, 300) };
  });
  throw invalidArguments(ours);
}
