import type { Traits } from "../../model/tool.js";
import { isRepeated, readFlag, refuse, type TagSink } from "../comments/interpret.js";
import type { Tag } from "../comments/scan.js";
import { isRefusal, malformed, readDuration } from "../comments/values.js";

const FLAGS = ["returnDirect", "requiresApproval", "readOnly", "destructive", "idempotent"] as const;

/** In a fixed order, so that moving a tag changes no output. */
export function traitsOf(tags: readonly Tag[], sink: TagSink): Traits {
  const traits: Traits = {};
  for (const flag of FLAGS) {
    for (const tag of tags.filter(({ name }) => name === flag)) {
      if (readFlag(tag) === true) traits[flag] = true;
      else refuse(sink, tag, { ...malformed(tag, "no value", ""), next: "Write the tag alone, or remove it." });
    }
  }
  for (const tag of tags.filter((one) => one.name === "timeout" && !isRepeated(one, tags, sink))) {
    const duration = readDuration(tag);
    if (isRefusal(duration)) refuse(sink, tag, duration);
    else traits.timeout = duration;
  }
  return traits;
}

/** The lint rules that `@lintIgnore` names. */
export function silencedBy(tags: readonly Tag[], sink: TagSink): string[] {
  const ids = tags.flatMap((tag) => {
    if (tag.name !== "lintIgnore") return [];
    if (!tag.value) refuse(sink, tag, malformed(tag, "the ids of lint rules", "rule-id"));
    return tag.value.match(/[^\s,`]+/g) ?? [];
  });
  return [...new Set(ids)];
}
