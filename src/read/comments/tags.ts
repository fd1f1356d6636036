import { editDistance } from "../../../templates/runtime/nearest.js";

/**
 * How much text a tag takes. A `block` runs to the next tag that ends it, a `line` to the end of its line,
 * a `word` takes one word and a `flag` nothing. A `pattern` and a `json` value end where their own syntax says.
 */
export type Extent = "block" | "line" | "word" | "flag" | "pattern" | "json";

/** Every tag that toolcast reads. A `value` tag speaks of a parameter, a property or a type; a `tool` tag of a tool. */
export const TAGS = {
  tool: { extent: "line", about: "tool" },
  param: { extent: "block", about: "tool" },
  returns: { extent: "block", about: "tool" },
  example: { extent: "block", about: "tool" },
  expose: { extent: "line", about: "tool" },
  returnDirect: { extent: "flag", about: "tool" },
  timeout: { extent: "line", about: "tool" },
  requiresApproval: { extent: "flag", about: "tool" },
  readOnly: { extent: "flag", about: "tool" },
  destructive: { extent: "flag", about: "tool" },
  idempotent: { extent: "flag", about: "tool" },
  lintIgnore: { extent: "line", about: "tool" },
  internal: { extent: "flag", about: "tool" },
  remarks: { extent: "block", about: "either" },
  deprecated: { extent: "block", about: "either" },
  injected: { extent: "line", about: "either" },
  minimum: { extent: "word", about: "value" },
  maximum: { extent: "word", about: "value" },
  exclusiveMinimum: { extent: "word", about: "value" },
  exclusiveMaximum: { extent: "word", about: "value" },
  multipleOf: { extent: "word", about: "value" },
  integer: { extent: "flag", about: "value" },
  minLength: { extent: "word", about: "value" },
  maxLength: { extent: "word", about: "value" },
  pattern: { extent: "pattern", about: "value" },
  format: { extent: "word", about: "value" },
  minItems: { extent: "word", about: "value" },
  maxItems: { extent: "word", about: "value" },
  uniqueItems: { extent: "flag", about: "value" },
  default: { extent: "json", about: "value" },
} as const satisfies Record<string, { extent: Extent; about: "tool" | "value" | "either" }>;

export type TagName = keyof typeof TAGS;

const NAMES = Object.keys(TAGS) as TagName[];
const words = (list: string) => list.trim().split(/\s+/);

const BY_SPELLING = new Map<string, TagName>([
  ...NAMES.map((name) => [name.toLowerCase(), name] as const),
  ["defaultvalue", "default"],
]);

/** JSDoc's own synonyms. They are common words, so they count only where an unknown tag would. */
const SYNONYMS = new Map<string, TagName>([
  ["return", "returns"],
  ["arg", "param"],
  ["argument", "param"],
]);

/** Standard tags that never take more than their own line, so the prose after them is still the description. */
const ONE_LINE = new Set(
  words(`abstract access alias alpha async beta constant const eventproperty experimental export final func function
  generator global hidden hideconstructor ignore inheritdoc inner instance kind memberof method name override
  packagedocumentation private protected public sealed static virtual`),
);

const STANDARD = new Set([
  ...ONE_LINE,
  ...words(`augments author borrows callback category class classdesc constructor constructs copyright decorator desc
  description emits enum event exception exports extends external file fileoverview fires group host implements import
  interface label lends license link linkcode linkplain listens member mixes mixin module namespace overload overview
  package privateremarks prop property requires satisfies see since summary template this throws todo tutorial type
  typedef typeparam var variation version yield yields`),
]);

/** What other libraries call our tags, without case, `-` or `_`. */
const OTHER_WORDS = new Map(
  Object.entries({
    requiresApproval: `needsapproval needapproval requireapproval approval approvalrequired approve confirm
      requiresconfirmation requireconfirmation needsconfirmation`,
    injected: "inject injects injection injectedtoolarg injectedstate injectedstore",
    returnDirect: "returndirectly returnsdirectly directreturn",
    readOnly: "readonlyhint",
    destructive: "destructivehint",
    idempotent: "idempotenthint",
    timeout: "timeoutms",
    param: "parameter",
    minimum: "min minvalue",
    maximum: "max maxvalue",
    exclusiveMinimum: "exclusivemin",
    exclusiveMaximum: "exclusivemax",
    minLength: "minlen",
    maxLength: "maxlen",
    integer: "int",
    pattern: "regex regexp",
    uniqueItems: "uniqueitem",
  }).flatMap(([name, list]) => words(list).map((word) => [word, name as TagName] as const)),
);

/** Our tag of this spelling, in any letter case. */
export const tagNamed = (word: string): TagName | undefined => BY_SPELLING.get(word.toLowerCase());

export const synonymNamed = (word: string): TagName | undefined => SYNONYMS.get(word.toLowerCase());

export const takesOneLine = (word: string): boolean => ONE_LINE.has(word.toLowerCase());

/** Losing one of these would let a model do more than the author allowed. */
export const isSafetyTag = (name: TagName | undefined): boolean => name === "requiresApproval" || name === "injected";

/** The tag that an unknown word was surely meant to be. Stricter than a suggestion, as it fails the build. */
export function slipFor(word: string): TagName | undefined {
  const folded = word.toLowerCase().replace(/[_-]/g, "");
  if (STANDARD.has(folded) || SYNONYMS.has(folded)) return undefined;
  const exact = BY_SPELLING.get(folded) ?? OTHER_WORDS.get(folded);
  if (exact) return exact;
  let best: { name: TagName; distance: number } | undefined;
  for (const [spelling, name] of BY_SPELLING) {
    // `@interval` and its like are words of their own.
    if (name === "internal") continue;
    const sameStart = folded[0] === spelling[0];
    const allowed = spelling.length < 7 ? Number(sameStart) : spelling.length > 7 && sameStart ? 2 : 1;
    if (Math.abs(folded.length - spelling.length) > allowed) continue;
    const distance = editDistance(folded, spelling);
    if (distance <= allowed && distance < (best?.distance ?? Infinity)) best = { name, distance };
  }
  return best?.name;
}
