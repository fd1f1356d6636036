import type { ToolMessage } from "../../runtime/types/call.js";
import type { Attachment } from "../../runtime/types/platform.js";
import { nativeText } from "../../runtime/values.js";

/** A Blob that has been read. */
export interface Media {
  /** Without parameters such as `charset`. */
  mediaType: string;
  /** Its place among the result's Blobs, from 1, as the result's text counts them. */
  number: number;
  /** A neutral name with the type's extension, for APIs that require one. */
  filename: string;
  /** Its own name, if it is a `File`. */
  name: string | undefined;
  bytes: Uint8Array;
  /** The bytes in base64. */
  readonly data: string;
  blob: Attachment;
}

/** One kind of Blob that an API carries in a tool result. Going past a limit would fail the whole request. */
export interface Carrier<Part> {
  /** Any type, if left out. */
  types?: readonly string[];
  /** Of each Blob. */
  maxBytes?: number;
  /** In one turn. */
  maxCount?: number;
  part(media: Media, result: ToolMessage): Part | Promise<Part>;
}

/** What an API is told of a result, with the parts for those of its Blobs that are sent. Its text describes them all. */
export interface Attached<Part> extends Pick<ToolMessage, "toolCallId" | "name" | "status" | "content"> {
  parts: Part[];
}

export const IMAGE_TYPES = ["image/png", "image/jpeg", "image/gif", "image/webp"] as const;

export const DOCUMENT_EXTENSIONS = {
  "application/pdf": "pdf",
  "text/plain": "txt",
  "text/csv": "csv",
  "text/html": "html",
  "text/markdown": "md",
  "application/msword": "doc",
  "application/vnd.openxmlformats-officedocument.wordprocessingml.document": "docx",
  "application/vnd.ms-excel": "xls",
  "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet": "xlsx",
} as const;

export const OTHER_EXTENSIONS: Record<string, string> = {
  "application/json": "json",
  "application/vnd.openxmlformats-officedocument.presentationml.presentation": "pptx",
};

function mediaTypeOf(blob: Attachment): string {
  const type = blob.type.replace(/;.*/, "").trim();
  return type === "image/jpg" ? "image/jpeg" : type.includes("/") ? type : "application/octet-stream";
}

async function readMedia(blob: Attachment, number: number): Promise<Media | undefined> {
  // A Blob of a file that has since changed cannot be read, but the tool has run and the model must hear so.
  const buffer = await blob.arrayBuffer().catch(() => undefined);
  if (!buffer) return undefined;
  const bytes = new Uint8Array(buffer);
  const mediaType = mediaTypeOf(blob);
  const extensions: Record<string, string> = { ...OTHER_EXTENSIONS, ...DOCUMENT_EXTENSIONS };
  const extension = extensions[mediaType] ?? /\/(\w+)$/.exec(mediaType)?.[1] ?? "bin";
  return {
    mediaType,
    number,
    filename: `result-${number}.${extension}`,
    name: (blob as { name?: string }).name || undefined,
    bytes,
    blob,
    get data() {
      return nativeText(bytes, "Uint8Array") ?? "";
    },
  };
}

/** The parts for each result. A turn's Blobs are taken in order, while they fit their carrier's limits and come to `maxBytes` at most. */
export async function attach<Part>(
  results: readonly ToolMessage[],
  options: { attachments?: boolean | undefined },
  carriers: readonly Carrier<Part>[],
  maxBytes: number = Infinity,
): Promise<{ parts: Part[] }[]> {
  const attached = results.map(() => ({ parts: [] as Part[] }));
  if (options.attachments === false) return attached;
  const counts = new Map<Carrier<Part>, number>();
  let room = maxBytes;
  for (const [place, result] of results.entries()) {
    for (const [index, blob] of (result.attachments ?? []).entries()) {
      const carrier = carriers.find(({ types }) => types?.includes(mediaTypeOf(blob)) ?? true);
      if (!carrier || blob.size === 0 || blob.size > Math.min(room, carrier.maxBytes ?? room)) continue;
      const count = counts.get(carrier) ?? 0;
      const media = count !== carrier.maxCount && (await readMedia(blob, index + 1));
      if (!media) continue;
      counts.set(carrier, count + 1);
      room -= blob.size;
      attached[place]?.parts.push(await carrier.part(media, result));
    }
  }
  return attached;
}
