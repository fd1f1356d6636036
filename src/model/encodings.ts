import { BASE64 } from "./base64.js";
import type { Native, Schema } from "./schema.js";

/** The native values that a model can send as a string, whether a type or another library's schema names them. */
export const ENCODINGS = {
  Date: { type: "string", format: "date-time", native: "Date" },
  URL: { type: "string", format: "uri", native: "URL" },
  bigint: { type: "string", pattern: "^-?[0-9]+$", native: "bigint" },
  Uint8Array: { type: "string", pattern: BASE64, native: "Uint8Array" },
} satisfies Partial<Record<Native, Schema>>;
