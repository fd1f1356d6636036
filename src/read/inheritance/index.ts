// Tags follow the signature: a tool has those of the declarations that it rests on, and the nearest wins.
import { ts } from "ts-morph";
import { finding } from "../../diagnostics/finding.js";
import { type ParameterTag, restricts } from "../arguments/notes.js";
import { sourceFor } from "../comments/built.js";
import {
  descriptionFrom,
  refuseOutsideDocComment,
  refuseTag,
  sinkFor,
  soundTags,
  type TagSink,
} from "../comments/interpret.js";
import { commentsAbove, commentsBefore, meantName, scanAll, tagsMeantIn } from "../comments/locate.js";
import type { Comment, Tag } from "../comments/scan.js";
import { isGuardTag, isSafetyTag, TAGS, type TagName } from "../comments/tags.js";
import type { ToolReader } from "../reader.js";
import { unwrap } from "../syntax.js";
import { type Candidate, inlineFunction } from "../tools/candidates.js";
import type { CallParameter } from "../tools/signature.js";
import { ancestorsOf, describedAt } from "./ancestors.js";
import { borrowedBy, notesFrom, pair, type Unplaced } from "./parameters.js";

interface Inheritance {
  /** The tool's own tags, then the tags about a tool that it has from others. */
  tags: Tag[];
  /** The nearest comment that describes it, or else its own. */
  described: Comment;
  /** What others say of its parameters, weakest first. */
  notes: ParameterTag[];
  /** A constraint or an injection came from another declaration. */
  isRestricted: boolean;
}

/** The nodes before which a declaration's comment may stand. */
function hostsOf(node: ts.Node): ts.Node[] {
  const statement =
    ts.isVariableDeclarationList(node.parent) && node.parent.declarations[0] === node ? [node.parent.parent] : [];
  const { initializer } = node as { initializer?: ts.Expression };
  return [...statement, node, ...(initializer && inlineFunction(initializer) ? [initializer] : [])];
}

/** A declaration's doc comment. A safety tag in any other comment above it is reported. */
function commentOn(declaration: ts.Node, reader: ToolReader, isQuiet: boolean): { comment: Comment; sink: TagSink } {
  const { text } = declaration.getSourceFile();
  const isCommented = hostsOf(declaration).some((host) => commentsBefore(host, text).length > 0);
  const node = (!isCommented && sourceFor(declaration, reader, reader.report)) || declaration;
  const file = node.getSourceFile();
  const sink = sinkFor(file, reader, isQuiet ? () => {} : reader.report);
  const hosts = hostsOf(node);
  const ranges = hosts.flatMap((host) => commentsAbove(host, file.text));
  const others = hosts.flatMap((host) => commentsBefore(host, file.text));
  for (const range of others.filter(({ pos }) => !ranges.some((own) => own.pos === pos))) {
    for (const tag of tagsMeantIn(file.text, range).filter(({ name }) => isSafetyTag(name))) {
      refuseOutsideDocComment(sink, tag);
    }
  }
  const comment = scanAll(file.text, ranges);
  for (const tag of comment.tags) tag.file = file;
  return { comment, sink };
}

/** The function or the function type whose parameters a declaration's comment speaks of. */
function signatureAt(node: ts.Node, { checker }: ToolReader): ts.SignatureDeclaration | undefined {
  if (ts.isFunctionLike(node)) return node;
  const { initializer } = node as { initializer?: ts.Expression };
  const value = initializer && unwrap(initializer);
  if (value && ts.isFunctionLike(value)) return value;
  const declaration = checker.getTypeAtLocation(node).getCallSignatures()[0]?.declaration;
  return declaration && !ts.isJSDocSignature(declaration) ? declaration : undefined;
}

const hasProse = ({ prose, tags }: Comment) =>
  prose !== "" || tags.some(({ name, value }) => name === "remarks" && value);

/** A guard counts wherever it stands. The other tags count only on what is surely the same function, and is the user's. */
function isPassedOn(name: TagName, isSure: boolean, isDependency: boolean): boolean {
  const { about, ownOnly } = TAGS[name];
  if (about !== "tool" || ownOnly || name === "param") return false;
  return isDependency ? isSafetyTag(name) || name === "returns" : isSure || isGuardTag(name);
}

export function inherit(
  candidate: Candidate,
  own: Tag[],
  params: readonly CallParameter[],
  reader: ToolReader,
): Inheritance {
  const ancestors = ancestorsOf(candidate, params, reader);
  const result: Inheritance = { tags: [...own], described: candidate.comment, notes: [], isRestricted: false };
  const unplaced: Unplaced[] = [];
  /**
   * The unplaced notes of functions that were passed to a wrapper. They matter unless another function is known to be
   * the wrapped one.
   */
  const doubtful: Unplaced[] = [];
  let isChosen = false;

  for (const [declaration, relation] of ancestors.declarations) {
    const isDependency = reader.isDependency(declaration.getSourceFile());
    const { comment, sink } = commentOn(declaration, reader, isDependency);
    const signature = signatureAt(declaration, reader);
    const pairing = pair(signature, relation, params, reader);
    const isSure = relation !== "passed" || [...pairing].some(([one, param]) => param?.declarations.includes(one));
    // A dependency container's `@inject` and another generator's `@examples` are not misspellings of our tags.
    const meant = comment.tags.filter((tag) => tag.name || (isGuardTag(meantName(tag)) && tag.written !== "inject"));
    const tags = soundTags(meant, sink);

    const nearer = new Set(result.tags.map(({ name }) => name));
    if (nearer.has("destructive")) nearer.add("readOnly");
    const adds = (name: TagName) => !nearer.has(name) || (TAGS[name].repeats && name !== "returns");
    result.tags.push(...tags.filter(({ name }) => name && isPassedOn(name, isSure, isDependency) && adds(name)));
    // The prose on a helper such as `Handler<In, Out>` is about the helper.
    const isHelper = !ts.isFunctionLike(declaration) && (declaration as ts.TypeAliasDeclaration).typeParameters;
    if (isSure && !isHelper && !hasProse(result.described) && hasProse(comment)) result.described = comment;

    // An overload's implementation takes wider types, so what is said there may not fit.
    const lenient = isDependency || declaration === candidate.implementation;
    const said = notesFrom(tags, pairing, params, ancestors, reader, sink);
    const notes = said.notes.map((note) => (lenient ? { ...note, docs: asLenient(note) } : note));
    result.notes.unshift(...notes.filter(({ docs }) => isSure || restricts(docs)));
    // A parameter that the tool lacks is beyond a model's reach, unless one of the tool's own might stand for it.
    const paired = new Set(pairing.values());
    if (!lenient && !params.every((param) => paired.has(param))) (isSure ? unplaced : doubtful).push(...said.unplaced);
    isChosen ||= isSure && relation === "passed";
  }

  // A tool that borrows one parameter's type has what is said of that parameter, and nothing else of its function.
  for (const param of params) {
    const borrowed = borrowedBy(param, reader);
    const file = borrowed?.getSourceFile();
    if (!borrowed || !file || reader.isDependency(file)) continue;
    const { comment, sink } = commentOn(describedAt(borrowed.parent), reader, false);
    const pairing = new Map(borrowed.parent.parameters.map((one) => [one, one === borrowed ? param : undefined]));
    const tags = comment.tags.filter(({ name }) => name);
    result.notes.unshift(...notesFrom(tags, pairing, [], ancestors, reader, sink).notes);
  }

  for (const { name, docs } of isChosen ? unplaced : [...unplaced, ...doubtful]) {
    const place = docs.constraints[0]?.place ?? docs.injected?.place ?? docs.hidden;
    const tool = candidate.localName ?? "default";
    const message = `"${tool}" rests on a function that restricts "${name}", but none of its own parameters can be matched to that one.`;
    const next = "Give the parameter the same name in both, or write the tool as a function that calls the other.";
    reader.report(finding("misplaced-tag", { message, next, ...place }));
  }
  for (const holder of ancestors.holders) reportGuardsOn(holder, reader);
  result.isRestricted =
    result.notes.some(({ docs }) => restricts(docs)) || params.some((param) => param.inheritedNodes);
  return result;
}

function asLenient({ docs }: ParameterTag): ParameterTag["docs"] {
  return { ...docs, lenient: true, ...(docs.default && { default: { ...docs.default, apply: false } }) };
}

function reportGuardsOn(holder: ts.Node, reader: ToolReader): void {
  if (reader.isDependency(holder.getSourceFile())) return;
  const { comment, sink } = commentOn(holder, reader, false);
  for (const tag of comment.tags.filter(({ name }) => isGuardTag(name) && name !== "expose")) {
    const message = `@${tag.written} has no effect on a whole class or type.`;
    refuseTag(sink, tag, { code: "misplaced-tag", message, next: "Write it on each method that it is meant for." });
  }
}

/** The tool's description: the nearest prose, and its own `@deprecated` note. */
export function descriptionOf({ comment }: Candidate, { described }: Inheritance): string {
  if (described === comment) return descriptionFrom(comment);
  const isNote = ({ name }: Tag) => name === "deprecated";
  return descriptionFrom({
    prose: described.prose,
    tags: [...described.tags.filter((tag) => !isNote(tag)), ...comment.tags.filter(isNote)],
  });
}

export const isDescribed = ({ described }: Inheritance): boolean => hasProse(described);
