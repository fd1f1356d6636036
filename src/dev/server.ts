import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { CannotRun } from "../diagnostics/cannot-run.js";
import { failureText } from "../diagnostics/failure.js";
import { PACKAGE_ROOT } from "../installation.js";
import { checkRequest, HttpError, SAFE_HEADERS } from "./access.js";
import { type ApiHandler, apiRoutes } from "./api.js";
import type { DevProject } from "./project.js";

const ADDRESS = "127.0.0.1";
const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="#3b5bdb"/><path d="M6 4.5v7l5.5-3.5z" fill="#fff"/></svg>`;

const pageHtml = (token: string) => `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>toolcast dev</title>
<link rel="icon" href="data:image/svg+xml,${encodeURIComponent(ICON)}">
<link rel="stylesheet" href="/page.css?token=${token}">
<script type="module" src="/page.js?token=${token}"></script>
</html>
`;

function pageRoutes(token: string): Record<string, ApiHandler> {
  const built = (extension: string) => readFileSync(join(PACKAGE_ROOT, `dist/dev-page.${extension}`), "utf8");
  const serving =
    (type: string, text: string): ApiHandler =>
    ({ response }) =>
      response.setHeader("content-type", `text/${type}; charset=utf-8`).end(text);
  return {
    "GET /": serving("html", pageHtml(token)),
    "GET /page.js": serving("javascript", built("js")),
    "GET /page.css": serving("css", built("css")),
  };
}

/**
 * Serves the page and its API on loopback, and gives the page's URL. Every request must carry that URL's token.
 * A cookie would not do, since browsers send it to every other port of the machine too.
 */
export async function serveProject(project: DevProject, port: number): Promise<string> {
  const token = randomBytes(24).toString("base64url");
  const routes = { ...pageRoutes(token), ...apiRoutes(project) };

  async function respond(request: IncomingMessage, response: ServerResponse): Promise<void> {
    response.setHeaders(new Map(Object.entries(SAFE_HEADERS)));
    try {
      const [path, search] = `${request.url}`.split("?");
      const query = new URLSearchParams(search);
      checkRequest(request.headers, query.get("token"), token);
      const route = routes[`${request.method} ${path}`];
      if (!route) throw new HttpError(404, "There is nothing here.");
      await route({ request, response, query });
    } catch (error) {
      const [status, text] = error instanceof HttpError ? [error.status, error.message] : [500, failureText(error)];
      if (response.headersSent) response.destroy();
      else response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(text);
    }
  }

  const server = createServer(respond).listen(port, ADDRESS);
  await once(server, "listening").catch(({ code }) => {
    throw new CannotRun(`Cannot listen on port ${port} (${code}).`, "Give another --port, or none for a free one.");
  });
  return `http://${ADDRESS}:${(server.address() as AddressInfo).port}/?token=${token}`;
}
