import { test } from "vitest";
import { createProject, tool } from "../support/project.js";

const TOOLS = `
export interface Db { query(): void }
export type Json = string | number | null | Json[] | { [key: string]: Json };
export type Expr = string | ["not", Expr];
${tool("export function greet(name: string, loud = false): string { return loud ? name : ''; }")}
${tool("export function add(a: number, b: string): number { return a + b.length; }")}
${tool("export function paint(colour: 'red' | 'blue'): string { return colour; }")}
${tool("export async function mine(id: string, db: Db): Promise<string[]> { db.query(); return [id]; }", "@injected id from auth.user.id", "@injected db")}
${tool("export function local(signal: AbortSignal, locale?: string): unknown[] { return [signal, locale]; }", "@injected locale")}
${tool("export function plan(at: Date, rows: { ids: Set<bigint>; pair?: [URL, number] }[], stock?: Map<string, Date>, byId?: Map<number, string>, data?: Json, expr?: Expr, other?: unknown): unknown[] { return [at, rows, stock, byId, data, expr, other]; }")}
`;

const USE = `
import { z } from "zod";
import * as out from "./generated/tools/index.js";
import type { AnyTool, Middleware, Registry, ToolCall } from "./generated/tools/index.js";
import type { Db } from "./tools.js";

const { addTool, createRegistry, defineTool, greetTool, localTool, mineTool, paintTool, planTool, registry } = out;
declare const call: ToolCall;
declare const db: Db;
const auth = { user: { id: "u" } };
class Request { auth = auth; get db(): Db { return db; } }
class Unrelated { other = 1; }

// Arguments
greetTool.invoke("Ada");
paintTool.invoke("red");
// @ts-expect-error: not one of the colours
paintTool.invoke("green");
// @ts-expect-error: two properties are required
addTool.invoke("a");
// @ts-expect-error: there is no such argument
greetTool.invoke({ name: "a", lout: true });
planTool.invoke({ at: new Date(), rows: [{ ids: new Set([1n]), pair: [new URL("a:"), 1] }], stock: new Map(), other: { a: 1 } });
planTool.invoke({ at: "", rows: [{ ids: ["1"], pair: ["a:", 1] }], stock: { a: "" }, byId: [[1, "a"]], data: [{ a: [1] }], expr: ["not", ["not", ["not", "a"]]] });
// @ts-expect-error: a number is no form of a Date
planTool.invoke({ at: 1, rows: [] });
// @ts-expect-error: a number is no form of a bigint
planTool.invoke({ at: "", rows: [{ ids: [1] }] });
const checked = planTool.validate({});
if (checked.ok) checked.value.at satisfies Date;

// Contexts
mineTool.invoke({}, { auth, db }) satisfies Promise<string[]>;
registry.execute(call, { auth: { user: { id: "u", name: "extra" } }, db, extra: 1, signal: new AbortController().signal });
registry.executeAll([call], new Request());
greetTool.invoke("a", new Unrelated());
greetTool.invoke("a", { approve: ({ args }) => args["name"] === "a" });
localTool.invoke({});
// @ts-expect-error: a locale is a string
localTool.invoke({}, { locale: 1 });
// @ts-expect-error: the context is required
registry.execute(call);
// @ts-expect-error: db is missing
registry.execute(call, { auth, extra: 1 });
// @ts-expect-error: an id is a string
registry.execute(call, { auth: { user: { id: 1 } }, db });

// Composition
registry.with({ db, extra: 1 }).execute(call, { auth });
registry.with({ db }).with({ auth }).filter((one) => one.readOnly).configure({ timeout: 1 }).execute(call);
registry.with(new Request()).execute(call);
// @ts-expect-error: auth is still needed
registry.with({ db }).execute(call);
// @ts-expect-error: that is no Db
registry.with({ db: 1 });
registry.pick("greet", "local").execute(call);
registry.pick("greet").tools[0]?.invoke("Ada");
registry.with({ db }).pick("mine").execute(call, { auth });
// @ts-expect-error: the picked tool still needs its context
registry.pick("mine").execute(call);
// @ts-expect-error: there is no such tool
registry.pick("gret");
const general: Middleware = (given, next) => next(given);
registry.with({ db }).configure({
  middleware: [general, (given, next, context) => (context.db.query(), next(given))],
  approve: (_call, context) => context.auth.user.id === "u",
  onError: (error, failed, context) => [error, failed.name, context["requestId"]],
});
createRegistry([greetTool, addTool]).execute(call);
createRegistry([]).execute(call);
// @ts-expect-error: one of the tools needs a context
createRegistry([greetTool, mineTool]).execute(call);

// Tools made at run time
const measure = defineTool({
  name: "measure",
  description: "Measure.",
  schema: z.object({ text: z.string().transform((text) => text.length), unit: z.string().default("") }),
  func: async ({ text, unit }) => text.toFixed() + unit.trim(),
});
measure.invoke({ text: "a" }) satisfies Promise<string>;
// @ts-expect-error: invoke takes the schema's input
measure.invoke({ text: 1 });
const shout = defineTool({ name: "shout", description: "Shout.", schema: greetTool.schema, func: ({ name }) => name.toUpperCase() });
const mixed = createRegistry([...registry.tools, measure, shout]);
mixed.pick("shout", "measure").execute(call);
// @ts-expect-error: the generated tools still need their context
mixed.execute(call);

// What targets rely on
declare function bindTools<Tools extends AnyTool, Needs>(given: Registry<Tools, Needs>): Needs;
bindTools(registry).db.query();
bindTools(mixed.with({ db })).auth.user.id.trim();
registry.with({ db, auth }) satisfies Registry;
registry.pick("greet") satisfies Registry;
registry satisfies Registry<AnyTool, { db: Db; auth: typeof auth }>;
declare const some: Registry<AnyTool, { db: Db }>;
// @ts-expect-error: tools that are not known by name keep the registry's needs
some.pick("any").execute(call);
`;

test("arguments, contexts and registries are typed", async () => {
  const project = createProject({ "src/tools.ts": TOOLS, "src/use.ts": USE }, { packages: true });
  await project.generate();
  await project.compile("--noEmit");
});
