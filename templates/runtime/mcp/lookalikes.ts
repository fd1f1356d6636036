// Tells a value that has the form of MCP's `CallToolResult` from other data.
import { hasOwn, kindOf, read } from "../values.js";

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

/** The keys that each type of block must have. */
export const BLOCK_FIELDS: Record<string, string[]> = {
  text: ["text"],
  image: ["data", "mimeType"],
  audio: ["data", "mimeType"],
  resource_link: ["uri", "name"],
  resource: ["resource"],
};

const hasTexts = (value: unknown, ...keys: string[]) => keys.every((key) => typeof read(value, key) === "string");

export const hasOnlyKeys = (value: unknown, keys: string[]): boolean =>
  Object.keys(value as object).every((key) => keys.includes(key));

function isContentBlock(block: unknown): boolean {
  const [type, resource] = [read(block, "type"), read(block, "resource")];
  if (type === "resource") return hasTexts(resource, "uri", "text") || hasTexts(resource, "uri", "blob");
  return typeof type === "string" && hasOwn(BLOCK_FIELDS, type) && hasTexts(block, ...(BLOCK_FIELDS[type] as string[]));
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
