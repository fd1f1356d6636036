// Text into the terms that a query and a tool are compared by.
import { stemmer } from "stemmer";

const STOP_WORDS = /* @__PURE__ */ (() =>
  new Set(
    `a about also am an and any are as at be been being but by can could did do does for from had has have he her here him
    his how i if in into is it its just let ll m may me might must my of on or our please re s shall she should so some t
    than that the their them then there these they this those to too us ve very was we were what when where which while who
    whom why will with would you your`.split(/\s+/),
  ))();

/** Scripts that put no spaces between words, or that join particles to them. */
const UNSPACED =
  "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}ー";
const UNSPACED_RUN = /* @__PURE__ */ (() => new RegExp(`[${UNSPACED}]+`, "gu"))();
/** An acronym (`HTTP` of `HTTPServer`, `IDs`), a word of camel case, a word of a script with no case, or digits. */
const WORD_PART = /* @__PURE__ */ /\p{Lu}{2,}s?(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{M}]+|\p{Lu}|[\p{Lo}\p{Lm}\p{M}]+|\p{N}+/gu;
const SPACED_WORD = /* @__PURE__ */ /[\p{L}\p{M}\p{N}]+/gu;

/** Without case, accents or ending. */
export const stemOf = (word: string): string =>
  stemmer(
    word
      .toLowerCase()
      .normalize("NFD")
      .replace(/[\u0300-\u036f]/g, ""),
  );

/** `GitHub` gives both `git` and `hub`, and `github`, since people write it either way. */
function wordTerms(word: string): string[] {
  const parts: string[] = word.match(WORD_PART) ?? [];
  return (parts.length === 2 ? [...parts, word] : parts)
    .filter((part) => !STOP_WORDS.has(part.toLowerCase()))
    .map(stemOf);
}

/** Where words are not spaced, each character and each pair of neighbours is a term, which needs no dictionary. */
export function termsOf(text: string): string[] {
  const terms: string[] = [];
  const spaced = text.normalize("NFKC").replace(UNSPACED_RUN, (run) => {
    let previous = "";
    for (const character of run) {
      terms.push(character);
      if (previous) terms.push(previous + character);
      previous = character;
    }
    return " ";
  });
  for (const word of spaced.match(SPACED_WORD) ?? []) terms.push(...wordTerms(word.slice(0, 100)));
  return terms;
}

const MAX_REMEMBERED_WORDS = 100_000;
const termsByWord = /* @__PURE__ */ new Map<string, string[]>();

/** Adds the terms of a tool's text to a list, and gives that list. Tools share most words, so each is analysed once. */
export function addTerms(text: string, terms: string[] = []): string[] {
  for (const word of text.split(" ")) {
    let known = termsByWord.get(word);
    if (!known) {
      if (termsByWord.size >= MAX_REMEMBERED_WORDS) termsByWord.clear();
      known = termsOf(word);
      termsByWord.set(word, known);
    }
    for (const term of known) terms.push(term);
  }
  return terms;
}
