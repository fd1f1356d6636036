// A converter's JSON Schema, written as our own schemas are, with what comments beside it add.
import { ts } from "ts-morph";
import { COMPUTED, type RawSchema } from "../../../evaluate/job.js";
import { digest } from "../../../files/digest.js";
import { CONSTRAINT_KEYWORDS, CONSTRAINTS } from "../../../model/constraints.js";
import type { Json, JsonPrimitive, Schema } from "../../../model/schema.js";
import type { Docs } from "../../comments/docs.js";
import { unicodePattern } from "../../comments/pattern.js";
import { STRING_FORMATS } from "../../comments/values.js";
import { has, unionMembers } from "../../compiler.js";
import { likeliestField } from "../../schemas/fields.js";
import type { SchemaFields } from "../../schemas/index.js";
import { descriptionIn, docsAt } from "../alternatives.js";
import { define, definitionAt } from "../definitions.js";
import type { TypeKind } from "../kinds.js";
import { allBut } from "../objects.js";
import { reportNestedInjection } from "../properties.js";
import { type Conversion, isUnsupported, leaveOut, type Session, type Spot, step } from "../session.js";
import { constrain, fits, reportConflict, reportMismatch } from "../tags/constraints.js";
import { visibilityOf } from "../tags/hidden.js";
import { numberOf } from "../trace/key.js";
import { constantProperties } from "../trace/schema-notes.js";
import { alternativesIn, listAt, rawAt } from "./foreign-members.js";

/** What a tool's comment says of a property inside a parameter. `take` marks it as used. */
export interface InnerDocs {
  path: string[];
  take(): Docs;
}

/** Where a part of a foreign schema stands. */
interface ForeignPlace {
  session: Session;
  root: RawSchema;
  spot: Spot;
  /** The inferred type, if the comments on its properties must be read. */
  type: ts.Type | undefined;
  fields: SchemaFields | undefined;
  inner: readonly InnerDocs[];
}

const unsupported = (spot: Spot, is: string, empty?: true): Conversion => ({
  problems: [
    { spot, says: `has a schema for ${is}`, next: "Use a schema for JSON data there.", ...(empty && { empty }) },
  ],
});

/** Whether this alternative can be an object with these tags. */
export function hasDiscriminants(root: RawSchema, member: RawSchema, tags: Record<string, JsonPrimitive>): boolean {
  const properties = rawAt(member, "properties");
  const takes = (value: JsonPrimitive) => (one: RawSchema) => listAt(one, "enum")?.includes(value) ?? true;
  return Object.entries(tags).every(([name, value]) =>
    alternativesIn(root, properties[name] ?? false).members.some(takes(value)),
  );
}

function constraintsOf(raw: RawSchema, type: string): Schema {
  const family = type === "integer" ? "number" : type;
  const kept = CONSTRAINT_KEYWORDS.flatMap((keyword): [string, unknown][] => {
    const value = raw[keyword];
    const { on, takes } = CONSTRAINTS[keyword];
    if (value === undefined || on !== family) return [];
    if (takes === "format") return STRING_FORMATS.includes(value as string) ? [[keyword, value]] : [];
    if (takes === "flag") return value === true ? [[keyword, value]] : [];
    if (takes === "word") return typeof value === "string" ? [[keyword, value]] : [];
    if (takes !== "pattern")
      return typeof value === "number" && Math.abs(value) < Number.MAX_SAFE_INTEGER ? [[keyword, value]] : [];
    const isNamed = /^(email|uuid|uri|date|date-time|ipv4|ipv6)$/.test(`${raw["format"]}`) && String(value).length > 40;
    const pattern = isNamed ? undefined : unicodePattern(String(value));
    return pattern === undefined ? [] : [[keyword, pattern]];
  });
  return Object.fromEntries(kept);
}

function listFrom(around: ForeignPlace, raw: RawSchema): Conversion {
  const type = around.type && around.session.reader.checker.getNonNullableType(around.type).getNumberIndexType();
  const item = (one: unknown) => fromForeign({ ...around, type, spot: step(around.spot, "[]") }, one as RawSchema);
  const prefix = listAt(raw, "prefixItems") ?? listAt(raw, "items");
  const rest = listAt(raw, "items") ? raw["additionalItems"] : raw["items"];
  const prefixItems = prefix?.map(item) ?? [];
  const items = prefix && !rest ? false : item(rest ?? true);
  const refused = [...prefixItems, ...(items ? [items] : [])].find(isUnsupported);
  if (refused) return refused;
  const { maxItems, ...constraints } = constraintsOf(raw, "array");
  const limit = items !== false && maxItems !== undefined && { maxItems };
  return { type: "array", ...constraints, ...limit, ...(prefixItems.length > 0 && { prefixItems }), items } as Schema;
}

/** The member of the inferred type that this object stands for. */
function typeFor({ session, root, type }: ForeignPlace, raw: RawSchema): ts.Type | undefined {
  const objects = type
    ? unionMembers(type).filter((one) => has(one, ts.TypeFlags.Object | ts.TypeFlags.Intersection))
    : [];
  const names = Object.keys(rawAt(raw, "properties"));
  const isIt = (one: ts.Type) =>
    names.every((name) => one.getProperty(name)) &&
    hasDiscriminants(root, raw, constantProperties(session.reader, one));
  return objects.length > 1 ? objects.find(isIt) : objects[0];
}

function propertyFrom(
  around: ForeignPlace,
  [owner, keys]: [ts.Type | undefined, string[]],
  name: string,
  raw: RawSchema,
  optional: boolean,
) {
  const { session } = around;
  const symbol = owner?.getProperty(name);
  const spot = step(around.spot, around.spot.path ? `.${name}` : name);
  const notes = around.inner.filter(({ path }) => path[0] === name);
  const declared: ts.Node[] = symbol?.declarations ?? [];
  const namesakes = around.fields?.get(name) ?? [];
  const unseen = namesakes.some((one) => declared.includes(one)) ? [] : likeliestField(namesakes, keys);
  const written = [...unseen, ...declared].flatMap((declaration) => docsAt(session, declaration) ?? []);
  const docs = notes.flatMap((note) => (note.path.length === 1 ? note.take() : []));
  const injected = [...written, ...docs].find((one) => one.injected && !one.lenient)?.injected;
  if (injected) reportNestedInjection(session, spot, injected.place);
  const visibility = visibilityOf(session, { path: spot.path, docs: [...written, ...docs], optional });
  if (visibility === "gone") return undefined;
  const inner = notes.flatMap((note) => (note.path.length > 1 ? { ...note, path: note.path.slice(1) } : []));
  const type = symbol && session.reader.checker.getTypeOfSymbol(symbol);
  const outcome = fromForeign({ ...around, spot, type, inner }, raw, { weaker: written, docs, optional });
  if (isUnsupported(outcome)) return optional ? void leaveOut(session, outcome, spot) : outcome;
  for (const { default: tag, lenient } of [...written, ...docs])
    if (tag) session.defaults.push({ schema: outcome, tag, lenient, path: spot.path });
  return visibility === "defaulted" ? Object.assign(outcome, { hidden: true }) : outcome;
}

function objectFrom(around: ForeignPlace, raw: RawSchema): Conversion {
  const patterns = Object.entries(rawAt(raw, "patternProperties"));
  const isRecord = raw["properties"] === undefined;
  const others =
    patterns.length > 0 ? { anyOf: patterns.map(([, value]) => value) } : (raw["additionalProperties"] ?? isRecord);
  const needed = listAt<string>(raw, "required") ?? [];
  const declared = { ...Object.fromEntries(needed.map((name) => [name, others])), ...rawAt(raw, "properties") };
  const owner = typeFor(around, raw);
  const properties: Record<string, Schema> = {};
  for (const name of new Set([...Object.keys(rawAt(raw, "properties")), ...needed])) {
    if (name === "__proto__") return unsupported(around.spot, "an object with a property named `__proto__`");
    const outcome = propertyFrom(
      around,
      [owner, Object.keys(declared)],
      name,
      declared[name] as RawSchema,
      !needed.includes(name),
    );
    if (outcome && isUnsupported(outcome)) return outcome;
    if (outcome) properties[name] = outcome;
  }
  const required = Object.keys(properties).filter((name) => needed.includes(name));
  const inside = { ...around, type: owner?.getStringIndexType(), spot: step(around.spot, ".*") };
  const rest = fromForeign(inside, others as RawSchema);
  if (isUnsupported(rest) && !rest.problems.some(({ empty }) => empty)) return rest;
  const [[pattern] = [], another] = patterns;
  const names =
    raw["propertyNames"] ?? (isRecord && !another && pattern && !/^\^\(?\.\*\)?\$$/.test(pattern) && { pattern });
  const keys = fromForeign(inside, { allOf: [{ type: "string" }, names || true] });
  const isFull = !isUnsupported(keys) && keys.enum?.every((name) => Object.hasOwn(properties, `${name}`));
  const limitsKeys =
    !isFull && !isUnsupported(rest) && !isUnsupported(keys) && keys.type && Object.keys(keys).length > 1;
  const hidden = Object.keys(declared).filter((name) => !Object.hasOwn(properties, name));
  // A property that is not offered must not come in as an unknown key.
  const shut = hidden.length > 0 &&
    !isUnsupported(rest) && { propertyNames: { ...allBut(hidden), exact: true as const } };
  return {
    type: "object",
    ...((!isRecord || required.length > 0) && { properties }),
    ...(required.length > 0 && { required }),
    ...(limitsKeys && { propertyNames: keys }),
    ...shut,
    additionalProperties: isFull || isUnsupported(rest) ? false : rest,
  };
}

function memberFrom(around: ForeignPlace, raw: RawSchema, isInline: boolean): Conversion {
  const { description, native, exact, obstacle } = raw;
  const type = raw["type"] as Schema["type"];
  if (obstacle) return unsupported(around.spot, obstacle);
  const marks = { ...(native && { native }), ...(exact && { exact }) };
  const words = typeof description === "string" && description !== "" && { description };
  if (type !== "object" && type !== "array") {
    const values = listAt<JsonPrimitive>(raw, "enum");
    return { ...(type && { type, ...(values && { enum: values }), ...constraintsOf(raw, type) }), ...marks, ...words };
  }
  const read = () => {
    const outcome = type === "array" ? listFrom(around, raw) : objectFrom(around, raw);
    return isUnsupported(outcome) ? outcome : { ...outcome, ...marks };
  };
  const text = JSON.stringify({ ...raw, description: undefined });
  const context = [text.includes('"$ref"') && numberOf(around.root), around.type && numberOf(around.type)];
  const identity = { key: `foreign ${digest(text)} ${context}`, name: undefined };
  const outcome = isInline || around.inner.length > 0 ? read() : define(around.session, identity, around.spot, read);
  return isUnsupported(outcome) ? outcome : { ...outcome, ...words };
}

const kindFor = (schema: Schema): TypeKind =>
  schema.type === "array"
    ? ({ kind: "array", member: undefined } as never)
    : { kind: "scalar", schema: schema.type === "integer" ? { ...schema, type: "number" } : schema };

const tagsIn = (docs: readonly Docs[]) =>
  docs.flatMap(({ constraints, lenient }) => constraints.map((tag) => ({ ...tag, lenient, onWhole: true })));

/** Reports each tag that fits none of these members. */
export function reportUnfit(
  { session, spot }: Pick<ForeignPlace, "session" | "spot">,
  members: Schema[],
  docs: readonly Docs[],
): void {
  const kinds = members.map((member) =>
    kindFor(member.$ref ? ((definitionAt(session, member.$ref).outcome as Schema) ?? {}) : member),
  );
  const sent = [...new Set(members.map(({ type }) => type ?? "unknown"))].join(" | ");
  for (const tag of tagsIn(docs))
    if (!tag.lenient && !kinds.some((kind) => fits(tag, kind))) reportMismatch(session, tag, sent, kinds, spot);
}

/** Each member with the tags that fit it. */
function withTags({ session, spot }: ForeignPlace, members: Schema[], docs: readonly Docs[]): Schema[] {
  const tags = tagsIn(docs);
  if (tags.length > 0) reportUnfit({ session, spot }, members, docs);
  return members.map((member) => {
    const own = tags.filter((tag) => fits(tag, kindFor(member)));
    const constrained = own.length > 0 ? constrain(member, own) : member;
    if (!constrained) reportConflict(session, own, spot);
    return own.length > 0 ? { ...constrained, exact: true } : member;
  });
}

interface ForeignUse {
  /** Comments whose prose gives way to the schema's own description. */
  weaker?: readonly Docs[];
  docs?: readonly Docs[];
  /** It may be absent, so its default is worth showing. */
  optional?: boolean;
  /** Its members are written out, so that they can be marked. */
  isInline?: boolean;
  keeps?: (member: RawSchema) => boolean;
}

/** Always a new object, as are its members. */
export function fromForeign(around: ForeignPlace, raw: RawSchema | boolean, use: ForeignUse = {}): Conversion {
  const { weaker = [], docs = [], keeps = () => true } = use;
  const { members: all, notes } = alternativesIn(around.root, raw);
  const isInline = use.isInline || [...weaker, ...docs].some(({ constraints }) => constraints.length > 0);
  const outcomes = joinLiterals(all.filter(keeps)).map((member) => memberFrom(around, member, isInline));
  const present = outcomes.filter((one): one is Schema => !isUnsupported(one));
  const refused = outcomes.find(isUnsupported);
  if (refused && present.every(({ type }) => type === "null")) return refused;
  if (present.length === 0) return unsupported(around.spot, "no JSON value", true);
  const members = withTags(around, present, [...weaker, ...docs]);
  const schema: Schema = members.length === 1 ? { ...members[0] } : { anyOf: members };
  const own = typeof notes["description"] === "string" ? notes["description"] : schema.description;
  const words = [descriptionIn(docs) || own || descriptionIn(weaker), notes["hint"]].filter(Boolean).join("\n");
  if (words) schema.description = words;
  if (use.optional && notes["default"] === COMPUTED) schema.computesDefault = true;
  else if (use.optional && notes["default"] !== undefined) schema.default = notes["default"] as Json;
  return schema;
}

/** A union of bare literals of one type is one `enum`. */
function joinLiterals(members: RawSchema[]): RawSchema[] {
  const joined = new Map<unknown, RawSchema>();
  for (const member of members) {
    const values = member["description"] ? undefined : listAt(member, "enum");
    const key = values ? member["type"] : member;
    const earlier = listAt(joined.get(key) ?? {}, "enum") ?? [];
    joined.set(key, values ? { ...member, enum: [...new Set([...earlier, ...values])] } : member);
  }
  const isAnyBoolean = (one: RawSchema) => one["type"] === "boolean" && listAt(one, "enum")?.length === 2;
  return [...joined.values()].map((one) => (isAnyBoolean(one) ? { type: "boolean" } : one));
}
