import type { Attachment, ToolMessage } from "../runtime/types.js";
import { nativeText } from "../runtime/values.js";
import type { BindOptions } from "./binding.js";

/** A Blob that has been read. */
export interface Media {
  /** Without parameters such as `charset`. */
  mediaType: string;
  /** A neutral name with the type's extension, for APIs that require one. */
  filename: string;
  bytes: Uint8Array;
  /** The bytes in base64. */
  readonly data: string;
  blob: Attachment;
}

/** One kind of Blob that an API carries in a tool result. */
export interface Carrier<Part> {
  types: readonly string[];
  /** A larger one would fail the whole request. */
  maxBytes: number;
  part(media: Media, index: number): Part | Promise<Part>;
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

/** Reads those of a result's Blobs that are `wanted` and not empty. The result's text describes them all. */
export async function readMedia(
  result: ToolMessage,
  wanted: (mediaType: string, size: number) => boolean = () => true,
): Promise<Media[]> {
  const media: Media[] = [];
  for (const blob of result.attachments ?? []) {
    const mediaType = mediaTypeOf(blob);
    if (blob.size === 0 || !wanted(mediaType, blob.size)) continue;
    // A Blob of a file that has since changed cannot be read, but the tool has run and the model must hear so.
    const buffer = await blob.arrayBuffer().catch(() => undefined);
    if (!buffer) continue;
    const bytes = new Uint8Array(buffer);
    const extensions: Record<string, string> = { ...OTHER_EXTENSIONS, ...DOCUMENT_EXTENSIONS };
    const extension = extensions[mediaType] ?? /\/(\w+)$/.exec(mediaType)?.[1];
    const filename = `result-${media.length + 1}.${extension ?? "bin"}`;
    media.push({
      mediaType,
      filename,
      bytes,
      blob,
      get data() {
        return nativeText(bytes, "Uint8Array") ?? "";
      },
    });
  }
  return media;
}

/** The parts for those of a result's Blobs that an API carries. */
export async function mediaParts<Part>(
  result: ToolMessage,
  options: BindOptions,
  carriers: readonly Carrier<Part>[],
): Promise<Part[]> {
  if (options.attachments === false || !result.attachments) return [];
  const carrierFor = (mediaType: string, size: number) =>
    carriers.find((carrier) => carrier.types.includes(mediaType) && size <= carrier.maxBytes);
  const parts: Part[] = [];
  for (const media of await readMedia(result, (mediaType, size) => carrierFor(mediaType, size) !== undefined)) {
    const carrier = carrierFor(media.mediaType, media.blob.size);
    if (carrier) parts.push(await carrier.part(media, parts.length));
  }
  return parts;
}
