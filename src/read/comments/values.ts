// The values of tags, from their text.

import { LONGEST_DELAY } from "../../../templates/runtime/calls/interrupt.js";
import { nearest } from "../../../templates/runtime/nearest.js";
import { CONSTRAINTS, isConstraint } from "../../model/constraints.js";
import type { Json } from "../../model/schema.js";
import { fullFormats } from "../../validators/ajv/format-table.js";
import type { TagProblem } from "./pattern.js";
import type { Tag } from "./scan.js";

export const STRING_FORMATS: string[] = Object.entries(fullFormats).flatMap(([name, format]) =>
  typeof format === "object" && "type" in format && format.type === "number" ? [] : name,
);

export const isProblem = (value: unknown): value is TagProblem =>
  typeof value === "object" && value !== null && "code" in value;

export function malformed(tag: Tag, expected: string, example: string): TagProblem {
  const found = tag.value ? `but has "${tag.value}"` : "but has none";
  return {
    code: "malformed-tag",
    message: `@${tag.written} needs ${expected}, ${found}.`,
    next: `Write it like \`@${tag.name} ${example}\`. If it is only prose, put it in backticks.`,
  };
}

/** One word without the quotes around it, or the full stop after it. */
const bareWord = (value: string): string => value.replace(/[.,;]$/, "").replace(/^(["'`])(.*)\1$/, "$2");

export const readWord = (tag: Tag): string | TagProblem => bareWord(tag.value) || malformed(tag, "one word", "word");

export function readNumber(tag: Tag): number | TagProblem {
  const word = bareWord(tag.value).replace(/(?<=\d)_(?=\d)/g, "");
  const number = /^[+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?$/i.test(word) ? Number(word) + 0 : Number.NaN;
  const takes = isConstraint(tag.name) && CONSTRAINTS[tag.name].takes;
  if (takes === "step") {
    return Number.isFinite(number) && number > 0 ? number : malformed(tag, "a number above 0", "0.01");
  }
  if (takes === "count") {
    return Number.isSafeInteger(number) && number >= 0 ? number : malformed(tag, "a whole number, 0 or more", "10");
  }
  return Number.isFinite(number) ? number : malformed(tag, "a number", "10");
}

export function readFormat(tag: Tag): string | TagProblem {
  const word = bareWord(tag.value);
  if (!word) return malformed(tag, "the name of a format", "email");
  if (STRING_FORMATS.includes(word.toLowerCase())) return word.toLowerCase();
  const [meant] = nearest(word, STRING_FORMATS);
  return {
    code: "unknown-format",
    message: `"${word}" is not a string format that can be checked.${meant ? ` Did you mean "${meant}"?` : ""}`,
    next: `Use @pattern, or one of: ${STRING_FORMATS.join(", ")}.`,
  };
}

/** Undefined for text that is not JSON, or that holds a number too large for JSON to carry. */
export function jsonIn(text: string): Json | undefined {
  try {
    return JSON.parse(text, (_, value) => {
      if (typeof value === "number" && !Number.isFinite(value)) throw new RangeError("The number is too large.");
      return value;
    });
  } catch {
    return undefined;
  }
}

const ENUM_MEMBER = /^(?:\{@link\s+)?((?:[\w$]+\.)*[A-Z][\w$]*\.[\w$]+)\}?$/;

/** Each way to read a default, best first. There is none for `undefined`. */
export function readDefault(tag: Tag, enumValue?: (name: string) => Json | undefined): Json[] | TagProblem {
  const code = /^(`{3,})\w*\n(.*)\1$|^(`+)(.*)\3$/s.exec(tag.value);
  const text = (code?.[2] ?? code?.[4] ?? tag.value.replace(/(?<=[^.])[.,;]$/, "")).trim();
  if (text === "undefined") return [];
  const member = ENUM_MEMBER.exec(text)?.[1];
  const value = member === undefined ? undefined : enumValue?.(member);
  if (value !== undefined) return [value];
  const json = jsonIn(text);
  if (json !== undefined) return typeof json === "string" || /^[[{]/.test(text) ? [json] : [json, text];
  const quoted = /^'([^'\\]*)'$/.exec(text)?.[1];
  if (quoted !== undefined) return [quoted];
  return /^[^\s"'`()[\]{}]+$/.test(text) ? [text] : malformed(tag, "a JSON value or one bare word", '"two words"');
}

const MILLISECONDS: [RegExp, number][] = [
  [/^(?:|ms|milliseconds?)$/, 1],
  [/^(?:s|secs?|seconds?)$/, 1000],
  [/^(?:m|mins?|minutes?)$/, 60_000],
  [/^(?:h|hours?)$/, 3_600_000],
];

/** In milliseconds. */
export function readDuration(tag: Tag): number | TagProblem {
  // A reason may follow, but only after a unit: in "30 (seconds)" it would be the unit.
  const written = bareWord(tag.value.replace(/(?<=[a-z]\.?) +(?:\(|[A-Z][a-z]+ [a-z]).*$/, ""));
  const [, amount = "", unit = "?"] = /^(\d[\d_]*(?:\.\d+)?|\.\d+) ?([a-z]*)$/i.exec(written) ?? [];
  const scale = MILLISECONDS.find(([spelling]) => spelling.test(unit.toLowerCase()))?.[1] ?? Number.NaN;
  const duration = Math.round(Number(amount.replaceAll("_", "")) * scale);
  return duration >= 1 && duration <= LONGEST_DELAY
    ? duration
    : malformed(tag, "a duration between 1ms and 24 days, such as 500ms, 30s or 2m", "30s");
}

const INJECTION = /^(?:(?!from\s+\S+$)(\S+))?(?:(?:^|\s+)from\s+(\S+))?$/i;
const SENTENCE = /(?:(?:^|\s)(?!From )[A-Z][a-z]*|\s(?:the|an?)) (?!from ).*$/s;
const PATH = /^[\p{ID_Continue}$-]+(?:\.[\p{ID_Continue}$-]+)*$/u;

/** `name from path`, where either may be missing. A sentence may follow. */
export function readInjection(tag: Tag): { name: string | undefined; from: string | undefined } | TagProblem {
  const head = tag.value.replace(SENTENCE, "").replace(/^[)\]]\.?$/, "");
  const parts = /\bfrom\s+\S+\.\w/i.test(tag.value.slice(head.length)) ? null : INJECTION.exec(head);
  if (!parts) return malformed(tag, "one name, and perhaps the path that it comes from", "userId from auth.user.id");
  const [name, from] = [parts[1] && bareWord(parts[1]), parts[2] && bareWord(parts[2])];
  if (from !== undefined && (!PATH.test(from) || /(?:^|\.)(?:__proto__|constructor|prototype)(?:\.|$)/.test(from))) {
    return {
      code: "invalid-injection",
      message: `"${from}" is not a path to a value in the context.`,
      next: "Write the names of properties with dots between them, such as auth.user.id.",
    };
  }
  return { name: name || undefined, from };
}
