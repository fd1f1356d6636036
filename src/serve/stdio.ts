import { once } from "node:events";
import { type Duplex, PassThrough } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import type { McpServerFactory } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";

/** The official clients wait two seconds after closing stdin before they kill a server. */
const GRACE_MS = 1500;

/**
 * Serves MCP until the client's end of `channel` closes. Requests in flight then get a moment to finish, where the
 * SDK alone would drop them, so that a script can pipe its requests in and read the replies.
 */
export async function serveChannel(
  factory: McpServerFactory,
  channel: Duplex,
  onerror: (error: Error) => void,
): Promise<void> {
  const input = new PassThrough();
  const transport = new StdioServerTransport(input, channel);
  const server = serveStdio(factory, { transport, onerror });

  const unanswered = new Set<unknown>();
  const { onmessage } = transport;
  const send = transport.send.bind(transport);
  transport.onmessage = (message) => {
    if ("method" in message && "id" in message) unanswered.add(message.id);
    else if ("method" in message && message.method === "notifications/cancelled") {
      unanswered.delete(message.params?.["requestId"]);
    }
    onmessage?.(message);
  };
  transport.send = (message) => {
    if (!("method" in message)) unanswered.delete(message.id);
    return send(message);
  };

  // The transport closes by itself on a message that is too large.
  const { onclose } = transport;
  const closed = new Promise<void>((resolve) => {
    transport.onclose = () => resolve(onclose?.());
  });
  channel.pipe(input, { end: false });
  await Promise.race([closed, channel.readableEnded || once(channel, "end")]);
  const deadline = Date.now() + GRACE_MS;
  do await sleep(10);
  while (unanswered.size > 0 && Date.now() < deadline);
  await server.close();
}
