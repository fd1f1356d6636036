// The parts of the arguments whose type is inferred from a schema. Each is published as that schema, which judges it.
import { ts } from "ts-morph";
import { flattenUnion } from "../../../../templates/runtime/schema/walk.js";
import { finding } from "../../../diagnostics/finding.js";
import type { RawSchema } from "../../../evaluate/job.js";
import { sameJson } from "../../../model/json.js";
import type { Schema } from "../../../model/schema.js";
import { has, intersected, isAbsent, unionMembers } from "../../compiler.js";
import { isLibraryFile } from "../../schemas/bindings.js";
import type { SchemaLookup } from "../../schemas/index.js";
import { docsAt, presentMembers } from "../alternatives.js";
import type { Use } from "../convert.js";
import { type Conversion, isUnsupported, type Session, type Spot } from "../session.js";
import { noteKey } from "../trace/key.js";
import type { Property } from "../trace/parts.js";
import { constantProperties, literalOf, type SchemaNote, schemaNotesOf } from "../trace/schema-notes.js";
import type { Member, Traced } from "../trace/traced.js";
import { fromForeign, hasDiscriminants, reportUnfit } from "./foreign.js";
import { alternativesIn, rawAt } from "./foreign-members.js";
import { addJudge, reportUnenforced } from "./judges.js";

/** The members of a type that stand for one schema. */
interface Group {
  note: SchemaNote;
  members: Member[];
}

type Described = Extract<SchemaLookup, { kind: "described" }>;

/** An object that was made from a schema's type, and is not that type itself. Its properties are judged one by one. */
function isDerived({ reader: { checker } }: Session, { type }: Member, note: SchemaNote): boolean {
  const isData = (part: ts.Type) => has(part, ts.TypeFlags.Object) && !checker.isArrayLikeType(part);
  return !unionMembers(note.type).includes(type) && intersected(type).every(isData);
}

/** One schema may be named twice, as by an interface and by the class that implements it. */
function isAnother({ reader }: Session, one: SchemaNote, other: SchemaNote, { at }: Spot): boolean {
  const [left, right] = [one, other].map(({ schema }) => reader.schemas.resolve(reader, schema, at));
  if (left?.kind === "inseparable" || right?.kind === "inseparable") return left?.kind !== right?.kind;
  return left?.kind === "described" && right?.kind === "described" && !sameJson(left.use, right.use);
}

function groupsOf(session: Session, traced: Traced, spot: Spot): { groups: Group[]; plain: Member[] } {
  const groups = new Map<string, Group>();
  const plain: Member[] = [];
  for (const member of presentMembers(session, traced)) {
    const notes = schemaNotesOf(member).filter((note) => !isDerived(session, member, note));
    const note = notes.at(-1);
    if (!note) plain.push(member);
    else {
      const key = noteKey(note);
      if (notes.some((other) => other !== note && isAnother(session, note, other, spot)))
        reportUnenforced(session, spot, "two schemas meet there");
      groups.set(key, { note, members: [...(groups.get(key)?.members ?? []), member] });
    }
  }
  return { groups: [...groups.values()], plain };
}

export const isInferred = (traced: Traced): boolean =>
  traced.members().some(({ notes }) => notes.some(({ schema }) => schema));

/** The properties of the one object schema that a type stands for. Undefined for any other type. */
export function schemaKeysOf(session: Session, traced: Traced, spot: Spot): string[] | undefined {
  if (!isInferred(traced)) return undefined;
  const { groups, plain } = groupsOf(session, traced, spot);
  const [group, another] = groups;
  if (!group || another || plain.length > 0) return undefined;
  const resolution = session.reader.schemas.resolve(session.reader, group.note.schema, spot.at);
  if (resolution.kind !== "described") return resolution.kind === "unknown" ? [] : undefined;
  const { json } = resolution.description;
  const [member, ...others] = alternativesIn(json, json).members.filter(
    narrowing(session, group, json) || (() => true),
  );
  return member?.["properties"] && others.length === 0 ? Object.keys(rawAt(member, "properties")) : undefined;
}

/**
 * Which of a schema's alternatives are left, where `Exclude` or the like has taken out members of its type.
 * Undefined if none was taken out, and false if there is no telling which.
 */
function narrowing({ reader }: Session, { note, members }: Group, root: RawSchema) {
  const kept = members.flatMap(({ type }) => [type, ...intersected(type)]);
  const gone = unionMembers(note.type).filter((type) => !isAbsent(type) && !kept.includes(type));
  if (gone.length === 0) return undefined;
  const standsFor = (raw: RawSchema) => (type: ts.Type) =>
    has(type, ts.TypeFlags.Null)
      ? raw["type"] === "null"
      : raw["type"] === "object" &&
        Object.keys(constantProperties(reader, type)).length > 0 &&
        hasDiscriminants(root, raw, constantProperties(reader, type));
  const all = alternativesIn(root, root).members;
  const keeps = (raw: RawSchema) => !gone.some(standsFor(raw));
  const isClear = gone.every((type) => all.some((raw) => standsFor(raw)(type)));
  return isClear && all.every((raw) => keeps(raw) || !kept.some(standsFor(raw))) && keeps;
}

function convertDescribed(
  session: Session,
  group: Group,
  found: Described,
  spot: Spot,
  use: Use,
): Conversion | undefined {
  const { note, members } = group;
  const { json, isOptional } = found.description;
  const keeps = narrowing(session, group, json);
  const isReshaped = members.some(
    ({ type }) => !unionMembers(note.type).includes(type) && has(type, ts.TypeFlags.Object),
  );
  if (keeps === false || isReshaped) return undefined;
  const notes = (members[0]?.notes ?? []).filter(
    ({ declaration }) => !isLibraryFile(declaration.getSourceFile().fileName),
  );
  const weaker = notes.flatMap(({ declaration, constraintsOnly, schema }) => {
    const docs = schema ? undefined : docsAt(session, declaration);
    return docs ? { ...docs, ...(constraintsOnly && { description: "" }) } : [];
  });
  const type = found.fields ? note.type : undefined;
  const around = { session, root: json, spot, type, fields: found.fields, inner: use.inner ?? [] };
  // `Required` makes a value needed that the schema would let be absent.
  const fills = isOptional && !use.optional && !unionMembers(note.type).some(isAbsent) && found.use.side !== "input";
  const optional = fills || (isOptional && found.use.side === "input");
  const own = { weaker, docs: use.docs ?? [], optional, isInline: true, ...(keeps && { keeps }) };
  const outcome = fromForeign(around, json, own);
  if (isUnsupported(outcome)) return outcome;
  for (const member of outcome.anyOf ?? [outcome]) if (keeps) member.exact = true;
  const inherited =
    use.optional && !use.docs?.some((one) => one.default) ? weaker.findLast((one) => one.default) : undefined;
  if (inherited?.default)
    session.defaults.push({ schema: outcome, tag: inherited.default, lenient: inherited.lenient, path: spot.path });
  return fills ? Object.assign(outcome, { fills }) : outcome;
}

/** `readPlain` reads some of the members as their types alone describe them. */
function groupSchema(
  session: Session,
  group: Group,
  spot: Spot,
  use: Use,
  readPlain: (members: Member[]) => Conversion,
): Conversion {
  const { reader } = session;
  const { note, members } = group;
  const resolution = reader.schemas.resolve(reader, note.schema, spot.at);
  const isLiterals = members.every(({ type }) => literalOf(reader, type) !== undefined);
  if (resolution.kind === "unknown") {
    // Nothing that is said of its properties can be checked, or should be called a mistake.
    for (const note of use.inner ?? []) note.take();
    return {};
  }
  if (resolution.kind === "private") return readPlain(members);
  if (resolution.kind === "inseparable") {
    // A discriminant is a literal type, which checks all that its schema would.
    if (isLiterals && note.schema.steps.length > 0) return readPlain(members);
    reportUnenforced(session, spot, resolution.because);
    return {};
  }
  const described = convertDescribed(session, group, resolution, spot, use);
  const outcome = described ?? (isLiterals ? readPlain(members) : undefined);
  if (!outcome)
    reportUnenforced(session, spot, "its type was narrowed or reshaped in a way that the schema cannot follow");
  if (!outcome || isUnsupported(outcome)) return outcome ?? {};
  const marks = { judge: addJudge(session, resolution, spot), ...(!described && { exact: true as const }) };
  if (outcome.anyOf) outcome.anyOf = outcome.anyOf.map((member) => ({ ...member, ...marks }));
  return outcome.anyOf ? outcome : Object.assign(outcome, marks);
}

/** Undefined if no member of this type stands for a schema. `convertPlain` reads those that do not. */
export function judgedSchema(
  session: Session,
  traced: Traced,
  spot: Spot,
  use: Use,
  convertPlain: (traced: Traced, use: Use) => Conversion,
): Conversion | undefined {
  if (session.direction === "output" || !isInferred(traced)) return undefined;
  const { groups, plain } = groupsOf(session, traced, spot);
  if (groups.length === 0) return undefined;
  session.effects++;
  const docs = use.docs?.map(({ default: _, ...rest }) => rest) ?? [];
  const isAlone = groups.length === 1 && plain.length === 0;
  // A tag on a union need fit only one of its members.
  const shared = isAlone ? docs : docs.map((one) => ({ ...one, description: "", lenient: true }));
  const readPlain = (members: Member[]) =>
    convertPlain({ ...traced, members: () => members }, { ...use, docs: shared });
  const outcomes = groups.map((group) => groupSchema(session, group, spot, { ...use, docs: shared }, readPlain));
  if (plain.length > 0) outcomes.push(readPlain(plain));
  const refused = outcomes.find(isUnsupported);
  if (refused) return refused;

  const parts = outcomes as Schema[];
  if (!isAlone) reportUnfit({ session, spot }, flattenUnion<Schema>({ anyOf: parts }), docs);
  const description = docs.findLast((one) => one.description)?.description;
  const anyOf = parts.flatMap(({ default: _, fills, ...part }) => flattenUnion<Schema>(part));
  const schema = isAlone ? (parts[0] as Schema) : { anyOf, ...(description && { description }) };
  for (const { default: tag, lenient } of use.docs ?? [])
    if (tag) session.defaults.push({ schema, tag, lenient, path: spot.path });
  return schema;
}

/** A property that a schema declares, in a type that no longer says which schema, would be checked as its bare type. */
export function reportUntraced(
  session: Session,
  owner: Member,
  { symbol, value, replaced }: Property,
  spot: Spot,
): void {
  const { reader } = session;
  const field = symbol.declarations?.find(
    (one) => ts.isPropertyAssignment(one) || ts.isShorthandPropertyAssignment(one),
  );
  if (!field || session.direction === "output" || reader.isDependency(field.getSourceFile()) || isInferred(value))
    return;
  const isTheirs = (type: ts.Type) =>
    isLibraryFile(type.getSymbol()?.declarations?.[0]?.getSourceFile().fileName ?? "");
  const isMadeByLibrary = intersected(owner.type).some(isTheirs);
  if (!isMadeByLibrary && (replaced || !isTheirs(reader.checker.getTypeAtLocation(field)))) return;
  const message = `\`${spot.path}\` is declared by a schema, but the way to its type does not say which, so its rules cannot be enforced.`;
  const next = "Write the type as `z.infer<typeof Schema>`, or your library's like of it, where it is used.";
  reader.report(finding("schema-not-enforced", { message, next, path: spot.path, ...reader.placeOf(spot.at) }));
}
