// The checker forgets aliases and written order. A traced type pairs what it knows with what the syntax adds.

import type { ts } from "ts-morph";
import type { SchemaReference } from "../../schemas/references.js";

export interface Traced {
  type: ts.Type;
  /** The members of its union in written order; just one if it is no union. Lazy, because types recurse. */
  members(): readonly Member[];
  /** Its syntax, where that is known. */
  written?: { node: ts.TypeNode; scope: Scope };
}

/** One alternative. `Email | Url` has two although the checker sees a single `string`. */
export interface Member {
  type: ts.Type;
  /** Where its properties or elements are written. An intersection has several. */
  sources: readonly Source[];
  /** The declarations whose comments apply, innermost first. */
  notes: readonly Note[];
  /** A literal that the checker merged into a wider member, as in `Email | "none"`. */
  absorbed?: true;
}

/** An interface, class, array, tuple, object literal type or mapped type, with its type parameters bound. */
export interface Source {
  /** As declared, before instantiation. */
  declared: ts.Type;
  /** Absent for an interface, class or array. */
  node?: ts.TypeNode;
  scope: Scope;
}

export interface Note {
  declaration: ts.Node;
  /** The whole type that the comment stands on, of which the member may be what is left. */
  type: ts.Type;
  /** Its prose is about something else than this member. */
  constraintsOnly?: boolean;
  /** Following ended here, with these types. */
  unfollowed?: { by: Barrier; types: readonly Traced[] };
  /** It stands on text whose letter case has since been changed. */
  recased?: true;
  /** The schema, of zod or the like, that `type` is inferred from. */
  schema?: SchemaReference;
}

/** What a constraint cannot be followed through. */
export type Barrier = "recursion" | "rest" | "template" | "case";

export type Scope = ReadonlyMap<ts.Type, Traced>;

export const NO_SCOPE: Scope = new Map();

export const bindTypeParameter = (scope: Scope, parameter: ts.Type, to: Traced): Scope =>
  new Map(scope).set(parameter, to);

/** Past this, a type that computes itself is taken from the checker alone. */
const MAX_NESTING = 400;
let nesting = 0;

/** `find` runs once, when first needed. A type that needs its own members to find them gets `fallback`. */
export function lazily(type: ts.Type, find: () => readonly Member[], fallback: () => readonly Member[]): Traced {
  let found: readonly Member[] | undefined;
  let finding = false;
  return {
    type,
    members() {
      if (found) return found;
      if (finding || nesting > MAX_NESTING) return fallback();
      finding = true;
      nesting++;
      try {
        found = find();
        return found;
      } finally {
        finding = false;
        nesting--;
      }
    },
  };
}

export const only = (member: Member): Traced => ({ type: member.type, members: () => [member] });

export const withNote = (members: readonly Member[], note: Note): Member[] =>
  members.map((member) => ({ ...member, notes: [...member.notes, note] }));

export const withoutProse = (notes: readonly Note[]): Note[] =>
  notes.map((note) => ({ ...note, constraintsOnly: true }));
