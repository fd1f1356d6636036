// What a tool's own comment says about its parameters.
import { nearest } from "../../../templates/runtime/nearest.js";
import type { Docs } from "../comments/docs.js";
import { docsFrom, refuseTag, type TagSink, withFallback } from "../comments/interpret.js";
import type { Tag } from "../comments/scan.js";
import { TAGS } from "../comments/tags.js";
import { isProblem, malformed, readInjection } from "../comments/values.js";
import type { CallParameter } from "../tools/signature.js";

/** A `@param`, or an `@injected` that names its subject. */
export interface ParameterTag {
  /** `["input", "city"]` for `input.city`. */
  path: string[];
  docs: Docs;
  /** Absent for a comment on another declaration's parameter. */
  tag: Tag | undefined;
  /** It has been matched to a parameter or a property. */
  used: boolean;
}

/** An inherited note names its parameter by this, as the names may differ and a destructured parameter has none. */
export const paramKey = ({ at, name }: CallParameter): string => `#${at.pos} ${name}`;

/** Whether losing this would let a model send more than the author allowed. */
export const restricts = ({ constraints, injected, hidden }: Docs): boolean =>
  constraints.length > 0 || injected !== undefined || hidden !== undefined;

export const isInherited = ({ path }: ParameterTag): boolean => path[0]?.startsWith("#") ?? false;

function pathOf(subject: string): string[] {
  return subject
    .replace(/\[(?:"([^"]*)"|'([^']*)')?\]/g, (_, double, single) => `.${double ?? single ?? ""}`)
    .split(/\??\./)
    .filter(Boolean);
}

/** What an `@injected` in a tool's comment names. On a line of its own it may be meant for any parameter, not only the last. */
export function injectedName(tag: Tag): string | undefined {
  const injection = readInjection(tag);
  return isProblem(injection) ? undefined : (injection.name ?? (tag.startsLine ? undefined : tag.within?.subject));
}

function injectionNote(tag: Tag, sink: TagSink): ParameterTag | undefined {
  const injection = readInjection(tag);
  if (isProblem(injection)) return void refuseTag(sink, tag, injection);
  const name = injectedName(tag);
  if (!name) return void refuseTag(sink, tag, malformed(tag, "the name of a parameter or a property", "userId"));
  const injected = { ...(injection.from && { from: injection.from }), place: sink.placeOf(tag) };
  return { path: pathOf(name), docs: { constraints: [], lenient: false, injected }, tag, used: false };
}

/** The notes among these sound tags. Reports each constraint that belongs to no `@param`. */
export function notesOf(tags: readonly Tag[], sink: TagSink): ParameterTag[] {
  return tags.flatMap((tag): ParameterTag | ParameterTag[] => {
    if (tag.name === "injected") return injectionNote(tag, sink) ?? [];
    if (tag.name && TAGS[tag.name].about === "value" && tag.within?.name !== "param") {
      refuseTag(sink, tag, {
        code: "misplaced-tag",
        message: `@${tag.written} belongs to no parameter here.`,
        next: `Write it in a @param's text, like \`@param name - Text. {@${`${tag.written} ${tag.value}`.trim()}}\`, or in backticks if it is only prose.`,
      });
    }
    if (tag.name !== "param" || tag.subject === "this") return [];
    const path = pathOf(tag.subject ?? "");
    if (path.length === 0) {
      refuseTag(sink, tag, { ...malformed(tag, "a name", "name - Text."), message: "@param names no parameter." });
      return [];
    }
    const own = tags.filter((other) => other.within === tag && other.name !== "injected");
    return { path, docs: docsFrom(tag.value, withFallback(tag, own), path.at(-1), sink), tag, used: false };
  });
}

export const isAt = (note: ParameterTag, ...path: (string | undefined)[]): boolean =>
  note.path.length === path.length && note.path.every((part, index) => part === path[index]);

/** Marks these notes as matched, and gives what they say. */
export function use(notes: readonly ParameterTag[]): Docs[] {
  for (const note of notes) note.used = true;
  return notes.map(({ docs }) => docs);
}

/** Reports each note that matched none of the `known` names. */
export function reportUnused(notes: readonly ParameterTag[], known: readonly string[], sink: TagSink): void {
  for (const note of notes) {
    const { path, tag, used, docs } = note;
    // A tool may take less than the declaration that it implements, so only a lost restriction matters there.
    if (used || !tag || (isInherited(note) && (docs.lenient || !restricts(docs)))) continue;
    const name = (isInherited(note) ? path.slice(1) : path).join(".");
    const [meant] = nearest(path.at(-1) ?? "", known);
    const what = tag.name === "injected" ? "no parameter and no flattened property" : "no parameter or property";
    const hint = meant && meant !== path.at(-1) ? ` Did you mean "${meant}"?` : "";
    refuseTag(sink, tag, {
      code: "unknown-parameter",
      message: `@${tag.written} names "${name}", which is ${what} of this function.${hint}`,
      next: known.length > 0 ? `Name one of ${known.join(", ")}, or remove the tag.` : "Remove the tag.",
    });
  }
}
