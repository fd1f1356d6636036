import type { RawSchema } from "./job.js";
import { COMPUTED } from "./job.js";
import { beyondJson, type ConvertedSchema, constantDefault, instanceOf, mapOf, setOf, withPatterns } from "./marks.js";

interface Zod4 {
  description?: string;
  _zod: {
    optin?: string;
    bag: { Class?: { name: string } };
    def: {
      type: string;
      check?: string;
      format?: string;
      pattern?: RegExp;
      local?: boolean;
      coerce?: boolean;
      checks?: Zod4[];
      defaultValue?: unknown;
    } & Record<"in" | "innerType" | "keyType" | "valueType", Zod4>;
  };
  "~standard": { jsonSchema?: { input(options: object): RawSchema } };
}

export interface ZodCore {
  toJSONSchema(schema: unknown, options: object): RawSchema;
}

/** A model knows these by name, and zod's patterns for them are long. */
const NAMED_FORMATS = /^(email|uuid|guid|url|datetime|date|duration|ipv4|ipv6)$/;

function trimPatterns(schema: Zod4, json: RawSchema): void {
  const checks = [schema, ...(schema._zod.def.checks ?? [])].map(({ _zod }) => _zod.def);
  const named = checks.find(({ format = "", local }) => NAMED_FORMATS.test(format) && !local);
  if (named?.format) json["format"] = { guid: "uuid", url: "uri", datetime: "date-time" }[named.format] ?? named.format;
  else if (json["format"] === "date-time") delete json["format"];
  const patterns = checks.flatMap((check) => (check === named ? [] : (check.pattern ?? [])));
  withPatterns(json, patterns);
}

/** `core` gives the converter for schemas that do not carry it, as those of `zod/mini` do not. */
export function convertZod4(root: unknown, core: () => ZodCore): ConvertedSchema {
  let mayWait = false;
  function override({ zodSchema, jsonSchema: json }: { zodSchema: Zod4; jsonSchema: RawSchema }): void {
    const { def, bag } = zodSchema._zod;
    const isCustom = def.checks?.some(({ _zod }) => /^(custom|propert)/.test(_zod.def.check ?? "custom"));
    if (isCustom || /^(pipe|transform|custom|promise)$/.test(def.type)) mayWait = true;
    Object.assign(json, beyondJson(def.type), def.type === "custom" && bag.Class && instanceOf(bag.Class.name));
    if (def.type === "string") trimPatterns(zodSchema, json);
    if (def.type === "set") Object.assign(json, setOf(convert(def.valueType)));
    if (def.type === "map") Object.assign(json, mapOf(convert(def.keyType), convert(def.valueType)));
    // Such a schema expects the text, and makes the value itself.
    if (def.coerce || (def.type === "pipe" && def.in._zod.def.type === "transform")) delete json.native;
    if (def.type === "catch") json["default"] = COMPUTED;
    if (def.type === "prefault" || (def.type === "default" && "default" in json))
      json["default"] = constantDefault(() => def.defaultValue);
    // A package with its own copy of zod keeps its descriptions in a registry of its own.
    json["description"] ??= zodSchema.description;
  }
  function convert(schema: Zod4): RawSchema {
    const libraryOptions = { unrepresentable: "any", override };
    const own = schema["~standard"].jsonSchema;
    return own
      ? { ...own.input({ target: "draft-2020-12", libraryOptions }) }
      : { ...core().toJSONSchema(schema, { io: "input", ...libraryOptions }) };
  }
  const json = convert(root as Zod4);
  const { _zod } = root as Zod4;
  const isOptional = (_zod.def.type === "catch" ? _zod.def.innerType._zod : _zod).optin !== undefined;
  return { json, isOptional, mayWait };
}
