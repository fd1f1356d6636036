// Who may reach the server: where it listens, and which `Host` and `Origin` a request may have.
import type { ServerResponse } from "node:http";
import { isIP } from "node:net";
import {
  hostHeaderValidationResponse,
  localhostAllowedHostnames,
  originValidationResponse,
} from "@modelcontextprotocol/server";
import { CannotRun } from "../../diagnostics/cannot-run.js";
import { isLoopback, webUrl, withoutBrackets } from "./addresses.js";
import { badSetting } from "./context-module.js";
import type { ServerSettings } from "./settings.js";

/** The URL that clients use, if it is not the one that the server listens at. Throws if it would be open to all. */
export function publicUrl(host: string, { auth, url: given, allowedHosts = [] }: ServerSettings): URL | undefined {
  const url = webUrl(given ?? (auth && "audience" in auth ? auth.audience : undefined));
  if (given && !url) throw badSetting("server.url", "the whole URL that clients use");
  const exposed = [host, url?.hostname ?? host, ...allowedHosts].find((name) => !isLoopback(name));
  if (exposed === undefined) return url;
  if (!auth) {
    throw new CannotRun(
      `Serving at ${exposed} would let other machines call the tools, and there is no token check.`,
      "Export `server` with `auth` from the context module, or stay on 127.0.0.1.",
    );
  }
  if (!url) throw badSetting("server.url", "the URL that clients use, since other machines can reach the server");
  return url;
}

/**
 * A proxy may send its own name for the server as `Host`: an address, or one word such as `backend`. DNS rebinding
 * needs a name that a stranger can register, which neither is.
 */
function isInternalName(header: string | null): boolean {
  const name = webUrl(`http://${header ?? ""}`)?.hostname;
  return name !== undefined && (!name.includes(".") || isIP(withoutBrackets(name)) !== 0);
}

/** Lets a page read the response, and gives the answer to a browser's preflight request. */
function allowOrigin({ method, headers }: Request, outgoing: ServerResponse, origin: string): Response | undefined {
  outgoing.setHeader("access-control-allow-origin", origin).setHeader("vary", "origin");
  outgoing.setHeader("access-control-expose-headers", "mcp-session-id, www-authenticate");
  if (method !== "OPTIONS") return undefined;
  outgoing.setHeader("access-control-allow-methods", "GET, POST, DELETE");
  outgoing.setHeader("access-control-allow-headers", headers.get("access-control-request-headers") ?? "");
  return new Response(null, { status: 204 });
}

export function allowedOriginsOf({ allowedOrigins = [] }: ServerSettings): string[] {
  return allowedOrigins.map((text) => {
    const url = webUrl(text);
    if (url) return url.origin;
    throw badSetting("server.allowedOrigins", 'a list of origins such as "https://app.example.com"');
  });
}

/**
 * Gives the response to a request that may go no further. The SDK's handler checks neither header, so without
 * this any web page could call a local server. `X-Forwarded-*` is never read, as anyone can send it.
 */
export function headerGuard(
  urls: URL[],
  origins: string[],
  { auth, allowedHosts = [] }: ServerSettings,
): (request: Request, outgoing: ServerResponse) => Response | undefined {
  const local = localhostAllowedHostnames();
  const hosts = [...local, ...urls.map((url) => url.hostname), ...allowedHosts];
  const ownHosts = new Set<string | null>(urls.map((url) => url.host));
  return (request, outgoing) => {
    const host = request.headers.get("host");
    const isTrusted = ownHosts.has(host) || (auth && isInternalName(host));
    const refusal = isTrusted ? undefined : hostHeaderValidationResponse(request, hosts);
    const origin = request.headers.get("origin");
    if (refusal || origin === null) return refusal;
    if (origins.includes(origin)) return allowOrigin(request, outgoing, origin);
    return urls.some((url) => url.origin === origin) ? undefined : originValidationResponse(request, local);
  };
}
