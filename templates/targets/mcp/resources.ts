import { isSpecType, type ReadResourceResult, ResourceNotFoundError, type Server } from "@modelcontextprotocol/server";
import { hasOnlyKeys } from "../../runtime/mcp/lookalikes.js";
import { sentParts } from "../../runtime/results/data.js";
import type { ToolMessage } from "../../runtime/types/call.js";
import type { AnyTool } from "../../runtime/types/tool.js";
import { kindOf } from "../../runtime/values.js";
import { attach, type Media } from "../providers/media.js";
import { resourceContents } from "./content.js";
import { foundNothing, runDocument, tooLarge } from "./documents.js";
import { listableOf, resourceListing, specOfTool } from "./listing.js";
import { findResource, uriOf } from "./lookup.js";
import { invalidParams, route, routeList, textParam } from "./routes.js";
import type { ServedRegistry, Service } from "./service.js";

/** How many addresses one client may follow. */
const MAX_SUBSCRIPTIONS = 1024;

const cutNote = (uri: string, text: string) => ({ uri, mimeType: "text/plain", text });

async function readResult(message: ToolMessage, tool: AnyTool, uri: string, most: number): Promise<ReadResourceResult> {
  const { value, content, attachments = [] } = message;
  if (foundNothing(message)) throw new ResourceNotFoundError(uri);
  const { mimeType } = specOfTool(tool);
  const { data, hasOwnText, cutLine } = sentParts(message);
  // The form of the SDK's result, from a function that does not have its type.
  const isResult = !hasOwnText && isSpecType.ReadResourceResult(data) && hasOnlyKeys(data, ["contents", "_meta"]);
  if (isResult && data.contents.length > 0) {
    return { ...(data as object), contents: [...data.contents, ...(cutLine ? [cutNote(uri, cutLine)] : [])] };
  }
  if (attachments.reduce((total, { size }) => total + size, 0) > most) throw tooLarge(tool.name);
  const isFile = attachments[0] === value;
  const part = (media: Media) => resourceContents(uri, (isFile && mimeType) || media.mediaType, media);
  const files = (await attach([message], {}, [{ part }])).flatMap(({ parts }) => parts);
  if (isFile && files.length > 0) return { contents: files };

  const isWhole = typeof data === "string" && !hasOwnText && !cutLine;
  if (isWhole && kindOf(value) === "Uint8Array") {
    return { contents: [{ uri, mimeType: mimeType ?? "application/octet-stream", blob: data }] };
  }
  const type = mimeType ?? (typeof data === "string" || hasOwnText ? "text/plain" : "application/json");
  if (cutLine && !hasOwnText && typeof data !== "string") {
    // The line that says what was cut would make the JSON invalid, so it is sent as a content of its own.
    return { contents: [{ uri, mimeType: type, text: JSON.stringify(data) }, cutNote(uri, cutLine), ...files] };
  }
  const text = isFile && attachments[0]?.size === 0 ? "" : isWhole ? data : content;
  return { contents: [{ uri, mimeType: type, text }, ...files] };
}

const resourcesListed = ({ resources = [] }: ServedRegistry, areTemplates: boolean) =>
  resources.filter((one) => uriOf(one).includes("{") === areTemplates).map((one) => resourceListing(listableOf(one)));

/** `subscribed` holds the addresses that a 2025 client follows. */
export function serveResources(server: Server, service: Service, subscribed: Set<string>): void {
  routeList(server, service, ["resources/list", "resources", "uri"], (registry) => resourcesListed(registry, false));
  routeList(server, service, ["resources/templates/list", "resourceTemplates", "uriTemplate"], (registry) =>
    resourcesListed(registry, true),
  );
  route(server, service, "resources/read", async (asked) => {
    const uri = textParam(asked.params, "uri");
    const found = findResource(asked.registry, uri);
    if (found) {
      return runDocument(server, service, asked, found, (message) =>
        readResult(message, found.tool, uri, service.maxReplyBytes),
      );
    }
    const theirs = await asked.others();
    if (theirs) return theirs;
    throw new ResourceNotFoundError(uri);
  });
  route(server, service, "resources/subscribe", async ({ params, registry, others }) => {
    const uri = textParam(params, "uri");
    if (!findResource(registry, uri)) return (await others()) ?? Promise.reject(new ResourceNotFoundError(uri));
    if (subscribed.size >= MAX_SUBSCRIPTIONS && !subscribed.has(uri)) {
      throw invalidParams(`A client may follow at most ${MAX_SUBSCRIPTIONS} resources. Unsubscribe from some.`);
    }
    subscribed.add(uri);
    return {};
  });
  route(server, service, "resources/unsubscribe", async ({ params, others }) =>
    subscribed.delete(textParam(params, "uri")) ? {} : ((await others()) ?? {}),
  );
}
