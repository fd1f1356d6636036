// A validator words the rule that a value broke, so that only the tools that have a rule carry its words.
import { CONSTRAINTS, isConstraint } from "../model/constraints.js";
import { MAX_REST_ITEMS } from "./rest.js";

const BROKEN = /validate0\.broken = "([\w ]+)";/g;

/** An expression for what follows "must". There is none where the type says it all, or a child is at fault. */
function wordsFor(keyword: string): string | undefined {
  if (keyword === "safeInteger") return '"be an integer smaller in size than 2^53"';
  if (keyword === "uniqueItems") return '"have no item twice"';
  if (keyword === "pattern") return "patternRule(shape)";
  // These two are how ajv refuses an item past the end of a tuple.
  if (keyword === "additionalItems") return '"have at most " + count(shape.prefixItems.length, "item")';
  if (keyword === "false schema") return '"have at most 0 items"';
  if (keyword === "maxItems")
    return `(shape.maxItems === ${MAX_REST_ITEMS} ? "keep to the limit of " : "have at most ") + count(shape.maxItems, "item")`;
  if (!isConstraint(keyword) || keyword === "format") return undefined;
  const { on, words, unit } = CONSTRAINTS[keyword];
  const limit = unit ? `count(shape.${keyword}, ${JSON.stringify(unit)})` : `shape.${keyword}`;
  const texts = `${on === "number" ? "be" : "have"} ${words}`.split("#").map((text) => JSON.stringify(text));
  return texts.join(` + ${limit} + `).replace(/ \+ ""$/, "");
}

/** A validator that sets `broken` to a keyword, made to set it to words. One that has no words never sets it. */
export function withWords(code: string): string {
  const hasWords = [...code.matchAll(BROKEN)].some(([, keyword]) => wordsFor(keyword as string));
  return code.replace(BROKEN, (_, keyword) => (hasWords ? `validate0.broken = ${wordsFor(keyword) ?? '""'};` : ""));
}
