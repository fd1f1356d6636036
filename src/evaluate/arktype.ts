import type { RawSchema } from "./job.js";
import { beyondJson, type ConvertedSchema, instanceOf, NOTHING } from "./marks.js";

interface ArkType {
  toJsonSchema(options: object): RawSchema;
  allows(value: unknown): boolean;
  "~standard": { jsonSchema?: { input(options: object): RawSchema }; validate(value: unknown): { value?: unknown } };
  /** On a property that has a default: its own schema. */
  defaulted?: ArkType;
}

/** What stands in for each thing that JSON Schema cannot express. The schema itself still enforces it. */
const fallback = {
  default: ({ base }: { base?: RawSchema }) => base,
  date: ({ base }: { base: RawSchema }) => ({ ...base, ...beyondJson("date") }),
  domain: ({ base, domain }: { base: RawSchema; domain: string }) => ({ ...base, ...beyondJson(domain) }),
  proto: ({ base, proto }: { base: RawSchema; proto: { name: string } }) => ({ ...base, ...instanceOf(proto.name) }),
  unit: () => ({ ...NOTHING }),
  defaultValue: () => undefined,
};

export function convertArkType(root: unknown): ConvertedSchema {
  const { defaulted } = root as ArkType;
  const schema = defaulted ?? (root as ArkType);
  const own = schema["~standard"].jsonSchema;
  const json =
    own?.input({ target: "draft-2020-12", libraryOptions: { fallback } }) ?? schema.toJsonSchema({ fallback });
  if (defaulted) json["default"] = (root as ArkType)["~standard"].validate(undefined).value;
  return { json, isOptional: defaulted !== undefined, mayWait: false };
}
