import { Refusal } from "./calls/errors.js";
import { membersOf } from "./schema/members.js";
import type { Shape } from "./schema/shape.js";
import type { Issue, Path } from "./types/call.js";
import { kindOf, remember } from "./values.js";

export const MAX_ISSUES = 10;

/** Shortens text from the middle, without cutting a surrogate pair in two. */
export function clip(text: string, most: number): string {
  if (text.length <= most) return text;
  return `${text.slice(0, most / 2)}…${text.slice(-most / 2)}`.replace(/[\ud800-\udfff]/gu, "");
}

/** A value in a few words, however large it is. */
export function show(value: unknown): string {
  const kind = kindOf(value);
  if (kind === "string") return JSON.stringify(clip(value as string, 60));
  if (kind === "array") return `an array of ${count((value as unknown[]).length, "item")}`;
  if (kind === "undefined") return "nothing";
  return kind === "number" || kind === "boolean" || kind === "null" ? String(value) : withArticle(kind);
}

export function count(amount: number | undefined, unit: string): string {
  return `${amount} ${unit}${amount === 1 ? "" : "s"}`;
}

function withArticle(noun: string): string {
  return `${/^[aeio]/i.test(noun) ? "an" : "a"} ${noun}`;
}

/** "a, b or c", cut short when there are many. */
export function either(choices: string[]): string {
  const all = [...new Set(choices)];
  let length = 0;
  const shown = all.filter((choice) => {
    length += choice.length + 2;
    return length < 240;
  });
  const last = shown.length < all.length ? `one of ${all.length - shown.length} more` : shown.pop();
  return shown.length > 0 ? `${shown.join(", ")} or ${last}` : (last ?? "nothing");
}

export function didYouMean(names: string[]): string {
  return names.length > 0 ? `. Did you mean ${either(names.map(show))}?` : "";
}

const descriptions = /* @__PURE__ */ new WeakMap<Shape, string>();

/** What a shape takes, to follow "must be". */
export function describe(shape: Shape): string {
  return remember(descriptions, shape, () =>
    either(membersOf(shape).flatMap((member) => member.enum?.map(show) ?? member.expected ?? describeType(member))),
  );
}

function describeType({ type, pattern }: Shape): string {
  if (pattern) return `a string matching /${clip(pattern, 160)}/`;
  return type === "null" ? type : withArticle(type ?? "JSON value");
}

export function showPath(path: Path): string {
  let text = "";
  for (const key of path)
    text += typeof key === "string" && /^[\w$-]+$/.test(key) ? (text && ".") + key : `[${show(key)}]`;
  return clip(text, 120) || "arguments";
}

export function invalidArguments(issues: Issue[]): Refusal {
  const lines = issues.map(({ path, message }) => `- ${showPath(path)}: ${message}\n`).join("");
  const more = issues.length < MAX_ISSUES ? "" : "There may be more. ";
  return new Refusal(
    { kind: "invalid_arguments", issues },
    `Invalid arguments, so the tool did not run:\n${lines}${more}Correct them and call it again.`,
  );
}
