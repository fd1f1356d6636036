import { extendPath } from "../../model/path.js";
import { type Inquiry, type Reason, reasonsAgainst, verdictOf } from "./fit.js";
import { createNode, isAny, membersOf, type Node } from "./graph.js";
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

/** Untagged unions in a recursive type can pair each node with every other. Past this many, the answer is left open. */
const MAX_PAIRS = 20_000;

type PairOf = (left: Node, right: Node) => Pair | undefined;

/**
 * Judges each pair of nodes once, and again only when a pair below it turns out worse. Every pair starts as
 * fitting, which is the right answer for a cycle with no fault in it. Nothing recurses, so depth costs no stack.
 */
function comparePairs(left: Node, right: Node, ignoresNewFields: boolean): { pairOf: PairOf; gaveUp: boolean } {
  const pairs = new Map<string, Pair>();
  const unions = new Map<string, Node>();
  const unjudged: Pair[] = [];
  const stale = new Set<Pair>();

  const pairOf: PairOf = (left, right) => {
    const key = `${left.id} ${right.id}`;
    const known = pairs.get(key);
    if (known || pairs.size >= MAX_PAIRS) return known;
    const pair: Pair = { left, right, verdict: FITS, reasons: [], askers: new Set() };
    pairs.set(key, pair);
    unjudged.push(pair);
    return pair;
  };
  const union = (nodes: Node[]): Node => {
    const members = new Map(nodes.flatMap(membersOf).map((member) => [member.id, member]));
    const key = [...members.keys()].sort().join();
    const node = unions.get(key) ?? createNode({ anyOf: [...members.values()] });
    unions.set(key, node);
    return node;
  };
  const review = (pair: Pair) => {
    const ask: Inquiry["ask"] = (left, right) => {
      const below = pairOf(left, right);
      below?.askers.add(pair);
      return below?.verdict ?? UNSURE;
    };
    const reasons = reasonsAgainst(pair.left, pair.right, { ask, union, ignoresNewFields });
    const verdict = verdictOf(reasons);
    if (verdict >= pair.verdict) pair.reasons = reasons;
    if (verdict <= pair.verdict) return;
    pair.verdict = verdict;
    for (const asker of pair.askers) stale.add(asker);
  };
  // New pairs come first, so that the likely ones are all in before a fault sends unions looking for other members.
  const reviewNew = () => {
    for (const pair of unjudged) review(pair);
    unjudged.length = 0;
  };

  pairOf(left, right);
  reviewNew();
  for (const pair of stale) {
    stale.delete(pair);
    review(pair);
    reviewNew();
  }
  return { pairOf, gaveUp: pairs.size >= MAX_PAIRS };
}

/** Empty when every value of `left` is one of `right`. A shared or recursive type is named at its shortest path. */
export function gapsBetween(left: Node, right: Node, root: string, { ignoresNewFields = false } = {}): Gap[] {
  const { pairOf, gaveUp } = comparePairs(left, right, ignoresNewFields);
  const top = pairOf(left, right) as Pair;
  const paths = new Map<Pair, Pick<Gap, "path" | "when">>([[top, { path: root, when: undefined }]]);
  const gaps: Gap[] = [];
  for (const [pair, { path, when }] of paths) {
    const reasons: Gap["reasons"] = [];
    const here = { kind: "member", member: pair.left, whole: false } as const;
    for (const reason of pair.reasons) {
      if (reason.kind !== "inside") {
        reasons.push(reason);
        continue;
      }
      const below = pairOf(reason.left, reason.right);
      if (!below || isAny(pair.left)) reasons.push({ ...here, verdict: reason.verdict });
      else if (!paths.has(below)) {
        paths.set(below, { path: reason.step ? extendPath(path, reason.step) : path, when: reason.when ?? when });
      }
    }
    // "Any JSON" against a narrower type is one gap, and not one for each kind of value.
    const told = isAny(pair.left) && reasons.length > 0 ? [{ ...here, verdict: pair.verdict }] : reasons;
    if (told.length > 0) gaps.push({ path, when, left: pair.left, right: pair.right, reasons: told });
  }
  if (!gaveUp) return gaps;
  // Past the limit on pairs every open question has that same cause, so only the nearest is reported.
  const isDoubt = (gap: Gap) => gap.reasons.every((reason) => reason.verdict === UNSURE);
  const nearest = gaps.find(isDoubt);
  return gaps.filter((gap) => gap === nearest || !isDoubt(gap));
}
