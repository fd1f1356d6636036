// The differences between two versions of a tool's arguments or result.
import type { Codes } from "../../diagnostics/finding.js";
import { addTo } from "../../model/multimap.js";
import { extendPath } from "../../model/path.js";
import { type JsonSchema, nodesBelow } from "../../model/schema.js";
import { type Change, RESULT, subject } from "../change.js";
import { annotationChangesIn } from "./annotations.js";
import { type Target, type TargetKey, targetKeys } from "./copies.js";
import { conditionOf } from "./counterparts.js";
import { describeNode, listSome } from "./describe.js";
import { type Gap, gapsBetween } from "./gaps.js";
import { declaredKeys, isAny, link, type Node, propertyOf } from "./graph.js";
import { type Match, matchesOf } from "./matches.js";
import type { Content } from "./slots.js";
import { FAILS, UNSURE } from "./verdict.js";

export const RULES = {
  "argument-removed": { severity: "error", meaning: "An argument, or a property inside one, is gone." },
  "argument-renamed": { severity: "error", meaning: "A property is gone, and one of the same type is new beside it." },
  "argument-required": { severity: "error", meaning: "A property that calls could leave out is now required." },
  "argument-narrowed": { severity: "error", meaning: "A type, an enum or a constraint refuses a value that it took." },
  "result-widened": { severity: "error", meaning: "A result can hold a value, or lack a field, that it could not." },
  "result-field-removed": { severity: "error", meaning: "A result has lost a field." },
  "result-pruned": { severity: "warning", meaning: "What was sent whole is now pruned to a type." },
  "argument-added": { severity: "info", meaning: "An optional property is new." },
  "argument-optional": { severity: "info", meaning: "A required property is now optional." },
  "argument-widened": { severity: "info", meaning: "A type, an enum or a constraint takes more than it did." },
  "result-narrowed": { severity: "info", meaning: "A result promises more than it did." },
  "result-field-added": { severity: "info", meaning: "A result has a new field." },
} satisfies Codes;

/** A gap as a reader thinks of it. `less` is true when the later version allows less. */
type Difference = Target & { path: string; when?: string | undefined; less: boolean; before: string; after: string } & (
    | { kind: "type"; sure: boolean; extra: string[] }
    | { kind: "added" | "removed" | "presence"; parent: string; required: boolean }
  );

function differences(gaps: Gap[], less: boolean): Difference[] {
  const inOrder = <Side>(left: Side, right: Side): [Side, Side] => (less ? [left, right] : [right, left]);
  const typeOf = ({ node }: Content) => (node ? describeNode(node) : "");
  return gaps.flatMap(({ path, when, left, right, reasons }) => {
    const found: Difference[] = [];
    const own = reasons.filter((reason) => reason.kind === "values" || reason.kind === "member");
    if (own.length > 0) {
      const [before, after] = inOrder(describeNode(left), describeNode(right));
      const sure = own.filter((reason) => reason.verdict === FAILS);
      const extra = sure.flatMap((reason) => {
        if (reason.kind === "values") return reason.values.map((value) => JSON.stringify(value));
        return reason.whole ? [describeNode(reason.member)] : [];
      });
      found.push({
        kind: "type",
        types: inOrder(left, right),
        path,
        when,
        less,
        before,
        after,
        sure: sure.length > 0,
        extra,
      });
    }
    for (const reason of reasons) {
      if (!("step" in reason) || reason.verdict === UNSURE) continue;
      const [was, now] = inOrder(reason.left, reason.right);
      const kind = was.node ? (now.node ? "presence" : "removed") : "added";
      const [before, after] = [typeOf(was), typeOf(now)];
      found.push({
        kind,
        path: extendPath(path, reason.step),
        when: reason.when ?? when,
        types: inOrder(...reason.holders),
        step: reason.step,
        parent: path,
        less,
        before,
        after,
        required: now.required,
      });
    }
    return found;
  });
}

/** One change of type shows as a gap in both directions, and is told once, as the more serious. */
function bothWays(serious: Difference[], harmless: Difference[]): Difference[] {
  const keyOf = ({ kind, path, before, after }: Difference) => JSON.stringify([kind, path, before, after]);
  const told = new Set(serious.map(keyOf));
  return [...serious, ...harmless.filter((difference) => !told.has(keyOf(difference)))];
}

/** A change in a shared type is kept at the path that `matches` has first. The more serious must come first in `all`. */
function onceEach(all: Difference[], matches: Match[], keyOf: TargetKey): Difference[] {
  const ranks = new Map(matches.map(({ path }, rank) => [path, rank] as const).reverse());
  const rankOf = (one: Difference) => ranks.get(one.kind === "type" ? one.path : one.parent) ?? Infinity;
  const kept = new Map<string, Difference>();
  for (const one of all) {
    const key = `${one.kind} ${keyOf(one)}`;
    const rival = kept.get(key);
    // One from the other direction is less serious, so it never takes the place of the first.
    if (!rival || (rival.less === one.less && rankOf(one) < rankOf(rival))) kept.set(key, one);
  }
  return [...kept.values()];
}

function typeChange(difference: Difference & { kind: "type" }, code: Change["code"], verb: string): Change {
  const { path, before, after, extra } = difference;
  const what = extra.length > 0 ? `${verb} ${listSome(extra)}` : `is ${difference.less ? "narrower" : "wider"}`;
  return { code, path, text: `${subject(path)} ${what}: it was ${before}, and is now ${after}.` };
}

const undecided = ({ path, before, after }: Difference): Change => ({
  code: "compatibility-unknown",
  path,
  text: `${subject(path)} was ${before}, and is now ${after}. Whether that is compatible cannot be decided.`,
  next: "Check by hand that the values in use still fit.",
});

function argumentChange(difference: Difference): Change {
  const { path, before, after, less } = difference;
  switch (difference.kind) {
    case "type":
      if (!less) return typeChange(difference, "argument-widened", "now accepts");
      return difference.sure ? typeChange(difference, "argument-narrowed", "no longer accepts") : undecided(difference);
    case "removed":
      return { code: "argument-removed", path, text: `${path} was ${before}, and is now removed.` };
    case "added":
      if (!less) return { code: "argument-added", path, text: `${path} is new, and optional: ${after}.` };
      return {
        code: "argument-required",
        path,
        text: `${path} is new, and required: ${after}.`,
        next: "Make it optional, or give it a default.",
      };
    case "presence":
      return less
        ? { code: "argument-required", path, text: `${path} was optional, and is now required.` }
        : { code: "argument-optional", path, text: `${path} was required, and is now optional.` };
  }
}

function resultChange(difference: Difference): Change {
  const { path, before, after, less } = difference;
  const name = subject(path);
  switch (difference.kind) {
    case "type":
      if (less) return typeChange(difference, "result-narrowed", "can no longer be");
      return difference.sure ? typeChange(difference, "result-widened", "can now be") : undecided(difference);
    case "removed":
      return { code: "result-field-removed", path, text: `${name} was ${before}, and is now removed.` };
    case "added":
      return { code: "result-field-added", path, text: `${name} is new: ${after}.` };
    case "presence":
      return less
        ? { code: "result-narrowed", path, text: `${name} was optional, and is now always there.` }
        : { code: "result-widened", path, text: `${name} was always there, and is now optional.` };
  }
}

/** An object that loses one field and gains one of the same type has had it renamed. */
function withRenames(all: Difference[], code: Change["code"], tell: (one: Difference) => Change): Change[] {
  const groups = new Map<string, Record<"added" | "removed", Map<string, Difference>>>();
  for (const one of all) {
    if (one.kind !== "added" && one.kind !== "removed") continue;
    const key = JSON.stringify([one.parent, one.when, one.before + one.after]);
    const group = groups.get(key) ?? { added: new Map(), removed: new Map() };
    groups.set(key, group);
    group[one.kind].set(one.path, one);
  }
  const renames: Change[] = [];
  const told = new Set<string>();
  for (const { added, removed } of groups.values()) {
    const [[was], [now]] = [removed.values(), added.values()];
    if (!was || !now || added.size > 1 || removed.size > 1 || was.path === now.path) continue;
    const name = now.path.replace(`${RESULT}.`, "");
    const text = `${subject(was.path)} is removed and ${name} is new, both ${was.before}: it looks renamed.`;
    renames.push({ code, path: was.path, text });
    told.add(`removed ${was.path}`).add(`added ${now.path}`);
  }
  const others = all
    .filter((one) => !told.has(`${one.kind} ${one.path}`))
    .map((one) => {
      const change = tell(one);
      return one.when ? { ...change, text: `where ${one.when}, ${change.text}` } : change;
    });
  return [...renames, ...others];
}

/** The fields that a result has gained or lost, which a comparison of values does not see when they are optional. */
function fieldDifferences({ path: parent, before, after, members }: Match): Difference[] {
  if (isAny(after)) return [];
  const earlier = new Map<Node, Node[]>();
  for (const { member, versions } of members) {
    for (const version of versions) addTo(earlier, version, member);
  }
  const missing = (kind: "added" | "removed", object: Node, others: Node[]): Difference[] =>
    declaredKeys(object).flatMap((key) => {
      const node = propertyOf(object, key);
      const [closest] = others;
      if (!node || !closest || others.some((other) => propertyOf(other, key))) return [];
      const types =
        kind === "added" ? { before: "", after: describeNode(node) } : { before: describeNode(node), after: "" };
      const when = conditionOf(object, kind === "added" ? after : before);
      const target: Target = { types: kind === "added" ? [closest, object] : [object, closest], step: { key } };
      return [
        { kind, ...target, path: extendPath(parent, { key }), when, parent, less: false, ...types, required: false },
      ];
    });
  return [
    ...members.flatMap(({ member, versions }) => missing("removed", member, versions)),
    ...[...earlier].flatMap(([version, sources]) => missing("added", version, sources)),
  ];
}

/** Any JSON was sent whole. Though a declared object is narrower, it loses every field that it does not name. */
function prunedChange(path: string, after: Node): Change {
  const text = `${subject(path)} was sent whole, and is now pruned to ${describeNode(after)}.`;
  return { code: "result-pruned", path, text, next: "Check that it still declares every field in use." };
}

function prunes(root: Node): boolean {
  return [...nodesBelow([root])].some((node) => node.additionalProperties === false);
}

export function argumentChanges(before: JsonSchema, after: JsonSchema): Change[] {
  const [was, now] = [link(before), link(after)];
  const refused = differences(gapsBetween(was, now, ""), true);
  // A field that only one version has shows in both directions. It is reported from the one in which it is unknown or
  // required.
  const allowed = differences(gapsBetween(now, was, ""), false).filter((one) => one.kind !== "removed");
  const all = bothWays(refused, allowed);
  // When a field becomes optional or required, its default affects no call that is valid in both versions.
  const presences = new Set(all.filter((one) => one.kind === "presence").map((one) => one.path));
  const matches = matchesOf(was, now, "");
  const keyOf = targetKeys(was, now);
  const notes = annotationChangesIn(matches, keyOf);
  return [
    ...withRenames(onceEach(all, matches, keyOf), "argument-renamed", argumentChange),
    ...notes.filter(({ code, path = "" }) => code !== "default-changed" || !presences.has(path)),
  ];
}

export function resultChanges(before: JsonSchema, after: JsonSchema): Change[] {
  const [was, now] = [link(before), link(after)];
  const matches = matchesOf(was, now, RESULT);
  const wider = differences(gapsBetween(now, was, RESULT, { ignoresNewFields: true }), false);
  const narrower = differences(gapsBetween(was, now, RESULT), true).filter(
    (one) => one.kind !== "removed" || one.path.endsWith("*"),
  );
  const all = bothWays(bothWays(wider, matches.flatMap(fieldDifferences)), narrower);
  const pruned = matches.filter((match) => isAny(match.before) && !isAny(match.after) && prunes(match.after));
  const others = all.filter(({ path }) => !pruned.some((match) => match.path === path));
  const keyOf = targetKeys(was, now);
  return [
    ...withRenames(onceEach(others, matches, keyOf), "result-field-removed", resultChange),
    ...pruned.map((match) => prunedChange(match.path, match.after)),
    ...annotationChangesIn(matches, keyOf),
  ];
}

export const describeSchema = (schema: JsonSchema): string => describeNode(link(schema));
