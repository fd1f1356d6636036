import { ts } from "ts-morph";
import { finding } from "../../diagnostics/finding.js";
import { isRepeated, type TagSink } from "../comments/interpret.js";
import type { Tag } from "../comments/scan.js";
import type { ToolReader } from "../reader.js";
import type { Candidate } from "./candidates.js";

/** Every provider accepts these but the dot, which is judged with the project's targets. */
const TOOL_NAME = /^[A-Za-z][\w.-]{0,63}$/;

const givesName = ({ name, value }: Tag) => (name === "tool" || name === "prompt") && value;

/** `getHTTPStatus` gives `get_http_status`, and `listURLs` gives `list_urls`. */
function snakeCase(name: string): string {
  return name.replace(/(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])(?![A-Z]s(?![a-z]))/g, "_").toLowerCase();
}

/** `ShoppingCart` gives `shoppingCart`, and `HTTPClient` gives `httpClient`. */
export function lowerCamelCase(name: string): string {
  return name.replace(/^\p{Lu}(?:\p{Lu}+(?!\p{Ll}))?/u, (start) => start.toLowerCase());
}

/** What the author calls the function: its exported name, or its own if it is a default export or a method. */
export function functionNameOf({ owner, localName, exportName }: Candidate): string | undefined {
  return owner || exportName === undefined || exportName === "default" ? localName : exportName;
}

/** The name as written or derived, whether or not it is valid. */
export function toolNameOf(candidate: Candidate, reader: Pick<ToolReader, "naming">): string | undefined {
  const given = candidate.comment.tags.find(givesName)?.value;
  const own = functionNameOf(candidate);
  return given ?? (own !== undefined && reader.naming === "snake_case" ? snakeCase(own) : own);
}

export function checkName(candidate: Candidate, tags: readonly Tag[], reader: ToolReader, sink: TagSink): void {
  const name = toolNameOf(candidate, reader);
  const naming = tags.filter(givesName);
  for (const tag of naming) isRepeated(tag, naming, sink);
  // A private method is refused elsewhere, so its name is not reported too.
  if ((name !== undefined && TOOL_NAME.test(name)) || ts.isPrivateIdentifier(candidate.at)) return;
  const plain = (name ?? "").normalize("NFD").replace(/\p{M}/gu, "");
  const better =
    plain
      .replace(/\W+/g, "_")
      .replace(/^[\d_]+|_$/g, "")
      .slice(0, 64) || "my_tool";
  const written = `\`@${naming[0]?.name ?? "tool"} ${better}\``;
  const problem =
    name === undefined
      ? "This function has no name for the model to call."
      : `"${name}" cannot be a tool's name, which is a letter followed by up to 63 letters, digits, underscores or hyphens.`;
  reader.report(
    finding("invalid-tool-name", {
      message: `${problem} Name it with ${written}.`,
      next: name?.includes(" ") ? "If this is the description, move it to a line of its own." : `Write ${written}.`,
      ...(naming[0] ? sink.placeOf(naming[0]) : reader.placeOf(candidate.at)),
    }),
  );
}
