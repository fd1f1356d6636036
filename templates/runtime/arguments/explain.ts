import { nearest } from "../nearest.js";
import { childOf, closestMember, hasType, isOptionalKey, keysOf, membersOf } from "../schema/members.js";
import type { InputShape, Shape } from "../schema/shape.js";
import type { Issue, Path } from "../types/call.js";
import { type Fields, kindOf, read } from "../values.js";
import { describe, didYouMean, either, MAX_ISSUES, show } from "../words.js";

/** One issue for each mistake in `value`, ten at most. A valid value has none. */
export function explain(shape: InputShape, value: unknown): Issue[] {
  const issues: Issue[] = [];
  if (!shape.check(value)) visit(shape, value, [], issues);
  return issues.slice(0, MAX_ISSUES);
}

/** `shape` has just refused `value`, so its `broken` is about that value. */
function visit(shape: InputShape, value: unknown, path: Path, issues: Issue[]): void {
  const members = membersOf(shape);
  const kind = kindOf(value);
  const alike = members.filter((member) => hasType(member, kind));
  const before = issues.length;
  const tag = alike.length > 1 && kind === "object" && unknownTag(alike, value, path);
  const member = alike.length > 1 ? (kind === "object" || kind === "array") && closestMember(alike, value) : alike[0];
  if (tag) issues.push(tag);
  else if (member) {
    if (member !== shape) member.check(value);
    const rule = member.check.broken;
    if (rule) issues.push({ path, message: `must ${rule}, got ${show(value)}` });
    visitChildren(member, value, path, issues);
  }
  if (issues.length === before) issues.push(mismatch(shape, value, path));
}

function visitChildren(shape: InputShape, value: unknown, path: Path, issues: Issue[]): void {
  const declared = Object.keys(shape.properties ?? {});
  let absent = declared.filter((key) => read(value, key) === undefined);
  for (const key of keysOf(value)) {
    if (issues.length >= MAX_ISSUES) return;
    const child = childOf(shape, key);
    const item = (value as Fields)[key];
    if (typeof key === "string" && shape.propertyNames?.check(key) === false) {
      issues.push({ path: [...path, key], message: `this key must be ${describe(shape.propertyNames)}` });
    } else if (child) {
      if (child.check(item)) continue;
      visit(child, item, [...path, key], issues);
      if (item === "" && isOptionalKey(shape, key))
        (issues[issues.length - 1] as Issue).message += ". For no value, leave it out";
    } else if (typeof key === "string") {
      // A misspelt key is one mistake, so the key that was meant is not also reported as missing.
      const meant = nearest(key, absent);
      absent = absent.filter((other) => other !== meant[0]);
      const hint =
        didYouMean(meant) || `. Remove it${absent.length > 0 ? `, or use ${either(absent.map(show))}` : ""}.`;
      issues.push(unknownKey([...path, key], hint));
    }
  }
  for (const key of absent) {
    if (shape.required?.includes(key)) issues.push(mismatch(childOf(shape, key) ?? {}, undefined, [...path, key]));
  }
}

/** When a literal property tells a union's members apart and fits none, nothing else can be judged. */
function unknownTag(members: InputShape[], value: unknown, path: Path): Issue | undefined {
  for (const key of members[0]?.required ?? []) {
    const tags = members.map((member) => member.required?.includes(key) && childOf(member, key));
    const given = read(value, key);
    if (tags.every((tag) => tag && membersOf(tag).every((one) => one.enum) && !tag.check(given))) {
      const anyOf = tags as InputShape[];
      if (new Set(anyOf.map(describe)).size < 2) continue;
      const [slip] = given === undefined ? nearest(key, Object.keys(value as object)) : [];
      return slip ? unknownKey([...path, slip], didYouMean([key])) : mismatch({ anyOf }, given, [...path, key]);
    }
  }
  return undefined;
}

function unknownKey(path: Path, hint: string): Issue {
  return { path, message: `is not a known property${hint}` };
}

function mismatch(shape: Shape, value: unknown, path: Path): Issue {
  const expected = `must be ${describe(shape)}`;
  if (value === undefined) return { path, message: `is required, and ${expected}` };
  const words = membersOf(shape).flatMap((member) => (member.type === "string" && member.enum) || []);
  const hint = typeof value === "string" ? didYouMean(nearest(value, words as string[])) : "";
  return { path, message: `${expected}, got ${show(value)}${hint}` };
}
