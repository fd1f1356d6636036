// Tags that stand where nothing would read them. A lost `@tool` or safety tag is worse than a refused one.
import { ts } from "ts-morph";
import { refuseTag, sinkFor, type TagSink } from "../comments/interpret.js";
import { commentsAfter, commentsAt, commentsBefore, isDocComment, meantName, tagsMeantIn } from "../comments/locate.js";
import type { TagProblem } from "../comments/pattern.js";
import type { Tag } from "../comments/scan.js";
import { isGuardTag, isSafetyTag, TAG_NAMES } from "../comments/tags.js";
import { guessedMarker } from "../mcp/guesses.js";
import { isKindTag } from "../mcp/kind.js";
import type { Reader } from "../reader.js";
import { type Candidate, candidatesOf, inlineFunction, type Owner } from "./candidates.js";
import { specifiersOf } from "./exports.js";

interface Found {
  range: ts.CommentRange;
  /** The innermost node around the comment, or the outermost one that comes straight after it. */
  node: ts.Node;
  isBefore: boolean;
}

/** The comment that holds this offset, or undefined when the offset is in code, such as a string. */
function commentAround(file: ts.SourceFile, offset: number): Found | undefined {
  let node: ts.Node = file;
  let gap = 0;
  for (;;) {
    let inside: ts.Node | undefined;
    ts.forEachChild(node, (child) => {
      if (child.end <= offset) gap = child.end;
      else if (child.pos <= offset) inside = child;
      return child.end > offset;
    });
    if (!inside) break;
    node = inside;
    gap = node.pos;
    if (offset < node.getStart(file)) break;
  }
  if (ts.isJsxText(node)) return undefined;
  const isBefore = offset < node.getStart(file);
  // Between a node's children there are only keywords, punctuation and comments.
  const isLeaf = ts.isToken(node) && !isBefore;
  for (let pos = gap; !isLeaf && pos <= offset; pos++) {
    const ranges = commentsAt(file.text, pos);
    const range = ranges.find((one) => one.pos <= offset && offset < one.end);
    if (range) return { range, node, isBefore };
    pos = ranges.at(-1)?.end ?? pos;
  }
  return undefined;
}

/** Each comment between `pos` and `end` in which `words` matches, apart from the `read` ones. */
function unreadComments(file: ts.SourceFile, { pos, end }: ts.TextRange, words: RegExp, read: ts.TextRange[]): Found[] {
  const found: Found[] = [];
  for (const { index } of file.text.slice(pos, end).matchAll(words)) {
    const holdsIt = (range: ts.TextRange) => range.pos <= pos + index && pos + index < range.end;
    const isKnown = read.some(holdsIt) || found.some(({ range }) => holdsIt(range));
    const comment = isKnown ? undefined : commentAround(file, pos + index);
    if (comment) found.push(comment);
  }
  return found;
}

function declaredBy(node: ts.Node): ts.Node {
  return ts.isVariableStatement(node) ? (node.declarationList.declarations[0] ?? node) : node;
}

function nameOf(node: ts.Node): string | undefined {
  const declared = ts.isExportDeclaration(node) ? specifiersOf(node)[0] : declaredBy(node);
  const name = (declared as ts.NamedDeclaration | undefined)?.name;
  return name && ts.isMemberName(name) ? name.text : undefined;
}

function isFunction(node: ts.Node): boolean {
  const declared = declaredBy(node);
  if (ts.isExportAssignment(declared)) return inlineFunction(declared.expression) !== undefined;
  if (!ts.isVariableDeclaration(declared) && !ts.isPropertyDeclaration(declared)) return ts.isFunctionLike(declared);
  const { initializer } = declared;
  return initializer !== undefined && (inlineFunction(initializer) !== undefined || ts.isCallExpression(initializer));
}

const MOVE_IT =
  "Put the tag on an exported function at the top of its file, or on a public method of an exported class, object or factory.";

function whyNoTool(
  { range, node, isBefore }: Found,
  file: ts.SourceFile,
): Omit<TagProblem, "code"> & Partial<TagProblem> {
  const it = nameOf(node) ? `"${nameOf(node)}"` : "what follows";
  const marks = (why: string, next = MOVE_IT) => ({ message: `@tool marks ${it}, ${why}.`, next });
  if (!isDocComment(file.text, range)) {
    return {
      code: "plain-comment",
      message: `@tool stands in a plain comment above ${it}, so it marks nothing.`,
      next: "Start the comment with /**.",
    };
  }
  if (!isBefore || node.kind === ts.SyntaxKind.EndOfFileToken) {
    return { message: "This comment holds @tool, but no function follows it.", next: MOVE_IT };
  }
  if (/@overload\b/.test(file.text.slice(range.pos, range.end))) {
    return marks("but an @overload comment cannot be a tool", "Export a function with one signature that calls it.");
  }
  if (commentsAt(file.text, node.pos).some((other) => other.pos > range.pos && isDocComment(file.text, other))) {
    return {
      message: `This comment holds @tool, but another doc comment stands between it and ${it}.`,
      next: "Merge the two comments.",
    };
  }
  if (ts.isClassLike(node)) return marks("which is a class", "Put the tag on each method that is a tool.");
  if (ts.isExportDeclaration(node) || ts.isExportSpecifier(node)) {
    return marks("which is an export and not the function", "Put the comment on the function's own declaration.");
  }
  if (ts.isAccessor(node) || ts.isConstructorDeclaration(node)) return marks("which is no ordinary method");
  if (ts.isTypeElement(node)) return marks("which is only a member of a type, with no code to run");
  if (ts.isObjectLiteralExpression(node.parent))
    return marks("which is a member of an object that is neither exported nor returned by an exported function");
  if (ts.isExpressionStatement(node)) return marks("which is not declared with `export`");
  if (!isFunction(node)) return marks("which is not a function");
  if (ts.isSourceFile(node.parent))
    return marks("but the comment ends the line of the statement before", "Give the comment a line of its own.");
  return marks("which is nested in other code, so it is not an export of its file");
}

/** Reports each `@tool`, or slip for it, that made no candidate. */
export function reportMisplacedTools(file: ts.SourceFile, reader: Reader, report: TagSink["report"]): void {
  const read = candidatesOf(file, reader.all).flatMap(({ ranges }) => ranges);
  for (const found of unreadComments(file, file, /@(?:t[ol][a-z]{1,3}\b|mcp|resource|prompt)/gi, read)) {
    const aboveFunction = found.isBefore && isFunction(found.node);
    if (!aboveFunction && !isDocComment(file.text, found.range)) continue;
    const tool = found.isBefore ? nameOf(found.node) : undefined;
    const sink = sinkFor(file, reader, (one) => report(tool ? { ...one, tool } : one));
    for (const tag of tagsMeantIn(file.text, found.range)) {
      // "// @tool is the tag that…" is a sentence.
      const isTalk = !isDocComment(file.text, found.range) && /\s/.test(tag.value);
      // Other documentation tools put `@resource` and `@prompt` on classes and properties.
      if (isKindTag(tag) && !isTalk && (aboveFunction || tag.name === "tool")) {
        const { message, next, ...why } = whyNoTool(found, file);
        const named = (text: string) => text.replaceAll("@tool", `@${tag.name}`);
        refuseTag(sink, tag, { code: "not-a-tool", ...why, message: named(message), next: named(next) });
      } else if (!tag.name && aboveFunction && !isTalk) {
        const meant = meantName(tag) === "tool" ? "tool" : guessedMarker(tag);
        if (!meant) continue;
        const message = `@${tag.written} is not a tag. Did you mean @${meant}?`;
        refuseTag(sink, tag, { code: "misspelt-tag", message, next: `Write @${meant}, or put the word in backticks.` });
      }
    }
  }
}

const GUARD_WORDS = new RegExp(
  `@(?:[\\w-]*(?:appro|aprov|confirm|inje)|${TAG_NAMES.filter(isGuardTag).join("|")})`,
  "gi",
);

/** The comments of a class or an object up to its first member, or those above a factory. */
function headOf({ node, factory }: Owner): ts.TextRange {
  const statement = ts.findAncestor(node, (one) => ts.isSourceFile(one.parent)) ?? node;
  if (factory) return { pos: statement.pos, end: statement.getStart() };
  return { pos: statement.pos, end: (ts.isClassLike(node) ? node.members : node.properties).pos };
}

/** A node with the comments before it and at the end of its last line. */
function withComments(node: ts.Node, source: string): ts.TextRange {
  return {
    pos: commentsBefore(node, source)[0]?.pos ?? node.getStart(),
    end: commentsAfter(node, source).at(-1)?.end ?? node.end,
  };
}

/** The comments that `docsOf` reads: those on the properties of types, and on the tool's own parameters. */
function isReadWithValue({ range, node }: Found, { declaration, implementation, overloads }: Candidate): boolean {
  if (ts.findAncestor(node, ts.isTypeLiteralNode)) return true;
  const { text } = node.getSourceFile();
  const around = ts.findAncestor(node, ts.isFunctionLike);
  if (!around || (overloads.length > 0 && around !== declaration)) return false;
  if (implementation?.body && range.pos >= implementation.body.pos) return false;
  const named = around.parameters.flatMap((one): ts.Node[] => [
    one,
    ...(ts.isObjectBindingPattern(one.name) ? one.name.elements : []),
  ]);
  return named.some((one) =>
    [...commentsBefore(one, text), ...commentsAfter(one, text)].some(({ pos }) => pos === range.pos),
  );
}

/**
 * In a function's body, a tag is meant for the tool only if it opens the body, like a docstring. There and on a class,
 * `@inject` belongs to a dependency container.
 */
function isAboutOtherCode(tag: Tag, { range }: Found, { implementation, owner }: Candidate): boolean {
  const isContainers = !tag.name && meantName(tag) === "injected";
  const body = implementation?.body;
  if (!body || range.pos < body.pos || range.end > body.end) {
    return isContainers && owner !== undefined && range.end <= headOf(owner).end;
  }
  const first = (ts.isBlock(body) && body.statements[0]) || body;
  const isDocstring = first === body ? ts.isBlock(body) : range.end <= first.getStart();
  return !isDocstring || isContainers || (tag.name === "timeout" && !/^\d/.test(tag.value));
}

/** Reports the guards that are written near a tool, but not in its comment: on its class, an overload, its body… */
export function reportMisplacedGuards(candidate: Candidate, sink: TagSink): void {
  const file = candidate.declaration.getSourceFile();
  const spans = candidate.neighbours.map((node) => withComments(node, file.text));
  if (candidate.owner) spans.push(headOf(candidate.owner));
  const unread = spans.flatMap((span) => unreadComments(file, span, GUARD_WORDS, candidate.ranges));
  const isOwn = (tag: Tag) =>
    candidate.comment.tags.some(({ name, value }) => name === tag.name && value === tag.value);
  for (const found of unread.filter((one) => !isReadWithValue(one, candidate))) {
    const tags = tagsMeantIn(file.text, found.range);
    // An overload that is a tool of its own answers for its comment, and so does a JavaScript type.
    if (tags.some((tag) => isKindTag(tag) || tag.written === "typedef")) continue;
    for (const tag of tags) {
      const name = meantName(tag);
      const isGuard = isSafetyTag(name) || (isGuardTag(name) && isDocComment(file.text, found.range));
      if (!isGuard || isOwn(tag) || isAboutOtherCode(tag, found, candidate)) continue;
      refuseTag(sink, tag, {
        code: "misplaced-tag",
        message: `@${tag.written} has no effect here.`,
        next: `Write @${name} in the /** … */ comment that ${candidate.tagged ? "holds @tool" : "describes the function"}.`,
      });
    }
  }
}
