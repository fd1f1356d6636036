import type { Codes } from "../../diagnostics/finding.js";
import type { Tool } from "../../model/tool.js";
import { type Linter, type Remark, suggestedComment } from "../rule.js";
import { contentOf, firstSentence, isEnglish, isGeneric, wordsOf } from "../words.js";

export const RULES = {
  "vague-description": {
    severity: "warning",
    meaning: 'A placeholder, or a description with hardly a specific word: "Handles the data."',
  },
  "description-repeats-name": { severity: "warning", meaning: '"Gets the weather." on `getWeather`.' },
  "missing-when-to-use": {
    severity: "warning",
    meaning: 'An English description with no phrase such as "Use when", "Useful for" or "Call it before".',
  },
} satisfies Codes;

const PLACEHOLDER = /^\W*(TODO\b|[Tt]odo(:|\W*$)|FIXME|TBD|WIP\b|XXX|[Ll]orem ipsum)/;
const SAYS_WHEN = new RegExp(
  [
    // "Null when it is missing" is about the result.
    String.raw`(?<!\b(null|undefined|nothing|empty|true|false|error|fails|throws),? )\b(when|whenever|unless)\b`,
    String.raw`\b(instead|rather than|prefer\w*|useful (for|to|if)|helpful (for|to|if)|not for|only for|in case|as soon as)\b`,
    String.raw`\b(use|call|invoke|run|try|choose|pick):? (it|this|me|for|to|if|only|before|after|once|first|as|on|at|with)\b`,
    String.raw`\b(used|called|invoked|needed|required|good|best|ideal|meant|intended|designed|suited|suitable) (for|to|if|before|after)\b`,
    String.raw`\b(if|after|once|before) ((the|a) (user|customer|client|guest|caller)|they|you|asked|someone|calling|using|answering)\b`,
    String.raw`\b(do not|don't|never|always) (use|call)\b|\b(for|answers?) (\w+ )?(questions|requests)\b|(^|[.;] )(for|to) [^.]{1,80}, (use|call)\b`,
  ].join("|"),
  "i",
);
export const WHEN = "Use when <the request that calls for it>.";

function remarkOn(tool: Tool): Remark[] {
  const { name, description } = tool;
  const named = new Set(contentOf(name));
  const specific = new Set(contentOf(description).filter((term) => !isGeneric(term)));
  const quoted = JSON.stringify(firstSentence(description).slice(0, 80));
  const phrase = wordsOf(name).join(" ");
  const rewrite = {
    tool,
    next: "Say what it acts on, what it gives back, and when to use it.",
    detail: suggestedComment(`<What "${phrase}" does, and to what>. Returns <what comes back>.`, WHEN),
  };
  const isShort = wordsOf(description).length <= wordsOf(name).length + 6;
  const vague: Remark = {
    ...rewrite,
    rule: "vague-description",
    message: `${name} has a vague description: ${quoted}.`,
  };

  if (PLACEHOLDER.test(description) || specific.size === 0) return [vague];
  if (isShort && [...specific].every((term) => named.has(term) || term === "get")) {
    const message = `The description of ${name} only repeats its name: ${quoted}.`;
    return [{ ...rewrite, rule: "description-repeats-name", message }];
  }
  if (specific.size < 2) return [vague];
  // The phrases that say when are known only for English.
  if (SAYS_WHEN.test(description.replace(/\s+/g, " ")) || !isEnglish(description)) return [];
  return [
    {
      rule: "missing-when-to-use",
      tool,
      message: `The description of ${name} never says when to use it.`,
      next: "Add the kind of request that it answers, and what it is not for.",
      detail: suggestedComment(firstSentence(description), WHEN),
    },
  ];
}

/** At most one remark for each description: the most basic. */
export const check: Linter = (tools) => tools.flatMap(remarkOn);
