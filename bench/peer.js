// The peer's build step, run in a project: ts-json-schema-generator, then ajv standalone with ten validators a file.
// It takes the fastest way that each offers: one pass over all types, and one ajv instance.
import { mkdirSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(import.meta.url);
const { createGenerator } = require("ts-json-schema-generator");
const { Ajv } = require("ajv");
const standaloneCode = require("ajv/dist/standalone").default;
const addFormats = require("ajv-formats");

const schema = createGenerator({ path: "src/tools/*.ts", tsconfig: "tsconfig.json", skipTypeCheck: true }).createSchema(
  "*",
);
const names = Object.keys(schema.definitions).filter((name) => name.endsWith("Input"));
const ajv = addFormats(new Ajv({ code: { source: true, esm: true } }));
ajv.addSchema(schema, "all");

mkdirSync("peer", { recursive: true });
writeFileSync("peer/schemas.json", JSON.stringify(schema, null, 2));
for (let first = 0; first < names.length; first += 10) {
  const exported = names.slice(first, first + 10).map((name) => [name, `all#/definitions/${name}`]);
  writeFileSync(`peer/validators${first / 10}.js`, standaloneCode(ajv, Object.fromEntries(exported)));
}
