import { explain } from "../arguments/explain.js";
import type { Runnable } from "../calls/runnable.js";
import type { JsonSchema, ObjectSchema } from "../schema/json-schema.js";
import { DEFS_PREFIX } from "../schema/pointers.js";
import { type Executable, specBehind, type WrappedTool, wrapFunction } from "../tools/tool.js";
import type { ToolOverride } from "../types/registry.js";
import type { AnyTool } from "../types/tool.js";
import { isScalar, kindOf } from "../values.js";
import { either, invalidArguments, show } from "../words.js";
import { narrowAt, type SchemaAndShape } from "./narrow.js";

/** A tool that reads differently, and refuses what is outside each `enum`. Throws if the override makes no sense. */
export function overrideTool(tool: Executable, override: ToolOverride): AnyTool {
  function refuse(problem: string): never {
    throw new TypeError(`Cannot override the tool ${show(tool.name)}: ${problem}.`);
  }
  function checkMembers(given: { description?: unknown }, where: string, other: string): void {
    if (kindOf(given) !== "object") refuse(`${where} must be an object, got ${show(given)}`);
    const unknown = Object.keys(given).find((key) => key !== "description" && key !== other);
    if (unknown) refuse(`${where} has the key ${show(unknown)}. Use "description" or "${other}"`);
    const { description = "unchanged" } = given;
    if (typeof description !== "string" || !description.trim()) refuse(`${where} needs some text as its description`);
  }
  checkMembers(override, "the override", "parameters");
  const { description = tool.description, parameters = {} } = override;
  const changes = Object.entries(parameters);
  if (changes.length === 0) return { ...tool, description };

  const spec = specBehind(tool.execute);
  if (!spec) refuse("its execute was replaced, so a rule could not be enforced. Use middleware to wrap a tool");
  let root: SchemaAndShape = { schema: tool.inputSchema, shape: spec.input };
  // A schema that is converted at run time shows a computed default as if it were constant.
  const trustsDefaults = !spec.parse;
  const rules = spec.allows ? [spec.allows] : [];
  for (const [path, change] of changes) {
    const where = `the parameter ${show(path)}`;
    checkMembers(change, where, "enum");
    const values = change.enum;
    if ("enum" in change && !(Array.isArray(values) && values.every(isScalar))) {
      refuse(`the enum of ${where} must be a list of strings, numbers, booleans or null`);
    }
    if (values?.length === 0)
      refuse(`the enum of ${where} is empty, so no call could be valid. Leave the tool out with filter`);
    const narrowed =
      path === ""
        ? "missing"
        : narrowAt(root, path.replace(/\[\]/g, "").replace(/\[(\d+)\]/g, ".$1"), change, trustsDefaults);
    if (narrowed === "impossible") refuse(`no value in the enum of ${where} fits its type`);
    if (narrowed === "missing") {
      const names = Object.keys(tool.inputSchema.properties ?? {}).map(show);
      refuse(
        `it has no parameter ${show(path)}. A path starts with ${either(names)}, and has a dot before each inner name`,
      );
    }
    root = narrowed;
    rules.push(narrowed.allows);
  }

  const { shape: input } = root;
  const allows = (json: unknown) => rules.every((rule) => rule(json));
  const inputSchema = withUsedDefinitions(root.schema) as ObjectSchema;
  const { parse } = spec;
  const parseAllowed: Runnable["parse"] = (json, mustBeSync) => {
    if (!allows(json)) throw invalidArguments(explain(input, json));
    return parse?.(json, mustBeSync);
  };
  const changed = { ...spec, input, allows, inputSchema: () => inputSchema, ...(parse && { parse: parseAllowed }) };
  const { schema, validate, invoke, execute } = wrapFunction<WrappedTool>(() => changed, changed as never);
  const examples = tool.examples.filter((example) => input.check(example));
  return { ...tool, description, inputSchema, examples, schema, validate, invoke, execute } as AnyTool;
}

/** A definition that the override has replaced everywhere would still show the values that it took away. */
function withUsedDefinitions({ $defs, ...schema }: JsonSchema): JsonSchema {
  if (!$defs) return schema;
  const unused = new Map(Object.entries($defs));
  const reached = [schema];
  for (const one of reached) {
    const text = JSON.stringify(one);
    for (const [name, definition] of unused) {
      if (text.includes(JSON.stringify(DEFS_PREFIX + name)) && unused.delete(name)) reached.push(definition);
    }
  }
  const used = Object.entries($defs).filter(([name]) => !unused.has(name));
  return used.length > 0 ? { ...schema, $defs: Object.fromEntries(used) } : schema;
}
