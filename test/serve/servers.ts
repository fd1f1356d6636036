// Bundles to run, and an issuer of tokens for them. Everything listens on loopback.
import { createServer, request } from "node:http";
import { text } from "node:stream/consumers";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { exportJWK, generateKeyPair, SignJWT } from "jose";
import { listen } from "../support/loopback.js";
import { start } from "../support/processes.js";

/** Serves its key set, and signs tokens for `audience` whose claims can be replaced. */
export async function startIssuer(audience) {
  const { privateKey, publicKey } = await generateKeyPair("ES256");
  const keys = { keys: [{ ...(await exportJWK(publicKey)), kid: "one" }] };
  const server = createServer((_request, response) => response.end(JSON.stringify(keys)));
  const issuer = await listen(server);
  const usual = { iss: issuer, aud: audience, sub: "ada", scope: "orders", exp: Math.floor(Date.now() / 1000) + 3600 };
  return {
    keys,
    env: { ISSUER: issuer, PUBLIC_URL: audience, JWKS_URL: `${issuer}/keys` },
    token: (claims = {}, key = privateKey) =>
      new SignJWT({ ...usual, ...claims }).setProtectedHeader({ alg: "ES256", kid: "one" }).sign(key),
    stop: () => server.close().closeAllConnections(),
  };
}

/** Runs Node with these arguments on a free port, until it prints its URL. */
export async function startServer(args, { cwd, env = {} }) {
  const stdio = ["ignore", "ignore", "pipe"];
  const { child, url, stop, printed } = start(process.execPath, [...args, "--http", "0"], { cwd, env, stdio });
  return { url: await url(), pid: child.pid, stop, stderr: printed };
}

/** The official client with a token. `onResponse` sees each HTTP response, and `answer` fills in forms. */
export async function connectWith(token, url, { modern = true, answer = undefined, onResponse = undefined } = {}) {
  const client = new Client(
    { name: "test", version: "1" },
    { capabilities: { elicitation: {} }, ...(modern && { versionNegotiation: { mode: { pin: "2026-07-28" } } }) },
  );
  client.setRequestHandler("elicitation/create", () => ({ action: "accept", content: answer?.() }));
  const transport = new StreamableHTTPClientTransport(url, {
    requestInit: { headers: { authorization: `Bearer ${token}` } },
    async fetch(...args) {
      const response = await fetch(...args);
      onResponse?.(response);
      return response;
    },
  });
  await client.connect(transport);
  return client;
}

export const INITIALIZE = {
  id: 1,
  method: "initialize",
  params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "test", version: "1" } },
};

/** One plain HTTP request, which unlike `fetch` may set `Host`. */
export function send(url, message, headers = {}, method = "POST") {
  const usual = { "content-type": "application/json", accept: "application/json, text/event-stream" };
  return new Promise((resolve, reject) => {
    request(url, { method, headers: { ...usual, ...headers } }, async (reply) =>
      resolve({ status: reply.statusCode, headers: reply.headers, body: await text(reply) }),
    )
      .on("error", reject)
      .end(typeof message === "object" ? JSON.stringify({ jsonrpc: "2.0", ...message }) : message);
  });
}
