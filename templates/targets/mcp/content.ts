// A result's Blobs as content blocks, within the size that a client takes.
import type { ToolMessage } from "../../runtime/types/call.js";
import { read } from "../../runtime/values.js";
import { attach, IMAGE_TYPES, type Media } from "../providers/media.js";

declare const TextDecoder: new (label: string, options: { fatal: true }) => { decode(bytes: Uint8Array): string };
declare const TextEncoder: new () => { encode(text: string): Uint8Array };

// Both versions of the SDK take these, and a project may have only one, so they name nothing of either.
type ResourceBody = { uri: string; mimeType: string } & ({ text: string } | { blob: string });
type ReplyBlock =
  | { type: "text"; text: string }
  | { type: "image" | "audio"; mimeType: string; data: string; _meta?: { name: string } }
  | { type: "resource"; resource: ResourceBody };

/** The official clients end a stdio session at a message of 10 MiB, so this is a little less. */
export const MAX_REPLY_BYTES = 10_000_000;

export const textBlock = (text: string): ReplyBlock => ({ type: "text", text });

export const jsonBytes = (value: unknown): number => new TextEncoder().encode(JSON.stringify(value)).length;

/** Bytes as text where their type says so and they are UTF-8, since clients show a model no `blob`. */
export function resourceContents(uri: string, mimeType: string, media: Pick<Media, "bytes" | "data">): ResourceBody {
  try {
    const isText = /^text\/|[/+](?:json|xml|yaml)\b/.test(mimeType);
    if (isText) return { uri, mimeType, text: new TextDecoder("utf-8", { fatal: true }).decode(media.bytes) };
  } catch {
    // Text in another encoding is sent as its bytes.
  }
  return { uri, mimeType, blob: media.data };
}

function mediaBlock(media: Media, { content }: ToolMessage): ReplyBlock {
  const { mediaType: mimeType, name, filename } = media;
  // Clients hand an image to their model's API, which refuses the whole request over any other type, such as SVG.
  const type = IMAGE_TYPES.some((one) => one === mimeType) ? "image" : mimeType.startsWith("audio/") && "audio";
  if (type) return { type, mimeType, data: media.data, ...(name && { _meta: { name } }) };
  const uri = `attachment:${encodeURIComponent(name ?? filename)}`;
  // A model reads a text file, so a long one would get round the result's budget.
  const isLong = media.bytes.length + content.length > 100_000;
  return {
    type: "resource",
    resource: isLong ? { uri, mimeType, blob: media.data } : resourceContents(uri, mimeType, media),
  };
}

/** The blocks for those of a message's Blobs that fit in `room` bytes of a reply, and a line about any others. */
export async function mediaBlocks(message: ToolMessage, room: number): Promise<ReplyBlock[]> {
  const blobs = message.attachments?.filter(({ size }) => size > 0) ?? [];
  if (blobs.length === 0) return [];
  // Base64 takes four bytes for three, and each block has its keys and its name.
  const most = Math.max(0, (room - 1000 * (blobs.length + 1)) * 0.75);
  const blocks = (await attach([message], {}, [{ part: mediaBlock }], most)).flatMap(({ parts }) => parts);
  const lost = blobs.length - blocks.length;
  if (lost === 0) return blocks;
  return [...blocks, textBlock(`[Not sent: ${lost} of ${blobs.length} attachments, as too large or unreadable.]`)];
}

/** One of the SDK's results, with the Blobs that it names but has no blocks for. They are the message's first. */
export async function withBlobs<Result extends { content: object[] }>(
  result: Result,
  message: ToolMessage,
  most: number,
): Promise<Result> {
  const hasBytes = (block: object) => (read(block, "data") ?? read(read(block, "resource"), "blob")) !== undefined;
  const { attachments: all } = message;
  if (!all) return result;
  const content = [...result.content];
  const attachments = all.slice(0, all.length - content.filter(hasBytes).length);
  if (attachments.length === 0) return result;
  // The files stay in the order of their numbers.
  const first = content.findIndex(hasBytes);
  const blocks = await mediaBlocks({ ...message, attachments }, most - jsonBytes(result));
  content.splice(first < 0 ? content.length : first, 0, ...blocks);
  return { ...result, content };
}
