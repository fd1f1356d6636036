// Scoring tools for a query, by BM25.
import type { AnyTool } from "../../runtime/types/tool.js";
import { keptByTools } from "../facade/by-tools.js";
import { buildIndex, longerAndShorter } from "./search-index.js";
import { synonymsOf } from "./synonyms.js";
import { termsOf } from "./terms.js";

/** BM25's `k1`. */
const SATURATION = 1.5;
/** What a synonym or a longer or shorter form counts for, beside the word itself. */
const RELATED_WEIGHT = 0.5;
const MAX_QUERY_CHARACTERS = 4000;

const indexOfTools = /* @__PURE__ */ keptByTools(buildIndex);

function scoreTools(tools: readonly AnyTool[], query: Set<string>): Float64Array {
  const [index, count] = [indexOfTools(tools), tools.length];
  const rarity = (term: string) => {
    const holders = index.postings.get(term)?.positions.length ?? 0;
    return Math.log(1 + (count - holders + 0.5) / (holders + 0.5));
  };
  const scores = new Float64Array(count);
  // A tool scores once for each word of the query, by the best of that word's forms.
  const gains = new Float64Array(count);
  for (const term of query) {
    gains.fill(0);
    const related = [...synonymsOf(term), ...longerAndShorter(index, term)].filter((other) => !query.has(other));
    for (const form of new Set([term, ...related])) {
      const { positions = [], frequencies = [] } = index.postings.get(form) ?? {};
      const weight = form === term ? rarity(term) : RELATED_WEIGHT * Math.min(rarity(term), rarity(form));
      for (let at = 0; at < positions.length; at++) {
        const position = positions[at] as number;
        const frequency = frequencies[at] as number;
        const more = (weight * frequency) / (frequency + SATURATION) - (gains[position] as number);
        if (more <= 0) continue;
        (gains[position] as number) += more;
        (scores[position] as number) += more;
      }
    }
  }
  return scores;
}

/** At most `limit` of the tools that share a word with the query, best first. A tool's exact name always comes first. */
export function rankTools<Tools extends AnyTool>(tools: readonly Tools[], query: string, limit: number): Tools[] {
  const scores = scoreTools(tools, new Set(termsOf(query.slice(0, MAX_QUERY_CHARACTERS))));
  const name = query.trim();
  const best: { tool: Tools; score: number }[] = [];
  tools.forEach((tool, position) => {
    const score = tool.name === name ? Infinity : (scores[position] as number);
    if (score <= (best[limit - 1]?.score ?? 0)) return;
    let place = best.length;
    while ((best[place - 1]?.score ?? Infinity) < score) place--;
    best.splice(place, 0, { tool, score });
    if (best.length > limit) best.pop();
  });
  return best.map(({ tool }) => tool);
}
