import { CONSTRAINT_WORDS, type Constraints } from "../../runtime/schema/constraints.js";
import { hasOwn } from "../../runtime/values.js";
import { count } from "../../runtime/words.js";
import type { SchemaNode } from "./rewrite.js";

/** A keyword that can be said in words instead. */
export type Describable = keyof Constraints | "default" | "enum" | "propertyNames";

/** For each keyword that is no constraint. */
const SENTENCES: Partial<Record<Describable, (json: string) => string>> = {
  enum: (json) => `One of ${json}.`,
  propertyNames: (json) => `Each key must fit ${json}.`,
  default: (json) => `Default: ${json}.`,
};

/** Such as "at least 3 characters". */
export function constraintInWords(keyword: keyof Constraints, value: unknown): string {
  const [words, unit] = CONSTRAINT_WORDS[keyword];
  return words.replace("#", () => (unit ? count(value as number, unit) : `${value}`));
}

function sentenceFor(keyword: Describable, value: unknown): string {
  const sentence = SENTENCES[keyword]?.(JSON.stringify(value));
  if (sentence || value === false) return sentence ?? "";
  return `${constraintInWords(keyword as keyof Constraints, value).replace(/^./, (first) => first.toUpperCase())}.`;
}

export const isDescribable = (keyword: string): keyword is Describable =>
  hasOwn(SENTENCES, keyword) || hasOwn(CONSTRAINT_WORDS, keyword);

/** A copy of the node with `sentence` at the end of its description. */
export function noted<Node extends { description?: string }>(node: Node, sentence: string): Node {
  if (sentence === "") return node;
  const { description = "" } = node;
  const separator = description === "" ? "" : /[.!?]$/.test(description) ? " " : "\n";
  return { ...node, description: description + separator + sentence };
}

/** Moves each keyword that a provider `refuses` into the description. The tool's validator still enforces it. */
export function describeRefused(node: SchemaNode, refuses: (keyword: Describable) => boolean): SchemaNode {
  const moved = Object.keys(node).filter(isDescribable).filter(refuses);
  if (moved.length === 0) return node;
  const kept = { ...node };
  for (const keyword of moved) delete kept[keyword];
  const sentences = moved.map((keyword) => sentenceFor(keyword, node[keyword]));
  return noted(kept, sentences.filter(Boolean).join(" "));
}

/** Gemini refuses an empty string in an `enum`: https://github.com/anomalyco/opencode/pull/46676 */
export const hasEmptyLiteral = (node: SchemaNode): boolean => node.enum?.includes("") ?? false;

/** Whether a keyword holds a number past 64 bits, such as `Number.MAX_VALUE`, which a server may be unable to read. */
export function isHugeNumber(node: SchemaNode, keyword: Describable): boolean {
  const value = node[keyword];
  return typeof value === "number" && Math.abs(value) >= 2 ** 63;
}
