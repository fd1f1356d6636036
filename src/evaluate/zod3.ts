import { ignoreOverride, zodToJsonSchema } from "zod-to-json-schema";
import type { RawSchema } from "./job.js";
import { COMPUTED } from "./job.js";
import { beyondJson, type ConvertedSchema, constantDefault, mapOf, withPatterns } from "./marks.js";

interface Zod3 {
  _def: Def;
  isOptional?: () => boolean;
}

interface Def extends Record<"innerType" | "schema" | "in" | "type", Zod3> {
  typeName: string;
  description?: string;
  coerce?: boolean;
  checks?: { kind: string; regex?: RegExp; local?: boolean }[];
  effect?: { type: string };
  options?: Zod3[];
  shape(): Record<string, Zod3>;
  getter(): Zod3;
  defaultValue(): unknown;
}

/** zod's own `isOptional` parses `undefined`, which would run the user's refinements and defaults. */
function isOptional({ _def: def }: Zod3): boolean {
  if (/^Zod(Optional|Default|Any|Unknown|Undefined|Void)$/.test(def.typeName)) return true;
  // This is how `z.custom` and `z.instanceof` are made.
  if (def.effect?.type === "refinement" && def.schema._def.typeName === "ZodAny") return false;
  if (def.typeName === "ZodUnion") return def.options?.some(isOptional) ?? false;
  const wrapped = def.typeName === "ZodLazy" ? def.getter() : def.typeName === "ZodBranded" ? def.type : undefined;
  const inner = wrapped ?? def.innerType ?? def.schema ?? def.in;
  return inner !== undefined && isOptional(inner);
}

function mark(given: RawSchema | undefined, def: Def): RawSchema | undefined {
  const beyond = beyondJson(def.typeName.slice("Zod".length).toLowerCase());
  const json = beyond ? { ...beyond, description: def.description } : given;
  if (!json) return json;
  if (def.typeName === "ZodSet") json.native = "Set";
  if (def.typeName === "ZodMap") {
    const [key, value] = (json["items"] as { items: [RawSchema, RawSchema] }).items;
    return { ...mapOf(key, value), description: def.description };
  }
  // Such a schema expects the text, and makes the value itself.
  if (def.coerce || def.effect?.type === "preprocess") delete json.native;
  if (def.typeName === "ZodDefault") json["default"] = constantDefault(() => def.defaultValue());
  if (def.typeName === "ZodCatch") json["default"] ??= COMPUTED;
  if (def.checks?.some(({ kind, local }) => kind === "time" || local)) delete json["format"];
  const patterns = def.checks?.flatMap(({ regex }) => regex ?? []) ?? [];
  if (patterns.some(({ flags }) => /[ims]/.test(flags))) withPatterns(json, patterns);
  return json;
}

export function convertZod3(root: unknown): ConvertedSchema {
  let mayWait = false;
  const $defs: Record<string, RawSchema> = {};
  const done = new Map<Def, RawSchema | undefined>();
  const names = new Map<Def, string>();
  const lazies = new Map<string, Def>();

  function override(def: Def, _refs: unknown, seen: unknown) {
    if (def.effect || def.typeName === "ZodPipeline") mayWait = true;
    if (def.typeName === "ZodObject") {
      for (const part of Object.values(def.shape())) part.isOptional = () => isOptional(part);
    }
    // A lazy schema may build itself anew at each level, so only its getter shows that it recurs.
    const first = def.typeName === "ZodLazy" ? lazies.get(String(def.getter)) : undefined;
    if (def.typeName === "ZodLazy" && (!first || done.has(first))) lazies.set(String(def.getter), def);
    const open = seen && !done.has(def) ? def : first && !done.has(first) ? first : undefined;
    if (!open) return seen ? { ...done.get(def) } : ignoreOverride;
    if (!names.has(open)) names.set(open, `schema${names.size}`);
    return { $ref: `#/$defs/${names.get(open)}` };
  }
  function postProcess(given: RawSchema | undefined, def: Def) {
    const json = mark(given && { ...given }, def);
    done.set(def, json);
    const name = names.get(def);
    if (name === undefined || !json) return json;
    $defs[name] = json;
    return { $ref: `#/$defs/${name}` };
  }
  const options = { pipeStrategy: "input", base64Strategy: "pattern:zod", override, postProcess };
  const json = zodToJsonSchema(root as never, options as never) as RawSchema;
  return { json: { ...json, $defs }, isOptional: isOptional(root as Zod3), mayWait };
}
