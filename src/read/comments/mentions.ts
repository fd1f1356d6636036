// Telling one of our tags in the middle of a line from a sentence that only speaks of it.
import { TAGS, type TagName } from "./tags.js";

/** No description ends with one of these words, so a tag that follows one is part of the sentence. */
const NEEDS_NOUN = /(?:^|[\s(])(?:the|an|not a|such as|e\.g\.,?) +$/i;
/** A description might end with one of these, so the words after the tag decide. */
const LEADS_ON =
  /(?:^|[\s(])(?:a|and|any|as|ask|by|each|every|for|if|like|marked|mention|no|of|or|ping|see|tagged|to|use|when|with) +$/i;
const ONE_WORD = /^ +[a-z]/;
const TWO_WORDS = /^ +[a-z][a-z']*,? +[A-Za-z]/;

/** Whether the tag between these two parts of its line is a word of a sentence, as in "notify the @default channel". */
export function isMention(name: TagName, before: string, after: string): boolean {
  const lead = before.slice(-20);
  return NEEDS_NOUN.test(lead) || (LEADS_ON.test(lead) && (TAGS[name].takesWord ? TWO_WORDS : ONE_WORD).test(after));
}
