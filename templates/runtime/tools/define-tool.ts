import { injection } from "../arguments/inject.js";
import { overlay, SUPPLIED } from "../calls/context.js";
import { safely } from "../calls/messages.js";
import type { Run } from "../calls/runnable.js";
import { normalise, normaliseAny, outline } from "../libraries/foreign-schema.js";
import { upgradeDraft } from "../libraries/older-drafts.js";
import { resultShape, withoutCredentials } from "../libraries/result-schema.js";
import { issuePath } from "../libraries/verdict.js";
import type { ObjectSchema } from "../schema/json-schema.js";
import { type Fields, isThenable, kindOf, read } from "../values.js";
import { clip, invalidArguments, MAX_ISSUES, show } from "../words.js";
import type { DefinedTool, OpenContext, SchemaResult, ToolDefinition } from "./definition.js";
import type { ToolSpec } from "./spec.js";
import { createTool, specBehind } from "./tool.js";

/** Makes a tool at run time. Throws if a provider would refuse its name, description or schema. */
export function defineTool<Name extends string, Input, Output, Result, Context = OpenContext, Declared = unknown>(
  definition: ToolDefinition<Name, Input, Output, Result, Context, Declared>,
): DefinedTool<Name, Input, Output, Result, Context, Declared> {
  const { name, description, schema, func, timeout, resultLimit, groups = [], reveal = [] } = definition;
  function refuse(problem: string): never {
    throw new TypeError(`Cannot define the tool ${show(name)}: ${problem}.`);
  }
  if (typeof name !== "string" || !/^[A-Za-z][\w-]{0,63}$/.test(name)) {
    refuse("its name must be a letter and then at most 63 letters, digits, underscores or hyphens");
  }
  if (typeof description !== "string" || !description.trim()) refuse("it needs a description");
  if (typeof func !== "function") refuse("its func must be a function");
  if (timeout !== undefined && !(timeout >= 1)) refuse("its timeout must be at least 1 millisecond");
  if (resultLimit !== undefined && !(resultLimit >= 1)) refuse("its resultLimit must be at least 1 character");
  for (const [member, names] of Object.entries({ groups, reveal })) {
    if (!Array.isArray(names) || names.some((one) => typeof one !== "string"))
      refuse(`its ${member} must be a list of names`);
  }
  const standard = schema?.["~standard"];
  if (typeof standard?.validate !== "function") refuse("its schema must be a Standard Schema, such as zod 4's");

  /** The JSON Schema that a member of the definition holds or can give. */
  function jsonSchemaOf(
    member: "schema" | "inputSchema" | "outputSchema" | "partialSchema",
    side: "input" | "output",
  ): Fields {
    const given: unknown = definition[member];
    const library = read(given, "~standard");
    const converters = read(library, "jsonSchema") as Record<string, (options: object) => Fields> | undefined;
    if (library && !converters) {
      const where = member === "schema" ? "Give that beside it, as inputSchema" : "Pass the JSON Schema itself";
      refuse(`its ${member} must be a Standard Schema that can give JSON Schema, such as zod 4's. ${where}`);
    }
    if (!library && kindOf(given) !== "object") refuse(`its ${member} must be JSON Schema, got ${show(given)}`);
    // A result may hold what JSON Schema has no type for, such as a date, which is then encoded as untyped data is.
    const lenient = side === "output" &&
      read(library, "vendor") === "zod" && { libraryOptions: { unrepresentable: "any" } };
    try {
      const written = converters?.[side]?.({ target: "draft-2020-12", ...lenient }) ?? (given as Fields);
      return read(library, "vendor") === "toolcast" ? written : upgradeDraft(written, side === "output");
    } catch (error) {
      return refuse(`its ${member} cannot be read: ${read(error, "message")}`);
    }
  }

  const own = definition.inputSchema ? undefined : specBehind(schema);
  const shape = own?.parse || own?.classes || own?.schemas ? undefined : own?.input;
  const written = jsonSchemaOf(definition.inputSchema ? "inputSchema" : "schema", "input");
  const inputSchema = shape ? (written as unknown as ObjectSchema) : normalise(written);
  if (!inputSchema) refuse("its schema must describe an object");
  const [outputSchema, partialSchema = outputSchema] = (["outputSchema", "partialSchema"] as const).map((member) =>
    definition[member] === undefined
      ? undefined
      : withoutCredentials(normaliseAny(jsonSchemaOf(member, "output")), reveal),
  );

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
    outputSchema: outputSchema && (() => outputSchema),
    output: outputSchema && resultShape(outputSchema),
    partial: partialSchema && resultShape(partialSchema),
    streams: read(func, Symbol.toStringTag as never) === "AsyncGeneratorFunction" || !!definition.partialSchema,
    parameters: [{ fields: Object.keys(inputSchema.properties ?? {}) }],
    func: (run?: Run) => (run ? (args: Output) => func(args, contextOf(run) as Context) : func),
    ...(shape ? { input: shape } : { input: outline(inputSchema), parse }),
  };
  // There is no signature to show whether the function uses `progress`.
  return Object.assign(createTool(spec as never as ToolSpec), {
    reportsProgress: func.length > 1,
  }) as never;
}

/** The call's context, with the values that the runtime supplies. Each is made only when the function reads it. */
function contextOf(run: Run): unknown {
  const supplied: Fields = {};
  for (const from of SUPPLIED) {
    let value: unknown;
    const get = () => (value ??= injection.value(run, { from }));
    Object.defineProperty(supplied, from, { get, enumerable: true });
    // A signal that was first read after the timeout would never abort.
    if (from === "signal" && run.timeout) get();
  }
  return overlay(supplied, run.context);
}

function unwrap({ value, issues }: SchemaResult): unknown {
  if (!issues) return value;
  const ours = issues
    .slice(0, MAX_ISSUES)
    .map((issue) => ({ path: issuePath(issue), message: clip(issue.message, 300) }));
  throw invalidArguments(ours);
}
