import { toJsonSchema } from "@valibot/to-json-schema";
import type { RawSchema } from "./job.js";
import { COMPUTED } from "./job.js";
import { beyondJson, type ConvertedSchema, instanceOf, mapOf, setOf, withPatterns } from "./marks.js";

interface Valibot {
  kind: string;
  type: string;
  default?: unknown;
  class?: { name: string };
  requirement?: unknown;
  pipe?: Valibot[];
  key: Valibot;
  value: Valibot;
}

export function convertValibot(root: unknown): ConvertedSchema {
  function overrideSchema({
    valibotSchema: schema,
    jsonSchema: json,
  }: {
    valibotSchema: Valibot;
    jsonSchema: RawSchema;
  }) {
    if (schema.type === "set") return setOf(convert(schema.value));
    if (schema.type === "map") return mapOf(convert(schema.key), convert(schema.value));
    if (schema.class) return instanceOf(schema.class.name);
    if (typeof schema.default === "function") return { ...json, default: COMPUTED };
    return beyondJson(schema.type);
  }
  function overrideAction({ valibotAction, jsonSchema }: { valibotAction: Valibot; jsonSchema: RawSchema }) {
    const { type, requirement } = valibotAction;
    if (type !== "regex" || !(requirement instanceof RegExp) || !requirement.flags) return undefined;
    const json = { ...jsonSchema };
    withPatterns(json, [requirement]);
    return json;
  }
  // An action that JSON Schema cannot express is still enforced, by the schema itself.
  const options = { target: "draft-2020-12", typeMode: "input", errorMode: "ignore", overrideSchema, overrideAction };
  const convert = (schema: Valibot) => toJsonSchema(schema as never, options as never) as RawSchema;
  const isOptional = /^(optional|exact_optional|nullish|undefinedable)$/.test((root as Valibot).type);
  return { json: convert(root as Valibot), isOptional, mayWait: false };
}
