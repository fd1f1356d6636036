// The parts of ajv that we use. Loading all of it, or importing these one by one, takes twice as long.
import { createRequire } from "node:module";
import type { KeywordDefinition } from "ajv";

const require = createRequire(import.meta.url);

export const Core: typeof import("ajv").Ajv = require("ajv/dist/core.js").default;
export const codegen: typeof import("ajv/dist/compile/codegen/index.js") = require("ajv/dist/compile/codegen/index.js");
export const standaloneCode: typeof import("ajv/dist/standalone/index.js").default =
  require("ajv/dist/standalone/index.js").default;

const VOCABULARY = {
  validation: ["enum", "limitNumber", "limitLength", "limitItems"],
  applicator: ["propertyNames", "additionalProperties", "additionalItems", "items"],
};

/** In the order in which they run. The core checks `type`, but only in a schema with a keyword that it knows. */
export const AJV_KEYWORDS: KeywordDefinition[] = [
  { keyword: "type" },
  ...Object.entries(VOCABULARY).flatMap(([folder, names]) =>
    names.map((name) => ({ ...require(`ajv/dist/vocabularies/${folder}/${name}.js`).default, before: undefined })),
  ),
];
