import { isRecord } from "../../model/json.js";
import type { Json, Schema } from "../../model/schema.js";
import { issuesOf } from "../../validators/live.js";
import { bracketEnd } from "../comments/extent.js";
import { refuseTag, type TagSink } from "../comments/interpret.js";
import type { Tag } from "../comments/scan.js";
import { jsonIn } from "../comments/values.js";

const CAPTION = /^<caption>.*?<\/caption>\s*/s;
/** A first line of words, which TSDoc takes as the example's title. */
const TITLE = /^[^\n{}()=`~]*(?:\n\s*|:\s+)(?=[{`~])/;
const FENCE = /^(`{3,}|~{3,})[ \t]*(\w*)[^\n]*\n(.*?)\1/s;

/** The object that an example opens with. Undefined when it opens with code. */
function objectIn(example: string): string | undefined {
  const body = example.replace(CAPTION, "").replace(TITLE, "");
  const fence = FENCE.exec(body);
  if (fence && !/^(?:json\w?)?$/i.test(fence[2] ?? "")) return undefined;
  const text = (fence?.[3] ?? body.replace(/^`/, "")).trim();
  return /^\{\s*["}]/.test(text) ? text.slice(0, bracketEnd(text, 0)) : undefined;
}

/** The JSON examples, each checked against `input` unless that could not be read. */
export function examplesOf(tags: readonly Tag[], input: Schema | undefined, sink: TagSink): Record<string, Json>[] {
  return tags.flatMap((tag) => {
    const text = tag.name === "example" ? objectIn(tag.value) : undefined;
    if (text === undefined) return [];
    const example = jsonIn(text);
    if (!isRecord(example)) {
      const next = "Fix the JSON, or put the example in a ```ts block if it is code.";
      refuseTag(sink, tag, {
        code: "invalid-example",
        message: "This @example starts as JSON, but does not parse.",
        next,
      });
      return [];
    }
    const issues = input ? issuesOf(input, example) : [];
    if (issues.length > 0) {
      const reasons = issues.map(({ path, message }) => (path.length > 0 ? `${path.join(".")}: ${message}` : message));
      const message = `The tool would refuse this @example. ${reasons.join("; ")}`;
      refuseTag(sink, tag, { code: "invalid-example", message, next: "Write arguments that the tool accepts." });
    }
    return [example];
  });
}
