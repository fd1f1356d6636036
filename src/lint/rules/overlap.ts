import type { Codes } from "../../diagnostics/finding.js";
import { firstFew } from "../../diagnostics/list.js";
import { addTo } from "../../model/multimap.js";
import type { Tool } from "../../model/tool.js";
import { type Linter, type Remark, suggestedComment } from "../rule.js";
import { contentOf, firstSentence, isGeneric, stemsOf } from "../words.js";
import { WHEN } from "./descriptions.js";

export const RULES = {
  "overlapping-tools": {
    severity: "warning",
    meaning:
      "Tools whose descriptions share most of their words, or open with the same sentence, unless the descriptions explain how the names differ or mention each other's tool. Each group gets one finding.",
  },
} satisfies Codes;

/** The share of their terms that two descriptions must have in common. */
const ALIKE = 0.7;
/** A first sentence of this many terms says what a tool does, and is no mere heading. */
const SPECIFIC = 4;
/** Each tool is compared with this many others for each of its rarest terms, so that the work stays linear. */
const NEIGHBOURS = 12;
const RAREST = 5;
const MAX_NAMED = 3;
const DIRECTION = /\b(?:to|from|into) (.+?)(?= (?:to|from|into) |$)/gi;

function profileOf(tool: Tool) {
  const terms = stemsOf(tool.description);
  // A clause such as "but not refunds" is left out, since it describes another tool.
  const [opening = ""] = firstSentence(tool.description).split(/[,;] (?:but )?not\b/, 1);
  return {
    tool,
    text: terms.join(" "),
    name: stemsOf(tool.name),
    route: Array.from(opening.matchAll(DIRECTION), ([, place = ""]) => contentOf(place)[0]).join(),
    whole: { terms: new Set(terms), content: new Set(contentOf(tool.description)) },
    opening: { terms: new Set(stemsOf(opening)), content: new Set(contentOf(opening)) },
  };
}
type Profile = ReturnType<typeof profileOf>;

/** Such as `max` and `maximum`, or the forms of a verb in a language that is not stemmed. */
const akin = (a: string, b: string): boolean =>
  a === b || (/^\D{3}/.test(a) && /^\D{3}/.test(b) && (a.startsWith(b.slice(0, 5)) || b.startsWith(a.slice(0, 5))));

/** Whether the description of `a` names `b`, or uses a word that is in the name of `a` and not in that of `b`. */
function standsApart(a: Profile, b: Profile): boolean {
  // "Items" sets `searchItems` apart from `searchTasks`, but not from `findProducts` when its items are products.
  const coversOther = b.name.some((term) => !a.name.includes(term) && a.opening.terms.has(term));
  const own = a.name.filter((term) => !b.name.includes(term) && !(coversOther && isGeneric(term)));
  const backsUp = (part: "whole" | "opening") =>
    [...a[part].terms].some((term) => !b[part].terms.has(term) && own.some((word) => akin(word, term)));
  const namesOther = /[A-Z_]/.test(b.tool.name) && a.tool.description.split(/\W+/).includes(b.tool.name);
  return namesOther || backsUp("opening") || backsUp("whole");
}

function likeness(a: Set<string>, b: Set<string>): number {
  const shared = [...a].filter((term) => b.has(term)).length;
  return shared / (a.size + b.size - shared || 1);
}

function overlaps(a: Profile, b: Profile): boolean {
  // The first sentences must be alike too, or a shared note on permissions would outweigh what each tool does.
  const opening = likeness(a.opening.content, b.opening.content);
  // Two tools with the same specific first sentence overlap, however the rest is worded.
  const sameDeed = opening === 1 && a.opening.content.size >= SPECIFIC;
  if (opening < ALIKE || (!sameDeed && likeness(a.whole.content, b.whole.content) < ALIKE)) return false;
  // "Celsius to Fahrenheit" and "Fahrenheit to Celsius" have the same words, so their direction is compared.
  if (opening === 1 && a.route && b.route && a.route !== b.route) return false;
  return !standsApart(a, b) && !standsApart(b, a);
}

/** Groups of two or more, each of tools that overlap with its first. */
function groupsOf(profiles: Profile[]): Tool[][] {
  const counts = new Map<string, number>();
  for (const { whole } of profiles) for (const term of whole.content) counts.set(term, (counts.get(term) ?? 0) + 1);
  const countOf = (term: string) => counts.get(term) ?? 0;
  const groups = new Map<Profile, Tool[]>();
  const byText = new Map<string, Profile>();
  const byTerm = new Map<string, Profile[]>();
  for (const profile of profiles) {
    const common = [...profile.whole.content].filter((term) => countOf(term) > 1).sort();
    const rarest = common.sort((a, b) => countOf(a) - countOf(b)).slice(0, RAREST);
    const near = new Set(rarest.flatMap((term) => byTerm.get(term)?.slice(-NEIGHBOURS) ?? []));
    const first = byText.get(profile.text) ?? [...near].find((other) => overlaps(profile, other));
    byText.set(profile.text, first ?? profile);
    if (first) groups.get(first)?.push(profile.tool);
    else {
      groups.set(profile, [profile.tool]);
      for (const term of rarest) addTo(byTerm, term, profile);
    }
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

/** One remark for each group of tools that read alike. */
export const check: Linter = (tools) =>
  groupsOf(tools.filter((tool) => !tool.silenced.includes("overlapping-tools")).map(profileOf)).flatMap(
    ([tool, ...others]): Remark[] => {
      if (!tool) return [];
      const names = others.map((other) => other.name);
      return [
        {
          rule: "overlapping-tools",
          tool,
          message: `${tool.name} is described much like ${firstFew(names, MAX_NAMED)}, so a model has to guess which to call.`,
          next: "Merge them, or say in each what sets it apart.",
          detail: suggestedComment(firstSentence(tool.description), `${WHEN} For <the other case>, use ${names[0]}.`),
        },
      ];
    },
  );
