// Following the branch of a conditional type that calls itself, in time that does not grow with the ways to reach it.
import { ts } from "ts-morph";
import { commentsAfter, commentsBefore } from "../../comments/locate.js";
import { typeArgumentsOf, unionMembers } from "../../compiler.js";
import { idOf } from "../../internals.js";
import type { Reader } from "../../reader.js";
import { LIMITS } from "../limits.js";
import { align, bareMembers } from "./align.js";
import { memberKey, noteKey, numberOf } from "./key.js";
import { elementsOf } from "./parts.js";
import { trace } from "./trace.js";
import { type Member, type Note, type Scope, withNote } from "./traced.js";

/** This many levels of recursion are followed whatever type they produce. */
const ALWAYS_FOLLOWED = 4;

const following: ts.Node[] = [];

/** The members that each recursive call within the outermost branch gave, by its type arguments. */
const followed = new Map<string, readonly Member[]>();

/** The members of `type`, which is what `branch` gives in `scope`. */
export function branchMembers(reader: Reader, branch: ts.TypeNode, scope: Scope, type: ts.Type): readonly Member[] {
  const depth = following.filter((one) => one === branch).length;
  const follow = () => {
    following.push(branch);
    try {
      return align(reader, type, [trace(reader, branch, scope).members()]);
    } finally {
      following.pop();
      if (following.length === 0) followed.clear();
    }
  };
  const giveUp = () =>
    withNote(bareMembers(reader, type), {
      declaration: branch,
      type,
      constraintsOnly: true,
      unfollowed: { by: "recursion", types: [...scope.values()] },
    });

  if (depth === 0) return follow();
  // At each level that we follow, the checker evaluates the rest of the recursion again. A type that computes a number
  // recurses deeply and can carry no comment, so it is not followed further.
  if (depth >= ALWAYS_FOLLOWED && unionMembers(type).every((one) => one.isNumberLiteral()))
    return bareMembers(reader, type);
  const isLong = typeArgumentsOf(reader.checker, type).length > LIMITS.recursion || followed.size > LIMITS.parts;
  if (depth >= (isLong ? ALWAYS_FOLLOWED : LIMITS.recursion)) return giveUp();

  const bindings = [...scope.values()].map((bound) => bound.members().map((one) => argumentKey(reader, one)));
  const key = `${numberOf(branch)} ${idOf(type)} ${bindings.join(";")}`;
  const found = followed.get(key) ?? [...new Map(follow().map((one) => [identityOf(one), one])).values()];
  const members = found.length > LIMITS.unionMembers ? giveUp() : found;
  followed.set(key, members);
  return members;
}

/** Whether a note could change a schema. It errs towards yes. */
export function mayMatter({ declaration, constraintsOnly, unfollowed, schema }: Note): boolean {
  if (unfollowed || schema || declaration.flags & ts.NodeFlags.JSDoc) return true;
  const { text } = declaration.getSourceFile();
  const comments = [...commentsBefore(declaration, text), ...commentsAfter(declaration, text)];
  return comments.some(({ pos, end }) => !constraintsOnly || text.slice(pos, end).includes("@"));
}

function identityOf(member: Member): string {
  const notes = new Set(member.notes.filter(mayMatter).map(noteKey));
  return `${memberKey(member, mayMatter)}#${[...notes].sort()}`;
}

/** A tuple that counts the levels is a new type at each one, so it is identified by its elements and not by its place. */
function argumentKey(reader: Reader, member: Member): string {
  if (!reader.checker.isTupleType(member.type)) return identityOf(member);
  const elements = elementsOf(reader, member).map((element) => element.members().map(identityOf));
  return `${identityOf({ ...member, sources: [] })}[${elements.join(";")}]`;
}
