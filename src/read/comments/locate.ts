// Which comments belong to a declaration.
import { ts } from "ts-morph";
import { matchAt } from "./extent.js";
import { type Comment, scan, type Tag } from "./scan.js";
import { slipFor } from "./spelling.js";
import type { TagName } from "./tags.js";

export const isDocComment = (source: string, { pos, end }: ts.TextRange): boolean =>
  source.startsWith("/**", pos) && end - pos > 4;

/** Every comment between the token that ends at `pos` and the next one. */
export function commentsAt(source: string, pos: number): ts.CommentRange[] {
  const sameLine = pos === 0 ? undefined : ts.getTrailingCommentRanges(source, pos);
  return [...(sameLine ?? []), ...(ts.getLeadingCommentRanges(source, pos) ?? [])];
}

const LINE_END = /[ \t]*[\r\n]/y;
const MEMBER_END = /[ \t]*[\r\n,)}]/y;

/** The comments that stand on the line of the token before `pos`, if `end` comes after them. */
function trailing(source: string, pos: number, end: RegExp): ts.CommentRange[] {
  const ranges = ts.getTrailingCommentRanges(source, pos) ?? [];
  const last = ranges.at(-1);
  return last && !/[\r\n]/.test(source.slice(pos, last.end)) && matchAt(end, source, last.end) ? ranges : [];
}

/** The comments before a node, apart from those that end the line of the node before it. */
export function commentsBefore(node: ts.Node, source: string): ts.CommentRange[] {
  const ranges = commentsAt(source, node.pos);
  const followsSibling = node.pos > 0 && !"({<=".includes(source.charAt(node.pos - 1));
  return followsSibling && ranges.length > 0 ? ranges.slice(trailing(source, node.pos, LINE_END).length) : ranges;
}

/** The comments after a parameter or a property that are not the next one's. */
export function commentsAfter(node: ts.Node, source: string): ts.CommentRange[] {
  return source[node.end] === "," ? trailing(source, node.end + 1, LINE_END) : trailing(source, node.end, MEMBER_END);
}

/** Prettier's mark for a file that it has formatted. */
const PRAGMA = /^[/*\s]*@format[/*\s]*$/;

/** A comment that declares something of its own, and so does not describe the node below it. */
const STANDS_ALONE = /@(?:typedef|callback|overload|import|license|file|fileoverview|module|packageDocumentation)\b/;

/** Of the comments before a node, the last doc comment and those stacked on it with no blank line between. */
export function docCommentsAmong(ranges: readonly ts.CommentRange[], source: string): ts.CommentRange[] {
  const docs = ranges.filter(
    (range) => isDocComment(source, range) && !(range.pos === 0 && PRAGMA.test(source.slice(0, range.end))),
  );
  const own = docs.splice(-1);
  for (const range of docs.reverse()) {
    const gap = source.slice(range.end, own[0]?.pos);
    if (/\n\s*\n/.test(gap) || STANDS_ALONE.test(source.slice(range.pos, range.end))) break;
    own.unshift(range);
  }
  return own;
}

/** A declaration's doc comments. A method's may stand on either side of its decorators. */
export function commentsAbove(host: ts.Node, source: string): ts.CommentRange[] {
  const decorator = ts.canHaveDecorators(host) ? ts.getDecorators(host)?.at(-1) : undefined;
  const below = decorator ? docCommentsAmong(commentsAt(source, decorator.end), source) : [];
  return [...docCommentsAmong(commentsBefore(host, source), source), ...below];
}

/** Several comments, read as one. */
export function scanAll(source: string, ranges: readonly ts.TextRange[]): Comment {
  const comments = ranges.map((range) => scan(source, range));
  if (comments.length === 1) return comments[0] as Comment;
  return {
    prose: comments.flatMap(({ prose }) => prose || []).join("\n"),
    tags: comments.flatMap(({ tags }) => tags),
  };
}

/** Our tag that this one is, or is a slip for. */
export const meantName = (tag: Tag): TagName | undefined => tag.name ?? slipFor(tag.written);

/** The tags of any comment. In a plain one, only those that begin a line or a sentence: the rest is talk about tags. */
export function tagsMeantIn(source: string, range: ts.TextRange): Tag[] {
  const text = source.slice(range.pos, range.end);
  if (!text.includes("@")) return [];
  const { tags } = scan(source, range);
  if (isDocComment(source, range)) return tags;
  const isCommentedOut = /^\/\/\s*\*/.test(text) || text.includes("/**", 1);
  if (isCommentedOut) return [];
  return tags.filter((tag) => tag.startsLine || /[.!?]\s+\{?$|\{$/.test(source.slice(range.pos, tag.offset)));
}
