// A TypeBox schema is JSON Schema already, apart from a few types of its own.
import { mapValues } from "../../templates/runtime/schema/walk.js";
import type { RawSchema } from "./job.js";
import { beyondJson, type ConvertedSchema, NATIVES, withPatterns } from "./marks.js";

const TABLES = new Set(["properties", "patternProperties", "$defs", "definitions"]);
const VALUES = new Set(["default", "const", "enum", "examples"]);

/** `@sinclair/typebox` knows no format until one is registered, so there our own validator checks them. */
export function convertTypeBox(root: unknown, lacksFormats: boolean): ConvertedSchema {
  function convert(node: unknown): unknown {
    if (Array.isArray(node)) return node.map(convert);
    if (typeof node !== "object" || node === null) return node;
    const json: RawSchema = mapValues(node as RawSchema, (value, key) =>
      VALUES.has(key) ? value : TABLES.has(key) ? mapValues(value as RawSchema, convert) : convert(value),
    );
    const type = String(json["type"] ?? "");
    if (type === "RegExp") withPatterns(json, [new RegExp(String(json["source"]), String(json["flags"]))]);
    if (lacksFormats && json["format"]) json.exact = true;
    const beyond = type === "RegExp" ? { type: "string" } : (NATIVES[type] ?? beyondJson(type.toLowerCase()));
    return beyond ? { ...json, type: undefined, ...beyond } : json;
  }
  function withDefaults(_key: string, json: RawSchema) {
    const properties = json?.["properties"] as Record<string, RawSchema> | undefined;
    if (!Array.isArray(json?.["required"])) return typeof json === "bigint" ? String(json) : json;
    return { ...json, required: json["required"].filter((key) => properties?.[key]?.["default"] === undefined) };
  }
  const json = JSON.parse(JSON.stringify(convert(root), withDefaults)) as RawSchema;
  return { json, isOptional: "default" in (root as object), mayWait: false };
}
