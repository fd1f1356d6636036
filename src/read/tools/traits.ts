import type { Traits } from "../../model/tool.js";
import type { TagSink } from "../comments/interpret.js";
import type { Tag } from "../comments/scan.js";
import { TAG_NAMES, TAGS } from "../comments/tags.js";
import { tagValues } from "../comments/tool-values.js";

const TRAIT_TAGS = TAG_NAMES.flatMap((name) => (TAGS[name].trait ? { name, trait: TAGS[name].trait } : []));

/** What a tool's tags say about how it runs, in the order of the table of tags. A tag that repeats gives a list. */
export function traitsOf(tags: readonly Tag[], sink: TagSink): Traits {
  const traits: Record<string, unknown> = {};
  for (const { name, trait } of TRAIT_TAGS) {
    const values = tagValues(name, tags, sink).flatMap(({ value }): unknown => value);
    if (values.length > 0) traits[trait] = TAGS[name].repeats ? [...new Set(values)] : values[0];
  }
  return traits as Traits;
}

/** The lint rules that `@lintIgnore` names. */
export function silencedBy(tags: readonly Tag[], sink: TagSink): string[] {
  return [...new Set(tagValues("lintIgnore", tags, sink).flatMap(({ value }) => value))];
}
