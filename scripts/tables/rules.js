// The lists of lint and drift rules. Each rule is declared in the `RULES` of the file that checks it.
import { basename } from "node:path";
import { globSync } from "tinyglobby";
import { declaredIn } from "./declared.js";

const SEVERITIES = ["error", "warning", "info"];

const filesIn = (folder) => globSync(`${folder}/**/*.ts`).sort();

/** By id, with the most severe first. */
export function rulesIn(folder) {
  const rules = filesIn(folder).flatMap((file) => Object.entries(declaredIn(file, "RULES") ?? {}));
  const [repeated] = rules.find(([id], index) => rules.findIndex(([other]) => other === id) < index) ?? [];
  if (repeated) throw new Error(`The rule ${repeated} is declared twice in ${folder}.`);
  const rank = ([, { severity }]) => SEVERITIES.indexOf(severity);
  return Object.fromEntries(rules.sort((left, right) => rank(left) - rank(right)));
}

export function codesTable(name, folder) {
  const rows = Object.entries(rulesIn(folder)).map(([id, { severity }]) => `"${id}": { severity: "${severity}" },\n`);
  return `export const ${name} = {\n${rows.join("")}} as const;`;
}

export function lintersTable(folder) {
  const files = filesIn(folder).map((file) => basename(file, ".ts"));
  const checkOf = (file) => `check-${file}`.replace(/-(.)/g, (_, first) => first.toUpperCase());
  const imports = files.map((file) => `import { check as ${checkOf(file)} } from "./rules/${file}.js";\n`);
  return `${imports.join("")}\nexport const LINTERS = [${files.map(checkOf)}];`;
}
