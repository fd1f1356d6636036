// Every tag that toolcast reads. The scanner, the spelling checks and the readers of tools all work from this table.
// After a change, run `npm run tables`.
import { CONSTRAINT_KEYWORDS, CONSTRAINTS, type ConstraintKeyword } from "../../model/constraints.js";

/**
 * How much text a tag takes. A `block` runs to the next tag that ends it, a `line` to the end of its line,
 * a `word` takes one word and a `flag` nothing. A `pattern` and a `json` value end where their own syntax says.
 */
export type Extent = "block" | "line" | "word" | "flag" | "pattern" | "json";

/** The forms that the value of a tool's tag may have. `tool-values.ts` has a reader for each. */
export type ValueForm =
  "flag" | "boolean" | "duration" | "count" | "text" | "optionalText" | "words" | "names" | "object";

export interface TagDefinition {
  extent: Extent;
  /** A `value` is a parameter, a property or a type. */
  about: "tool" | "value" | "either";
  /** How the value of a tool's tag is read. A tag without this has a reader of its own. */
  form?: ValueForm;
  /** The key under which the value goes into the tool's traits, and so into its wrapper and the manifest. */
  trait?: string;
  /** It may be written several times, with different values. */
  repeats?: true;
  /** It speaks of one declaration, so a tool that implements or wraps that one does not have it. */
  ownOnly?: true;
  /** Other spellings, which count wherever the tag's own does. */
  aliases?: readonly string[];
  /** JSDoc's other spellings. They are common words, so they count only where an unknown tag would. */
  synonyms?: readonly string[];
  /** What other libraries call it, in lower case and without `-` or `_`. Each is an error that suggests this tag. */
  mistakes?: string;
  /** Its name is an everyday word, so a similar word is no slip for it, and within a sentence it is prose. */
  everyday?: true;
  /** One word after it may be its value, and not the rest of a sentence that mentions it. */
  takesWord?: true;
  /**
   * It promises a protection, so it is an error where it has no effect. Without a `safety` tag, the model could do more
   * than the author allowed.
   */
  guard?: "safety" | "behaviour";
}

/** Each constraint is a tag of the same name. */
const CONSTRAINT_TAGS = Object.fromEntries(
  CONSTRAINT_KEYWORDS.map((keyword): [string, TagDefinition] => {
    const { takes, mistakes = "" } = CONSTRAINTS[keyword];
    const extent = takes === "flag" || takes === "pattern" ? takes : "word";
    const takesWord = ["word", "pattern", "format"].includes(takes) && { takesWord: true as const };
    return [keyword, { extent, about: "value", mistakes, ...takesWord }];
  }),
) as Record<ConstraintKeyword, TagDefinition>;

const DEFINITIONS = {
  tool: { extent: "line", about: "tool", ownOnly: true, takesWord: true },
  resource: { extent: "line", about: "tool", ownOnly: true, form: "text", everyday: true },
  prompt: { extent: "line", about: "tool", ownOnly: true, form: "optionalText", everyday: true, takesWord: true },
  param: {
    extent: "block",
    about: "tool",
    repeats: true,
    takesWord: true,
    synonyms: ["arg", "argument"],
    mistakes: "parameter",
  },
  returns: { extent: "block", about: "tool", repeats: true, synonyms: ["return"] },
  example: { extent: "block", about: "tool", ownOnly: true, repeats: true },
  expose: { extent: "line", about: "tool", repeats: true, guard: "behaviour" },
  omit: { extent: "line", about: "tool", form: "words", repeats: true, guard: "behaviour" },
  reveal: { extent: "line", about: "tool", form: "words", repeats: true },
  mimeType: { extent: "word", about: "tool", form: "text" },
  icon: { extent: "line", about: "tool", form: "text", repeats: true, everyday: true },
  meta: { extent: "json", about: "tool", form: "object", repeats: true, everyday: true },
  lintIgnore: { extent: "line", about: "tool", ownOnly: true, form: "words", repeats: true, takesWord: true },

  // Traits are written in this order, so that moving a tag changes no output.
  title: { extent: "line", about: "tool", form: "text", trait: "title", everyday: true },
  returnDirect: {
    extent: "flag",
    about: "tool",
    form: "flag",
    trait: "returnDirect",
    guard: "behaviour",
    mistakes: "returndirectly returnsdirectly directreturn",
  },
  requiresApproval: {
    extent: "flag",
    about: "tool",
    form: "flag",
    trait: "requiresApproval",
    guard: "safety",
    mistakes: `needsapproval needapproval requireapproval approval approvalrequired approve confirm
      requiresconfirmation requireconfirmation needsconfirmation`,
  },
  readOnly: { extent: "flag", about: "tool", form: "boolean", trait: "readOnly", mistakes: "readonlyhint" },
  destructive: {
    extent: "flag",
    about: "tool",
    form: "boolean",
    trait: "destructive",
    guard: "behaviour",
    mistakes: "destructivehint",
  },
  idempotent: { extent: "flag", about: "tool", form: "boolean", trait: "idempotent", mistakes: "idempotenthint" },
  openWorld: { extent: "flag", about: "tool", form: "boolean", trait: "openWorld", mistakes: "openworldhint" },
  timeout: {
    extent: "line",
    about: "tool",
    form: "duration",
    trait: "timeout",
    guard: "behaviour",
    mistakes: "timeoutms",
  },
  resultLimit: { extent: "word", about: "tool", form: "count", trait: "resultLimit", mistakes: "maxresultchars" },
  group: {
    extent: "line",
    about: "tool",
    form: "names",
    trait: "groups",
    repeats: true,
    everyday: true,
    aliases: ["category"],
  },

  remarks: { extent: "block", about: "either", repeats: true },
  deprecated: { extent: "block", about: "either", repeats: true },
  internal: { extent: "flag", about: "either", everyday: true },
  hidden: { extent: "line", about: "either", everyday: true, aliases: ["ignore"] },
  injected: {
    extent: "line",
    about: "either",
    repeats: true,
    guard: "safety",
    mistakes: "inject injects injection injectedtoolarg injectedstate injectedstore",
  },

  ...CONSTRAINT_TAGS,
  integer: { extent: "flag", about: "value", mistakes: "int" },
  default: { extent: "json", about: "value", takesWord: true, aliases: ["defaultValue"] },
} as const satisfies Record<string, TagDefinition>;

export type TagName = keyof typeof DEFINITIONS;

/** The form of a tag's value, for the tags that have one. */
export type FormOf<Name extends TagName> = (typeof DEFINITIONS)[Name] extends { form: infer Form } ? Form : never;

export const TAGS: Readonly<Record<TagName, TagDefinition>> = DEFINITIONS;

export const TAG_NAMES = Object.keys(TAGS) as TagName[];

export const isSafetyTag = (name: TagName | undefined): boolean => name !== undefined && TAGS[name].guard === "safety";

export const isGuardTag = (name: TagName | undefined): boolean => name !== undefined && TAGS[name].guard !== undefined;
