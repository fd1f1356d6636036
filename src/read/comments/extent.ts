// Where a piece of a comment's text ends. Each function takes the index where the piece starts.
import { tagNamed } from "./spelling.js";
import type { Extent } from "./tags.js";

export function matchAt(sticky: RegExp, text: string, index: number): RegExpExecArray | null {
  sticky.lastIndex = index;
  return sticky.exec(text);
}

export function lineEnd(text: string, start: number): number {
  const end = text.indexOf("\n", start);
  return end < 0 ? text.length : end;
}

const RUN = /`+|~+/y;
const SPAN_PART = /`+|\n\s*[\n@]/g;

/** Past a fenced block or a code span. One that is never closed is plain text, so that it hides no tag. */
export function codeEnd(text: string, start: number, mayBeFence: boolean): number {
  const run = matchAt(RUN, text, start)?.[0] ?? "`";
  const after = start + run.length;
  const firstLineEnd = lineEnd(text, after);
  if (mayBeFence && run.length >= 3 && !text.slice(after, firstLineEnd).includes("`")) {
    const closing = matchAt(new RegExp(`\\n[ \\t>]*${run}+(?=[ \\t]*(?:\\n|$|@))`, "g"), text, firstLineEnd);
    return closing ? closing.index + closing[0].length : after;
  }
  if (run[0] === "~") return after;
  for (let part = matchAt(SPAN_PART, text, after); part && part[0][0] === "`"; part = SPAN_PART.exec(text)) {
    if (part[0] === run) return part.index + run.length;
  }
  return after;
}

const STRING = /"(?:[^"\\\n]|\\.)*"/y;

export const stringEnd = (text: string, start: number): number =>
  start + (matchAt(STRING, text, start)?.[0].length ?? 1);

const JSON_PART = /"(?:[^"\\\n]|\\.)*"|[{}[\]]|\n\s*@/g;
const TEXT_PART = /[{}]|\n\s*[\n@]/g;
const PATTERN_PART = /\\.|\[(?:[^\]\\\n]|\\.)*\]|[{}\n]/g;

/** Past the bracket that closes the one at `start`, or undefined if the next tag comes first. */
export function bracketEnd(text: string, start: number, syntax: Extent = "json"): number | undefined {
  const parts = syntax === "json" ? JSON_PART : syntax === "pattern" ? PATTERN_PART : TEXT_PART;
  let depth = 0;
  for (let part = matchAt(parts, text, start); part && part[0][0] !== "\n"; part = parts.exec(text)) {
    if (part[0] === "{" || part[0] === "[") depth++;
    else if ((part[0] === "}" || part[0] === "]") && --depth === 0) return part.index + 1;
  }
  return undefined;
}

const NEXT_TAG = /(?<=[\s,])\{?@[A-Za-z][\w-]*(?![\w/-]|\.\w)|\n/g;
const WORD = /(?!\{?@)[^\s)]*(?: \d+\b)*/y;
const PATTERN_STOP = /\\.|\[(?:[^\]\\\n]|\\.)*\]|\$(?= )|(?<=\s)\{?@([A-Za-z]+)(?=[\s}]|$)|\n/g;
const CONTINUED_PATH = /\n\s*from \S+(?=\n|$)/iy;
/**
 * Words such as "no" count as a flag's value, so that they are refused. As prose they would leave `@readOnly no` true.
 */
const TRUTH = /(?:true|false)\b|(?:yes|no|on|off|[01]|[({[`"'](?:true|false)[)}\]`"'])(?=[ \t]*(?:$|\n|@))/iy;

function restOfLine(text: string, start: number): number {
  return /^@[A-Za-z]/.test(text.slice(start, start + 2))
    ? start
    : (matchAt(NEXT_TAG, text, start)?.index ?? text.length);
}

/** A pattern may hold spaces and `@`, so only one of our tags ends it, or a `$` that nothing could follow. */
function patternEnd(text: string, start: number): number {
  if (text[start] === "`") return Math.max(codeEnd(text, start, false), start + 1);
  for (let stop = matchAt(PATTERN_STOP, text, start); stop; stop = PATTERN_STOP.exec(text)) {
    if (stop[0] === "$") return stop.index + 1;
    if (stop[0] === "\n" || (stop[1] && stop.index > start && tagNamed(stop[1]))) return stop.index;
  }
  return text.length;
}

function jsonEnd(text: string, start: number): number {
  // TSDoc puts a long value on the lines below its tag.
  const first = start + (matchAt(/\n\s*(?=[`"[{])/y, text, start)?.[0].length ?? 0);
  if (text[first] === "`") return codeEnd(text, first, true);
  if (text[first] === '"' && stringEnd(text, first) > first + 1) return stringEnd(text, first);
  const end = text[first] === "[" || text[first] === "{" ? bracketEnd(text, first) : undefined;
  if (end !== undefined) return end;
  const line = text.slice(start, restOfLine(text, start));
  return start + (/^\S+(?= +[-–—(])|^[^\s()]+(?=\))/.exec(line)?.[0] ?? line).length;
}

/** Past the value of a tag that is written without braces. */
export function valueEnd(text: string, start: number, extent: Exclude<Extent, "block">): number {
  switch (extent) {
    case "flag":
      return start + (matchAt(TRUTH, text, start)?.[0].length ?? 0);
    case "word":
      return start + (matchAt(WORD, text, start)?.[0].length ?? 0);
    case "line": {
      const end = restOfLine(text, start);
      const dash = text.slice(start, end).search(/(?:^| )[-–—] /);
      return dash >= 0 ? start + dash : end + (matchAt(CONTINUED_PATH, text, end)?.[0].length ?? 0);
    }
    case "pattern":
      return patternEnd(text, start);
    case "json":
      return jsonEnd(text, start);
  }
}

const TYPE_START = /\s*\{(?!\s*@)/y;
const SUBJECT =
  /\s*(?:\[([^\s=\]]*(?:\[\][^\s=\]]*)*)(?:\s*=(.*?))?\s*\](?=[\s:]|$)|`([^`\n]+)`|(?![{@]|- )([^\s:]+))/y;
const SEPARATOR = /[ \t]*(?::|[-–—]+(?=\s|$))?[ \t]*/y;

/** Past a JSDoc `{type}`, if one comes next. */
export function typeEnd(text: string, start: number): number {
  const opening = matchAt(TYPE_START, text, start);
  return (opening && bracketEnd(text, start + opening[0].length - 1, "block")) ?? start;
}

/** Past the hyphen or colon that may stand before a tag's prose. */
export const separatorEnd = (text: string, start: number): number =>
  start + (matchAt(SEPARATOR, text, start)?.[0].length ?? 0);

/** Reads `{type} [name=default] - `, of which the type is not needed. */
export function subjectAt(
  text: string,
  start: number,
): { subject: string; fallback?: string | undefined; end: number } {
  const afterType = typeEnd(text, start);
  const found = matchAt(SUBJECT, text, afterType);
  if (!found) return { subject: "", end: afterType };
  const afterName = afterType + found[0].length;
  const typeComesSecond = afterType === start && text.startsWith(" {", afterName);
  return {
    subject: (found[1] ?? found[3] ?? found[4] ?? "").replace(/^\.\.\.|[?,-]$/g, ""),
    fallback: found[2]?.trim(),
    end: separatorEnd(text, typeComesSecond ? typeEnd(text, afterName) : afterName),
  };
}
