// TypeScript's JSDoc parser ends a tag at any " @" and rewrites prose, so comments are scanned from their raw text.
import type { ts } from "ts-morph";
import {
  bracketEnd,
  codeEnd,
  lineEnd,
  matchAt,
  separatorEnd,
  stringEnd,
  subjectAt,
  typeEnd,
  valueEnd,
} from "./extent.js";
import { commentBodyOf, unindent } from "./margin.js";
import { isMention } from "./mentions.js";
import { slipFor, synonymNamed, tagNamed, takesOneLine } from "./spelling.js";
import { isSafetyTag, TAGS, type TagName } from "./tags.js";

export interface Tag {
  /** Undefined for a tag that is not ours. */
  name: TagName | undefined;
  /** As typed, without the `@`. */
  written: string;
  /** The tag's value, or a block's prose with the tags in it taken out. */
  value: string;
  /** What a `@param`, `@property` or `@typedef` describes. */
  subject?: string;
  /** The `5` of `[n=5]`. */
  fallback?: string;
  /** For a constraint, a default or `@injected`: the tag with a subject in whose text it is written. */
  within?: Tag;
  startsLine: boolean;
  /** Opened with `{`, but never closed. */
  unclosed?: true;
  /** Of the `@`, in the file. */
  offset: number;
  /** The file that it stands in, when a tool has it from another declaration. */
  file?: ts.SourceFile;
}

export interface Comment {
  /** The text that belongs to no tag. */
  prose: string;
  /** In written order. */
  tags: Tag[];
}

const MARK = /[`"@]|~~~/g;
const WORD = /@((?:[A-Za-z]|_(?=meta\b))(?:[\w-]*\w)?)/y;
const BEFORE_VALUE = /[ \t]*(?:[:=](?!\S*[$\]+*]))?[ \t]*/y;
const AFTER_VALUE = /[,;.]?[ \t]*(?:[-–—][ \t]+)?/y;
const LINK = /^(?:link|linkcode|linkplain|code)$/i;
const HAS_SUBJECT = /^(?:prop|property|typedef)$/i;
/** As in Markdown. */
const CODE_INDENT = 4;
const CODE_COMMENT = /(?:^|\s)\/\//;
const DESCRIPTION = /^desc(?:ription)?$/i;

/** One pass over a comment's text, which hands each stretch of prose to the description or to a block tag. */
interface Pass {
  readonly text: string;
  readonly offsetOf: (index: number) => number;
  readonly tags: Tag[];
  readonly description: { value: string };
  block: Tag | undefined;
  /** All text before this index has been handed out. */
  done: number;
  /** Where the last tag without braces ended: a word that comes straight after is a tag too. */
  lastValueEnd: number;
}

const proseOf = (pass: Pass) => pass.block ?? pass.description;

/** Takes `start` to `end` out of the prose, and with it the spaces or the line that would be left over. */
function cut(pass: Pass, start: number, end: number): void {
  const prose = proseOf(pass);
  const kept = lastNonBlank(pass.text, start) + 1;
  prose.value += pass.text.slice(pass.done, kept);
  if (prose.value.endsWith("(") && pass.text[end] === ")") {
    prose.value = prose.value.slice(0, -1).trimEnd();
    pass.done = end + 1;
    return;
  }
  const atLineStart = prose.value === "" || prose.value.endsWith("\n");
  const leftOver = prose.value.endsWith("\n\n") ? /[ \t]*\n*/y : /[ \t]*\n?/y;
  pass.done = end + (atLineStart ? (matchAt(leftOver, pass.text, end)?.[0].length ?? 0) : 0);
  if (!atLineStart && kept < start && /\w/.test(pass.text.charAt(end))) prose.value += " ";
}

/** Hands the prose from `end` on to another block, or back to the description. */
function switchBlock(pass: Pass, block: Tag | undefined, start: number, end: number): void {
  if (block === pass.block) {
    cut(pass, start, end);
    return;
  }
  proseOf(pass).value += pass.text.slice(pass.done, lastNonBlank(pass.text, start) + 1);
  pass.block = block;
  pass.done = end;
  if (block) return;
  if (!/(?:^|\n)$/.test(pass.description.value.slice(-1))) pass.description.value += "\n";
  cut(pass, end, end);
}

function addTag(pass: Pass, name: TagName | undefined, written: string, at: number, startsLine: boolean): Tag {
  const tag: Tag = { name, written, value: "", startsLine, offset: pass.offsetOf(at) };
  // On a line of its own, `@internal` after a `@param` is about the function.
  const hides = (name === "hidden" || name === "internal") && !startsLine;
  const speaksOfValue = hides || name === "injected" || (name && TAGS[name].about === "value");
  if (speaksOfValue && pass.block?.subject !== undefined) tag.within = pass.block;
  pass.tags.push(tag);
  return tag;
}

/** `{@link target | text}` and `{@link target text}` give their text, and a bare link its target. */
function linkText(content: string): string {
  const [, target = "", text] = /^([^\s|]*)\s*\|?\s*(.*)$/s.exec(content) ?? [];
  return text || target;
}

/** Reads a tag in braces. Gives the index to go on from. */
function readBraced(pass: Pass, open: number, at: number, written: string): number {
  const { text } = pass;
  const name = tagNamed(written);
  const afterWord = at + 1 + written.length;
  const end = bracketEnd(text, open, name ? TAGS[name].extent : "block");
  if (end === undefined) {
    if (name || slipFor(written)) addTag(pass, name, written, at, false).unclosed = true;
    return afterWord;
  }
  const start = afterWord + (matchAt(BEFORE_VALUE, text, afterWord)?.[0].length ?? 0);
  const content = text.slice(start, end - 1).trim();
  if (LINK.test(written)) {
    const before = text.slice(pass.done, open);
    const label = before.endsWith("]") ? /\[([^[\]\n]*)\]$/.exec(before) : null;
    const shown = label?.[1] ?? (written.toLowerCase() === "code" ? content : linkText(content));
    proseOf(pass).value += before.slice(0, label?.index) + shown;
    pass.done = end;
    return end;
  }
  addTag(pass, name, written, at, false).value = content;
  cut(pass, open, end);
  return end;
}

/** Reads a tag without braces. Gives the index to go on from. */
function readBare(pass: Pass, name: TagName | undefined, at: number, written: string, startsLine: boolean): number {
  const { text } = pass;
  const afterWord = at + 1 + written.length;
  if (DESCRIPTION.test(written)) {
    switchBlock(pass, undefined, at, separatorEnd(text, afterWord));
    return pass.done;
  }
  const tag = addTag(pass, name, written, at, startsLine);
  const extent = name ? TAGS[name].extent : takesOneLine(written) ? "line" : "block";

  if (extent === "block") {
    let end = separatorEnd(text, name === "returns" ? typeEnd(text, afterWord) : afterWord);
    if (name === "param" || HAS_SUBJECT.test(written)) {
      const found = subjectAt(text, afterWord);
      tag.subject = found.subject;
      if (found.fallback) tag.fallback = found.fallback;
      end = found.end;
    }
    switchBlock(pass, tag, at, end);
    pass.lastValueEnd = name === "param" || name === "example" ? -1 : end;
    return end;
  }

  const start = afterWord + (matchAt(BEFORE_VALUE, text, afterWord)?.[0].length ?? 0);
  const end = valueEnd(text, start, extent);
  tag.value = text.slice(start, end).trim();
  if (extent === "line") tag.value = tag.value.replace(/[,;.]$/, "");
  // A constraint goes on with the `@param` above it, and any other tag that starts a line ends that text.
  const staysInBlock = !startsLine || (tag.within && name !== "injected");
  const next = end + (matchAt(AFTER_VALUE, text, end)?.[0].length ?? 0);
  switchBlock(pass, staysInBlock ? pass.block : undefined, at, next);
  pass.lastValueEnd = next;
  return pass.done;
}

/** The index of the last character before `index` that is no space or tab, or -1. */
function lastNonBlank(text: string, index: number): number {
  let previous = index - 1;
  while (previous >= 0 && (text[previous] === " " || text[previous] === "\t")) previous--;
  return previous;
}

/** Reads the `@` at this index, which may be a tag or plain prose. Gives the index to go on from. */
function readAt(pass: Pass, at: number): number {
  const { text } = pass;
  const written = matchAt(WORD, text, at)?.[1];
  if (!written) return at + 1;
  const afterWord = at + 1 + written.length;
  const after = text.slice(afterWord, afterWord + 2);
  // A package (`@scope/name`), a domain, or part of a longer word.
  if (/^(?:[/-]|\.\w|['’]\w|[\p{L}\p{N}])/u.test(after)) return afterWord;

  const previous = lastNonBlank(text, at);
  const name = tagNamed(written);
  const inExample = pass.block?.name === "example";
  if (text[previous] === "{" && text[previous - 1] !== "\\" && previous >= pass.done) {
    return inExample && !isSafetyTag(name) ? afterWord : readBraced(pass, previous, at, written);
  }

  const startsLine = previous < 0 || text[previous] === "\n";
  if (startsLine || at === pass.lastValueEnd) {
    const isDecorator = after[0] === "(" && (inExample || at - previous > CODE_INDENT);
    const isAddress = /^[,!?]/.test(after) && !slipFor(written);
    if (!name && (isDecorator || isAddress)) return afterWord;
    return readBare(pass, name ?? synonymNamed(written), at, written, startsLine);
  }

  const before = text.slice(text.lastIndexOf("\n", at) + 1, at);
  if (inExample && CODE_COMMENT.test(before)) return afterWord;
  const spaced = previous < at - 1;
  const rest = text.slice(afterWord, lineEnd(text, at));
  const startsSentence = spaced && /[.!?]/.test(text.charAt(previous));
  if (!name) {
    const isLoneSlip = startsSentence && /^\.?\s*(?:$|@|from )/.test(rest) && isSafetyTag(slipFor(written));
    if (isLoneSlip) addTag(pass, undefined, written, at, false);
    return afterWord;
  }
  // In "made by @tool, not by hand" the word is prose. A safety tag counts as a tag even there.
  const isPunctuated = /^[,;.]/.test(rest) && (startsSentence || TAGS[name].extent === "flag" || /^.\s*@/.test(rest));
  const { about, extent, everyday } = TAGS[name];
  // "Tell @group leads" is prose. An everyday word is a tag only after the end of a sentence or of another tag, or at
  // the end of its line.
  const followsTag = /(?:^|\s)@[A-Za-z]/.test(before);
  if (everyday && !startsSentence && !followsTag && !(about === "either" && /^\.?\s*(?:$|@)/.test(rest)))
    return afterWord;
  const isAside = text[previous] === "(" && about === "value" && (extent === "flag" || rest[0] === " ");
  const isTag = isSafetyTag(name)
    ? spaced || !/[\w\\/'"]/.test(text.charAt(previous))
    : isAside || (spaced && (isPunctuated || /^(?:$|[\s:=])/.test(rest)) && !isMention(name, before, rest));
  return isTag ? readBare(pass, name, at, written, false) : afterWord;
}

/** A star and a slash would end the comment, so authors write a backslash between them. */
const unescapeCommentEnd = (text: string): string => text.replaceAll("*\\/", "*/");

/** Splits the comment at this range of a file's text into its prose, as typed, and its tags. */
export function scan(source: string, range: ts.TextRange): Comment {
  const { text, offsetOf } = commentBodyOf(source, range);
  const pass: Pass = {
    text,
    offsetOf,
    tags: [],
    description: { value: "" },
    block: undefined,
    done: 0,
    lastValueEnd: -1,
  };
  let index = 0;
  for (let mark = matchAt(MARK, text, 0); mark; mark = matchAt(MARK, text, index)) {
    const at = mark.index;
    if (mark[0] === "@") index = readAt(pass, at);
    else if (mark[0] === '"') index = pass.block?.name === "example" ? stringEnd(text, at) : at + 1;
    else {
      const previous = lastNonBlank(text, at);
      index = codeEnd(text, at, previous < 0 || "\n>-".includes(text.charAt(previous)) || at === pass.done);
    }
  }
  proseOf(pass).value += text.slice(pass.done);
  for (const tag of pass.tags) {
    if (!tag.name || TAGS[tag.name].extent === "block") tag.value = unindent(tag.value);
    // In a pattern the backslash is an escape already, and may follow one that belongs to the star.
    if (tag.name !== "pattern") tag.value = unescapeCommentEnd(tag.value);
  }
  return { prose: unescapeCommentEnd(unindent(`\n${pass.description.value}`)), tags: pass.tags };
}
