// Two bundles behind nginx, round robin, all on loopback. It needs nginx: `apt-get install nginx`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { connectWith, INITIALIZE, send, startIssuer, startServer } from "../test/serve/servers.js";
import { listen } from "../test/support/loopback.js";
import { createProject, tool } from "../test/support/project.js";

const probe = createServer();
const { port } = new URL(await listen(probe));
await once(probe.close(), "close");
const url = new URL(`http://127.0.0.1:${port}/mcp`);

const project = createProject(
  {
    "src/forms.ts": `import type { Elicit } from "./generated/tools/index.js";
      ${tool(
        `export async function pay(elicit: Elicit<{ account: string }>): Promise<string> {
          const [from, to] = [await elicit("From which account?"), await elicit("To which account?")];
          return \`\${from?.account} to \${to?.account}\`;
        }`,
        "@requiresApproval",
      )}`,
  },
  { from: "hosted", packages: true },
);
await project.cli(["bundle", "--context", "src/hosting.ts"]);
const issuer = await startIssuer(url.href);
const env = { ...issuer.env, TOOLCAST_STATE_KEY: "the same for both, and long enough" };
const bundles = await Promise.all([0, 1].map(() => startServer(["dist/server.mjs"], { cwd: project.dir, env })));

// The documented file, with free ports and a header that tells which process answered.
const site = project
  .text("nginx.conf")
  .replace(
    /:(3001|3002|8080);/g,
    (_, old) => `:${{ 3001: bundles[0].url.port, 3002: bundles[1].url.port, 8080: port }[old]};`,
  );
const folders = ["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((name) => `${name}_temp_path ${name};`);
project.write(
  "nginx/main.conf",
  `daemon off; master_process off; pid nginx.pid; events {}
  http { access_log off; ${folders.join(" ")} add_header x-upstream $upstream_addr always; ${site} }`,
);
const nginx = spawn("nginx", ["-p", project.path("nginx"), "-c", "main.conf", "-e", "error.log"], {
  env: { PATH: `${process.env.PATH}:/usr/sbin` },
  stdio: "inherit",
});
afterAll(async () => {
  nginx.kill();
  issuer.stop();
  await Promise.all(bundles.map((bundle) => bundle.stop()));
});
await once(nginx, "spawn");
await vi.waitFor(() => send(url, INITIALIZE), 20_000);

async function open(answers = []) {
  const upstreams = [];
  const onResponse = ({ headers }) => upstreams.push(headers.get("x-upstream"));
  const client = await connectWith(await issuer.token(), url, { onResponse, answer: () => answers.shift() });
  onTestFinished(() => client.close());
  await client.listTools();
  upstreams.length = 0;
  return { upstreams, call: (name, args = {}) => client.callTool({ name, arguments: args }) };
}

test("a client without a token is led to the issuer", async () => {
  const { status, headers } = await send(url, INITIALIZE);
  const [, metadata] = /resource_metadata="(.+?)"/.exec(headers["www-authenticate"]);
  expect([status, new URL(metadata).origin]).toEqual([401, url.origin]);
  expect(await (await fetch(metadata)).json()).toMatchObject({
    resource: url.href,
    authorization_servers: [env.ISSUER],
  });
});

test("calls take turns between the processes", async () => {
  const { call } = await open();
  const replies = [await call("whoami"), await call("whoami")].map((reply) => reply.structuredContent);
  expect(replies).toEqual(expect.arrayContaining(bundles.map(({ pid }) => ({ userId: "ada", pid }))));
});

test.each([true, false])("one process asks for approval, and the other follows the answer %s", async (approve) => {
  const { call, upstreams } = await open([{ approve }]);
  expect((await call("refund", { orderId: 7 })).content[0].text === "Refunded order 7.").toBe(approve);
  expect([upstreams.length, new Set(upstreams).size]).toEqual([2, 2]);
});

test("an approval and two forms are filled in across the processes", async () => {
  const { call, upstreams } = await open([{ approve: true }, { account: "savings" }, { account: "current" }]);
  expect((await call("pay")).content[0].text).toBe("savings to current");
  expect(upstreams).toHaveLength(4);
  expect(upstreams.filter((one, index) => one === upstreams[index - 1])).toEqual([]);
});

test("the load goes on when one process is killed", async () => {
  const CLIENTS = 8;
  const clients = await Promise.all(Array.from({ length: CLIENTS }, () => open()));
  const [killed, survivor] = bundles;
  const answered = [];
  let lost = 0;
  const load = clients.map(async ({ call }) => {
    while (answered.length < 600 && lost <= CLIENTS) {
      const reply = await call("whoami").catch(() => void lost++);
      if (reply && answered.push(reply.structuredContent.pid) === 200) await killed.stop("SIGKILL");
    }
  });
  await Promise.all(load);
  // nginx does not repeat a POST that it has sent, so each client may lose the call that it had in flight.
  expect(lost).toBeLessThanOrEqual(CLIENTS);
  expect(new Set(answered.slice(0, 200))).toEqual(new Set([killed.pid, survivor.pid]));
  expect(new Set(answered.slice(-300))).toEqual(new Set([survivor.pid]));
});
