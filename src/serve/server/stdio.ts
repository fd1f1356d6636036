import type { Readable } from "node:stream";
import { type JSONRPCMessage, serializeMessage, type Transport } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import type { Factory } from "./factory.js";
import { readFrames } from "./frames.js";
import { gracePeriod } from "./grace.js";

/** The official clients wait two seconds after closing stdin before they kill a server. */
const GRACE_MS = 1500;

/** Where requests come from and replies go. `write` resolves once the text has left, or cannot. */
export interface Channel {
  input: Readable;
  write(text: string): Promise<void>;
}

/**
 * Serves MCP until the input ends. Requests in flight then get a moment to finish, where the SDK alone would drop
 * them, so that a script can pipe its requests in and read the replies.
 */
export async function serveChannel(
  factory: Factory,
  { input, write }: Channel,
  onerror: (error: Error) => void,
): Promise<void> {
  const unanswered = new Set<unknown>();

  function receive(message: JSONRPCMessage): void {
    if ("method" in message && "id" in message) unanswered.add(message.id);
    else if ("method" in message && message.method === "notifications/cancelled") {
      unanswered.delete(message.params?.["requestId"]);
    }
    transport.onmessage?.(message);
  }

  const transport: Transport = {
    async start() {
      readFrames(input, (frame) => {
        if ("message" in frame) return receive(frame.message);
        const { id, code, problem: message } = frame;
        onerror(new Error(message));
        void write(`${JSON.stringify({ jsonrpc: "2.0", id, error: { code, message } })}\n`);
      });
    },
    send(message) {
      if (!("method" in message)) unanswered.delete(message.id);
      return write(serializeMessage(message));
    },
    close: async () => transport.onclose?.(),
  };
  const server = serveStdio(factory, { transport, onerror });

  if (!input.readableEnded) await new Promise((ended) => input.on("end", ended).on("error", ended));
  await gracePeriod(GRACE_MS, () => unanswered.size > 0);
  await server.close();
  await write("");
}
