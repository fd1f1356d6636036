import { ts } from "ts-morph";
import type { Finding } from "../../diagnostics/finding.js";
import { perChecker } from "../compiler.js";
import type { ToolReader } from "../reader.js";
import { sourceFor } from "./built.js";
import type { Docs } from "./docs.js";
import {
  descriptionFrom,
  docsFrom,
  refuseOutsideDocComment,
  refuseTag,
  sinkFor,
  soundTags,
  type TagSink,
  withFallback,
} from "./interpret.js";
import {
  commentsAfter,
  commentsBefore,
  docCommentsAmong,
  isDocComment,
  meantName,
  scanAll,
  tagsMeantIn,
} from "./locate.js";
import { type Comment, scan, type Tag } from "./scan.js";
import { isGuardTag, isSafetyTag, TAGS, type TagName } from "./tags.js";

/** On anything but a tool these would promise a guard that is not there. `@expose` is also class-transformer's word. */
const guardsTool = (name: TagName | undefined) =>
  name !== undefined && name !== "expose" && TAGS[name].about === "tool" && isGuardTag(name);

const isMember = (node: ts.Node) =>
  ts.isParameter(node) ||
  ts.isBindingElement(node) ||
  ts.isTypeElement(node) ||
  ts.isClassElement(node) ||
  ts.isObjectLiteralElementLike(node) ||
  ts.isNamedTupleMember(node) ||
  ts.isEnumMember(node) ||
  ts.isJSDocPropertyLikeTag(node);

function nameOf(declaration: ts.Node): string | undefined {
  const { name, propertyName } = declaration as { name?: ts.Node; propertyName?: ts.Node };
  const written = propertyName ?? (name && ts.isQualifiedName(name) ? name.right : name);
  return written && (ts.isIdentifier(written) || ts.isStringLiteralLike(written)) ? written.text : undefined;
}

/** The compiler ends a JSDoc object type at any bare tag but its own, and drops the properties after that in silence. */
function reportCutShort(declaration: ts.JSDocTag, own: Tag, tags: readonly Tag[], sink: TagSink): void {
  const { parent } = declaration;
  if (!ts.isJSDocTypeLiteral(parent) || parent.jsDocPropertyTags?.at(-1) !== declaration) return;
  const later = tags.filter(({ offset }) => offset > own.offset);
  const next = later.find(({ subject, written }) => subject !== undefined || written === "callback");
  const ownerOf = ({ subject = "" }: Tag) => subject.slice(0, subject.lastIndexOf(".") + 1);
  if (!next || next.written !== own.written || ownerOf(next) !== ownerOf(own)) return;
  refuseTag(sink, later[0] === next ? own : (later[0] ?? own), {
    code: "malformed-tag",
    message: `TypeScript stops reading this type after "${own.subject}", at a bare @ word, so "${next.subject}" is no part of it.`,
    next: "Write the tag in braces, like {@minLength 1}, or put the word in backticks.",
  });
}

/** The part of a JavaScript comment that belongs to one `@property`, `@param` or `@typedef`. */
function partOfComment(declaration: ts.JSDocTag, source: string, sink: TagSink): Comment | undefined {
  const whole = ts.findAncestor(declaration, ts.isJSDoc);
  if (!whole) return undefined;
  const { prose, tags } = scan(source, whole);
  const own = tags.find((tag) => tag.offset >= declaration.pos && tag.subject !== undefined);
  if (!own) return undefined;
  reportCutShort(declaration, own, tags, sink);
  if (!ts.isJSDocTypedefTag(declaration))
    return {
      prose: own.value,
      tags: withFallback(
        own,
        tags.filter((tag) => tag.within === own),
      ),
    };
  const isFirst = tags.find((tag) => tag.subject !== undefined) === own;
  return {
    prose: own.value || (isFirst ? prose : ""),
    tags: tags.filter((tag) => (tag.within ? tag.within === own : isFirst && tag.subject === undefined)),
  };
}

function commentOf(declaration: ts.Node, source: string, sink: TagSink): Comment | undefined {
  if (ts.isJSDocPropertyLikeTag(declaration) || ts.isJSDocTypedefTag(declaration)) {
    return partOfComment(declaration, source, sink);
  }
  const before = commentsBefore(declaration, source);
  const after = isMember(declaration) ? commentsAfter(declaration, source) : [];
  if (before.length + after.length === 0) return undefined;
  // After a parameter's comma, the compiler takes a comment to be the next one's. A safety tag allows no such doubt.
  const isInDoubt = (range: ts.CommentRange) =>
    ts.isParameter(declaration) &&
    source[declaration.end] === "," &&
    scan(source, range).tags.some(({ name }) => isSafetyTag(name));
  const own = [
    ...docCommentsAmong(before, source),
    ...after.filter((range) => isDocComment(source, range) && !isInDoubt(range)),
  ];
  for (const range of [...before, ...after]) {
    for (const tag of own.includes(range) ? [] : tagsMeantIn(source, range)) {
      if (!isSafetyTag(meantName(tag))) continue;
      refuseOutsideDocComment(sink, tag);
    }
  }
  return own.length > 0 ? scanAll(source, own) : undefined;
}

function read(declaration: ts.Node, source: string, sink: TagSink): Docs | undefined {
  const comment = commentOf(declaration, source, sink);
  if (!comment) return undefined;
  const subject = nameOf(declaration);
  // A misspelling is not reported where the tag would have no effect anyway, as with another generator's `@examples`.
  const matters = (name: TagName | undefined) => name && (TAGS[name].about !== "tool" || guardsTool(name));
  const meant = comment.tags.filter((tag) => tag.name || matters(meantName(tag)));
  const tags = soundTags(meant, sink).filter((tag) => {
    const isMisplaced = guardsTool(tag.name) || (tag.name === "injected" && !isMember(declaration));
    // The `@param` tags of a callback or a method speak of its own parameters.
    if (!isMisplaced)
      return tag.within?.name !== "param" || isSafetyTag(tag.name) || ts.isJSDocParameterTag(declaration);
    refuseTag(sink, tag, {
      code: "misplaced-tag",
      message: `@${tag.written} has no effect on ${subject ? `"${subject}"` : "this declaration"}.`,
      next: `Write it ${tag.name === "injected" ? "on the parameter or the property, or " : ""}in the comment that holds @tool.`,
    });
    return false;
  });
  return docsFrom(descriptionFrom(comment), tags, subject, sink);
}

const remembered = perChecker(() => new Map<ts.Node, { docs: Docs | undefined; findings: Finding[] }>());

/**
 * What the comment on a property, a parameter or a named type says. The result is shared, so never change it.
 * Mistakes are reported for each tool that meets them, unless they are a dependency's.
 */
export function docsOf(declaration: ts.Node, reader: ToolReader): Docs | undefined {
  let known = remembered(reader.checker).get(declaration);
  if (!known) {
    const file = declaration.getSourceFile();
    const findings: Finding[] = [];
    const sink = sinkFor(file, reader, (one) => findings.push(one));
    let docs = file && declaration.pos >= 0 ? read(declaration, file.text, sink) : undefined;
    const written = docs ? undefined : sourceFor(declaration, reader, sink.report);
    if (written) {
      const source = written.getSourceFile();
      docs = read(written, source.text, { ...sinkFor(source, reader, sink.report), enumValue: sink.enumValue });
    }
    if ((docs || findings.length > 0) && reader.isDependency(file)) {
      findings.length = 0;
      if (docs) docs.lenient = true;
      if (docs?.default) docs.default.apply = false;
    }
    known = { docs, findings };
    remembered(reader.checker).set(declaration, known);
  }
  for (const one of known.findings) reader.report(one);
  return known.docs;
}
