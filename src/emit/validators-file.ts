import type { ImportExtension } from "../config/config.js";
import { compareText } from "../model/order.js";
import { formatsCode, formatsLicence } from "../validators/ajv/formats.js";
import { HELPERS } from "../validators/helpers.js";
import { header } from "./header.js";
import { importLine, type ModuleText, withExtension } from "./imports.js";
import { RUNTIME_FILE } from "./names.js";
import type { OutputPart } from "./part.js";
import type { Declarations } from "./shapes.js";
import { block } from "./text.js";

const formatsCredit = () => `/*\nThe formats are from ajv-formats.\n\n${formatsLicence().trim()}\n*/\n`;

/** The validators and shapes of all tools, each distinct one once, and then an export for each tool. */
export function validatorsFile(parts: OutputPart[], extension: ImportExtension): ModuleText {
  const byName: Declarations = Object.assign({}, ...parts.map((part) => part.declarations));
  // Children come first, as a constant cannot be used before its line.
  const nodes = Object.entries(byName)
    .sort(([leftName, left], [rightName, right]) => left.height - right.height || compareText(leftName, rightName))
    .map(([, node]) => node);
  const formats = [...new Set(nodes.flatMap((node) => node.format ?? []))].sort();
  const body = [
    formats.length > 0 ? `\n${formatsCredit()}${formatsCode(formats)}` : "",
    "\n",
    ...nodes.map((node) => node.code),
    "\n",
    ...parts.map((part) => part.compiled),
  ].join("");
  const helpers = [...Object.keys(HELPERS), "describedSchema", "parsedSchema"].filter((name) => body.includes(name));
  const imports = [...new Set([...helpers, ...parts.flatMap((part) => part.features)])].sort();
  const runtime = withExtension(`./${RUNTIME_FILE}`, extension);

  const text = [
    header(),
    "/* eslint-disable */\n// @ts-nocheck\n",
    "// ajv's validator for each form of subschema, and for each distinct subschema the shape that the runtime walks.\n\n",
    importLine(block("{", imports, "}"), runtime),
    importLine("type { Compiled }", runtime),
    body,
  ].join("");
  return { text, imports };
}
