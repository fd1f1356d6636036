import type { Tool } from "../model/tool.js";
import { WHEN } from "./descriptions.js";
import { docComment, type Remark, type Review } from "./rule.js";
import { contentOf, firstSentence, isGeneric, termsOf } from "./words.js";

/** The share of their terms that two descriptions must have in common. */
const ALIKE = 0.7;
/** Each tool is compared with this many others for each of its rarest terms, so that the work stays linear. */
const NEIGHBOURS = 12;
const RAREST = 5;
const MOST_NAMED = 3;
const DIRECTION = /\b(to|from|into)\b/i;

function profileOf(tool: Tool) {
  const terms = termsOf(tool.description);
  return {
    tool,
    text: terms.join(" "),
    content: new Set(contentOf(tool.description)),
    terms: new Set(terms),
    opening: new Set(termsOf(firstSentence(tool.description))),
    name: termsOf(tool.name).filter((term) => !isGeneric(term)),
  };
}
type Profile = ReturnType<typeof profileOf>;

/** Whether the description of `a` backs up what its name has over that of `b`, or points to `b`. */
function standsApart(a: Profile, b: Profile): boolean {
  const own = (term: string) => !b.name.includes(term) && a.terms.has(term) && !b.terms.has(term);
  const opens = (term: string) => !b.name.includes(term) && a.opening.has(term) && !b.opening.has(term);
  const namesOther = /[A-Z_]/.test(b.tool.name) && a.tool.description.split(/\W+/).includes(b.tool.name);
  return namesOther || a.name.some((term) => own(term) || opens(term));
}

function overlaps(a: Profile, b: Profile): boolean {
  const shared = [...a.content].filter((term) => b.content.has(term)).length;
  const all = a.content.size + b.content.size - shared;
  if (shared < ALIKE * all) return false;
  // "Celsius to Fahrenheit" has the words of its opposite.
  const reversed = shared === all && [...a.content].join() !== [...b.content].join() && DIRECTION.test(a.text);
  return !reversed && !standsApart(a, b) && !standsApart(b, a);
}

/** Groups of two or more, each of tools that overlap with its first. */
function groupsOf(profiles: Profile[]): Tool[][] {
  const counts = new Map<string, number>();
  for (const { content } of profiles) for (const term of content) counts.set(term, (counts.get(term) ?? 0) + 1);
  const countOf = (term: string) => counts.get(term) ?? 0;
  const groups = new Map<Profile, Tool[]>();
  const byText = new Map<string, Profile>();
  const byTerm = new Map<string, Profile[]>();
  for (const profile of profiles) {
    const common = [...profile.content].filter((term) => countOf(term) > 1).sort();
    const rarest = common.sort((a, b) => countOf(a) - countOf(b)).slice(0, RAREST);
    const near = new Set(rarest.flatMap((term) => byTerm.get(term)?.slice(-NEIGHBOURS) ?? []));
    const first = byText.get(profile.text) ?? [...near].find((other) => overlaps(profile, other));
    byText.set(profile.text, first ?? profile);
    if (first) groups.get(first)?.push(profile.tool);
    else {
      groups.set(profile, [profile.tool]);
      for (const term of rarest) {
        if (!byTerm.get(term)?.push(profile)) byTerm.set(term, [profile]);
      }
    }
  }
  return [...groups.values()].filter((group) => group.length > 1);
}

/** One remark for each group of tools that read alike. */
export const reviewOverlap: Review = (tools) =>
  groupsOf(tools.filter((tool) => !tool.silenced.includes("overlapping-tools")).map(profileOf)).flatMap(
    ([tool, ...others]): Remark[] => {
      if (!tool) return [];
      const names = others.slice(0, MOST_NAMED).map((other) => other.name);
      const more = others.length > MOST_NAMED ? ` and ${others.length - MOST_NAMED} more` : "";
      return [
        {
          rule: "overlapping-tools",
          tool,
          message: `${tool.name} is described much like ${names.join(", ")}${more}, so a model has to guess which to call.`,
          next: "Merge them, or say in each what sets it apart.",
          detail: docComment(firstSentence(tool.description), `${WHEN} For <the other case>, use ${names[0]}.`),
        },
      ];
    },
  );
