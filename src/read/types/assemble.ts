// Reading leaves a reference for every object, list and union. This writes them inline, and keeps `$defs` only for
// recursion and large repeats.
import { mapChildren } from "../../../templates/runtime/schema/walk.js";
import { CONSTRAINT_KEYWORDS } from "../../model/constraints.js";
import { ANNOTATIONS, childrenOf, DEFS_PREFIX, type Schema } from "../../model/schema.js";
import { definitionAt, type NamedType } from "./definitions.js";
import type { Session } from "./session.js";
import { withoutHidden } from "./tags/hidden.js";

/** A part is shared when its copies would add more than this many characters of JSON. */
const REPEATED = 1200;

const BEFORE_CONSTRAINTS = ["type", "$ref", "enum", "format", "description"] as const;
const AFTER_CONSTRAINTS = [
  ...(["default", "anyOf", "properties", "required", "propertyNames", "additionalProperties"] as const),
  ...(["prefixItems", "items", ...ANNOTATIONS, "$defs"] as const),
];
const LISTED = [...new Set([...BEFORE_CONSTRAINTS, ...CONSTRAINT_KEYWORDS, ...AFTER_CONSTRAINTS])];
/** This compiles only when every key of a schema is listed. */
const KEY_ORDER: keyof Schema extends (typeof LISTED)[number] ? typeof LISTED : never = LISTED;

const bodyOf = (definition: NamedType) => definition.outcome as Schema;

/** `root` with each reference replaced or named, and with its `$defs`. The root itself is never a reference. */
export function assembleSchema(session: Session, root: Schema): Schema {
  let shared: Set<NamedType> | undefined;
  const names = new Map<NamedType, string>();
  const taken = new Set<string>();

  const nameOf = (definition: NamedType): string => {
    const known = names.get(definition);
    if (known !== undefined) return known;
    const field = definition.spot.path.match(/[A-Za-z]\w*/g)?.at(-1) ?? "Value";
    const base =
      (definition.name ?? field.replace(/^./, (first) => first.toUpperCase())).replace(/^_+|\W/g, "") || "Value";
    let name = base;
    for (let count = 2; taken.has(name) || name in Object.prototype; count++) name = `${base}${count}`;
    taken.add(name);
    names.set(definition, name);
    return name;
  };

  const expand = (schema: Schema, alwaysInline = false): Schema => {
    if (schema.$ref !== undefined) {
      const definition = definitionAt(session, schema.$ref);
      const { $ref, ...beside } = schema;
      shared ??= sharedDefinitions(session, root);
      if (alwaysInline || !shared.has(definition)) return expand({ ...bodyOf(definition), ...beside }, alwaysInline);
      return ordered({ ...schema, $ref: DEFS_PREFIX + nameOf(definition) });
    }
    if (schema.type && schema.type !== "object" && schema.type !== "array") return ordered(schema);
    const expanded: Schema = mapChildren(withoutHidden(schema), (child) =>
      expand(child, child === schema.propertyNames),
    );
    if (!expanded.anyOf) return ordered(expanded);
    const { anyOf, ...beside } = expanded;
    const members = distinct(anyOf);
    // A member without a schema matches anything, so it goes after the others.
    members.sort((left, right) => Number(!left.type && !left.$ref) - Number(!right.type && !right.$ref));
    return ordered(members.length === 1 ? { ...members[0], ...beside } : { ...beside, anyOf: members });
  };

  const assembled = expand(root, true);
  const $defs: Record<string, Schema> = {};
  // Expanding one definition may name more, which this loop then reaches.
  for (const [definition, name] of names) $defs[name] = expand(bodyOf(definition));
  return names.size > 0 ? { ...assembled, $defs } : assembled;
}

/** Members that differ only in the fields that they hide look the same when published, so they become one. */
function distinct(members: Schema[]): Schema[] {
  const kept = new Map<string, Schema>();
  for (const member of members) {
    const published = JSON.stringify(member).replace(/,"hides":\[.*?"\]/g, "");
    const twin = kept.get(published);
    kept.set(published, twin ? withHidesOf(twin, member) : member);
  }
  return [...kept.values()];
}

function withHidesOf(schema: Schema, twin: Schema): Schema {
  const twins = childrenOf(twin);
  const merged: Schema = mapChildren(schema, (child) => withHidesOf(child, twins.shift() as Schema));
  return twin.hides ? ordered({ ...merged, hides: [...new Set([...(schema.hides ?? []), ...twin.hides])] }) : merged;
}

const RANKS = new Map<string, number>(KEY_ORDER.map((key, rank) => [key, rank]));
const rankOf = (key: string) => RANKS.get(key) ?? 0;

function ordered(schema: Schema): Schema {
  let last = -1;
  for (const key in schema) {
    const rank = rankOf(key);
    if (rank < last) return reordered(schema);
    last = rank;
  }
  return { ...schema };
}

function reordered(schema: Schema): Schema {
  const copy: Record<string, unknown> = {};
  const keys = (Object.keys(schema) as (keyof Schema)[]).sort((left, right) => rankOf(left) - rankOf(right));
  for (const key of keys) if (schema[key] !== undefined) copy[key] = schema[key];
  return copy;
}

function sharedDefinitions(session: Session, root: Schema): Set<NamedType> {
  const uses = new Map<NamedType, number>();
  const count = (schema: Schema): void => {
    for (const definition of referredTo(session, schema)) uses.set(definition, (uses.get(definition) ?? 0) + 1);
  };
  count(root);
  for (const definition of uses.keys()) count(bodyOf(definition));

  const sizes = new Map<NamedType, number>();
  const isShared = (definition: NamedType): boolean => {
    const copies = (uses.get(definition) ?? 1) - 1;
    if (definition.recursive || copies === 0) return definition.recursive ?? false;
    return sizeOf(definition) * copies > REPEATED;
  };
  const sizeOf = (definition: NamedType): number => {
    let size = sizes.get(definition);
    if (size !== undefined) return size;
    // References are not counted, since their numbers depend on which tools were read before.
    size = JSON.stringify(bodyOf(definition)).replace(/"#\/\$defs\/\d+"/g, "").length;
    for (const inner of referredTo(session, bodyOf(definition))) size += isShared(inner) ? 0 : sizeOf(inner);
    sizes.set(definition, size);
    return size;
  };
  return new Set([...uses.keys()].filter(isShared));
}

function referredTo(session: Session, schema: Schema, found: NamedType[] = []): NamedType[] {
  if (schema.$ref !== undefined) found.push(definitionAt(session, schema.$ref));
  else for (const child of childrenOf(schema)) referredTo(session, child, found);
  return found;
}
