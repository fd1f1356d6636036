// The parts of ajv that we use. They are imported one by one, since its entry point loads every vocabulary.
import type { Ajv, KeywordDefinition } from "ajv";
import core from "ajv/dist/core.js";
import additionalItems from "ajv/dist/vocabularies/applicator/additionalItems.js";
import items from "ajv/dist/vocabularies/applicator/items.js";
import propertyNames from "ajv/dist/vocabularies/applicator/propertyNames.js";
import limitItems from "ajv/dist/vocabularies/validation/limitItems.js";
import limitLength from "ajv/dist/vocabularies/validation/limitLength.js";
import limitNumber from "ajv/dist/vocabularies/validation/limitNumber.js";
import { assume } from "./assume.js";

export * as codegen from "ajv/dist/compile/codegen/index.js";

/** As the default of a CommonJS module, Node and esbuild give all of its exports, and Vite its own default. */
const defaultOf = <Value>(module: { default: Value }): Value => module.default ?? (module as Value);

export const Core = defaultOf(core) as typeof Ajv;

/** Without `before`, which may name a keyword that we leave out. */
function keywordIn(module: { default: KeywordDefinition }): KeywordDefinition {
  const definition = defaultOf(module);
  assume(definition.keyword && "code" in definition, "each file of ajv's vocabularies defines a keyword");
  const { before: _before, ...keyword } = definition;
  return keyword;
}

/** In the order in which they run. The core checks `type`, but only in a schema with a keyword that it knows. */
export const AJV_KEYWORDS: KeywordDefinition[] = [
  { keyword: "type" },
  ...[limitNumber, limitLength, limitItems, propertyNames, additionalItems, items].map(keywordIn),
];
