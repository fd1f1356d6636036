// Tags that an author of MCP servers might try on a function. Elsewhere these words are other tools' business.
import { refuseTag, type TagSink } from "../comments/interpret.js";
import type { Tag } from "../comments/scan.js";
import { kindOfTags } from "./kind.js";

/** What to write, and the guesses for it in lower case without `-` or `_`. */
const GUESSES: [advice: string, guesses: RegExp][] = [
  ["@title", /^(?:display|friendly|human)(?:name|title)$|^(?:tool|mcp)title$/],
  ["@tool and the name", /^(?:tool|mcp)name$/],
  ["@icon and its address", /^icon(?:s|url|uri|src)$/],
  ["@meta and a JSON object", /^(?:mcp)?metadata$|^mcpmeta$/],
  ["@readOnly, @destructive, @idempotent or @openWorld", /^(?:mcp|tool)?annotations?$|^hints$/],
  [
    "the hint and false, as in @destructive false",
    /^(?:non|not)(?:destructive|idempotent|readonly|openworld)$|^closedworld$/,
  ],
  ["@resource and its address", /^(?:resource)?uri(?:template)?$/],
  ["@mimeType", /^(?:mime|mediatype|contenttype)$/],
];

/** MCP has these for a resource or a prompt, and no tag gives them. */
const UNLISTED = /^(?:audience|priority|lastmodified|size|role)$/;

const folded = ({ written }: Tag): string => written.toLowerCase().replace(/[_-]/g, "");

/** The tag that a word such as `@mcpTool` was meant to be. Alone on a function, it would leave that function out. */
export function guessedMarker(tag: Tag): string | undefined {
  const [, prefixed, suffixed] = /^mcp(tool|resource|prompt)$|^(resource|prompt)template$/.exec(folded(tag)) ?? [];
  return prefixed ?? suffixed;
}

/** `names` are the tool's and its function's. JSDoc's `@name` may repeat either, and can change neither. */
export function reportGuesses(tags: readonly Tag[], names: (string | undefined)[], sink: TagSink): void {
  for (const tag of tags.filter(({ name }) => !name)) {
    const word = folded(tag);
    const marker = guessedMarker(tag);
    const advice = marker ? `@${marker}` : GUESSES.find(([, guesses]) => guesses.test(word))?.[0];
    if (UNLISTED.test(word) && kindOfTags(tags)) {
      const next = "Remove it, or give the value under @meta.";
      refuseTag(sink, tag, { code: "misplaced-tag", message: `@${tag.written} would not reach the listing.`, next });
    }
    if (advice)
      refuseTag(sink, tag, {
        code: "misspelt-tag",
        message: `@${tag.written} is not a tag.`,
        next: `Write ${advice}.`,
      });
    if (word === "name" && /^[\w-]+$/.test(tag.value) && !names.includes(tag.value)) {
      const next = `Write \`@tool ${tag.value}\` or \`@prompt ${tag.value}\`, or remove the tag.`;
      refuseTag(sink, tag, { code: "misplaced-tag", message: `@name does not rename ${names[0]}.`, next });
    }
  }
}
