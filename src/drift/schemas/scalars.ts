// Whether the strings, numbers, booleans or null of one union member are all values of another union.

import { isMultiple } from "../../../templates/runtime/arguments/checks.js";
import { CONSTRAINT_KEYWORDS } from "../../model/constraints.js";
import { commonMultiple, tidy } from "../../model/numbers.js";
import type { JsonPrimitive } from "../../model/schema.js";
import { shapeOf } from "../../validators/live.js";
import { otherConstraintsFit } from "./constraints.js";
import { baseTypeOf, createNode, literalsOf, type Node, ofKind, perNode, typedMembersOf } from "./graph.js";
import { best, FAILS, FITS, fitsIf, UNSURE, type Verdict, worst } from "./verdict.js";

/** A range with more values than this is compared by its bounds and step, not value by value. */
const MAX_LISTED = 64;
const FORMAT_LENGTHS = new Map<string | undefined, [number, number]>([
  ["date", [10, 10]],
  ["uuid", [36, 45]],
  ...["date-time", "time", "duration", "email", "hostname", "ipv4", "ipv6", "uri", "url"].map(
    (format): [string, [number, number]] => [format, [1, Infinity]],
  ),
]);
/** Formats where the second is, or is nearly, a looser form of the first. */
const LOOSER_FORMATS = new Map<string, Verdict>([
  ["date-time iso-date-time", FITS],
  ["time iso-time", FITS],
  ["uri uri-reference", UNSURE],
  ["url uri", UNSURE],
  ["url uri-reference", UNSURE],
  ["ipv4 hostname", UNSURE],
]);
const OPEN_FORMATS = new Set([undefined, "password", "binary"]);

const patternOf = perNode((member) => new RegExp(member.pattern ?? "", "u"));

/** The validator that the output would hold for a member. Its literals are left out, as a set finds them sooner. */
const checkOf = perNode((member) => {
  const keywords = (["type", ...CONSTRAINT_KEYWORDS] as const).filter((keyword) => keyword in member);
  return shapeOf(Object.fromEntries(keywords.map((keyword) => [keyword, member[keyword]]))).check;
});

function memberAccepts(member: Node, value: JsonPrimitive): boolean {
  if (baseTypeOf(member) !== (value === null ? "null" : typeof value)) return false;
  return (!member.enum || literalsOf(member)?.has(value) === true) && checkOf(member)(value);
}

export const accepts = (node: Node, value: JsonPrimitive): boolean =>
  typedMembersOf(node).some((member) => memberAccepts(member, value));

function formatFits(left: Node, right: Node): Verdict {
  if (left.format === right.format || OPEN_FORMATS.has(right.format)) return FITS;
  return LOOSER_FORMATS.get(`${left.format} ${right.format}`) ?? (left.pattern === undefined ? FAILS : UNSURE);
}

function patternFits(left: Node, right: Node): Verdict {
  if (right.pattern === undefined || right.pattern === left.pattern) return FITS;
  if (left.pattern !== undefined) return UNSURE;
  // A new pattern narrows, unless it may only restate the format or match everything.
  const matchesAll = ["", "a", "Z9", " ", "\n", "é-?"].every((probe) => patternOf(right).test(probe));
  return matchesAll || !OPEN_FORMATS.has(left.format) ? UNSURE : FAILS;
}

/** Cuts `[least, most]` so that each piece is wholly inside or outside each of `ranges`. */
export function cutLengths([least, most]: [number, number], ranges: [number, number][]): [number, number][] {
  if (least > most) return [];
  const cuts = ranges.flatMap(([from, to]) => [from, to + 1]).filter((cut) => cut > least && cut <= most);
  const starts = [...new Set([least, ...cuts.filter(Number.isFinite)])].sort((a, b) => a - b);
  return starts.map((start, index) => [start, (starts[index + 1] ?? most + 1) - 1]);
}

function lengthsOf(member: Node): [number, number] {
  const [least, most] = FORMAT_LENGTHS.get(member.format) ?? [0, Infinity];
  const shortest = patternOf(member).test("") ? 0 : 1;
  return [Math.max(member.minLength ?? 0, least, shortest), Math.min(member.maxLength ?? Infinity, most)];
}

function stringFits(left: Node, rights: Node[]): Verdict {
  const open = rights.filter((right) => !right.enum);
  const bounds = (right: Node): [number, number] => [right.minLength ?? 0, right.maxLength ?? Infinity];
  // Such a pattern may allow only some lengths, or only a few strings.
  const bounded = left.pattern !== undefined && /^\^[^*+]*\$$/.test(left.pattern) && !left.pattern.includes(",}");
  const beyond = bounded ? UNSURE : FAILS;
  const pieces = cutLengths(lengthsOf(left), [[0, 0], ...open.map(bounds)]).map(([least, most]) => {
    if (most === 0) return fitsIf(!memberAccepts(left, "") || rights.some((right) => memberAccepts(right, "")));
    const verdicts = rights.map((right) => {
      if (right.enum) return beyond;
      const [from, to] = bounds(right);
      const length = from <= least && most <= to ? FITS : beyond;
      return worst([length, formatFits(left, right), patternFits(left, right), otherConstraintsFit(left, right)]);
    });
    return best(verdicts);
  });
  return worst(pieces);
}

const lowOf = (member: Node) => Math.max(member.minimum ?? -Infinity, member.exclusiveMinimum ?? -Infinity);
const highOf = (member: Node) => Math.min(member.maximum ?? Infinity, member.exclusiveMaximum ?? Infinity);

/** The distance between a member's values, when they are evenly spaced. */
const stepOf = ({ type, multipleOf }: Node) => (type === "integer" ? commonMultiple(multipleOf ?? 1, 1) : multipleOf);

function numberFits(left: Node, rights: Node[]): Verdict {
  const [low, high, step] = [lowOf(left), highOf(left), stepOf(left)];
  if (low > high) return FITS;
  const right = createNode({ anyOf: rights });
  const holds = (value: number) => fitsIf(!memberAccepts(left, value) || accepts(right, value));
  const inner = rights.flatMap((one) => (one.enum as number[] | undefined) ?? [lowOf(one), highOf(one)]);
  const cuts = [...new Set([low, high, ...inner.filter((cut) => cut > low && cut < high)])].sort((a, b) => a - b);

  const between = (from: number, to: number): Verdict => {
    if (step !== undefined && (to - from) / step <= MAX_LISTED) {
      const first = Math.floor(from / step);
      const values = Array.from({ length: Math.ceil((to - from) / step) + 2 }, (_, index) => (first + index) * step);
      return worst(
        values
          .map(tidy)
          .filter((value) => value > from && value < to)
          .map(holds),
      );
    }
    const around = rights.filter((one) => !one.enum && lowOf(one) <= from && to <= highOf(one));
    const verdicts = around.map((one) => {
      const wanted = [one.multipleOf, one.type === "integer" ? 1 : undefined];
      const onStep = wanted.every((each) => each === undefined || (step !== undefined && isMultiple(step, each)));
      return worst([fitsIf(onStep), formatFits(left, one), otherConstraintsFit(left, one)]);
    });
    return best(verdicts);
  };
  const ranges = cuts.slice(1).map((to, index) => between(cuts[index] ?? low, to));
  return worst([...cuts.filter(Number.isFinite).map(holds), ...ranges]);
}

/** For a `member` that is a string or a number and no literal. Members of `right` may each take a part of it. */
export function scalarFits(member: Node, right: Node): Verdict {
  const rights = ofKind(right, member);
  return member.type === "string" ? stringFits(member, rights) : numberFits(member, rights);
}
