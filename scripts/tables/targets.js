// The table of targets, from the `ABOUT` that each one exports.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { globSync } from "tinyglobby";
import { parseTemplate, TemplateError } from "../parse-template.js";
import { declaredIn } from "./declared.js";

/** Help and manifests list targets in this order, so those that are known keep their places and a new one comes last. */
function namesIn(folder) {
  const names = globSync(`${folder}/*.ts`).map((file) => basename(file, ".ts"));
  const known = JSON.parse(readFileSync("config.schema.json", "utf8")).properties.targets.items.enum;
  return [...new Set([...known.filter((name) => names.includes(name)), ...names.sort()])];
}

export function targetsTable(folder) {
  const dialects = new Set();
  const rows = namesIn(folder).map((name) => {
    const [file, path] = [`${folder}/${name}.ts`, `targets/${name}.ts`];
    const { dialect, definitions, ...facts } = declaredIn(file, "ABOUT") ?? {};
    if (!facts.kind) throw new TemplateError(path, "must export an ABOUT. See templates/targets/about/target.ts");
    const { aboutImports } = parseTemplate(path, readFileSync(file, "utf8"));
    const moduleOf = ({ code }) => {
      const { from = path } = aboutImports.find(({ local }) => local === code) ?? {};
      return `"../../templates/${from.replace(/\.ts$/, ".js")}"`;
    };
    const fields = Object.entries(facts).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
    if (dialect) {
      dialects.add(`import { ${dialect.code} } from ${moduleOf(dialect)};\n`);
      fields.push(
        `dialect: ${dialect.code}`,
        `loadDefinitions: async () => (await import(${moduleOf(definitions)})).${definitions.code}`,
      );
    }
    return `"${name}": { ${fields} },\n`;
  });
  return `${[...dialects].join("")}\nexport const TARGET_TABLE = {\n${rows.join("")}} as const;`;
}
