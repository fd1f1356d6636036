// Types that other people wrote. With SURVEY=1, every request type of each package instead of a few.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { globSync } from "tinyglobby";
import { describe, expect, test } from "vitest";
import { issuesOf, shapeOf } from "../../src/validators/live.js";
import { createProject, REPO, tool, tsconfig } from "../support/project.js";
import { compiles, table } from "./support.js";

const NODE = { "tsconfig.json": tsconfig({ types: ["node"] }) };
const MESSAGE = { role: "user", content: [{ type: "text", text: "Hi" }] };

describe("request types", () =>
  table(
    [
      {
        type: "ChatCompletionCreateParams",
        declare: 'import type { ChatCompletionCreateParams } from "openai/resources/chat/completions";',
        accepts: [{ model: "any-model", messages: [MESSAGE], stream: true, metadata: { a: "b" } }],
        rejects: [{ model: "m" }, { model: "m", messages: [{ ...MESSAGE, role: "nobody" }] }],
      },
      {
        type: "CustomerCreateParams",
        declare: 'import type { CustomerCreateParams } from "../../node_modules/stripe/esm/resources/Customers.js";',
        accepts: [{ email: "a@b.co", address: "", metadata: { plan: 1 } }, { address: { city: "Oslo" } }],
        rejects: [{ address: "Oslo" }, { balance: "1" }],
      },
      {
        type: "PutObjectCommandInput",
        declare: 'import type { PutObjectCommandInput } from "@aws-sdk/client-s3";',
        accepts: [{ Bucket: "b", Key: "k", Body: "text", ACL: "private", Expires: "2027-01-01T00:00:00Z" }],
        rejects: [{ ACL: "secret" }, { Expires: "soon" }],
        finds: Array(4).fill("type-left-out value.Body"),
      },
      { type: "Buffer", finds: "unsupported-type value", says: "Uint8Array" },
      { returns: "Buffer", also: ({ native }) => expect(native).toBe("Uint8Array") },
      {
        code: "export function NAME(input: z.infer<typeof order>) {}",
        declare: `import { z } from "zod";
          const order = z.object({ sku: z.string(), size: z.enum(["m", "s"]).optional(), tags: z.array(z.string()) });`,
        accepts: [
          { sku: "a", tags: [] },
          { sku: "a", size: "m", tags: ["b"] },
        ],
        rejects: [{ tags: [] }, { sku: "a", size: "l", tags: [] }],
        inferred: [{ path: "input", library: "zod" }],
      },
    ],
    NODE,
    { packages: true },
  ));

test("a webhook's examples are accepted exactly when the compiler accepts them", async () => {
  const all = createRequire(import.meta.url)("@octokit/webhooks-examples");
  const declared = readFileSync(`${REPO}/node_modules/@octokit/webhooks-types/schema.d.ts`, "utf8");
  const wanted = ({ name }) =>
    process.env.SURVEY ? declared.includes(`\n  ${name}: `) : ["star", "label"].includes(name);
  const events = all.filter(wanted);
  const head = 'import type { EventPayloadMap as Events } from "@octokit/webhooks-types";';
  const sources = events.map(({ name }) => tool(`export function on_${name}(n: 1, value: Events["${name}"]) {}`));
  const trials = events.flatMap(({ name, examples }) => examples.map((value) => ({ name, value })));
  const lines = trials.map(
    ({ name, value }, at) => `export const v${at}: Events["${name}"] = ${JSON.stringify(value)};`,
  );
  const project = createProject({ "src/tools.ts": [head, ...sources].join("\n") }, { packages: true });

  const { tools, findings } = await project.read();
  expect(findings).toEqual([]);
  const assignable = await compiles(project, head, lines);
  const shapes = new Map(
    tools.map(({ name, input }) => [name.slice("on_".length), { input, check: shapeOf(input).check }]),
  );
  const accepted = trials.map(({ name, value }) => shapes.get(name).check({ n: 1, value }));
  const differences = trials.flatMap(({ name, value }, at) =>
    accepted[at] === assignable[at] ? [] : { name, issues: issuesOf(shapes.get(name).input, { n: 1, value }) },
  );
  if (process.env.SURVEY)
    console.log(events.length, "events,", trials.length, "examples,", accepted.filter(Boolean).length, "accepted");
  expect(differences).toEqual([]);
  expect(accepted).toContain(true);
}, 600_000);

test.runIf(process.env.SURVEY).each([
  ["openai", "resources/**/*.d.mts", /^export (?:interface|type) (\w+Params)\b(?!<)/gm],
  ["stripe", "esm/resources/**/*.d.ts", /^export interface (\w+Params)\b/gm],
  ["@aws-sdk/client-s3", "dist-types/models/*.d.ts", /^export interface (\w+Request)\b/gm],
])(
  "every request type of %s",
  async (name, files, pattern) => {
    const root = `${REPO}/node_modules/${name}`;
    const types = globSync(files, { cwd: root }).flatMap((file) => {
      const from = `../../node_modules/${name}/${file.replace(/\.d\.(m?)ts$/, ".$1js")}`;
      return [...readFileSync(`${root}/${file}`, "utf8").matchAll(pattern)].map(
        ([, type]) => `import("${from}").${type}`,
      );
    });
    const source = types.map((type, at) => tool(`export function t${at}(input: ${type}) {}`)).join("\n");
    const { tools, findings } = await createProject({ ...NODE, "src/tools.ts": source }, { packages: true }).read();
    for (const { input } of tools) shapeOf(input);
    const reasons = findings.map(
      ({ code, message }) => `${code}: ${message.replace(/^.*? has the type/, "").slice(0, 120)}`,
    );
    const counts = [...new Set(reasons)].map((reason) => `${reasons.filter((one) => one === reason).length} ${reason}`);
    console.log([`${name}: ${tools.length} of ${types.length} types`, ...counts].join("\n"));
    expect(findings.filter(({ code }) => !["type-left-out", "unsupported-type"].includes(code))).toEqual([]);
  },
  600_000,
);
