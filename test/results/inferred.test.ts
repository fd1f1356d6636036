import { beforeAll, describe, expect, test } from "vitest";
import { createProject, OUT, tool, tsconfig } from "../support/project.js";

const STORE = `export interface Person { id: string; name: string }
export interface Staff extends Person { desk: number }
const row = { id: "1", name: "Ada", desk: 3, salary: 5 };
export const load = (): Person => row;
export const loadStaff = (): Staff => row;
export class Table { private rows: Person[] = [row]; all() { return this.rows; } }
export const table = new Table();`;

const GUARDS = `import type { Person, Staff } from "./store.js";
export const isStaff = (person: Person): person is Staff => "desk" in person;
export function assertStaff(person: Person): asserts person is Staff {}
export function fail(): never { throw new Error(); }`;

const PERSON = { id: "1", name: "Ada" };
const STAFF = { ...PERSON, desk: 3 };

/** A function's body, what is sent, and the findings. */
const BODIES = [
  ["const person = load(); return { person };", { person: PERSON }],
  ["const { name, ...rest } = load(); return rest;", { id: "1" }],
  ["let found; found = load(); return found;", PERSON],
  ["const all = []; for (const one of table.all()) all.push(one); return all;", [PERSON]],
  ["const one = load(); if (isStaff(one)) return one; throw new Error();", STAFF],
  ["const one = load(); const ok = isStaff(one); if (!ok) throw new Error(); return one;", STAFF],
  ["const one = load(); assertStaff(one); return one;", STAFF],
  ['return (await import("./store.js")).loadStaff();', STAFF],
  ["return [load()].find(({ id }) => id === '2');", null],
  ["return { person: table.all().at(0) ?? {} };", { person: PERSON }],
  ["return table.all().at(9) || {};", {}],
  ["if (table.all().length === 0) return {}; return Promise.resolve(load());", PERSON],
  ["const find = (at: number) => (at ? load() : {}); return [0, 1].map(find);", [{}, PERSON]],
  [
    "const find = () => table.all().at(9) ?? {}; const staff = { ...load(), desk: 3 }; return table ? staff : find();",
    STAFF,
  ],
  ["const none = {}; return [none, table.all().at(0) ?? none];", [{}, PERSON]],
  ["let found = {}; try { found = load(); } catch {} return { found };", { found: PERSON }],
  ["const { first = {} } = { first: table.all().at(0) }; return first;", PERSON],
  ["return Promise.resolve(load()).catch(() => ({}));", PERSON],
  ["const one = table.all().at(0) ?? {}; void String(one); return one;", PERSON],
  ["return (table ? { ...load(), name: null as never as string } : undefined) ?? {};", { id: "1", name: null }],
  ["return { data: (JSON.parse('{\"a\":1}') as unknown) ?? {} };", { data: { a: 1 } }],
  ["const out = {}; Object.assign(out, { a: 1 }); return table ? out : load();", { a: 1 }],
  ["const out = table.all().at(9) ?? {}; (out as Record<string, number>)['a'] = 1; return out;", { a: 1 }],
  ["return ['a'].reduce((all, key) => ({ ...all, [key]: 1 }), table.all().at(9) ?? {});", { a: 1 }],
  ["return table.all().reduce((all, one) => ({ ...all, [one.id]: one }), {});", { 1: PERSON }],
  ["const out = { found: {} }; out.found = load(); return out;", { found: PERSON }],
  [
    "const out = { found: {} }; if (!table) out.found = load(); (out.found as Record<string, number>)['a'] = 1; return out;",
    { found: { a: 1 } },
  ],
  ["const ok = <T>(data?: T) => ({ data: data ?? {} }); return ok(load());", { data: PERSON }],
  ["const ok = <T>(data?: T) => data ?? {}; const all = <U>(one: U) => ok(one); return all({ a: 1 });", { a: 1 }],
  [
    "class Box<T> { one?: T; get() { return this.one ?? {}; } } const box: Box<{ a: number }> = new Box(); box.one = { a: 1 }; return [box.get(), new Box<{ b: 1 }>().get()];",
    [{ a: 1 }, {}],
  ],
  [
    "function rest<T extends { id: string }>(one?: T) { if (!one) return {}; const { id, ...others } = one; return others; } return rest(load());",
    { name: "Ada" },
  ],
  [
    "const ok = <T>(data?: T) => data ?? {}; return Promise.resolve({ a: 1 }).then(ok).catch(() => ok({ b: 2 }));",
    { a: 1 },
  ],
  ["const one = [{ a: 1 }].at(0) ?? {}; return table ? { ...one, b: 2 } : one;", { a: 1, b: 2 }],
  ["return table ? { ...load(), ...(table ? { a: 1 } : {}) } : {};", { ...PERSON, a: 1 }],
  ["const [first = {}] = table.all(); return first;", PERSON],
  ["let out = {}; out = { ...out, a: 1 }; out = { ...out, b: 2 }; return out;", { a: 1, b: 2 }],
  ...[
    "let out = {}; [1].forEach((a) => { out = { a }; });",
    "const out = {}; const alias = out as { a?: number }; alias.a = 1;",
    "const blank = () => ({}); const out = blank(); Object.assign(out, { a: 1 });",
    "const all = new Map([['a', {}]]); all.set('a', { a: 1 }); const out = all.get('a');",
    "const make = () => ({ data: {} }); const made = make(); if (!table) made.data = { b: 1 }; Object.assign(made.data, { a: 1 }); const out = made.data;",
    "let out = {}; ({ out } = { out: { a: 1 } });",
    "const take = ({ meta = {} }) => meta; const out = take({ meta: { a: 1 } });",
  ].map((filling) => [`${filling} return table ? out : { error: 'none' };`, { a: 1 }]),
  ["return table.all().at(0) ?? Object.freeze({});", PERSON],
  ["return Promise.resolve(table.all().at(0) ?? ({} as const));", PERSON],
  ["const key: string = 'name'; return { ...load(), [key]: 'Eve' };", { id: "1", name: "Eve" }],
  ["return [{ a: 1 }, { b: 2 }].reduce((all, one) => ({ ...all, ...one }), {});", { a: 1, b: 2 }],
  ["return ['a'].reduce((all, key) => ({ ...all, [key]: 1 }), {});", { a: 1 }],
  [
    "try { return fail(); } catch (error) { return { why: error instanceof Error ? error.name : 'odd' }; }",
    { why: "Error" },
  ],
  [
    "return { vector: new Float32Array([0.5]), at: new Date(0), big: 2n };",
    { vector: [0.5], at: "1970-01-01T00:00:00.000Z", big: "2" },
  ],
  ["return new (class { kept = 1; other = 2; toJSON() { return { person: load() }; } })();", { person: PERSON }],
  ["return { id: 1, later: Promise.resolve(load()), weak: new WeakRef(load()) };", { id: 1 }, "result-not-described"],
  ["return Object.assign(new EventTarget(), load());", PERSON],
  ["return { id: 1, rows: (async function* () { yield load(); })() };", { id: 1 }, "result-not-described"],
  [
    "class Id { id = 'raw'; toJSON() { return 'a1'; } } return [new Id(), load()] as (Id | { id: string })[];",
    ["a1", { id: "1" }],
  ],
  [
    "const byId: Record<string, ReturnType<typeof load>> = { a: load() }; const some = { ...byId, n: 1 }; return { ...some, m: 2 };",
    { a: PERSON, n: 1, m: 2 },
  ],
  ["return [Promise.resolve(load())];", "invalid_result", "result-not-described"],
  ['return new Response("x");', "invalid_result", "result-not-described"],
  ['return { ok: false, error: new Error("none") };', { ok: false, error: { name: "Error" } }, "result-holds-error"],
  ['return Object.assign(new Error("none"), load());', { name: "Ada", id: "1" }, "result-holds-error"],
  ['return { error: new ToolError("none") };', { error: { name: "ToolError", message: "none" } }],
  ["return registry.tools.slice(0, 1).map(() => 1);", [1]],
];

describe("a result with no written type", () => {
  const state = {};
  beforeAll(async () => {
    const files = BODIES.map(([body], at) => [
      `src/case${at}.ts`,
      `import { registry, ToolError } from "./generated/tools/index.js";
import { assertStaff, fail, isStaff } from "./guards.js";
import { load, table } from "./store.js";
${tool(`export async function f${at}() { ${body} }`)}`,
    ]);
    const project = createProject({ "src/store.ts": STORE, "src/guards.ts": GUARDS, ...Object.fromEntries(files) });
    state.built = await project.generate();
    state.registry = (await project.load()).registry.configure({ onError() {} });
  });

  test.each(BODIES.map((row, at) => [row[0], row[1], row[2], `f${at}`]))("%s", async (_, expected, code, name) => {
    const { data, error } = await state.registry.execute({ name, args: {} });
    expect(error?.kind ?? data).toEqual(expected);
    const codes = state.built.findings.filter((one) => one.tool === name).map((one) => one.code);
    expect([...new Set(codes)]).toEqual(code ? [code] : []);
  });
});

async function filesRead(project) {
  const { observations, findings } = await project.read();
  expect(findings).toEqual([]);
  const texts = Object.keys(observations).filter((key) => /^text:.*\.ts$/.test(key));
  return texts.map((key) => key.slice(`text:${project.dir}/src/`.length)).sort();
}

test.each([
  ["await audit(); const found = load(); await audit(found); return found;", []],
  ["audit(); return load();", []],
  ["return service.find();", ["service.ts"]],
  ["const one = load(); if (!isStaff(one)) throw 0; return one;", ["guards.ts"]],
  ["if (Math.random()) return load(); fail();", ["guards.ts"]],
])("only what the return expressions reach is loaded: %s", async (body, more) => {
  const project = createProject({
    "src/tools.ts": `import { audit } from "./audit.js";\nimport { fail, isStaff } from "./guards.js";
import { service } from "./service.js";\nimport { load } from "./store.js";\n${tool(`export async function f() { ${body} }`)}`,
    "src/service.ts": `import { audit, Client } from "./audit.js";\nimport { load } from "./store.js";
class Service { private client = new Client(); find() { return load(); } other() { return audit(this.client); } }
export const service = new Service();`,
    "src/audit.ts": "export class Client {}\nexport const audit = (_?: unknown) => 1;",
    "src/store.ts": STORE,
    "src/guards.ts": GUARDS,
  });
  expect(await filesRead(project)).toEqual([...more, "store.ts", "tools.ts"]);
});

test("a method's result is inferred through its instance", async () => {
  const project = createProject({
    "src/store.ts": STORE,
    "src/tools.ts": `import type { Table } from "./store.js";
export class People { constructor(private table: Table) {}\n${tool("list() { return this.table.all(); }")} }`,
  });
  expect((await project.read()).tools[0].output.items.required).toEqual(["id", "name"]);
});

test("a change far behind the return expression is seen through the cache", async () => {
  const project = createProject({
    "src/tools.ts": `import { outer } from "./outer.js";\n${tool("export function f() { return outer(); }")}`,
    "src/outer.ts":
      'import { inner } from "./inner.js";\nexport function outer() { const row = inner(); return { row }; }',
    "src/inner.ts": 'export const inner = () => ({ id: "1" });',
  });
  await project.command([]);
  project.edit("src/inner.ts", 'id: "1"', 'id: "1", salary: 5');
  expect((await project.cli(["check"], 1)).text).toContain("salary");
  await project.command([]);
  expect(project.manifest().tools[0].outputSchema.properties.row.required).toEqual(["id", "salary"]);
});

test.each([
  ["a missing module", 'import { load } from "./gone.js";', "{ row: load() }", "load"],
  ["a spread of one", 'import { row } from "not-installed";', "{ ...row, n: 1 }", "row"],
  ["a callee's written type", "declare function load(): Gone;", "[load()]", "Gone"],
  ["a property that is not there", "const row = { id: 1 };", "{ id: row.di }", "cannot work out"],
])("an inferred type that does not resolve is an error: %s", async (_, preamble, result, says) => {
  const { findings } = await createProject(`${preamble}\n${tool(`export function f() { return ${result}; }`)}`).read();
  expect(findings).toMatchObject([{ code: "unresolved-type", message: expect.stringContaining(says) }]);
});

test("a missing name that cannot change the type is no error", async () => {
  const { findings, tools } = await createProject(
    tool("export function f() { return { pid: Number(gone.pid) }; }"),
  ).read();
  expect([findings, tools[0].output.properties]).toEqual([[], { pid: { type: "number" } }]);
});

test("code that is checked loosely still builds, and loses no data", async () => {
  const project = createProject({
    "tsconfig.json": tsconfig({ allowJs: true, strict: false, exactOptionalPropertyTypes: false }),
    "node_modules/plain/package.json": '{ "name": "plain", "type": "module", "main": "index.js" }',
    "node_modules/plain/index.js": "export const find = () => ({ id: 1 });",
    "src/more.js": tool("export function grown() { const out = { a: 1 }; out.b = 2; return out; }"),
    "src/tools.ts": `import { find } from "plain";
${tool('export function fill() { const out = { rows: [], last: null, more: {} }; out.rows.push(1); out.last = "a"; out.more["k"] = 2; return out; }')}
${tool('export function caught() { try { throw new Error("no"); } catch (error) { return { why: error.message }; } }')}
${tool("export function untyped() { return find(); }")}`,
  });
  expect((await project.generate()).findings).toEqual([]);
  const { registry } = await project.load(`${OUT}/index.ts`);
  const messages = await registry.executeAll(
    ["fill", "caught", "untyped", "grown"].map((name) => ({ name, args: {} })),
  );
  expect(messages.map(({ data }) => data)).toEqual([
    { rows: [1], last: "a", more: { k: 2 } },
    { why: "no" },
    { id: 1 },
    { a: 1, b: 2 },
  ]);
});
