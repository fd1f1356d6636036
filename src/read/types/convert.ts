// A traced type into a schema. Objects and lists come back here for what they hold.
import { ts } from "ts-morph";
import { finding } from "../../diagnostics/finding.js";
import { isStringClass, type Schema } from "../../model/schema.js";
import type { Docs } from "../comments/docs.js";
import { has, intersected, isAbsent, isBuiltInSymbol, unionMembers } from "../compiler.js";
import { isErrorType } from "../internals.js";
import { type Alternative, alternativesOf, descriptionIn, isNull, matters, sharedComments } from "./alternatives.js";
import { define, type Identity } from "./definitions.js";
import { GENERIC, isFunction } from "./kinds.js";
import type { InnerDocs } from "./libraries/foreign.js";
import { judgedSchema } from "./libraries/judged.js";
import { LIMITS } from "./limits.js";
import { listSchema } from "./lists.js";
import { enumSchema, hintFor, literalGroups } from "./literals.js";
import { objectSchema, spreadRecord } from "./objects.js";
import { isPlaceholder, withMerged } from "./sent.js";
import {
  about,
  type Conversion,
  isEmpty,
  isUnsupported,
  leaveOut,
  named,
  problemWith,
  refuse,
  reportUnknown,
  type Session,
  type Spot,
} from "./session.js";
import { withoutShadowed } from "./shadowed.js";
import { isStringClassType, nativeForClass } from "./string-classes.js";
import { type Constraint, constrain, fits, reportConflict } from "./tags/constraints.js";
import { lossIn } from "./tags/losses.js";
import { memberKey, numberOf } from "./trace/key.js";
import type { Member, Traced } from "./trace/traced.js";

export interface Use {
  /** The comments where the type is used, weakest first. */
  docs?: readonly Docs[];
  /** May be absent, so a default on its alias counts. */
  optional?: boolean;
  /** An item of a list, or a whole result, where `undefined` is sent as `null`. */
  isItem?: boolean;
  /** What the tool's comment says of the properties inside it. */
  inner?: readonly InnerDocs[];
}

/** Always a new object, which the caller may change. */
export function convert(session: Session, traced: Traced, spot: Spot, use: Use = {}): Conversion {
  const byType = (part: Traced, partUse: Use) => convertType(session, withMerged(session, part), spot, partUse);
  return judgedSchema(session, traced, spot, use, byType) ?? byType(traced, use);
}

function convertType(session: Session, traced: Traced, spot: Spot, use: Use): Conversion {
  const { docs = [] } = use;
  const settled =
    unusableType(session, traced.type, spot) ??
    (use.isItem && traced.type.isUnion() ? undefined : plainSchema(traced, docs));
  if (settled) return settled;
  const alternatives = sendable(session, traced, alternativesOf(session, traced, spot, docs), use);
  for (const { member } of alternatives) {
    const loss = lossIn(session, member);
    if (loss) return refuse({ spot, ...loss });
  }
  const shared = sharedComments(alternatives);
  const own =
    shared.length === 0
      ? alternatives
      : alternatives.map((one) => ({ ...one, comments: one.comments.filter((docs) => !shared.includes(docs)) }));

  const read = () => unionSchema(session, own, traced.type, spot);
  const isWorthSharing = own.length > 1 && own.filter((one) => !isNull(one)).length > (own.some(holdsMore) ? 1 : 16);
  const outcome = isWorthSharing ? define(session, unionIdentity(session, own), spot, read) : read();
  if (isUnsupported(outcome)) return outcome;

  const schema = Object.assign({}, outcome);
  const [prose, hint] = [descriptionIn(docs) ?? descriptionIn(shared) ?? outcome.description, hintFor(session, own)];
  if (prose || hint) schema.description = prose && hint ? `${prose}\n${hint}` : prose || hint;
  if (session.direction === "input") {
    const written = docs.filter((one) => one.default);
    const inherited = use.optional && written.length === 0 ? shared.filter((one) => one.default).slice(-1) : [];
    for (const { default: tag, lenient } of [...inherited, ...written]) {
      if (tag) session.defaults.push({ schema, tag, lenient, path: spot.path });
    }
  }
  return schema;
}

/** A short cut for most fields: a bare `string` or `number`, with no default and only tags that fit. */
function plainSchema(traced: Traced, docs: readonly Docs[]): Schema | undefined {
  const members = traced.members().filter(({ type }) => !isAbsent(type));
  const member = members[0];
  if (!member || members.length > 1 || member.notes.length > 0) return undefined;
  if (!has(member.type, ts.TypeFlags.String | ts.TypeFlags.Number)) return undefined;
  const schema: Schema = { type: has(member.type, ts.TypeFlags.String) ? "string" : "number" };
  const description = descriptionIn(docs);
  if (description) schema.description = description;
  const tags: Constraint[] = [];
  for (const comment of docs) {
    if (comment.default || !comment.constraints.every((tag) => fits(tag, { kind: "scalar", schema }))) return undefined;
    for (const tag of comment.constraints) tags.push({ lenient: comment.lenient, onWhole: true, ...tag });
  }
  return tags.length > 0 ? constrain(schema, tags) : schema;
}

function unusableType(session: Session, type: ts.Type, spot: Spot): Conversion | undefined {
  const { reader } = session;
  if (isErrorType(type)) {
    reportUnknown(session, spot);
    return {};
  }
  if (isPlaceholder(session, type, spot)) return {};
  // `= null` and `= []` give the checker nothing to infer from.
  if (
    !spot.annotated &&
    session.direction === "input" &&
    has(type, ts.TypeFlags.Any | ts.TypeFlags.Null | ts.TypeFlags.Never)
  ) {
    const message = `${named(spot.path)} has no type, so it is implicitly \`any\`.`;
    const next = "Write its type, or `unknown` to accept any JSON.";
    reader.report(finding("implicit-any", { message, next, ...about(session, spot) }));
    return {};
  }
  const count = type.isUnion() ? type.types.filter((one) => !isAbsent(one)).length : 1;
  if (count <= LIMITS.unionMembers) return undefined;
  const isText = (one: ts.Type) => one.isStringLiteral() || isAbsent(one);
  if (session.direction === "output" && unionMembers(type).every(isText)) return { type: "string" };
  const says = `is a union of ${count} members, past the limit of ${LIMITS.unionMembers}`;
  return refuse({ spot, says, next: "Use `string` with a @pattern, or a smaller union.", tooLarge: true });
}

function sendable(session: Session, traced: Traced, alternatives: Alternative[], use: Use): Alternative[] {
  const { reader, direction } = session;
  if (direction === "input") return withoutShadowed(session, alternatives);
  const data = alternatives.filter(
    ({ member: { type } }) => !isFunction(reader, type) && !has(type, ts.TypeFlags.ESSymbolLike),
  );
  const becomesNull = use.isItem && (data.length < alternatives.length || unionMembers(traced.type).some(isAbsent));
  if (!becomesNull) return data;
  const member = { type: reader.checker.getNullType(), sources: [], notes: [] };
  return [...data, { member, kind: { kind: "literal", value: null }, constraints: [], comments: [] }];
}

const holdsMore = ({ kind }: Alternative) => kind.kind === "object" || "member" in kind;

function unionSchema(session: Session, alternatives: Alternative[], type: ts.Type, spot: Spot): Conversion {
  const single = alternatives.length === 1 ? alternatives[0] : undefined;
  const whole = single && holdsMore(single) && memberSchema(session, single, spot);
  if (whole) return whole;

  const groups = literalGroups(alternatives);
  const branches = groups.map((group) => {
    const [first] = group;
    const outcome = first.kind.kind === "literal" ? enumSchema(group) : memberSchema(session, first, spot);
    return { group, outcome };
  });
  const anyOf = branches.flatMap(({ group, outcome }) => {
    if (!outcome || isUnsupported(outcome)) return [];
    const description = descriptionIn(sharedComments(group));
    return outcome.anyOf ?? Object.assign({}, outcome, description && { description });
  });
  const refused = branches.flatMap(({ group, outcome }) =>
    outcome && isUnsupported(outcome) ? { group, outcome } : [],
  );

  // Literals that a constraint rules out are dropped without a finding, as long as another member meets that
  // constraint.
  for (const { group, outcome } of branches) {
    const tags = group.flatMap(({ constraints }) => constraints);
    const isMetElsewhere = () =>
      group[0].kind.kind === "literal" &&
      branches.some(
        (other) => other.outcome && other.group[0].constraints.some(({ place }) => place === tags[0]?.place),
      );
    if (!outcome && !isMetElsewhere()) reportConflict(session, tags, spot);
  }
  if (anyOf.length === 0 && branches.some(({ outcome }) => !outcome)) return {};
  // `Db | null` is a `Db` that may be missing, not a way to ask for `null`.
  if (refused.length > 0 && anyOf.every((one) => one.type === "null")) {
    const real = refused.filter(({ outcome }) => !isEmpty(outcome));
    const problems = (real.length > 0 || anyOf.length > 0 ? real : refused).flatMap(({ outcome }) => outcome.problems);
    if (problems.length > 0) return { problems };
  }
  for (const { group, outcome } of refused) leaveOut(session, outcome, spot, group[0].member.type);
  if (anyOf.length === 0) {
    const problem = problemWith(
      session,
      spot,
      type,
      "met by no JSON value",
      "Remove it, or give it a type that holds data.",
    );
    return { problems: [{ ...problem, empty: true }] };
  }
  return anyOf.length === 1 ? (anyOf[0] as Schema) : { anyOf };
}

const ANY_LIST: Schema = { type: "array", items: {} };
const ANY_OBJECT: Schema = { type: "object", additionalProperties: {} };
const NO_FIELDS: Schema = { type: "object", properties: {}, additionalProperties: false };
const SCALARS: Schema[] = [{ type: "string" }, { type: "number" }, { type: "boolean" }];

/** A result of the type `{}` may be any value, but it declares no field, so none is sent. */
function withoutFields(session: Session, spot: Spot): Schema {
  const list = define(session, { key: "{}[]", name: "List" }, spot, () => ({
    type: "array",
    items: { anyOf: [...(withoutFields(session, spot).anyOf ?? []), { type: "null" }] },
  }));
  return { anyOf: [NO_FIELDS, list as Schema, ...SCALARS] };
}

/** Undefined when its constraints leave no value. */
function memberSchema(session: Session, alternative: Alternative, spot: Spot): Conversion | undefined {
  const { member, kind, constraints } = alternative;
  switch (kind.kind) {
    case "literal":
      return enumSchema([alternative]);
    case "scalar":
      return isStringClass(kind.schema) && session.direction === "input"
        ? instanceSchema(session, alternative, spot)
        : constrain(kind.schema, constraints);
    case "numbers":
      return { type: "array", items: { type: "number" } };
    case "anything":
      return {};
    case "non-primitive":
      return { anyOf: [ANY_OBJECT, ANY_LIST] };
    case "non-null":
      if (session.emptyTypes.has(member.type)) return NO_FIELDS;
      if (session.direction === "output" && spot.annotated) return withoutFields(session, spot);
      return { anyOf: [...spreadRecord(session, member, spot), ANY_OBJECT, ANY_LIST, ...SCALARS] };
    case "obstacle":
      // Such a type could be anything, so it declares no fields.
      if (kind === GENERIC && session.direction === "output") return {};
      return refuse(problemWith(session, spot, member.type, kind.is, kind.next));
    case "object":
      return define(session, identityOf(session, alternative), spot, () => objectSchema(session, member, spot));
    default:
      return define(session, identityOf(session, alternative), spot, () => {
        const list = listSchema(session, kind, spot);
        const constrained = isUnsupported(list) || list.type !== "array" ? list : constrain(list, constraints);
        if (!constrained) reportConflict(session, constraints, spot);
        return constrained ?? list;
      });
  }
}

function instanceSchema(session: Session, { member, constraints }: Alternative, spot: Spot): Conversion | undefined {
  const instance = intersected(member.type).find((part) => isStringClassType(session.reader, part));
  const native = instance && nativeForClass(session, instance, spot.at);
  if (native) return constrain({ type: "string", native }, constraints);
  const is = "a class that is built from a string, but that the output cannot import";
  const next = "Export the class, or import it in this file from a package that exports it.";
  return refuse(problemWith(session, spot, member.type, is, next));
}

function identityOf(session: Session, { member, constraints }: Alternative): Identity {
  const { type, sources, notes } = member;
  const key =
    memberKey(member, (note) => matters(session, note)) +
    constraints.map(({ place }) => `@${numberOf(place)}`).join("");
  const symbol = type.getSymbol();
  const isOwn = symbol !== undefined && !isBuiltInSymbol(session.reader, symbol);
  const declared = isOwn && symbol.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class) ? symbol.name : undefined;
  // There are only so many declared types, so `DeepPartial<User>` and its like must come to an end.
  const isDeclared = (one: Member) => one.sources.length > 0 && one.sources.every(({ scope }) => scope.size === 0);
  const isMade = (argument: Traced) => !argument.members().every(isDeclared);
  const isInstance = sources.some(({ scope }) => [...scope.values()].some(isMade));
  const generic = isInstance && isOwn ? symbol.declarations?.[0] : undefined;
  const alias = isBuiltInSymbol(session.reader, type.aliasSymbol) ? undefined : type.aliasSymbol?.name;
  return {
    key,
    name: declared ?? notes.map(({ declaration }) => aliasName(declaration)).find(Boolean) ?? alias,
    generic,
  };
}

function unionIdentity(session: Session, alternatives: Alternative[]): Identity {
  const keys = alternatives.map((one) => `${identityOf(session, one).key}:${one.comments.map(numberOf)}`);
  const [first, ...others] = alternatives.filter((one) => !isNull(one)).map(({ member }) => member.notes);
  const whole = first?.find(({ declaration }) =>
    others.every((notes) => notes.some((note) => note.declaration === declaration)),
  );
  return { key: `(${keys.join("|")})`, name: aliasName(whole?.declaration) };
}

function aliasName(declaration: ts.Node | undefined): string | undefined {
  const isAlias =
    declaration &&
    (ts.isTypeAliasDeclaration(declaration) || ts.isEnumDeclaration(declaration) || ts.isJSDocTypedefTag(declaration));
  return isAlias ? declaration.name?.text : undefined;
}
