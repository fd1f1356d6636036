// Writes a pruned result as JSON within a number of characters. No step looks further than its room.
import type { Encoding } from "../calls/runnable.js";
import type { Cut } from "../types/call.js";
import { textStart } from "./budget.js";
import { type Branch, entryAt, type LongText, labelAt, pathTo, type ResultPart, SHORT_TEXT } from "./prune.js";
import { quoteJson } from "./quote.js";

/** An untyped object with more keys than this is taken for a record, whose last entries may be dropped. */
const MAX_FIELDS = 100;

/** A cut, and what it counts. */
export type CountedCut = Cut & { unit: "character" | "item" };

/** All of a part as JSON, or `undefined` if that is longer than `room`. */
export function wholeJson(part: ResultPart, room: number, state: Encoding): string | undefined {
  if (typeof part !== "string") {
    if ("parts" in part) part.json ??= branchJson(part, room, state);
    else if (part.total <= room) part.json ??= quoteJson(part.text);
  }
  const json = typeof part === "string" ? part : part.json;
  return json !== undefined && json.length <= room ? json : undefined;
}

function branchJson(branch: Branch, room: number, state: Encoding): string | undefined {
  if (branch.least > room || branch.total > branch.count) return undefined;
  const { untyped, resultLists } = state.spec.uses;
  const quick =
    branch.least === 2 ? (untyped?.json(branch, room) ?? resultLists?.json(branch, room, state)) : undefined;
  if (quick !== undefined) return quick;
  let text = "";
  for (let index = 0; index < branch.count; index++) {
    const part = entryAt(branch, index, state);
    if (part === undefined) continue;
    const before = (text && ",") + labelAt(branch, index);
    const json = wholeJson(part, room - text.length - before.length - 2, state);
    if (json === undefined) {
      branch.least = room + 1;
      return undefined;
    }
    text += before + json;
  }
  return enclosed(branch, text);
}

const enclosed = (branch: Branch, entries: string) => (branch.fields ? `{${entries}}` : `[${entries}]`);

/** Whether every entry belongs to the data's shape, as in an object with fields or a tuple. */
function hasFixedEntries({ plan, fields, total }: Branch): boolean {
  const { items, additionalProperties: others } = plan.shape;
  if (!fields) return !items;
  const isTypedRecord = others && fields.length === 0 && (others.type || others.anyOf || others.ref);
  return !others || (!isTypedRecord && total <= MAX_FIELDS);
}

/** The room that a part needs to keep its shape and small fields. Past `room`, it is only known to be more. */
function leastRoom(part: ResultPart, room: number, state: Encoding): number {
  if (typeof part === "string") return part.length;
  if ("text" in part) return SHORT_TEXT + 2;
  if (!hasFixedEntries(part)) return 2;
  let least = 2;
  for (let index = 0; index < part.count && least <= room; index++) {
    const entry = entryAt(part, index, state);
    if (entry !== undefined) least += labelAt(part, index).length + 1 + leastRoom(entry, room - least, state);
  }
  return least;
}

/** A part as JSON of at most `room` characters, or as short as it can be. What that leaves out is added to `cuts`. */
export function fittedJson(part: ResultPart, room: number, state: Encoding, cuts: CountedCut[]): string {
  const whole = typeof part === "string" ? part : wholeJson(part, room, state);
  if (whole !== undefined || typeof part === "string") return whole as string;
  if ("text" in part) return cutText(part, room, cuts);
  const keepsAll = hasFixedEntries(part) && leastRoom(part, room, state) <= room;
  return keepsAll ? cutFields(part, room, state, cuts) : cutItems(part, room, state, cuts);
}

function cutText({ text, step, total, parent, key }: LongText, room: number, cuts: CountedCut[]): string {
  for (let length = Math.max(0, Math.min(room - 2, total)); ; ) {
    const start = textStart(text, length - (length % step));
    const json = quoteJson(start);
    if (json.length <= room || length === 0) {
      cuts.push({ path: pathTo(parent, key), kept: start.length, total, unit: "character" });
      return json;
    }
    // JSON's escapes made the text longer than its room.
    length = Math.max(0, Math.floor((length * (room - 2)) / (json.length - 2)) - 1);
  }
}

interface Entry {
  label: string;
  part: ResultPart;
  /** The room that it is sure of. */
  room: number;
  json: string | undefined;
}

/** Keeps every field. Those that fit an equal share of the spare room stay whole, and the largest share the rest. */
function cutFields(branch: Branch, room: number, state: Encoding, cuts: CountedCut[]): string {
  const entries: Entry[] = [];
  let spare = room - 2;
  for (let index = 0; index < branch.count; index++) {
    const part = entryAt(branch, index, state);
    if (part === undefined) continue;
    const entry = { label: labelAt(branch, index), part, room: leastRoom(part, room, state), json: undefined };
    spare -= entry.label.length + 1 + entry.room;
    entries.push(entry);
  }
  for (let open = entries, before = Infinity; open.length > 0 && open.length < before; ) {
    const share = Math.floor(spare / open.length);
    before = open.length;
    for (const entry of open) {
      entry.json = wholeJson(entry.part, entry.room + share, state);
      if (entry.json !== undefined) spare -= entry.json.length - entry.room;
    }
    open = open.filter(({ json }) => json === undefined);
  }
  return joinEntries(branch, entries, spare, state, cuts);
}

/** Keeps the first items, whole. Only one that would not fit even alone is cut itself, so that it hides no others. */
function cutItems(branch: Branch, room: number, state: Encoding, cuts: CountedCut[]): string {
  const entries: Entry[] = [];
  let spare = room - 1;
  let { total } = branch;
  for (let index = 0; index < branch.count; index++) {
    const part = entryAt(branch, index, state);
    if (part === undefined) {
      total--;
      continue;
    }
    const label = labelAt(branch, index);
    const alone = room - 2 - label.length;
    const json = wholeJson(part, alone, state);
    const least = json?.length ?? leastRoom(part, alone, state);
    // An object with more small fields than there is room for must lose some, if it is all that there is to show.
    const isFirstBranch = entries.length === 0 && typeof part !== "string" && "parts" in part;
    const needed = json?.length ?? Math.max(isFirstBranch ? Math.min(least, alone) : least, Math.floor(room / 10), 2);
    if (label.length + 1 + needed > spare) break;
    spare -= label.length + 1 + needed;
    entries.push({ label, part, room: needed, json });
  }
  if (entries.length < total)
    cuts.push({ path: pathTo(branch.parent, branch.key), kept: entries.length, total, unit: "item" });
  return joinEntries(branch, entries, spare, state, cuts);
}

/** Shares the spare room among the entries that are not yet written. What one leaves over goes to the next. */
function joinEntries(branch: Branch, entries: Entry[], room: number, state: Encoding, cuts: CountedCut[]): string {
  const open = entries.filter(({ json }) => json === undefined);
  let spare = room;
  for (const [index, entry] of open.entries()) {
    entry.json = fittedJson(entry.part, entry.room + Math.floor(spare / (open.length - index)), state, cuts);
    spare -= entry.json.length - entry.room;
  }
  return enclosed(branch, entries.map(({ label, json }) => label + json).join(","));
}
