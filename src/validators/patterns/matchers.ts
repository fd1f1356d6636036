// Chooses how a pattern is matched: by a `RegExp` where that is plainly linear, and otherwise by an automaton.

import { BASE64, UNROLLED_BASE64 } from "../../model/base64.js";
import { assume } from "../ajv/assume.js";
import { fullFormats } from "../ajv/format-table.js";
import { automatonOf, conjunctsOf, isPlainlyLinear } from "./automaton.js";

const regExpCode = (source: string, flags: string) =>
  `/* @__PURE__ */ new RegExp(${JSON.stringify(source)}, "${flags}")`;

/** An expression for an object with the `test` of a `RegExp`. */
export function matcherCode(source: string, flags = "u"): string {
  if (source === BASE64) return regExpCode(UNROLLED_BASE64, flags);
  const native = regExpCode(source, flags);
  if (isPlainlyLinear(source)) return native;
  const automaton = automatonOf(source, flags);
  if (automaton) return `/* @__PURE__ */ linearPattern(${JSON.stringify(automaton)})`;
  // One of two joined patterns may have no automaton, while the other is safe only with its own.
  const parts = conjunctsOf(source);
  if (parts.length === 1) return native;
  return `{parts: [${parts.map((part) => matcherCode(part, flags))}], test(text) {return this.parts.every((part) => part.test(text));}}`;
}

/** Of the formats, only this one backtracks. */
export function urlMatcherCode(): string {
  assume(fullFormats.url instanceof RegExp, "the url format of ajv-formats is a RegExp");
  return matcherCode(fullFormats.url.source, fullFormats.url.flags);
}
