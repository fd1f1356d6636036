import type { ts } from "ts-morph";

/** A comment's text without its delimiters and margin, with `\n` between lines. */
interface CommentBody {
  text: string;
  /** Where the character at this index of `text` stands in the file. */
  offsetOf(index: number): number;
}

const OPENING = /^\/(?:\*+(?!\/$)|\*|\/+)[ \t]*/;
const MARGIN = /^[ \t]*\*(?!\*\S) ?/;
const STARRED_TAG = /^[ \t]*\* ?@[A-Za-z]/;

const LINE = /[^\r\n]*(?:\r\n?|\n)|[^\r\n]+/g;
/** A later line that is not blank and lacks the margin. */
const UNSTARRED_LINE = /[\r\n](?![ \t]*(?:\*(?!\*\S)|[\r\n]|$))/;

const indentOf = (line: string) => line.length - line.trimStart().length;

/** The indentation that all of these lines share, blank ones aside. */
function sharedIndent(lines: readonly string[]): number {
  return lines.reduce((least, line) => (line.trim() ? Math.min(least, indentOf(line)) : least), Infinity);
}

/** Trims text whose first line follows a tag, and whose later lines may be indented to line up with it. */
export function unindent(text: string): string {
  if (!/\n[^\S\n]/.test(text)) return text.trim();
  const [first = "", ...rest] = text.split("\n");
  const indent = sharedIndent(rest);
  return [first, ...rest.map((line) => line.slice(indent))].join("\n").trim();
}

/** Where most lines have no margin, a leading `*` is a bullet, unless a tag follows it. */
function layoutOf(lines: string[]): { hasMargin: boolean; indent: number } {
  const later = lines.slice(1).filter((line) => line.trim());
  const bare = later.filter((line) => !MARGIN.test(line));
  const hasMargin = bare.length === 0 || bare.length * 2 < later.length || MARGIN.test(later[0] ?? "");
  return { hasMargin, indent: sharedIndent(hasMargin ? bare : later.filter((line) => !STARRED_TAG.test(line))) };
}

const ALL_STARRED = { hasMargin: true, indent: Infinity };

export function commentBodyOf(source: string, { pos, end }: ts.TextRange): CommentBody {
  const raw = source.slice(pos, end);
  const opening = OPENING.exec(raw)?.[0].length ?? 0;
  const inside = raw[1] === "*" ? raw.slice(opening, -2).replace(/(?<=\s)\*+$/, "") : raw.slice(opening);
  const lines = inside.match(LINE) ?? [];
  const { hasMargin, indent } = UNSTARRED_LINE.test(inside) ? layoutOf(lines) : ALL_STARRED;

  const starts: { index: number; offset: number }[] = [];
  let text = "";
  let offset = pos + opening;
  for (const line of lines) {
    const star = hasMargin || STARRED_TAG.test(line) ? MARGIN.exec(line) : null;
    const margin = starts.length === 0 ? 0 : (star?.[0].length ?? indent);
    if (starts.length > 0) text += "\n";
    starts.push({ index: text.length, offset: offset + margin });
    text += line.slice(margin).trimEnd();
    offset += line.length;
  }
  return {
    text,
    offsetOf(index) {
      const start = starts.findLast((line) => line.index <= index) ?? { index: 0, offset: pos };
      return start.offset + index - start.index;
    },
  };
}
