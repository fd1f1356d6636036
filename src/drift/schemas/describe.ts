// Types and values as short text for a message.
import { CONSTRAINT_KEYWORDS } from "../../model/constraints.js";
import { discriminantsOf } from "./counterparts.js";
import { declaredKeys, membersOf, type Node, requiredOf } from "./graph.js";

const MAX_LISTED = 8;
const MAX_CHARACTERS = 100;

export function listSome(items: readonly string[], separator = ", "): string {
  const more = items.length - MAX_LISTED;
  return (more > 1 ? [...items.slice(0, MAX_LISTED), `${more} more`] : items).join(separator);
}

/** Two values as JSON. Long ones are cut down to the part where they start to differ. */
export function contrast(before: unknown, after: unknown): [string, string] {
  const [a, b] = [[...(JSON.stringify(before) ?? "none")], [...(JSON.stringify(after) ?? "none")]];
  const differ = a.findIndex((character, index) => character !== b[index]);
  const start = Math.max(a.length, b.length) > MAX_CHARACTERS ? Math.max(0, differ - 30) : 0;
  const end = start + MAX_CHARACTERS;
  const cut = (text: string[]) => {
    const quote = text[0] === '"' ? '"' : "";
    return (start > 0 ? `${quote}…` : "") + text.slice(start, end).join("") + (text.length > end ? `…${quote}` : "");
  };
  return [cut(a), cut(b)];
}

function describeObject(object: Node, depth: number): string {
  const tags = new Map(discriminantsOf(object).map(({ key, values }) => [key, values]));
  const fields = declaredKeys(object).map((key) => {
    const values = tags.get(key);
    if (values?.length === 1) return `${key}: ${JSON.stringify(values[0])}`;
    return requiredOf(object).has(key) ? key : `${key}?`;
  });
  const rest = object.additionalProperties;
  if (rest) fields.push(`[key]: ${describeNode(rest, depth - 1)}`);
  return fields.length > 0 ? `{ ${listSome(fields)} }` : "{}";
}

function describeArray({ prefixItems, items, minItems = 0 }: Node, depth: number): string {
  const item = items ? describeNode(items, depth - 1) : "any JSON";
  const list = /^\S+$|^\{[^|]*\}$/.test(item) ? `${item}[]` : `(${item})[]`;
  if (!prefixItems && items !== false) return list;
  const positions = (prefixItems ?? []).map(
    (one, index) => describeNode(one, depth - 1) + (index < minItems ? "" : "?"),
  );
  return `[${listSome(items === false ? positions : [...positions, `...${list}`])}]`;
}

function describeMember(member: Node, depth: number): string[] {
  if (member.enum) return member.enum.map((value) => JSON.stringify(value));
  let name: string = member.type ?? "any JSON";
  if (member.type === "object" && depth > 0) name = describeObject(member, depth);
  if (member.type === "array" && depth > 0) name = describeArray(member, depth);
  const limits = CONSTRAINT_KEYWORDS.flatMap((keyword) => {
    const value = member[keyword];
    // A tuple shows its own least length.
    if (keyword === "minItems" && depth > 0 && Number(value) <= (member.prefixItems?.length ?? 0)) return [];
    return value === undefined || value === false ? [] : [value === true ? keyword : `${keyword} ${value}`];
  });
  return [limits.length > 0 ? `${name} (${limits.join(", ")})` : name];
}

/** Much as TypeScript would write it, with its constraints in brackets. */
export function describeNode(node: Node, depth = 2): string {
  return listSome([...new Set(membersOf(node).flatMap((member) => describeMember(member, depth)))], " | ") || "never";
}
