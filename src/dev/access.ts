// Who may use the server. It runs the user's code, so only the page that it served, opened with its token, may.
import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";

/** A request that cannot be answered, with its status and a sentence for the user. */
export class HttpError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** On every response. The page builds its elements itself, so no text can become markup, and nothing can be sent elsewhere. */
export const SAFE_HEADERS = {
  "content-security-policy": [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "connect-src 'self'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join("; "),
  "cross-origin-opener-policy": "same-origin",
  "cross-origin-resource-policy": "same-origin",
  "x-content-type-options": "nosniff",
  // Under "no-referrer", browsers may send "null" as the page's own origin.
  "referrer-policy": "same-origin",
  "cache-control": "no-store",
};

const digestOf = (text: string) => createHash("sha256").update(text).digest();

/** Throws unless the request may be answered. `Host` may have any port, so that one can be forwarded. */
export function checkRequest({ host = "", origin }: IncomingHttpHeaders, given: string | null, token: string): void {
  if (!/^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i.test(host)) {
    throw new HttpError(403, "toolcast dev answers only at 127.0.0.1 and localhost.");
  }
  if (origin !== undefined && origin !== `http://${host.toLowerCase()}`) {
    throw new HttpError(403, "toolcast dev does not answer other pages.");
  }
  if (!timingSafeEqual(digestOf(given ?? ""), digestOf(token))) {
    throw new HttpError(401, "Open the whole URL that toolcast dev printed. Its token is new at each start.");
  }
}
