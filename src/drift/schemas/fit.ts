// One level of the question "is every value of the left type a value of the right type?".

import type { PathStep } from "../../model/path.js";
import type { JsonPrimitive } from "../../model/schema.js";
import { otherConstraintsFit } from "./constraints.js";
import { conditionOf, counterparts } from "./counterparts.js";
import { cover } from "./cover.js";
import {
  ANY,
  atomsOf,
  createNode,
  isAny,
  isContainer,
  literalsOf,
  type Node,
  propertyOf,
  typedMembersOf,
} from "./graph.js";
import { accepts, cutLengths, scalarFits } from "./scalars.js";
import { type Content, itemCounts, type Slot, slotsOf } from "./slots.js";
import { best, FAILS, FITS, fitsIf, UNSURE, type Verdict, worst } from "./verdict.js";

/** The objects or arrays, the left and then the right, whose contents are compared. */
type Holders = [Node, Node];

/** Something that the left type allows and the right one does not, or may not. */
export type Reason = {
  verdict: Verdict;
  /** The tag of the union member that it lies in. */
  when?: string | undefined;
} & (
  | { kind: "values"; values: JsonPrimitive[] }
  /** Some values of this member of the left type. */
  | { kind: "member"; member: Node; whole: boolean }
  /** The right type has no such field, or requires one that the left type can leave out. */
  | { kind: "unknown" | "required"; step: PathStep; left: Content; right: Content; holders: Holders }
  /** Without a step, the pair is a member of each union. */
  | { kind: "inside"; step?: PathStep; left: Node; right: Node }
);

export interface Inquiry {
  /** What is known so far of a nested pair. */
  ask(left: Node, right: Node): Verdict;
  /** Always the same node for the same members. */
  union(members: Node[]): Node;
  /** A reader of results ignores the fields that it does not know. */
  ignoresNewFields: boolean;
}

export const verdictOf = (reasons: Reason[]): Verdict => worst(reasons.map((reason) => reason.verdict));

function offered(slot: Slot, container: Node, inquiry: Inquiry): Content {
  const content = slot.of(container);
  return inquiry.ignoresNewFields && !content.node ? { ...content, node: ANY } : content;
}

function slotReasons(step: PathStep, left: Content, right: Content, holders: Holders, inquiry: Inquiry): Reason[] {
  const reasons: Reason[] = [];
  const field = { verdict: FAILS, step, left, right, holders } as const;
  if (right.required && !left.required) reasons.push({ kind: "required", ...field });
  if (!left.node) return reasons;
  if (!right.node) return [...reasons, { kind: "unknown", ...field }];
  const verdict = inquiry.ask(left.node, right.node);
  if (verdict !== FITS) reasons.push({ kind: "inside", verdict, step, left: left.node, right: right.node });
  return reasons;
}

function limitsFit(left: Node, right: Node): Verdict {
  if (left.type !== "array") return FITS;
  const [[least, most], [from, to]] = [itemCounts(left), itemCounts(right)];
  if (least < from || to < most) return FAILS;
  // A list of one item cannot repeat any.
  return otherConstraintsFit(most <= 1 ? { ...left, uniqueItems: true } : left, right);
}

/** `peers` are the members whose literals count too, so that a tag is blamed only for values that none of them has. */
function versusOne(member: Node, right: Node, inquiry: Inquiry, peers: Node[] = []): Reason[] {
  const reasons = slotsOf(member, [right]).flatMap((slot) => {
    const [left, content] = [slot.of(member), offered(slot, right, inquiry)];
    const isTag = peers.length > 1 && left.node && content.node && literalsOf(left.node);
    const node = isTag ? inquiry.union(peers.flatMap((peer) => slot.of(peer).node ?? [])) : content.node;
    return slotReasons(slot.step, left, { ...content, node }, [member, right], inquiry);
  });
  const verdict = limitsFit(member, right);
  return verdict === FITS ? reasons : [{ kind: "member", verdict, member, whole: false }, ...reasons];
}

/** Whether `candidates` take all of `member` between them, though none does alone. */
function versusAll(member: Node, candidates: Node[], inquiry: Inquiry): Verdict {
  const canHold = (key: string) => member.additionalProperties !== false || propertyOf(member, key) !== undefined;
  const rights = candidates.filter(
    (right) => limitsFit(member, right) === FITS && (right.required ?? []).every(canHold),
  );
  const slots = slotsOf(member, rights).map((slot) => {
    const { node, required } = slot.of(member);
    // Items of one list may be of different alternatives, so a single member must take every alternative.
    const present = node && ("every" in slot.step ? [node] : atomsOf(node));
    const absent = "key" in slot.step && !required ? [undefined] : [];
    return { slot, node, alternatives: [...(present ?? []), ...absent] };
  });
  const rows = rights.map((right) =>
    slots.map(({ slot, alternatives }) => {
      const { node, required } = offered(slot, right, inquiry);
      return alternatives.map((one) => (one ? (node ? inquiry.ask(one, node) : FAILS) : fitsIf(!required)));
    }),
  );
  const together = cover(rows);
  if (together === FITS) return FITS;

  // Members that each fail only in this one slot may still cover it together, by dividing a range or a union.
  const shortIn = rows.map((row) => row.flatMap((verdicts, index) => (worst(verdicts) === FITS ? [] : [index])));
  const divided = slots.map(({ slot, node }, index) => {
    const sharing = rights.filter((_, row) => shortIn[row]?.length === 1 && shortIn[row][0] === index);
    if (!node || sharing.length < 2 || "every" in slot.step) return FAILS;
    const contents = sharing.map((right) => offered(slot, right, inquiry));
    const joined = {
      node: inquiry.union(contents.flatMap((content) => content.node ?? [])),
      required: contents.every((content) => content.required),
    };
    return verdictOf(slotReasons(slot.step, slot.of(member), joined, [member, joined.node], inquiry));
  });
  return best([together, ...divided]);
}

/** An array as several, cut at each length where one of `candidates` starts or stops. */
function piecesOf(member: Node, candidates: Node[]): Node[] {
  if (member.type !== "array") return [member];
  const ranges = cutLengths(itemCounts(member), [[0, 0], ...candidates.map(itemCounts)]);
  return ranges.map(([minItems, maxItems]) => createNode({ ...member, minItems, maxItems }));
}

function containerReasons(member: Node, left: Node, right: Node, inquiry: Inquiry): Reason[] {
  const { candidates, versions } = counterparts(member, left, right);
  const [version] = versions;
  const when = conditionOf(member, left);
  // As a pair of their own, two objects are judged once however many unions hold them.
  if (version && candidates.length === 1 && member.type === "object" && (left.anyOf || right.anyOf)) {
    const verdict = inquiry.ask(member, version);
    return verdict === FITS ? [] : [{ kind: "inside", verdict, when, left: member, right: version }];
  }
  const alone: Reason[][] = [];
  for (const candidate of candidates) {
    const reasons = versusOne(member, candidate, inquiry);
    if (reasons.length === 0) return [];
    alone.push(reasons);
  }
  const verdict =
    candidates.length > 1
      ? worst(piecesOf(member, candidates).map((piece) => versusAll(piece, candidates, inquiry)))
      : best(alone.map(verdictOf));
  if (verdict === FITS) return [];
  const accounts = version
    ? [versusOne(member, version, inquiry, candidates), ...(verdict === UNSURE ? alone : [])]
    : [];
  const account = accounts.find((one) => verdictOf(one) === verdict);
  return account?.map((reason) => ({ ...reason, when })) ?? [{ kind: "member", verdict, member, whole: !version }];
}

/** Empty when `left` fits `right`, as far as `inquiry` knows the pairs below them. */
export function reasonsAgainst(left: Node, right: Node, inquiry: Inquiry): Reason[] {
  if (isAny(right)) return [];
  const values: JsonPrimitive[] = [];
  const reasons = typedMembersOf(left).flatMap((member): Reason[] => {
    if (isContainer(member)) return containerReasons(member, left, right, inquiry);
    const literals = literalsOf(member);
    for (const value of literals ?? []) if (accepts(member, value) && !accepts(right, value)) values.push(value);
    const verdict = literals ? FITS : scalarFits(member, right);
    if (verdict === FITS) return [];
    return [{ kind: "member", verdict, member, whole: counterparts(member, left, right).versions.length === 0 }];
  });
  return values.length > 0 ? [{ kind: "values", verdict: FAILS, values }, ...reasons] : reasons;
}
