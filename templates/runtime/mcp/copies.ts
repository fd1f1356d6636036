// A text often repeats the structure or parts of it as JSON, alone or among words, and would give away what is left
// out there. The text is read once, and each list and object in it is looked up.
import { wellFormed } from "../results/budget.js";
import { isCredential } from "../results/credentials.js";
import { parsedOrNothing } from "../results/data.js";
import { WITHHELD } from "../results/prune.js";
import { type Fields, kindOf, read } from "../values.js";

/** The JSON to send for the JSON of a part. A credential is there as `"name":value`. */
type Copies = Map<string, string>;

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
    // A credential is also known under its name, in a row that was given other keys, and a list or object by itself.
    for (const one of spellingsOf(part)) {
      copies.set(`${JSON.stringify(key)}:${one}`, WITHHELD);
      if (/^[[{]../.test(one) && copies.get(one) !== one) copies.set(one, WITHHELD);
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

/**
 * Visits each span that may be a string, a list or an object, after those within it. Its `checksum` adds up what stands
 * outside its strings and numbers, so spacing and escapes do not change it.
 */
function eachJsonSpan(text: string, visit: (checksum: number, start: number, end: number) => void): void {
  // Words may hold a stray quote, so any quote may open a string or close one. Both readings are followed.
  let outside = { sum: 0, open: [] as { start: number; sum: number }[] };
  let inside: typeof outside = { sum: 0, open: [] };
  let quote = 0;
  for (let at = 0; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === "[" || char === "{") outside.open.push({ start: at, sum: outside.sum });
    if (!" \n\r\t0123456789+-.eE".includes(char)) outside.sum += text.charCodeAt(at);
    if (char === "]" || char === "}") {
      const opened = outside.open.pop();
      if (opened) visit(outside.sum - opened.sum, opened.start, at + 1);
    } else if (char === '"') {
      visit(0, quote, at + 1);
      [outside, inside, quote] = [inside, outside, at];
    } else if (char === "\\" && (text[at + 1] === '"' || text[at + 1] === "\\")) at++;
  }
}

const NAMED_NUMBER = /("[^"\\]{1,200}")(\s*:\s*)(-?\d+(?:\.\d+)?)/g;

/** Puts what is sent in place of each copy in the texts, however that is spaced or escaped. */
export function replaceCopies(holders: { text: string }[], copies: Copies): void {
  // Parsing is slow, above all where it fails, so it is kept for spans with the checksum of a copy.
  const checksums = new Set<number>();
  for (const copy of copies.keys()) eachJsonSpan(copy, (sum, _, end) => end === copy.length && checksums.add(sum));
  for (const holder of holders) {
    const { text } = holder;
    const credentialAt = new Map<number, string>();
    for (const { 0: label, 1: name = "", index = 0 } of text.matchAll(/"([^"\\]{1,200})"\s*:\s*/g))
      if (isCredential(name)) credentialAt.set(index + label.length, name);
    const edits: { start: number; end: number; json: string }[] = [];
    eachJsonSpan(text, (checksum, start, end) => {
      const name = credentialAt.get(start);
      if (!checksums.has(checksum) || (checksum === 0 && !name)) return;
      const copy = text.slice(start, end);
      const written = JSON.stringify(parsedOrNothing(copy));
      const json = (name && copies.get(`"${name}":${written}`)) || copies.get(written);
      if (json === undefined) return;
      // What is sent for the whole already has the changes to its parts.
      while ((edits[edits.length - 1]?.start ?? -1) > start) edits.pop();
      if (json !== written) edits.push({ start, end, json: laidOutAs(copy, json) });
    });
    const pieces = edits.map(({ start, json }, at) => text.slice(edits[at - 1]?.end ?? 0, start) + json);
    holder.text = (pieces.join("") + text.slice(edits[edits.length - 1]?.end ?? 0)).replace(
      NAMED_NUMBER,
      (pair, name, colon, number) => (copies.has(`${name}:${Number(number)}`) ? name + colon + WITHHELD : pair),
    );
  }
}
