// An override on top of a schema from a library, which would otherwise be the only judge of a call.
import { beforeAll, expect, test } from "vitest";
import { z } from "zod";
import { createProject, tool } from "../support/project.js";

const SOURCE = `
import * as v from "valibot";
import { z } from "zod";
import { z as z3 } from "zod/v3";
export const Ticket = z.object({ project: z.string().default("c"), due: z.coerce.date().optional(), size: z.coerce.number().optional() });
export const Change = z.discriminatedUnion("kind", [z.object({ kind: z.literal("move"), project: z.string() }), z.object({ kind: z.literal("close") })]);
const current = () => "c";
export const Fresh = z.object({ project: z.string().default(current) });
export const Fresh3 = z3.object({ project: z3.string().default(current) });
export const Caught = z.object({ project: z.string().optional().catch("c") });
export const FreshV = v.object({ project: v.optional(v.string(), current) });
export const Row = z.object({
  project: z.string(),
  /** @hidden */
  key: z.string().default(current).transform((text) => text.toUpperCase()),
  extra: z.number(),
});
${tool("export function fresh(input: z.infer<typeof Fresh>): string { return input.project; }")}
${tool("export function fresh3(input: z3.infer<typeof Fresh3>): string { return input.project; }")}
${tool("export function caught(input: z.infer<typeof Caught>): string { return `${input.project}`; }")}
${tool("export function freshV(input: v.InferOutput<typeof FreshV>): string { return input.project; }")}
${tool("export function picked(input: Pick<z.infer<typeof Fresh>, 'project'>): string { return input.project; }")}
${tool("export function plain(project: string = current()): string { return project; }")}
${tool("export function apart({ project = current() }: { project?: string }): string { return project; }")}
${tool("export function omitted(row: Omit<z.infer<typeof Row>, 'extra'>): string { return row.project + row.key; }")}
${tool("export function omittedIn(rows: Omit<z.infer<typeof Row>, 'extra'>[]): string { return rows[0]!.key; }")}
export const Name = z.string().min(1);
${tool("export function whole(ticket: z.infer<typeof Ticket>): string { return ticket.project; }")}
${tool("export function listed(tickets: z.infer<typeof Ticket>[], note?: string): string { return note ?? tickets[0]!.project; }")}
${tool("export function either(change: z.infer<typeof Change>): string { return 'project' in change ? change.project : change.kind; }")}
${tool("export function single(project: z.infer<typeof Name>): string { return project; }")}
`;

let out = {};
beforeAll(async () => {
  const project = createProject(SOURCE, { packages: true });
  await project.generate();
  await project.compile("--noEmit");
  out = await project.load();
});

const REFUSED = "invalid_arguments";

test.each([
  ["whole", "project", { project: "a" }, "a"],
  ["whole", "project", { project: "A" }, "a"],
  ["whole", "project", { project: "c" }, REFUSED],
  ["whole", "project", {}, REFUSED],
  ["whole", "project", { project: "a", due: "2027-03-01", size: "007" }, "a"],
  ["whole", "project", { project: "c", due: "2027-03-01" }, REFUSED],
  ["listed", "tickets.project", { tickets: [{ project: "b", due: "2027-03-01" }] }, "b"],
  ["listed", "tickets.project", { tickets: [{ project: "b" }, { project: "c" }] }, REFUSED],
  ["either", "change.project", { change: { kind: "move", project: "a" } }, "a"],
  ["either", "change.project", { change: { kind: "move", project: "c" } }, REFUSED],
  ["either", "change.project", { change: { kind: "close" } }, "close"],
  ["single", "project", { project: "a" }, "a"],
  ["single", "project", { project: "c" }, REFUSED],
])("%s, with an enum on %s, takes %j as %s", async (name, path, args, outcome) => {
  const registry = out.registry.override(name, { parameters: { [path]: { enum: ["a", "b"] } } });
  const { error, content } = await registry.execute({ name, args });
  expect(error?.kind ?? content).toBe(outcome);
});

test.each(["fresh", "fresh3", "caught", "freshV", "picked", "plain", "apart", "defined"])(
  "a default that %s computes cannot get round an enum",
  async (name) => {
    const defaults = ["a"];
    const schema = z.object({ project: z.string().default(() => defaults.pop() ?? "c") });
    const all = out.registry.add(
      out.defineTool({ name: "defined", description: "Say.", schema, func: (args) => args.project }),
    );
    const narrowed = all.override(name, { parameters: { project: { enum: ["a", "b"] } } });
    const outcome = (registry, args) =>
      registry.execute({ name, args }).then(({ error, content }) => error?.kind ?? content);
    expect(narrowed.get(name).inputSchema.required).toEqual(["project"]);
    expect([await outcome(narrowed, {}), await outcome(narrowed, { project: "b" })]).toEqual([REFUSED, "b"]);
    expect(await outcome(all, {})).not.toBe(REFUSED);
    expect(JSON.stringify(all.get(name).inputSchema)).not.toMatch(/comput/i);
  },
);

test("a hidden property gets its schema's default under Omit, and cannot be sent", async () => {
  const told = async (name, args) => (await out.registry.execute({ name, args })).content;
  expect([await told("omitted", { project: "a" }), await told("omittedIn", { rows: [{ project: "a" }] })]).toEqual([
    "aC",
    "C",
  ]);
  expect(await told("omitted", { project: "a", key: "x" })).toMatch(/key/);
  expect(JSON.stringify(out.registry.get("omitted").inputSchema)).not.toContain("key");
});
