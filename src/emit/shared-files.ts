import * as checks from "../../templates/runtime/checks.js";
import type { ImportExtension } from "../config/config.js";
import { compareText } from "../model/order.js";
import { formatsCode } from "../validators/formats.js";
import { formatName } from "../validators/names.js";
import { header } from "./header.js";
import { importLine, withExtension } from "./imports.js";
import type { Part, Unit } from "./part.js";
import { block } from "./text.js";

const UNCHECKED = `${header()}/* eslint-disable */\n// @ts-nocheck\n`;

/** The validators and shapes of all tools, each distinct one once. */
export function sharedFiles(parts: Part[], extension: ImportExtension): Map<string, string> {
  const byId: Record<string, Unit> = Object.assign({}, ...parts.map((part) => part.units));
  // Children come first, as a constant cannot be used before its line.
  const units = Object.entries(byId)
    .sort(([leftId, left], [rightId, right]) => left.height - right.height || compareText(leftId, rightId))
    .map(([, unit]) => unit);
  const formats = [...new Set(units.flatMap((unit) => unit.format ?? []))].sort();
  const shapeTypes = units.some((unit) => unit.isOutput) ? "InputShape, Shape" : "InputShape";
  const from = (names: string, path: string) => importLine(names, withExtension(`./${path}.ts`, extension));

  const validators = [
    UNCHECKED,
    "// Compiled by ajv: one validator for each distinct subschema.\n\n",
    formats.length > 0 ? from(block("{", formats.map(formatName), "}"), "formats") : "",
    from(block("{", Object.keys(checks).sort(), "}"), "runtime/checks"),
    from("type { Check }", "runtime/shape"),
    "\n",
    ...units.map((unit) => unit.check ?? ""),
  ];
  const shapes = [
    header(),
    from(`type { ${shapeTypes} }`, "runtime/shape"),
    from("* as validators", "validators"),
    "\n",
  ];
  const files = new Map([
    ["validators.ts", validators.join("")],
    ["shapes.ts", shapes.join("") + units.map((unit) => unit.shape).join("")],
  ]);
  if (formats.length > 0) {
    const credit = "// From ajv-formats. Copyright (c) 2020 Evgeny Poberezkin, under the MIT licence.\n\n";
    const code = formatsCode(formats, (name) => `export const ${name}: (text: string) => boolean`);
    files.set("formats.ts", UNCHECKED + credit + code);
  }
  return files;
}
