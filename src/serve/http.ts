import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import {
  localhostHostValidation,
  localhostOriginValidation,
  type NodeIncomingMessageLike,
  toNodeHandler,
} from "@modelcontextprotocol/node";
import { createMcpHandler, type McpServerFactory } from "@modelcontextprotocol/server";
import { CannotRun } from "../diagnostics/cannot-run.js";

const LOOPBACK = "127.0.0.1";

/** Serves stateless MCP on loopback, and resolves to its URL. Port 0 takes a free one. */
export async function serveHttp(factory: McpServerFactory, port: number): Promise<string> {
  const handle = toNodeHandler(createMcpHandler(factory));
  // The SDK's handler checks neither header, so without these any web page could call the tools.
  const guards = [localhostHostValidation(), localhostOriginValidation()];
  const server = createServer((request, response) => {
    if (guards.every((allows) => allows(request, response))) void handle(request as NodeIncomingMessageLike, response);
  });
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const problem = code === "EADDRINUSE" ? `Port ${port} is in use.` : `Cannot listen on port ${port}: ${message}.`;
    throw new CannotRun(problem, "Choose another, or pass --http 0 for a free one.");
  }
  return `http://${LOOPBACK}:${(server.address() as AddressInfo).port}/mcp`;
}
