import { type Inquiry, type Reason, reasonsAgainst, verdictOf } from "./fit.js";
import { isAny, make, membersOf, type Node } from "./graph.js";
import { extendPath } from "./slots.js";
import { FITS, UNSURE, type Verdict } from "./verdict.js";

/** One place where the left schema allows more than the right one. */
export interface Gap {
  path: string;
  /** The tag of the nearest union member above it. */
  when: string | undefined;
  left: Node;
  right: Node;
  reasons: Exclude<Reason, { kind: "inside" }>[];
}

interface Pair {
  left: Node;
  right: Node;
  verdict: Verdict;
  reasons: Reason[];
  askers: Set<Pair>;
}

/** Unions of members could multiply without end in a recursive type. Past this many, the answer is left open. */
const MOST_UNIONS = 5000;
const UNKNOWN = make({ anyOf: [] });

/**
 * Judges each pair of nodes once, and again only when a pair below it turns out worse. Every pair starts as
 * fitting, which is the right answer for a cycle with no fault in it. Nothing recurses, so depth costs no stack.
 */
function judge(left: Node, right: Node, ignoresNewFields: boolean): (left: Node, right: Node) => Pair {
  const pairs = new Map<string, Pair>();
  const unions = new Map<string, Node>();
  const queue = new Set<Pair>();

  const pairOf = (left: Node, right: Node): Pair => {
    const key = `${left.id} ${right.id}`;
    const known = pairs.get(key);
    if (known) return known;
    const pair: Pair = { left, right, verdict: FITS, reasons: [], askers: new Set() };
    pairs.set(key, pair);
    queue.add(pair);
    return pair;
  };
  const union = (nodes: Node[]): Node => {
    const members = new Map(nodes.flatMap(membersOf).map((member) => [member.id, member]));
    const key = [...members.keys()].sort().join();
    if (!unions.has(key) && unions.size < MOST_UNIONS) unions.set(key, make({ anyOf: [...members.values()] }));
    return unions.get(key) ?? UNKNOWN;
  };

  pairOf(left, right);
  for (const pair of queue) {
    queue.delete(pair);
    const ask: Inquiry["ask"] = (left, right) => {
      if (right === UNKNOWN) return UNSURE;
      const below = pairOf(left, right);
      below.askers.add(pair);
      return below.verdict;
    };
    const reasons = reasonsAgainst(pair.left, pair.right, { ask, union, ignoresNewFields });
    const verdict = verdictOf(reasons);
    if (verdict >= pair.verdict) pair.reasons = reasons;
    if (verdict <= pair.verdict) continue;
    pair.verdict = verdict;
    for (const asker of pair.askers) queue.add(asker);
  }
  return pairOf;
}

/** Empty when every value of `left` is one of `right`. A shared or recursive type is named at its shortest path. */
export function gapsBetween(left: Node, right: Node, root: string, { ignoresNewFields = false } = {}): Gap[] {
  const pairOf = judge(left, right, ignoresNewFields);
  const paths = new Map<Pair, Pick<Gap, "path" | "when">>([[pairOf(left, right), { path: root, when: undefined }]]);
  const gaps: Gap[] = [];
  for (const [pair, { path, when }] of paths) {
    const reasons: Gap["reasons"] = [];
    const here = { kind: "member", member: pair.left, whole: false } as const;
    for (const reason of pair.reasons) {
      if (reason.kind !== "inside") reasons.push(reason);
      else if (isAny(pair.left) || reason.right === UNKNOWN) reasons.push({ ...here, verdict: reason.verdict });
      else {
        const below = pairOf(reason.left, reason.right);
        if (!paths.has(below))
          paths.set(below, { path: reason.step ? extendPath(path, reason.step) : path, when: reason.when ?? when });
      }
    }
    // What "any JSON" has beyond another type needs no list.
    const told = isAny(pair.left) && reasons.length > 0 ? [{ ...here, verdict: pair.verdict }] : reasons;
    if (told.length > 0) gaps.push({ path, when, left: pair.left, right: pair.right, reasons: told });
  }
  return gaps;
}
