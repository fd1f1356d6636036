// Arguments of which some parts, or all, have a type that was inferred from another library's schema.
import { withMemory } from "../arguments/checks.js";
import { decode } from "../arguments/decode.js";
import { explain } from "../arguments/explain.js";
import { isToolError, Refusal } from "../calls/errors.js";
import { childOf, closestMember, hasType, keysOf, membersOf, someShape } from "../schema/members.js";
import type { InputShape } from "../schema/shape.js";
import { mapChildren, mapValues } from "../schema/walk.js";
import type { ToolSpec } from "../tools/spec.js";
import type { Issue, Path } from "../types/call.js";
import { type Fields, hasOwn, kindOf, put, remember } from "../values.js";
import { clip, MAX_ISSUES } from "../words.js";
import type { Judge } from "./judge-spec.js";
import { askLibrary, issuePath, type LibraryIssue, type LibraryVerdict } from "./verdict.js";

/** What is needed to judge one call. */
export interface Judging {
  judges: Record<string, Judge>;
  classes: ToolSpec["classes"];
  /** False for `validate`, which must answer at once. */
  mayWait: boolean;
  /** The shape of all the arguments, if they are known to pass its check. */
  passed?: InputShape | undefined;
  /** Is told what a schema threw. It may throw in turn. */
  threw(error: unknown): void;
}

/** What the function would receive, which counts only if there are no issues. */
export interface Judgement {
  value: unknown;
  issues: Issue[];
}

export type Soon<Value> = Value | Promise<Value>;

/** Goes on at once if it can, so that a call without an asynchronous rule waits for nothing. */
export function whenReady<From, To>(value: Soon<From>, next: (value: From) => Soon<To>): Soon<To> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** A copy of the lists, plain objects and dates in a value. */
export function cloneData(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(cloneData);
  if (value instanceof Date) return new Date(+value);
  if (value instanceof Set) return new Set([...value].map(cloneData));
  if (value instanceof Map) return new Map([...value].map(([key, item]) => [key, cloneData(item)]));
  const isPlainObject = kindOf(value) === "object" && Object.getPrototypeOf(value) === Object.prototype;
  return isPlainObject ? mapValues(value as Fields, cloneData) : value;
}

/** A part of the arguments that no schema judges. */
function judgePlain({ classes }: Judging, shape: InputShape, value: unknown): Judgement {
  if (!shape.check(value)) return { value, issues: withMemory(() => explain(shape, value)) };
  try {
    return { value: shape.decodes ? decode(shape, cloneData(value), classes) : value, issues: [] };
  } catch (error) {
    if (error instanceof Refusal) return { value, issues: error.error.issues ?? [] };
    throw error;
  }
}

const judgesInside = /* @__PURE__ */ new WeakMap<InputShape, boolean>();

function holdsJudge(start: InputShape): boolean {
  if (!judgesInside.has(start))
    judgesInside.set(
      start,
      someShape(start, ({ judge, hiddenFills }) => judge ?? hiddenFills),
    );
  return judgesInside.get(start) as boolean;
}

/** The name of the one schema that judges every member of this shape, if there is one. */
function judgeNameOf(shape: InputShape | undefined): string | undefined {
  if (!shape || shape.judge) return shape?.judge;
  const [first, ...others] = membersOf(shape);
  return others.every(({ judge }) => judge === first?.judge) ? first?.judge : undefined;
}

export function judgeValue(judging: Judging, shape: InputShape, value: unknown): Soon<Judgement> {
  const name = judgeNameOf(shape);
  if (name) return askSchema(judging, judging.judges[name] as Judge, shape, value);
  if (!holdsJudge(shape) || (shape.exact && !shape.check(value))) return judgePlain(judging, shape, value);
  const members = membersOf(shape);
  if (members.length > 1) return judgeUnion(judging, shape, members, value);
  const member = members[0] as InputShape;
  return hasType(member, kindOf(value))
    ? judgeContainer(judging, member, value)
    : { value, issues: explain(shape, value) };
}

/** Members that fit as published are tried first, so that no schema coerces what another member takes as it is. */
function judgeUnion(judging: Judging, shape: InputShape, members: InputShape[], value: unknown): Soon<Judgement> {
  const closest = closestMember(members, value);
  const ordered = [
    ...members.filter((member) => member.check(value)),
    ...(closest ? [closest] : []),
    ...members.filter((member) => member.judge),
  ];
  const choices = new Map<unknown, InputShape>();
  for (const member of ordered) {
    const anyOf = members.filter(({ judge }) => judge === member.judge);
    const check = (given: unknown) => anyOf.some((one) => one.check(given));
    const choice = member.judge ? { anyOf, check, ...(shape.decodes && { decodes: shape.decodes }) } : member;
    remember(choices, member.judge ?? member, () => choice);
  }
  const [first, ...others] = choices.values();
  const refused = () => ({ value, issues: withMemory(() => explain(shape, value)) });
  if (!first) return refused();
  const orNext = (earlier: Soon<Judgement>, choice: InputShape) =>
    whenReady(earlier, (failed) =>
      failed.issues.length === 0
        ? failed
        : whenReady(judgeValue(judging, choice, value), (next) => (next.issues.length === 0 ? next : failed)),
    );
  return whenReady(others.reduce(orNext, judgeValue(judging, first, value)), (judgement) =>
    judgement.issues.length > 0 && !closest && !shape.check(value) ? refused() : judgement,
  );
}

/** A shallow copy of a list or an object, with the defaults that tags give. */
function withTagDefaults({ properties = {} }: InputShape, value: unknown): Fields {
  const copy = (Array.isArray(value) ? [...value] : { ...(value as Fields) }) as Fields;
  for (const [key, { default: fallback }] of Object.entries(properties)) {
    if (fallback !== undefined && !hasOwn(copy, key)) put(copy, key, cloneData(fallback));
  }
  return copy;
}

/** A list or an object with its hidden defaults, or as the `Set` or `Map` that it stands for. Its items stay as they are. */
function completed({ native, hiddenDefaults, check }: InputShape, value: unknown): unknown {
  const own = { ...(native && { native }), ...(hiddenDefaults && { hiddenDefaults }) };
  return native || hiddenDefaults ? decode({ ...own, check, decodes: true }, value) : value;
}

/** The mistakes of a list or an object itself, whatever its items hold. */
function ownIssues(shape: InputShape, value: unknown): Issue[] {
  if (shape.check(value)) return [];
  // A list's validator tests the list's own rules before its items, and has just named the one that is broken.
  const broken = (Array.isArray(value) && shape.check.broken) || "";
  const unchecked = mapChildren(shape, (child) =>
    child === shape.propertyNames && !holdsJudge(child) ? child : { ...child, check: () => true },
  );
  const check = Object.assign(() => false, { broken });
  return explain({ ...unchecked, check }, value).filter(({ path }) => broken || path.length > 0);
}

function judgeContainer(judging: Judging, shape: InputShape, given: unknown): Soon<Judgement> {
  const issues = shape === judging.passed ? [] : ownIssues(shape, given);
  const value = withTagDefaults(shape, given);
  const { properties = {}, propertyNames } = shape;
  const waits: Promise<void>[] = [];
  function take(judgement: Soon<Judgement>, path: Path, keep?: (value: unknown) => void): void {
    const done = whenReady(judgement, (found) => {
      for (const issue of found.issues) issues.push({ ...issue, path: [...path, ...issue.path] });
      if (found.issues.length === 0) keep?.(found.value);
    });
    if (done) waits.push(done);
  }

  const grouped = new Set<unknown>();
  for (const name of new Set(Object.values(properties).map(judgeNameOf))) {
    const judge = name ? judging.judges[name] : undefined;
    const keys = judge?.keys;
    if (!keys) continue;
    const only = <Value>(all: Record<string, Value>) =>
      Object.fromEntries(Object.entries(all).filter(([key]) => keys.includes(key)));
    for (const key of keys) grouped.add(key);
    const part: InputShape = { type: "object", properties: only(properties), check: () => false };
    if (issues.length === 0) take(askSchema(judging, judge, part, only(value)), [], (all) => Object.assign(value, all));
  }
  const filled = Object.keys(properties).filter((key) => properties[key]?.fills && !hasOwn(value, key));
  for (const key of [...keysOf(value), ...filled]) {
    const child = childOf(shape, key);
    if (issues.length >= MAX_ISSUES) break;
    if (!child || grouped.has(key)) continue;
    if (propertyNames && holdsJudge(propertyNames)) take(judgeValue(judging, propertyNames, key), [key]);
    const item = hasOwn(value, key as string) ? value[key] : undefined;
    take(judgeValue(judging, child, item), [key], (judged) => put(value, key as string, judged));
  }
  for (const [key, name] of Object.entries(shape.hiddenFills ?? {})) {
    const fallback = askSchema(judging, judging.judges[name] as Judge, { fills: true, check: () => true }, undefined);
    take(fallback, [], (judged) => put(value, key, judged));
  }
  const finish = () => ({ value: issues.length > 0 ? given : completed(shape, value), issues });
  return waits.length > 0 ? Promise.all(waits).then(finish) : finish();
}

const TURNED_AWAY = {};

/**
 * The value as a schema expects it, with its native values revived. A schema may accept more than it publishes, as by
 * coercing, so the only values `TURNED_AWAY` here are those with an unknown key and those that break a tag.
 */
function screened(shape: InputShape, value: unknown): unknown {
  if (shape.check(value)) return shape.decodes ? decode(shape, cloneData(value)) : value;
  const members = membersOf(shape);
  if (members.some(({ exact }) => exact)) return TURNED_AWAY;
  const member = typeof value === "object" && value !== null && closestMember(members, value);
  if (!member) return value;
  const copy = withTagDefaults(member, value);
  for (const key of keysOf(copy)) {
    const child = childOf(member, key);
    if (member.propertyNames?.exact && !member.propertyNames.check(key)) return TURNED_AWAY;
    const item = child ? screened(child, copy[key]) : TURNED_AWAY;
    if (item === TURNED_AWAY) return item;
    put(copy, key as string, item);
  }
  // Only a list of pairs can become a Map.
  const isMalformed = member.native === "Map" && Array.isArray(copy) && !copy.every(Array.isArray);
  return isMalformed ? copy : completed(member, copy);
}

function askSchema(judging: Judging, judge: Judge, shape: InputShape, json: unknown): Soon<Judgement> {
  const isReady =
    (json === undefined && shape.fills) || (!shape.decodes && (shape === judging.passed || shape.check(json)));
  const input = isReady ? json : withMemory(() => screened(shape, json));
  const ourIssues = () => withMemory(() => explain(shape, json));
  if (input === TURNED_AWAY) return { value: json, issues: ourIssues() };
  const decided = ({ value, issues }: LibraryVerdict): Judgement =>
    issues
      ? { value: json, issues: reworded(issues, ourIssues()) }
      : { value: judge.takesInput ? input : value, issues: [] };
  // A transform such as `JSON.parse` throws instead of reporting an issue.
  const threw = (error: unknown): Judgement => {
    judging.threw(error);
    const message = isToolError(error) ? error.message : "could not be checked, as its schema failed on it";
    return { value: json, issues: [{ path: [], message }] };
  };
  try {
    const verdict = askLibrary(judge, input, judging.mayWait && !!judge.mayWait);
    return verdict instanceof Promise ? verdict.then(decided, threw) : decided(verdict);
  } catch (error) {
    return threw(error);
  }
}

/** The library says what is wrong. Our words are used where we see the same mistake, and the author's for a rule of theirs. */
function reworded(theirs: readonly LibraryIssue[], ours: Issue[]): Issue[] {
  const issues = Array.from(theirs.slice(0, MAX_ISSUES)).flatMap((issue) => {
    const path = issuePath(issue);
    const kind = String(issue.code ?? issue.type ?? "union");
    const isAbout = (other: Issue) =>
      path.every((key, at) => key === other.path[at]) && (other.path.length === path.length || /union/.test(kind));
    const same = /custom|check|predicate/.test(kind) ? [] : ours.filter(isAbout);
    return same.length > 0 ? same : { path, message: clip(issue.message, 300) };
  });
  return issues.length > 0 ? [...new Set(issues)] : [{ path: [], message: "was refused by its schema" }];
}
