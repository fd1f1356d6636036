import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { generateKeyPair } from "jose";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { tokenCheck } from "../../src/serve/server/auth.js";
import {
  readContextModule,
  refuseMisplacedAuth,
  refuseMisplacedFilter,
} from "../../src/serve/server/context-module.js";
import { publicUrl } from "../../src/serve/server/exposure.js";
import { BIN, createProject, REPO, tool, tsconfig } from "../support/project.js";
import { connectWith, INITIALIZE, send, startIssuer, startServer } from "./servers.js";

// Only a name in headers and claims: nothing connects to it.
const PUBLIC_URL = "https://mcp.shop.example/mcp";
const METADATA = "/.well-known/oauth-protected-resource";

const project = createProject(
  {
    "src/more.ts": [
      'import type { McpContext } from "./generated/tools/index.js";',
      "/**\n * Wages.\n * @resource shop://wages\n * @group admin\n */\nexport const wages = (): number => 1;",
      "/**\n * Hours.\n * @resource shop://hours\n */\nexport const hours = (): number => 8;",
      tool(`export function touch({ notify }: McpContext): void {
        for (const uri of ["shop://wages", "shop://hours"]) notify.resourceUpdated(uri);
      }`),
      tool('export function mark(): void { console.error("marked"); }'),
      tool(`export async function slow(): Promise<string> {
        console.error("started");
        return new Promise((done) => setTimeout(done, 400, "finished"));
      }`),
    ].join("\n"),
    "beside.js": 'export default { userId: "ada" };\nexport const auth = { verify: () => undefined };',
    "custom.js": `export default { userId: "nobody" };
      export const server = {
        auth: {
          verify(token) {
            if (token === "broken") throw new Error("the key store is down");
            if (token === "one-text") return { subject: "ada", scopes: "not-admin" };
            return token.startsWith("key-") ? { subject: token.slice(4) } : undefined;
          },
        },
        context({ caller, headers }) {
          if (headers.get("x-fail")) throw new Error("no such tenant");
          return { userId: caller.subject };
        },
        ...JSON.parse(process.env.SETTINGS),
      };`,
  },
  { from: "hosted", packages: true },
);
await project.command(["bundle", "--context", "src/hosting.ts", "--outfile", "jwt.mjs"]);
await project.command(["bundle", "--context", "custom.js", "--outfile", "custom.mjs"]);
const issuer = await startIssuer(PUBLIC_URL);
afterAll(() => issuer.stop());

const bearer = (token) => ({ authorization: `Bearer ${token}` });
const calling = (name) => ({ id: 1, method: "tools/call", params: { name } });
async function start(file, env) {
  const server = await startServer([file], { cwd: project.dir, env });
  onTestFinished(() => server.stop("SIGKILL"));
  return server;
}
const startCustom = (settings = {}) => start("custom.mjs", { SETTINGS: JSON.stringify(settings) });

const options = { cwd: project.dir, env: issuer.env };
const servers = {
  "a bundle": await startServer(["jwt.mjs", "--host", "127.0.0.1"], options),
  serve: await startServer([BIN, "serve", "--context", "src/hosting.ts", "--host", "127.0.0.1"], options),
};
afterAll(() => Promise.all(Object.values(servers).map((server) => server.stop())));

describe.each(Object.entries(servers))("%s that checks JWTs", (_name, { url, stderr }) => {
  test.each([
    ["no token", async () => undefined],
    ["a token that is no JWT", async () => "nonsense"],
    ["an expired token", () => issuer.token({ exp: Math.floor(Date.now() / 1000) - 5 })],
    ["a token with no end", () => issuer.token({ exp: undefined })],
    ["a token for another audience", () => issuer.token({ aud: "https://other.example/mcp" })],
    ["a token for no audience", () => issuer.token({ aud: undefined })],
    ["another issuer's token", () => issuer.token({ iss: "https://other.example" })],
    ["a token with no subject", () => issuer.token({ sub: undefined })],
    ["a token signed with another key", async () => issuer.token({}, (await generateKeyPair("ES256")).privateKey)],
    ["an unsigned token", unsigned],
  ])("answers %s with the challenge, and lists and runs nothing", async (_case, make) => {
    const token = await make();
    for (const message of [INITIALIZE, { id: 1, method: "tools/list" }, calling("mark")]) {
      const { status, headers, body } = await send(url, message, token ? bearer(token) : {});
      expect([status, JSON.parse(body).error]).toEqual([401, "invalid_token"]);
      expect(headers["www-authenticate"]).toMatch(/^Bearer .*scope="orders"/);
      expect(headers["www-authenticate"]).toContain(`resource_metadata="https://mcp.shop.example${METADATA}/mcp"`);
    }
    expect(stderr()).not.toContain("marked");
  });

  test.each([
    ["orders", ["shop://hours"]],
    ["orders admin", ["shop://wages", "shop://hours"]],
  ])("tells a caller with the scopes %s of changes to only the resources that it may read", async (scope, uris) => {
    const client = await connectWith(await issuer.token({ scope }), url);
    onTestFinished(() => client.close());
    const heard = [];
    client.setNotificationHandler("notifications/resources/updated", ({ params }) => void heard.push(params.uri));
    await client.listen({ resourceSubscriptions: ["shop://wages", "shop://hours"] });
    await client.callTool({ name: "touch" });
    await vi.waitFor(() => expect(heard).toEqual(uris), 10_000);
  });

  test("answers a token without the scope with 403", async () => {
    const { status, headers } = await send(url, calling("mark"), bearer(await issuer.token({ scope: "other" })));
    expect([status, headers["www-authenticate"]]).toEqual([403, expect.stringContaining("insufficient_scope")]);
  });

  test.each([METADATA, `${METADATA}/mcp`])("gives anyone %s", async (path) => {
    expect(await (await fetch(new URL(path, url))).json()).toEqual({
      resource: PUBLIC_URL,
      authorization_servers: [issuer.env.ISSUER],
      scopes_supported: ["orders"],
    });
  });

  test.each([true, false])("gives each caller its own context and tools (2026-07-28: %s)", async (modern) => {
    const sessions = new Set();
    const onResponse = ({ headers }) => sessions.add(headers.get("mcp-session-id"));
    const ada = await connectWith(await issuer.token(), url, { modern, onResponse });
    const bob = await connectWith(await issuer.token({ sub: "bob", scope: "orders admin" }), url, { modern });
    onTestFinished(() => Promise.all([ada.close(), bob.close()]));
    const names = async (client) => (await client.listTools()).tools.map(({ name }) => name);
    const call = (client, name) => client.callTool({ name, arguments: {} });

    expect((await call(ada, "whoami")).structuredContent.userId).toBe("ada");
    expect((await call(bob, "whoami")).structuredContent.userId).toBe("bob");
    expect(await names(bob)).toEqual(["closeShop", ...(await names(ada))]);
    expect((await call(bob, "closeShop")).content[0].text).toBe("The shop is closed.");
    await expect(call(ada, "closeShop")).rejects.toThrow(/no tool named/);
    expect([...sessions].filter(Boolean)).toHaveLength(modern ? 0 : 1);
  });

  test.each([
    [{ host: "mcp.shop.example", origin: "https://mcp.shop.example" }, 200],
    [{ host: "backend" }, 200],
    [{ host: "10.1.2.3:3000" }, 200],
    [{ host: "other.example" }, 403],
    [{ host: "other.example", "x-forwarded-host": "mcp.shop.example" }, 403],
    [{ origin: "https://other.example" }, 403],
    [{ origin: "http://mcp.shop.example" }, 403],
  ])("gives the headers %j of a proxy %i", async (headers, status) => {
    const reply = await send(url, { id: 1, method: "ping" }, { ...bearer(await issuer.token()), ...headers });
    expect(reply.status).toBe(status);
  });

  test.each([
    ["broken JSON", "{", 400],
    ["an empty body", "", 400],
    ["a body of 5 MB", `"${"x".repeat(5e6)}"`, 413],
  ])("refuses %s", async (_case, body, status) => {
    expect((await send(url, body, bearer(await issuer.token()))).status).toBe(status);
  });
});

async function unsigned() {
  const [, claims] = (await issuer.token()).split(".");
  return `${Buffer.from('{"alg":"none"}').toString("base64url")}.${claims}.`;
}

test("a bundle, whose listing is made as it is built, lists what serve does", async () => {
  const headers = bearer(await issuer.token({ scope: "orders admin" }));
  const lists = Object.values(servers).map(({ url }) => send(url, { id: 1, method: "tools/list" }, headers));
  const [bundled, served] = (await Promise.all(lists)).map(({ body }) => JSON.parse(/\{.*/.exec(body)[0]).result.tools);
  expect(bundled.length).toBeGreaterThan(3);
  expect(bundled).toEqual(served);
});

test("a key set that cannot be had is the server's fault, not the token's", async () => {
  const { url, stderr } = await start("jwt.mjs", { ...issuer.env, JWKS_URL: new URL("/keys", servers.serve.url).href });
  expect((await send(url, calling("mark"), bearer(await issuer.token()))).status).toBe(500);
  await vi.waitFor(() => expect(stderr()).toContain("JSON Web Key Set"));
});

test("the documented module has the published type", async () => {
  const paths = { toolcast: [join(REPO, "src/serve/server/settings.ts")] };
  const settings = { types: ["node"], paths, noEmit: true, rootDir: "/" };
  project.write("types.json", tsconfig(settings, { include: ["src/hosting.ts"] }));
  await project.compile("--project", "types.json");
});

test("a key set may be given as it is", async () => {
  const check = tokenCheck({ issuer: issuer.env.ISSUER, audience: PUBLIC_URL, jwks: issuer.keys });
  const token = await issuer.token({ scope: undefined, scp: ["a", "b"] });
  expect(await check(token)).toMatchObject({ subject: "ada", scopes: ["a", "b"] });
});

describe("the user's own token check", () => {
  test("names the caller, whose values win, and what it or the context throws stays in the log", async () => {
    const { url, stderr } = await startCustom();
    const ask = (token, headers = {}) => send(url, calling("whoami"), { ...bearer(token), ...headers });
    expect((await ask("key-ada")).body).toContain('"userId":"ada"');
    expect((await ask("wrong")).status).toBe(401);
    const failures = [await ask("broken"), await ask("key-ada", { "x-fail": "1" })];
    expect(failures.map(({ status, body }) => [status, /error/.test(body), /key store|tenant/.test(body)])).toEqual([
      [500, true, false],
      [200, true, false],
    ]);
    await vi.waitFor(() => expect(stderr()).toMatch(/key store is down.*no such tenant/s));
  });

  test("may not give its scopes as one text, in which a part would pass for a scope", async () => {
    const { url, stderr } = await startCustom();
    expect((await send(url, calling("mark"), bearer("one-text"))).status).toBe(500);
    await vi.waitFor(() => expect(stderr()).toMatch(/scopes as a list/));
  });

  test("lets a listed page and host in", async () => {
    const origin = "https://app.shop.example";
    const { url } = await startCustom({ url: PUBLIC_URL, allowedOrigins: [origin], allowedHosts: ["mcp.internal"] });
    const preflight = await send(
      url,
      undefined,
      { origin, "access-control-request-headers": "authorization" },
      "OPTIONS",
    );
    expect(preflight).toMatchObject({ status: 204, headers: { "access-control-allow-headers": "authorization" } });
    const reply = await send(url, calling("whoami"), { ...bearer("key-ada"), origin, host: "mcp.internal" });
    expect(reply).toMatchObject({ status: 200, headers: { "access-control-allow-origin": origin } });
  });
});

describe("sessions of 2025 clients", () => {
  async function withSessions(sessions) {
    const { url, stderr } = await startCustom({ sessions });
    const open = async (user) => (await send(url, INITIALIZE, bearer(`key-${user}`))).headers["mcp-session-id"];
    const use = async (user, id, message = { id: 2, method: "ping" }, method = "POST") =>
      (await send(url, message, { ...bearer(`key-${user}`), "mcp-session-id": id }, method)).status;
    return { open, use, stderr };
  }

  test("belong to the token's subject", async () => {
    const { open, use } = await withSessions({});
    const id = await open("ada");
    expect([await use("bob", id), await use("bob", id, "", "DELETE"), await use("ada", id)]).toEqual([404, 404, 200]);
    expect([await use("ada", id, "", "DELETE"), await use("ada", id)]).toEqual([200, 404]);
  });

  test("are bounded in number, at the cost of the subject that has the most", async () => {
    const { open, use } = await withSessions({ max: 3 });
    const ada = await open("ada");
    const bobs = await Promise.all(Array.from({ length: 20 }, () => open("bob")));
    const statuses = await Promise.all(bobs.filter(Boolean).map((id) => use("bob", id)));
    expect([await use("ada", ada), statuses.filter((status) => status === 200).length]).toEqual([200, 2]);
  });

  test("end when idle, but not in a call", async () => {
    const { open, use, stderr } = await withSessions({ max: 1, idleMs: 300 });
    const id = await open("ada");
    const call = use("ada", id, calling("slow"));
    await vi.waitFor(() => expect(stderr()).toContain("started"), { interval: 5, timeout: 20_000 });
    expect([await open("bob"), await call, await use("ada", id)]).toEqual([undefined, 200, 200]);
    await sleep(900);
    expect(await use("ada", id)).toBe(404);
  });

  test("can be turned off", async () => {
    expect(await (await withSessions({ max: 0 })).open("ada")).toBeUndefined();
  });
});

test("SIGTERM lets a call in flight finish", async () => {
  const { url, stop, stderr } = await startCustom();
  const reply = send(url, calling("slow"), bearer("key-ada"));
  await vi.waitFor(() => expect(stderr()).toContain("started"), { interval: 5, timeout: 20_000 });
  expect([await stop(), (await reply).body]).toEqual([[0, null], expect.stringContaining("finished")]);
});

describe("before it listens, the server refuses", () => {
  const auth = { verify: () => undefined };

  test.each(["0.0.0.0", "::", "192.0.2.1", "shop.example", "127.0.0.1.example", "0"])(
    "the host %s without a token check and a URL",
    (host) => {
      expect(() => publicUrl(host, {})).toThrow(/no token check/);
      expect(() => publicUrl(host, { auth })).toThrow(/server\.url/);
      expect(publicUrl(host, { auth, url: PUBLIC_URL }).href).toBe(PUBLIC_URL);
    },
  );

  test("no loopback host", () => {
    for (const host of ["127.0.0.1", "127.0.0.2", "::1", "[::1]", "LocalHost"]) {
      expect(publicUrl(host, {})).toBeUndefined();
    }
  });

  test("a public URL without a token check, and an unset audience", async () => {
    await expect(startCustom({ auth: null })).rejects.toThrow(/Exit 2: .*server\.auth is not usable/);
    await expect(start("jwt.mjs", { ISSUER: issuer.env.ISSUER })).rejects.toThrow(
      /Exit 2: .*server\.auth\.audience is not set.*environment variable/,
    );
    project.write("open.js", `export const server = { url: "${PUBLIC_URL}" };`);
    const { stderr } = await project.cli(["serve", "--http", "0", "--context", "open.js"], 2);
    expect(stderr).toContain("there is no token check");
  });

  test.each([
    [{ auht: auth }, /"auht".*Did you mean "auth"/],
    [{ auth: { ...auth, audience: "a" } }, /unknown key "audience"/],
    [{ auth: { issuer: "a", audience: "b", jwks: "c", scopes: "orders" } }, /server\.auth\.scopes/],
    [{ sessions: { idleMs: Infinity } }, /server\.sessions\.idleMs/],
    [{ filter: async () => false }, /server\.filter.*not async/],
    [() => ({ auth }), /server is not usable/],
  ])("the settings %j", (server, message) => expect(readContextModule({ server })).rejects.toThrow(message));

  test("a token check that stands among the injected values", () => {
    for (const values of [{ auth }, { server: { auth } }])
      expect(() => refuseMisplacedAuth(values)).toThrow(/server = /);
    expect(() => refuseMisplacedAuth({ auth: { ...auth, signIn() {} } })).not.toThrow();
  });

  test("a token check that is exported beside the default export", async () => {
    const args = [BIN, "serve", "--context", "beside.js"];
    const started = startServer(args, { cwd: project.dir }).then((server) => server.stop("SIGKILL"));
    await expect(started).rejects.toThrow(/Exit 2.*check nothing/s);
  });

  test("a filter outside the settings, unless a tool injects it", () => {
    const filter = () => false;
    expect(() => refuseMisplacedFilter({ filter }, ["userId"])).toThrow(/hide nothing/);
    expect(() => refuseMisplacedFilter({ server: { filter } }, [])).toThrow(/hide nothing/);
    expect(() => refuseMisplacedFilter({ filter }, ["filter"])).not.toThrow();
  });

  test("keys that would be fetched without TLS", () => {
    expect(() => tokenCheck({ issuer: "a", audience: "b", jwks: "http://shop.example/keys" })).toThrow(/https/);
  });
});
