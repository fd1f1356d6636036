// An argument is refused where its type was made from a constrained one in a way that the constraint cannot follow.
import { ts } from "ts-morph";
import { has, typeArgumentsOf } from "../../compiler.js";
import { docsAt, hasPattern } from "../alternatives.js";
import { LIMITS } from "../limits.js";
import type { Session, TypeProblem } from "../session.js";
import { elementsOf, propertiesOf } from "../trace/parts.js";
import type { Barrier, Member, Note, Traced } from "../trace/traced.js";

type Loss = Omit<TypeProblem, "spot">;

const LOSSES: Record<Barrier, Loss> = {
  recursion: {
    says: `has a conditional type that carries a constraint past the limit of ${LIMITS.recursion} levels of recursion`,
    next: "Write out the type, or use an array with @minItems.",
    tooLarge: true,
  },
  rest: {
    says: "has a type made from the inferred rest of a tuple, where the constraints on its elements would be lost",
    next: "Write out the type, or give the tuple's elements labels.",
  },
  template: {
    says: "has a template-literal type, where the constraints on a placeholder would be lost",
    next: "Use `string` with a @pattern for the whole text, or a placeholder without constraints.",
  },
  case: {
    says: "changes the letter case of a type with a @pattern, which may then no longer hold",
    next: "Use `string` with a @pattern for the text as it is sent.",
  },
};

/** Why this member of an argument lacks a constraint that its author wrote, if it does. */
export function lossIn(session: Session, member: Member): Loss | undefined {
  if (session.direction === "output") return undefined;
  for (const { declaration, recased, unfollowed } of member.notes) {
    const docs = recased && docsAt(session, declaration);
    if (docs && !docs.lenient && hasPattern(docs)) return LOSSES.case;
    if (unfollowed && holdsConstraint(session, unfollowed.types, member.type)) return LOSSES[unfollowed.by];
  }
  return undefined;
}

function holdsConstraint(session: Session, types: readonly Traced[], made: ts.Type): boolean {
  const { reader } = session;
  const { checker } = reader;
  const constrains = ({ declaration, schema }: Note) => {
    if (schema) return true;
    const docs = docsAt(session, declaration);
    return docs !== undefined && !docs.lenient && docs.constraints.length > 0;
  };
  // An object that is handed on whole still has the comments on its properties.
  const settled = new Set([made, ...typeArgumentsOf(checker, made)]);
  const pending = new Set(types);
  for (const traced of pending) {
    for (const one of traced.members()) {
      if (one.notes.some(constrains)) return true;
      if (pending.size > LIMITS.parts) continue;
      const inside = one.notes.flatMap(({ unfollowed }) => unfollowed?.types ?? []);
      if (checker.isArrayType(one.type) || checker.isTupleType(one.type)) inside.push(...elementsOf(reader, one));
      else if (has(one.type, ts.TypeFlags.Object | ts.TypeFlags.Intersection)) {
        inside.push(...one.sources.flatMap(({ scope }) => [...scope.values()]));
        const properties = settled.has(one.type) ? [] : propertiesOf(reader, one);
        if (properties.some(({ notes }) => notes.some(constrains))) return true;
        inside.push(...properties.map(({ value }) => value));
        settled.add(one.type);
      }
      for (const part of inside) pending.add(part);
    }
  }
  return false;
}
