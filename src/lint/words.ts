// Names and prose as comparable words. The lists are English; in other languages every word counts as specific.

const setOf = (words: string) => new Set(words.trim().split(/\s+/));

const GRAMMAR = setOf(`
  a an the this that these those it its their your s is are be been was will can may should of for to from in into on at
  by with as and or if when whenever which who what about some any all given specified provided certain various`);
/** Words of other languages in Latin script that English does not have. */
const FOREIGN = setOf(`
  el la los las del una un por para con cuando que de en y le les des du une et est pour dans avec quand der das den dem
  ein eine einen einer und mit von zu wenn nach het een van voor il di della che um uma em na och att som ett och og til
  av yang untuk dan bir ve dla się`);

/** Enough to make the forms of one word equal: `matches`, `matching`, `matched`. */
function stem(word: string): string {
  const singular = word.replace(/(?<=..)ies$/, "y").replace(/(?<=..[^su])s$/, "");
  return singular.replace(/(?<=...)(ing|ed|e)$/, "").replace(/(?<=..)([^aeious\d])\1$/, "$1");
}

const SYNONYMS = new Map(
  [
    "get fetch retrieve read load obtain return show",
    "search find lookup look query",
    "create add make insert",
    "update edit modify change",
    "delete remove erase",
    "calculate compute evaluate",
    "web internet",
  ].flatMap((group) => {
    const stems = group.split(" ").map(stem);
    return stems.map((one) => [one, stems[0] ?? one] as const);
  }),
);
const termOf = (word: string) => SYNONYMS.get(stem(word)) ?? stem(word);

/** Words that would fit any tool. */
const GENERIC = new Set(
  [
    ...setOf(`
      do does process handle manage perform run execute call use help helper helpful useful utility tool function method
      data info information stuff thing something anything item input output value result parameter argument operation
      action task work logic needed necessary appropriate misc general generic simple basic main description here goes
      variety different kind request incoming system`),
  ].map(termOf),
);

const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = new RegExp(String.raw`[${UNSPACED}]{1,2}|\p{N}+|(?:(?![${UNSPACED}])[\p{L}\p{M}])+`, "gu");

/** In lower case, with `camelCase` split. Scripts without spaces are cut into pairs of characters. */
export function wordsOf(text: string): string[] {
  const spaced = text.replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, " ");
  return spaced.toLowerCase().match(WORD) ?? [];
}

/** Every word, with its forms and the common verbs for one act made equal. */
export const stemsOf = (text: string): string[] => wordsOf(text).map(termOf);

/** The terms that carry meaning. */
export const contentOf = (text: string): string[] =>
  wordsOf(text)
    .filter((word) => !GRAMMAR.has(word))
    .map(termOf);

export const isGeneric = (term: string): boolean => GENERIC.has(term);

export function isEnglish(text: string): boolean {
  const words = wordsOf(text);
  const foreign = words.filter((word) => FOREIGN.has(word) || /[^a-z\d]/.test(word));
  return foreign.length <= words.filter((word) => word.length > 2 && GRAMMAR.has(word)).length;
}

export const firstSentence = (text: string): string =>
  text.split(/(?<=[.!?])\s|(?<=。)|\n\s*\n/, 1)[0]?.replace(/\s+/g, " ") ?? "";
