// From scanned tags to what they say about a value.
import type { ts } from "ts-morph";
import { type Finding, finding, type Place } from "../../diagnostics/finding.js";
import { CONSTRAINTS, isConstraint } from "../../model/constraints.js";
import type { Reader } from "../reader.js";
import type { ConstraintTag, Docs } from "./docs.js";
import { enumMemberValue } from "./enum-member.js";
import { readPattern, type TagProblem } from "./pattern.js";
import type { Comment, Tag } from "./scan.js";
import { slipFor } from "./spelling.js";
import type { TagName } from "./tags.js";
import {
  isProblem,
  jsonIn,
  malformed,
  readDefault,
  readFormat,
  readInjection,
  readNumber,
  readWord,
} from "./values.js";

/** Where one file's tags stand, and where their mistakes go. */
export interface TagSink {
  placeOf(tag: Tag): Place;
  report(finding: Finding): void;
  /** The value of an enum member that this tag names. */
  enumValue(name: string, tag: Tag): string | number | undefined;
}

export function sinkFor(file: ts.SourceFile, reader: Reader, report: TagSink["report"]): TagSink {
  const placeOf = (tag: Tag) => reader.placeOf(tag.file ?? file, tag.offset);
  return {
    placeOf,
    report,
    enumValue(name, tag) {
      const value = enumMemberValue(name, tag.file ?? file, reader);
      const message = `@${tag.written} names ${name}, which cannot be resolved.`;
      if (value === null) report(finding("unresolved-type", { message, next: "Check its import.", ...placeOf(tag) }));
      return value ?? undefined;
    },
  };
}

export function refuseTag(sink: TagSink, tag: Tag, { code, ...facts }: TagProblem): void {
  sink.report(finding(code, { ...facts, ...sink.placeOf(tag) }));
}

export function refuseOutsideDocComment(sink: TagSink, tag: Tag): void {
  refuseTag(sink, tag, {
    code: "misplaced-tag",
    message: `@${tag.written} has no effect here, as this is not the declaration's doc comment.`,
    next: "Write it in a /** … */ comment directly before the declaration.",
  });
}

/** Reports the tags that are slips for ours or are left open, and gives our own that are sound. */
export function soundTags(tags: readonly Tag[], sink: TagSink): Tag[] {
  return tags.filter((tag) => {
    const meant = tag.name ? undefined : slipFor(tag.written);
    if (meant) {
      refuseTag(sink, tag, {
        code: "misspelt-tag",
        message: `@${tag.written} is not a tag. Did you mean @${meant}?`,
        next: `Write @${meant}, or put the word in backticks if it is only prose.`,
      });
    } else if (tag.unclosed) {
      refuseTag(sink, tag, {
        code: "malformed-tag",
        message: `{@${tag.written} is never closed.`,
        next: "End it with }.",
      });
    }
    return tag.name && !tag.unclosed;
  });
}

/** The prose with its `@remarks` and its `@deprecated` note, as paragraphs. */
export function descriptionFrom({ prose, tags }: Comment): string {
  const valuesOf = (name: TagName) => tags.flatMap((tag) => (tag.name === name ? tag.value : []));
  const notes = valuesOf("deprecated").map((note) => (note ? `Deprecated: ${note}` : "Deprecated."));
  return [prose, ...valuesOf("remarks"), ...notes].filter(Boolean).join("\n\n");
}

/** False after `false`, which turns a flag off. */
export function readFlag(tag: Tag): boolean | TagProblem {
  return /^(?:|true|false)$/i.test(tag.value) ? !/^false$/i.test(tag.value) : malformed(tag, "no value", "");
}

function constraintValue(tag: Tag): ConstraintTag["value"] | TagProblem | undefined {
  if (tag.name === "integer") return readFlag(tag) || undefined;
  if (!isConstraint(tag.name)) return undefined;
  switch (CONSTRAINTS[tag.name].takes) {
    case "word":
      return readWord(tag);
    case "flag":
      return readFlag(tag) || undefined;
    case "format":
      return readFormat(tag);
    case "pattern":
      return tag.value ? readPattern(tag.value) : malformed(tag, "a regular expression", "^[A-Z]{2}$");
    default:
      return readNumber(tag);
  }
}

/** Reports `tag` if an earlier one of its name says something else. */
export function isRepeated(tag: Tag, among: readonly Tag[], sink: TagSink): boolean {
  const first = among.find((other) => other.name === tag.name);
  if (!first || first === tag) return false;
  if (first.value !== tag.value) {
    refuseTag(sink, tag, {
      code: "repeated-tag",
      message: `@${tag.name} is written twice, as "${first.value}" and as "${tag.value}".`,
      next: "Keep one of them.",
    });
  }
  return true;
}

function addInjection(docs: Docs, tag: Tag, subject: string | undefined, sink: TagSink): void {
  const injection = readInjection(tag);
  if (isProblem(injection)) {
    refuseTag(sink, tag, injection);
  } else if (injection.name !== undefined && injection.name !== subject) {
    refuseTag(sink, tag, {
      code: "invalid-injection",
      message: `@injected names "${injection.name}", but stands on ${subject ? `"${subject}"` : "a parameter with no name"}.`,
      next: `Leave the name out, or write \`@injected from ${injection.name}\` to say where the value comes from.`,
    });
  } else {
    docs.injected = { ...(injection.from && { from: injection.from }), place: sink.placeOf(tag) };
  }
}

/** The tags in a `@param` or `@property`, with its `[n=5]` as a `@default`. That may be any code, so only a literal counts. */
export function withFallback(owner: Tag, within: Tag[]): Tag[] {
  const { fallback: value = "", offset } = owner;
  const isLiteral = /^'[^'\\]*'$/.test(value) || (!/^(?:null|\{)/.test(value) && jsonIn(value) !== undefined);
  if (!isLiteral || within.some(({ name }) => name === "default")) return within;
  return [...within, { name: "default", written: "default", value, offset, startsLine: false, within: owner }];
}

const isHidingTag = ({ name, value }: Tag): boolean =>
  (name === "hidden" || name === "internal") && !/^false$/i.test(value);

/** What this description and these sound tags say about the parameter, property or type named `subject`. */
export function docsFrom(description: string, tags: readonly Tag[], subject: string | undefined, sink: TagSink): Docs {
  const docs: Docs = { constraints: [], lenient: false };
  if (description) docs.description = description;
  for (const tag of tags) {
    if (tag.name === "injected") {
      if (!isRepeated(tag, tags, sink)) addInjection(docs, tag, subject, sink);
      continue;
    }
    if (isHidingTag(tag)) docs.hidden = sink.placeOf(tag);
    const value = tag.name === "default" ? readDefault(tag, (name) => sink.enumValue(name, tag)) : constraintValue(tag);
    if (value === undefined || isRepeated(tag, tags, sink)) continue;
    const place = sink.placeOf(tag);
    if (isProblem(value)) refuseTag(sink, tag, value);
    else if (!Array.isArray(value)) docs.constraints.push({ keyword: tag.name, value, place } as ConstraintTag);
    else if (value.length > 0) docs.default = { readings: value, apply: true, place };
  }
  return docs;
}
