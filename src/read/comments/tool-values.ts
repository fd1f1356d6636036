// The values of a tool's tags, each read in the form that the table of tags gives it.
import { isRecord } from "../../model/json.js";
import type { Json } from "../../model/schema.js";
import { isRepeated, readFlag, refuseTag, type TagSink } from "./interpret.js";
import type { TagProblem } from "./pattern.js";
import type { Tag } from "./scan.js";
import { type FormOf, TAGS, type TagName, type ValueForm } from "./tags.js";
import { isProblem, jsonIn, malformed, readDuration, readNumber } from "./values.js";

const READERS = {
  flag: (tag): true | TagProblem =>
    readFlag(tag) === true || { ...malformed(tag, "no value", ""), next: "Write the tag alone, or remove it." },
  boolean: readFlag,
  duration: readDuration,
  count(tag) {
    const count = readNumber(tag);
    return typeof count === "number" && Number.isSafeInteger(count) && count > 0
      ? count
      : malformed(tag, "a whole number above 0", "20000");
  },
  text: (tag) => tag.value || malformed(tag, "a value on its own line", "…"),
  optionalText: (tag) => tag.value,
  words: (tag): string[] | TagProblem =>
    tag.value.match(/[^\s,`]+/g) ?? malformed(tag, "one or more names", "first, second"),
  /** A name may hold spaces, as TypeDoc's categories do. */
  names: (tag) => tag.value.split(",").flatMap((name) => name.trim() || []),
  object(tag): { json: Record<string, Json> } | TagProblem {
    const json = jsonIn(tag.value.replace(/^`+(?:json\b)?|`+$/g, ""));
    return isRecord(json)
      ? { json: json as Record<string, Json> }
      : malformed(tag, "a JSON object", '{ "key": "value" }');
  },
} satisfies Record<ValueForm, (tag: Tag) => unknown>;

type ValueOf<Name extends TagName> = Exclude<ReturnType<(typeof READERS)[FormOf<Name> & ValueForm]>, TagProblem>;

/** Each use of the tag `name` among a tool's tags, with its value. One that cannot be read is reported and left out. */
export function tagValues<Name extends TagName>(
  name: Name,
  tags: readonly Tag[],
  sink: TagSink,
): { value: ValueOf<Name>; tag: Tag }[] {
  const { form, repeats } = TAGS[name];
  if (!form) throw new Error(`The table of tags gives @${name} no form`);
  return tags.flatMap((tag) => {
    if (tag.name !== name || (!repeats && isRepeated(tag, tags, sink))) return [];
    const value = READERS[form](tag);
    if (!isProblem(value)) return [{ value: value as ValueOf<Name>, tag }];
    refuseTag(sink, tag, value);
    return [];
  });
}
