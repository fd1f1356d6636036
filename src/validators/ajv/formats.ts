import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../../installation.js";
import { formatName } from "../names.js";
import { assume, textBetween } from "./assume.js";

/**
 * Code that declares a predicate for each format, cut from the source of ajv-formats.
 * Its own table holds every format in one object, which no bundler could trim.
 */
export function formatsCode(formats: readonly string[]): string {
  if (formats.length === 0) return "";
  const source = readCopy("formats.js");
  const table = textBetween(source, "exports.fullFormats = {", "exports.fastFormats = {");
  const definitions = formats.map((format) => {
    const entry = new RegExp(`^ +"?${format}"?(?:: (.+))?,$`, "m").exec(table);
    assume(entry, `ajv-formats has a line for the format ${format} in its table`);
    const value = (entry[1] ?? format).replace(/^fmtDef\((.+), compare\w+\)$/, "$1");
    return { name: formatName(format), value, isFunction: /^(?!true$)\w/.test(value) };
  });
  const declarations = definitions.map(({ name, value, isFunction }) => {
    const test = value === "true" ? "() => true" : `(text) => ${value}.test(text)`;
    return `const ${name} = ${isFunction ? `/* @__PURE__ */ (() => ${value})()` : test};\n`;
  });
  const functions = textBetween(source, "Object.keys(exports.fullFormats);\n", "//# sourceMappingURL");
  return (definitions.some(({ isFunction }) => isFunction) ? functions : "") + declarations.join("");
}

/** The text that must go with each copy of that code. */
export const formatsLicence = (): string => readCopy("LICENSE");

/** Our build copies these files of the package. */
const readCopy = (name: string) => readFileSync(join(PACKAGE_ROOT, "dist/ajv-formats", name), "utf8");
