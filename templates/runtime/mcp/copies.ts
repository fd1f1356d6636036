// A text often repeats the structure or parts of it as JSON, alone or among words, and would give away what is left
// out there. The text is read once, and each list and object in it is looked up.
import { wellFormed } from "../results/budget.js";
import { isCredential } from "../results/credentials.js";
import { parsedOrNothing } from "../results/data.js";
import { WITHHELD } from "../results/prune.js";
import { type Fields, kindOf, read } from "../values.js";

/** The JSON to send for the JSON of a part. A withheld text is there as `"name":"text"`. */
type Copies = Map<string, string>;

/** An escape, a string with any string that is its value, or a bracket. What follows a string tells it from a stray quote. */
const JSON_MARK = /\\.|("[^"\\\n]*(?:\\.[^"\\\n]*)*")(?:(\s*:\s*)"[^"\\\n]*(?:\\.[^"\\\n]*)*"|(?=\s*[,:\]}]))|[[\]{}]/g;

/** A part is read again with each bracket around it, so the outer ones past this many are not looked up. */
const MAX_COPY_DEPTH = 32;

export const asSentJson = (value: unknown, spell: (big: bigint) => unknown = String): string =>
  JSON.stringify(value, (_, item) =>
    typeof item === "string" ? wellFormed(item) : typeof item === "bigint" ? spell(item) : item,
  );

/** People write a bigint in either way. No text can hold a value that is circular outside its type. */
function spellingsOf(value: unknown): string[] {
  try {
    return [String, Number].map((spell) => JSON.stringify(JSON.parse(asSentJson(value, spell))));
  } catch {
    return [];
  }
}

/** What is sent for `given`, and for each of its parts. */
export function copiesOf(given: unknown, sent: unknown, copies: Copies = new Map()): Copies {
  if (typeof sent !== "object" || sent === null) return copies;
  const [spellings, json] = [spellingsOf(given), JSON.stringify(sent)];
  // JSON writes any Map as `{}`. What is sent whole in one place gives nothing away.
  for (const one of spellings) if (one !== "{}" && copies.get(one) !== one) copies.set(one, json);
  if (spellings[0] === json) return copies;
  const kind = kindOf(given);
  const items = kind === "Set" || kind === "Map" ? [...(given as Set<[string, unknown]>)] : undefined;
  const holder = items && !Array.isArray(sent) ? Object.fromEntries(items) : (items ?? given);
  const written = parsedOrNothing(spellings[0] ?? "{}");
  for (const key of Object.keys({ ...(written as Fields), ...sent })) {
    const [part, kept] = [read(holder, key) ?? read(written, key), read(sent, key)];
    copiesOf(part, kept, copies);
    if (Array.isArray(sent) || !isCredential(key) || (kept !== undefined && JSON.stringify(kept) !== WITHHELD))
      continue;
    // A credential is also known by itself, in a row that was given other keys.
    for (const one of spellingsOf(part)) {
      if (one[0] === '"') copies.set(`${JSON.stringify(key)}:${one}`, WITHHELD);
      else if (/^[[{]../.test(one)) copies.set(one, WITHHELD);
    }
  }
  return copies;
}

/** `json` with the indentation of the copy that it replaces. */
function laidOutAs(copy: string, json: string): string {
  const margin = copy.slice(copy.lastIndexOf("\n") + 1, -1);
  const indent = /^.\r?\n([ \t]+)/.exec(copy)?.[1]?.slice(margin.length);
  return indent && !margin.trim() ? JSON.stringify(JSON.parse(json), null, indent).replace(/\n/g, `\n${margin}`) : json;
}

/** `text` with what is sent in place of each copy, however that is spaced or escaped. */
export function replaceCopies(text: string, copies: Copies): string {
  const compact = (json: string) => JSON.stringify(parsedOrNothing(json)) ?? "";
  const starts: number[] = [];
  const edits: { start: number; end: number; json: string }[] = [];
  for (const { 0: mark, 1: name, 2: colon, index = 0 } of text.matchAll(JSON_MARK)) {
    const end = index + mark.length;
    if (colon && copies.has(compact(`{${mark}}`).slice(1, -1))) {
      edits.push({ start: index, end, json: name + colon + WITHHELD });
    } else if (mark === "[" || mark === "{") {
      if (starts.push(index) > MAX_COPY_DEPTH) starts.shift();
    } else if (mark === "]" || mark === "}") {
      const start = starts.pop() ?? index;
      const copy = text.slice(start, end);
      const written = compact(copy);
      const json = copies.get(written);
      if (json === undefined) continue;
      // What is sent for the whole already has the changes to its parts.
      while ((edits[edits.length - 1]?.start ?? -1) > start) edits.pop();
      if (json !== written) edits.push({ start, end, json: laidOutAs(copy, json) });
    }
  }
  const pieces = edits.map(({ start, json }, at) => text.slice(edits[at - 1]?.end ?? 0, start) + json);
  return pieces.join("") + text.slice(edits[edits.length - 1]?.end ?? 0);
}
