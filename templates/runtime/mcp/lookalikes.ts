// Tells a value that has the form of MCP's `CallToolResult` from other data.
import { kindOf, read } from "../values.js";

export const CALL_RESULT_KEYS: string[] = ["content", "isError", "structuredContent", "_meta"];

export const BLOCK_KEYS: string[] = [
  "type",
  "text",
  "data",
  "mimeType",
  "resource",
  "uri",
  "name",
  "title",
  "description",
  "size",
  "icons",
  "annotations",
  "_meta",
];

const hasTexts = (value: unknown, ...keys: string[]) => keys.every((key) => typeof read(value, key) === "string");

export const hasOnlyKeys = (value: unknown, keys: string[]): boolean =>
  Object.keys(value as object).every((key) => keys.includes(key));

function isContentBlock(block: unknown): boolean {
  const [type, resource] = [read(block, "type"), read(block, "resource")];
  if (type === "text") return hasTexts(block, "text");
  if (type === "image" || type === "audio") return hasTexts(block, "data", "mimeType");
  if (type === "resource_link") return hasTexts(block, "uri", "name");
  return type === "resource" && (hasTexts(resource, "uri", "text") || hasTexts(resource, "uri", "blob"));
}

/** Whether a value's `content` is a list of MCP's blocks. */
export function hasContentBlocks(value: unknown): boolean {
  const content = kindOf(value) === "object" && read(value, "content");
  return Array.isArray(content) && content.every(isContentBlock);
}

/** Whether a value with such blocks has nothing that MCP's result has no place for. */
export const isOnlyCallResult = (value: unknown): boolean =>
  hasOnlyKeys(value, CALL_RESULT_KEYS) &&
  (read(value, "content") as unknown[]).every((one) => hasOnlyKeys(one, BLOCK_KEYS));
