// BM25F: each part of a tool's definition is a field with its own weight and its own usual length.
import { reviewableSpec } from "../../runtime/registry/review.js";
import type { JsonSchema } from "../../runtime/schema/json-schema.js";
import type { AnyTool } from "../../runtime/types/tool.js";
import { remember } from "../../runtime/values.js";
import { addTerms } from "./terms.js";

const FIELD_WEIGHTS = {
  name: 2.5,
  title: 2,
  description: 2,
  groups: 1.5,
  parameters: 1,
  values: 1,
  notes: 0.8,
  result: 0.6,
};
type SearchField = keyof typeof FIELD_WEIGHTS;
type FieldTerms = Record<SearchField, string[]>;

/** BM25's `b`. */
const LENGTH_EFFECT = 0.6;
const SHORTEST_PREFIX = 4;

/** The positions of the tools that hold a term, and how often each does, by the weights of its fields. */
export interface Postings {
  positions: number[];
  frequencies: number[];
}

export interface SearchIndex {
  postings: Map<string, Postings>;
  /** Terms by their first letters. */
  byPrefix: Map<string, string[]>;
}

function addSchemaTerms(root: JsonSchema | undefined, names: string[], values: string[], notes: string[]): void {
  function visit(node: JsonSchema | false | undefined): void {
    if (!node) return;
    const { description, properties, $defs } = node;
    if (description) addTerms(description, notes);
    for (const value of node.enum ?? []) if (typeof value === "string") addTerms(value, values);
    for (const name in properties) {
      addTerms(name, names);
      visit(properties[name]);
    }
    for (const name in $defs) visit($defs[name]);
    node.anyOf?.forEach(visit);
    node.prefixItems?.forEach(visit);
    visit(node.items);
    visit(node.propertyNames);
    visit(node.additionalProperties);
  }
  visit(root);
}

function fieldTermsOf(tool: AnyTool): FieldTerms {
  const fields: FieldTerms = {
    name: addTerms(tool.name),
    title: addTerms(reviewableSpec(tool)?.title ?? ""),
    description: addTerms(tool.description),
    groups: addTerms(tool.groups.join(" ")),
    parameters: [],
    values: [],
    notes: [],
    result: [],
  };
  addSchemaTerms(tool.inputSchema, fields.parameters, fields.values, fields.notes);
  addSchemaTerms(tool.outputSchema, fields.result, fields.result, fields.result);
  return fields;
}

/** A filtered or overridden registry has an index of its own, but most of the same tools. */
const termsByTool = /* @__PURE__ */ new WeakMap<AnyTool, FieldTerms>();

function addPostings({ postings, byPrefix }: SearchIndex, term: string): Postings {
  const added: Postings = { positions: [], frequencies: [] };
  postings.set(term, added);
  if (term.length >= SHORTEST_PREFIX && !/\d/.test(term))
    remember(byPrefix, term.slice(0, SHORTEST_PREFIX), () => []).push(term);
  return added;
}

export function buildIndex(tools: readonly AnyTool[]): SearchIndex {
  const documents = tools.map((tool) => remember(termsByTool, tool, () => fieldTermsOf(tool)));
  const fields = (Object.keys(FIELD_WEIGHTS) as SearchField[]).map((field) => {
    const lengths = documents.map((terms) => terms[field].length).filter((length) => length > 0);
    return { field, usualLength: lengths.reduce((sum, length) => sum + length, 0) / lengths.length };
  });
  const index: SearchIndex = { postings: new Map(), byPrefix: new Map() };
  documents.forEach((document, position) => {
    for (const { field, usualLength } of fields) {
      const terms = document[field];
      const weight = FIELD_WEIGHTS[field] / (1 - LENGTH_EFFECT + (LENGTH_EFFECT * terms.length) / usualLength);
      for (const term of terms) {
        const { positions, frequencies } = index.postings.get(term) ?? addPostings(index, term);
        const last = positions.length - 1;
        if (last >= 0 && positions[last] === position) (frequencies[last] as number) += weight;
        else frequencies[positions.push(position) - 1] = weight;
      }
    }
  });
  return index;
}

/** The forms that a stemmer misses or that belong to other languages: `config` for `configur`. */
export function longerAndShorter({ byPrefix }: SearchIndex, term: string): string[] {
  const alike = byPrefix.get(term.slice(0, SHORTEST_PREFIX)) ?? [];
  return alike.filter((other) => other.startsWith(term) || term.startsWith(other));
}
