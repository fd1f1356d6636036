import { ts } from "ts-morph";
import { idOf } from "../../internals.js";
import type { Member, Note, Scope, Traced } from "./traced.js";

/** Type arguments nested deeper than this are told apart by the checker alone. */
const MAX_DEPTH = 6;

const numbers = new WeakMap<object, number>();
let count = 0;

/** A number that stands for this object within a key. */
export function numberOf(thing: object): number {
  if (!numbers.has(thing)) numbers.set(thing, count++);
  return numbers.get(thing) as number;
}

/** The parts of one schema share a declaration, and so does each use of a generic that infers from one. */
export function noteKey({ declaration, schema }: Note): string {
  if (!schema) return `${numberOf(declaration)}`;
  const { value, side, steps } = schema;
  return JSON.stringify([numberOf(value?.root ?? declaration), value?.members, side, steps]);
}

/**
 * Equal for members that hold the same things. The checker's identity is not enough, as it takes
 * `Page<Email>` for `Page<string>`. `matters` says whether a note would change a schema.
 */
export function memberKey(member: Member, matters: (note: Note) => boolean): string {
  const open: ts.Type[] = [];
  const structure = ({ type, sources }: Member): string => {
    if (sources.length === 0 || open.length >= MAX_DEPTH || open.includes(type)) return `${idOf(type)}`;
    open.push(type);
    // All tuples of the same elements are one type to the checker, wherever they are written.
    const parts = sources.map(
      ({ node, scope }) => (node && ts.isTupleTypeNode(node) ? `@${numberOf(node)}` : "") + bindings(scope),
    );
    open.pop();
    return `${idOf(type)}${parts.join("")}`;
  };
  const notes = (one: Member) => one.notes.filter(matters).map((note) => `#${noteKey(note)}`);
  const union = (traced: Traced) => [
    ...new Set(traced.members().map((one) => structure(one) + [...new Set(notes(one))].join(""))),
  ];
  const bindings = (scope: Scope) => (scope.size > 0 ? `<${[...scope.values()].map(union).join(";")}>` : "");
  return structure(member);
}
