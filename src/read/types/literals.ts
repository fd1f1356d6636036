// Literals as enums, and the words that a bare schema would leave a model without.
import { ts } from "ts-morph";
import type { JsonPrimitive, Schema } from "../../model/schema.js";
import { has } from "../compiler.js";
import { type Alternative, docsAt, isNull } from "./alternatives.js";
import type { Session } from "./session.js";
import { admits } from "./tags/constraints.js";

type Group = [Alternative, ...Alternative[]];

const typeOf = (value: JsonPrimitive) => (value === null ? "null" : (typeof value as "string" | "number" | "boolean"));

/** The literals of each JSON type together, where the first of them stands. Every other member is alone. */
export function literalGroups(alternatives: readonly Alternative[]): Group[] {
  const groups = new Map<unknown, Group>();
  for (const alternative of alternatives) {
    const key = alternative.kind.kind === "literal" ? typeOf(alternative.kind.value) : alternative;
    const group = groups.get(key);
    if (group) group.push(alternative);
    else groups.set(key, [alternative]);
  }
  return [...groups.values()];
}

/** Constraints choose among the values, so the schema need not repeat them. Undefined when they leave none. */
export function enumSchema(literals: readonly Alternative[]): Schema | undefined {
  const values = new Set<JsonPrimitive>();
  for (const { kind, constraints } of literals) {
    if (kind.kind === "literal" && admits(kind.value, constraints)) values.add(kind.value);
  }
  const [first] = values;
  if (first === undefined) return undefined;
  const type = typeOf(first);
  return type === "null" || (type === "boolean" && values.size === 2) ? { type } : { type, enum: [...values] };
}

/** What an enum's members mean, and that a string is base64. */
export function hintFor(session: Session, alternatives: readonly Alternative[]): string {
  const values = alternatives.filter((one) => !isNull(one));
  const hints = values.flatMap(({ kind, member, constraints }) => {
    if (kind.kind === "scalar" && kind.schema.native === "Uint8Array") return "Bytes are written as base64.";
    if (kind.kind !== "literal" || values.length === 1 || !admits(kind.value, constraints)) return [];
    const declaration = has(member.type, ts.TypeFlags.EnumLiteral) ? member.type.symbol.valueDeclaration : undefined;
    if (!declaration) return [];
    const meaning =
      docsAt(session, declaration)?.description ??
      (typeof kind.value === "number" ? member.type.symbol.name : undefined);
    return meaning ? `${JSON.stringify(kind.value)}: ${meaning}` : [];
  });
  return [...new Set(hints)].join("\n");
}
