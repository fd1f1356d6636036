// What a comment says for MCP clients alone: icons, `_meta`, and a resource's address.
import type { Icon } from "../../../templates/runtime/tools/spec.js";
import type { Schema } from "../../model/schema.js";
import type { Tool, Traits } from "../../model/tool.js";
import { refuseTag, type TagSink } from "../comments/interpret.js";
import type { Tag } from "../comments/scan.js";
import type { TagName } from "../comments/tags.js";
import { tagValues } from "../comments/tool-values.js";
import { malformed } from "../comments/values.js";
import { isKindTag, kindOfTags } from "./kind.js";
import { uriProblem } from "./uri.js";

const MEDIA_TYPE = /^[\w.+-]+\/[\w.+-]+(?:;\S+)?$/;
/** MCP has no place for these in the listing of a resource or a prompt. */
const FOR_TOOLS_ONLY = new Set<TagName | undefined>(["destructive", "idempotent", "openWorld", "returnDirect"]);

/** `@icon <address>`, then any of its sizes, its media type and the theme that it suits. */
function iconOf(text: string): Icon | undefined {
  const [src = "", ...words] = text.split(/\s+/);
  // Clients must refuse any other scheme.
  if (!/^(?:https:\/\/|data:image\/)/.test(src) || !URL.canParse(src)) return undefined;
  const sizes = words.filter((word) => /^(?:\d+x\d+|any)$/.test(word));
  const mimeType = words.find((word) => MEDIA_TYPE.test(word));
  const theme = words.find((word) => word === "light" || word === "dark");
  if (words.length > sizes.length + [mimeType, theme].filter(Boolean).length) return undefined;
  return { src, ...(mimeType && { mimeType }), ...(sizes.length > 0 && { sizes }), ...(theme && { theme }) };
}

function iconsOf(tags: readonly Tag[], sink: TagSink): Traits {
  const icons = tagValues("icon", tags, sink).flatMap(({ value, tag }) => {
    const icon = iconOf(value);
    if (!icon) refuseTag(sink, tag, malformed(tag, "an https: or data: address", "https://example.com/icon.png 48x48"));
    return icon ?? [];
  });
  return icons.length > 0 ? { icons } : {};
}

function metaOf(tags: readonly Tag[], sink: TagSink): Traits {
  const entries = new Map<string, NonNullable<Traits["meta"]>[string]>();
  for (const { value, tag } of tagValues("meta", tags, sink)) {
    for (const [key, item] of Object.entries(value.json)) {
      const message = `@meta gives "${key}" twice.`;
      if (entries.has(key)) refuseTag(sink, tag, { code: "repeated-tag", message, next: "Keep one of them." });
      entries.set(key, item);
    }
  }
  return entries.size > 0 ? { meta: Object.fromEntries(entries) } : {};
}

function addressOf(tags: readonly Tag[], input: Schema | undefined, sink: TagSink): Traits {
  const [address] = tagValues("resource", tags, sink);
  const [media] = tagValues("mimeType", tags, sink);
  const problem = address && uriProblem(address.value, input);
  if (problem) refuseTag(sink, address.tag, { code: "invalid-resource", ...problem });
  if (media && !MEDIA_TYPE.test(media.value))
    refuseTag(sink, media.tag, malformed(media.tag, "a media type", "text/markdown"));
  return { ...(address && { uri: address.value }), ...(media && { mimeType: media.value }) };
}

function reportMisplaced(tags: readonly Tag[], sink: TagSink): void {
  const kind = kindOfTags(tags) ?? "tool";
  for (const tag of tags) {
    if (isKindTag(tag) && tag.name !== kind) {
      refuseTag(sink, tag, {
        code: "misplaced-tag",
        message: `This function has @${kind}, so it cannot also have @${tag.name}.`,
        next: `Put @${tag.name} on a second function that calls this one.`,
      });
    } else if (tag.name === "mimeType" ? kind !== "resource" : kind !== "tool" && FOR_TOOLS_ONLY.has(tag.name)) {
      const next = tag.name === "mimeType" ? "Return a Blob of that type, or remove the tag." : "Remove the tag.";
      refuseTag(sink, tag, { code: "misplaced-tag", message: `@${tag.name} means nothing on a ${kind}.`, next });
    }
  }
}

/** `input` is left out when the arguments could not be read. */
export function listingTraits(tags: readonly Tag[], input: Schema | undefined, sink: TagSink): Traits {
  reportMisplaced(tags, sink);
  return { ...addressOf(tags, input, sink), ...iconsOf(tags, sink), ...metaOf(tags, sink) };
}

/** The SDK's own result of a resource or a prompt is sent as it is, so a limit would have no effect. */
export function reportUncut({ kind, traits }: Tool, tags: readonly Tag[], sink: TagSink): void {
  const tag = tags.find(({ name }) => name === "resultLimit");
  const passed = traits.mcpResults?.find((name) => name !== "InputRequiredResult");
  if (!kind || !tag || !passed) return;
  const next = "Return the text or the data itself, or remove the tag.";
  refuseTag(sink, tag, { code: "misplaced-tag", message: `@resultLimit cannot cut a ${passed}.`, next });
}
