// Lays a returned value beside what was sent of it, and marks each part that the model does not get.
import { inspect } from "node:util";
import { sdkResultOf } from "../../../templates/runtime/mcp/sdk-results.js";
import { isCredential } from "../../../templates/runtime/results/credentials.js";
import { isToolResult } from "../../../templates/runtime/results/tool-result.js";
import type { Cut, Path, ToolMessage } from "../../../templates/runtime/types/call.js";
import { type Fields, hasOwn, read } from "../../../templates/runtime/values.js";
import { clip } from "../../../templates/runtime/words.js";
import type { Line, Mark } from "../protocol.js";

const MAX_LINES = 4000;
const MAX_DEPTH = 24;
/** Of one list or record: those that were sent, and those that were cut. */
const MAX_ITEMS = 100;
const MAX_CUT_ITEMS = 2;
const LONGEST_TEXT = 2000;

/** Stands for what was sent where there is nothing to compare with. */
const UNKNOWN = Symbol();

interface ShownValue {
  /** What stands before the value, such as its key. */
  lead: string;
  value: unknown;
  sent: unknown;
  path: Path;
  /** The objects that it is in. */
  parents: unknown[];
  mark?: Mark | undefined;
  /** It is not marked only because its parent is. */
  startsMark?: boolean;
}

const isObject = (value: unknown): value is Fields => typeof value === "object" && value !== null;
const amount = (number: number) => number.toLocaleString("en");

/** A value that is shown whole on one line, or else undefined. */
function leafText(value: unknown, sent: unknown): string | undefined {
  if (typeof value === "string") return JSON.stringify(clip(value, LONGEST_TEXT));
  if (!isObject(value)) return inspect(value);
  const kind = value.constructor?.name;
  if (value instanceof Blob) return `${kind}(${value.type || "no type"}, ${amount(value.size)} bytes)`;
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return `${kind}(${amount(value.byteLength)} bytes)`;
  if (value instanceof Error || value instanceof RegExp) return clip(`${value}`, LONGEST_TEXT);
  const json = !isObject(sent) && typeof value["toJSON"] === "function" ? value["toJSON"]() : value;
  return isObject(json) ? undefined : `${kind}(${JSON.stringify(json)})`;
}

/** The members of a list or a record, with lists in the form in which they are sent. */
function membersOf(value: Fields, sent: unknown): unknown[] | Map<string, () => unknown> {
  if (Array.isArray(value)) return value;
  if (value instanceof Set) return [...value];
  if (value instanceof Map) {
    const isPairs = Array.isArray(sent) || [...value.keys()].some(isObject);
    return isPairs ? [...value] : new Map([...value].map(([key, item]) => [`${key}`, () => item]));
  }
  const sentKeys = isObject(sent) ? Object.keys(sent) : [];
  // An ORM's row keeps its fields out of sight, among much else.
  const isWrapped = typeof value["toJSON"] === "function" && sentKeys.some((key) => !hasOwn(value, key));
  const holder: Fields = isWrapped ? Object((value["toJSON"] as () => unknown)()) : value;
  if (Array.isArray(holder)) return holder;
  const keys = new Set([...Object.keys(holder), ...sentKeys.filter((key) => key in holder || key in value)]);
  return new Map([...keys].map((key) => [key, () => (key in holder ? holder : value)[key]]));
}

function attempt(get: () => unknown): unknown {
  try {
    return get();
  } catch (error) {
    return error;
  }
}

/** Why a field of a record did not reach the model, if it did not. */
function markOf(key: string, value: unknown, sent: Fields, isCut: boolean): Mark | undefined {
  if (hasOwn(sent, key)) return sent[key] === "[withheld]" && value !== sent[key] ? "withheld" : undefined;
  if (value === undefined) return undefined;
  if (isCredential(key) && (typeof value === "string" || (isObject(value) && !(value instanceof Date))))
    return "withheld";
  return isCut ? "cut" : "pruned";
}

function layOut(root: Pick<ShownValue, "value" | "sent" | "mark">, cuts: Cut[], prefix: Path = []): Line[] {
  const lines: Line[] = [];
  const cutAt = new Map(cuts.map((cut) => [JSON.stringify([...prefix, ...cut.path]), cut]));

  function childOf(parent: ShownValue, key: string | number, value: unknown, cut: Cut | undefined): ShownValue {
    const { sent, path, parents } = parent;
    const lead = typeof key === "string" ? `${JSON.stringify(clip(key, 200))}: ` : "";
    const child = { lead, value, path: [...path, key], parents: [...parents, parent.value] };
    if (parent.mark || !isObject(sent)) return { ...child, sent: UNKNOWN, mark: parent.mark };
    const pastTheEnd = (key as number) >= (sent["length"] as number) ? (cut ? "cut" : "pruned") : undefined;
    const mark = typeof key === "string" ? markOf(key, value, sent, cut !== undefined) : pastTheEnd;
    return { ...child, sent: mark ? UNKNOWN : sent[key], mark, startsMark: mark !== undefined && mark !== "cut" };
  }

  function visit(part: ShownValue): void {
    const { lead, value, sent, path, parents, mark, startsMark } = part;
    const depth = parents.length;
    const add = (text: string, more?: Partial<Line>) => lines.push({ depth, text, ...(mark && { mark }), ...more });
    const first = startsMark && mark ? { label: mark } : {};
    const cut = mark ? undefined : cutAt.get(JSON.stringify(path));
    const cutLabel = cut && { mark: "cut" as const, label: `cut to ${amount(cut.kept)} of ${amount(cut.total)}` };

    if (cutLabel && typeof value === "string") {
      add(lead + leafText(value.slice(0, cut.kept), sent));
      add(JSON.stringify(clip(value.slice(cut.kept), 200)), { ...cutLabel, depth: depth + 1 });
      return;
    }
    const leaf = parents.includes(value) ? "[circular]" : attempt(() => leafText(value, sent));
    if (leaf !== undefined) return void add(`${lead}${leaf}`, first);

    const members = membersOf(value as Fields, sent);
    const isList = Array.isArray(members);
    const [opening, closing] = isList ? "[]" : "{}";
    const size = isList ? members.length : members.size;
    if (size === 0 || depth >= MAX_DEPTH) return void add(`${lead}${opening}${size ? "…" : ""}${closing}`, first);
    add(lead + opening, first);
    const shown = { sent: 0, cut: 0 };
    const skipped = { sent: 0, cut: 0 };
    const noteSkipped = (which: "sent" | "cut", more?: Partial<Line>) => {
      if (skipped[which] > 0) add(`… ${amount(skipped[which])} more`, { depth: depth + 1, ...more });
      skipped[which] = 0;
    };
    for (const key of members.keys()) {
      const isCut = cut !== undefined && isObject(sent) && !hasOwn(sent, `${key}`);
      const which = isCut ? "cut" : "sent";
      if (isCut) noteSkipped("sent");
      const isFirstCut = isCut && shown.cut === 0;
      const isFull = shown[which] >= (isCut ? MAX_CUT_ITEMS : MAX_ITEMS) || lines.length >= MAX_LINES;
      if (isFull && !isFirstCut) {
        skipped[which]++;
        continue;
      }
      shown[which]++;
      const at = lines.length;
      const item = isList ? members[key as number] : attempt(() => members.get(key as string)?.());
      visit(childOf(part, key, item, cut));
      if (isFirstCut && lines[at]?.mark === "cut") Object.assign(lines[at], cutLabel);
    }
    noteSkipped("sent");
    noteSkipped("cut", { mark: "cut" });
    add(`${closing}`);
  }

  visit({ ...root, lead: "", path: [], parents: [], startsMark: true });
  return lines;
}

/** Any value, with nothing marked. */
export const linesOf = (value: unknown): Line[] => layOut({ value, sent: UNKNOWN }, []);

/** What the function returned. Nothing is marked where middleware has left no data to compare it with. */
export function markedLines(message: ToolMessage, isVoid: boolean): Line[] {
  const { value, data, content, links, cut = [] } = message;
  if (isVoid) return layOut({ value, sent: UNKNOWN, mark: value === undefined ? undefined : "pruned" }, []);
  const sdkResult = sdkResultOf(message);
  if (sdkResult)
    return layOut(
      { value, sent: sdkResult },
      cut.filter(({ path }) => path.length > 0),
      ["structuredContent"],
    );
  if (!isToolResult(value)) return layOut({ value, sent: data === undefined ? UNKNOWN : data }, cut);
  const placed = cut.map((one) => {
    const isText = one.path.length === 0 && one.total === value.text?.length;
    const isLinks = one.path[0] === "links" && read(value.data, "links") === undefined;
    return { ...one, path: isText ? ["text"] : isLinks ? one.path : ["data", ...one.path] };
  });
  return layOut({ value, sent: { text: content, data, links } }, placed);
}
