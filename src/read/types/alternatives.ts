// The members of a type, each with its kind and with what the comments on the way to it say.
import { ts } from "ts-morph";
import type { Docs } from "../comments/docs.js";
import { docsOf } from "../comments/index.js";
import { annotationOf, isAbsent } from "../compiler.js";
import { type TypeKind, typeKindOf } from "./kinds.js";
import type { Session, Spot } from "./session.js";
import { type Constraint, fits, reportMismatch } from "./tags/constraints.js";
import { bareMembers } from "./trace/align.js";
import { sortNodes } from "./trace/order.js";
import type { Member, Note, Traced } from "./trace/traced.js";

export interface Alternative {
  member: Member;
  kind: TypeKind;
  /** Those that fit its kind. */
  constraints: Constraint[];
  /** The comments that describe it, weakest first. */
  comments: Docs[];
}

export function docsAt({ reader }: Session, declaration: ts.Node): Docs | undefined {
  return reader.isBuiltIn(declaration.getSourceFile()) ? undefined : docsOf(declaration, reader);
}

/** The members that a JSON value could have: not `undefined`, and no intersection that contradicts itself. */
export function presentMembers({ reader: { checker } }: Session, traced: Traced): Member[] {
  const isImpossible = (type: ts.Type) =>
    type.isIntersection() && checker.isTypeAssignableTo(type, checker.getNeverType());
  return traced.members().filter(({ type }) => !isAbsent(type) && !isImpossible(type));
}

export function kindsOf({ reader, direction }: Session, type: ts.Type): TypeKind[] {
  return bareMembers(reader, type).map((member) => typeKindOf(reader, member, direction));
}

export const hasPattern = ({ constraints }: Docs): boolean => constraints.some(({ keyword }) => keyword === "pattern");

/** `docs` are the comments where the type is used. A constraint that fits no member is reported. */
export function alternativesOf(session: Session, traced: Traced, spot: Spot, docs: readonly Docs[]): Alternative[] {
  const { reader, direction } = session;
  const origins = new Map<Docs, ts.Type>(docs.map((one) => [one, traced.type]));
  const used = new Set<object>();

  const members = presentMembers(session, traced);
  const isOnWhole = (one: Docs) =>
    docs.includes(one) || members.every(({ notes }) => notes.some((note) => docsAt(session, note.declaration) === one));

  const alternatives = members.map((member) => {
    const kind = typeKindOf(reader, member, direction);
    const comments: Docs[] = [];
    const rules = new Set<Docs>();
    for (const note of [...ownNotes(session, member), ...member.notes]) {
      const found = docsAt(session, note.declaration);
      if (!found || (note.recased && hasPattern(found))) continue;
      rules.add(found);
      if (!origins.has(found)) origins.set(found, note.type);
      if (describes(note)) comments.push(found);
    }
    const constraints: Constraint[] = [];
    for (const comment of [...rules, ...docs]) {
      for (const tag of comment.constraints.filter((one) => fits(one, kind))) {
        used.add(tag);
        constraints.push({ lenient: comment.lenient, onWhole: kind.kind !== "literal" && isOnWhole(comment), ...tag });
      }
    }
    return { member, kind, constraints, comments };
  });

  for (const [{ constraints, lenient }, type] of origins) {
    for (const tag of lenient ? [] : constraints.filter((one) => !used.has(one))) {
      // It may be meant for a member that `Exclude` or the like has since taken out.
      const kinds = kindsOf(session, type);
      if (!kinds.some((kind) => fits(tag, kind)))
        reportMismatch(session, tag, reader.checker.typeToString(type), kinds, spot);
    }
  }
  return alternatives;
}

function ownNotes({ reader }: Session, { type }: Member): Note[] {
  const symbol = type.getSymbol();
  if (!symbol || !(symbol.flags & (ts.SymbolFlags.Interface | ts.SymbolFlags.Class))) return [];
  const declarations =
    symbol.declarations?.filter((one) => ts.isInterfaceDeclaration(one) || ts.isClassLike(one)) ?? [];
  return sortNodes(reader, declarations).map((declaration) => ({ declaration, type }));
}

/** The prose on a helper such as `Nullable<T>` is about the helper, not about the value. */
function describes({ declaration, constraintsOnly }: Note): boolean {
  if (constraintsOnly) return false;
  if (!ts.isTypeAliasDeclaration(declaration) || !declaration.typeParameters) return true;
  return ts.isTypeLiteralNode(annotationOf(declaration) ?? declaration);
}

/** Whether a note can change a schema. */
export function matters(session: Session, note: Note): boolean {
  if (note.unfollowed || (note.schema && session.direction === "input")) return true;
  const docs = docsAt(session, note.declaration);
  return docs !== undefined && (docs.constraints.length > 0 || describes(note));
}

export const isNull = ({ kind }: Alternative): boolean => kind.kind === "literal" && kind.value === null;

/** The comments that are about all of these, `null` aside. */
export function sharedComments(alternatives: readonly Alternative[]): Docs[] {
  const values = alternatives.filter((one) => !isNull(one));
  const [first, ...others] = values.length > 0 ? values : alternatives;
  return first?.comments.filter((docs) => others.every(({ comments }) => comments.includes(docs))) ?? [];
}

export const descriptionIn = (comments: readonly Docs[]): string | undefined =>
  comments.findLast(({ description }) => description)?.description;
