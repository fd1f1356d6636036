// What `migrate` does about tools that not every caller is offered.
import { expect, test } from "vitest";
import { migrate, projectWith } from "./support.js";

const SDK = 'import { McpServer } from "@modelcontextprotocol/server";\n';
const MAKE = 'new McpServer({ name: "test", version: "1.0.0" })';

/** `ADD(name)` registers a tool on `server`, and `ADD(name, other)` on another expression. */
const source = (text) =>
  SDK +
  text
    .replaceAll("MAKE", MAKE)
    .replace(
      /ADD\((\w+)(?:, ([\w.]+))?\)/g,
      (_, name, server = "server") =>
        `${server}.registerTool("${name}", { description: "Do it." }, async () => ({ content: [] }));`,
    );
const projectOf = (files) =>
  projectWith(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, source(text)])));
const withCode = (findings, wanted) => findings.filter(({ code }) => code === wanted);

// The name of each tool says whether it is registered only under a condition.
const WAYS = {
  "src/ways.ts": `export interface Plugin { register(server: McpServer): void }
    export default function (server: McpServer) { ADD(if_default) }
    export function renamed(server: McpServer) { ADD(if_renamed) }
    export function reexported(server: McpServer) { ADD(if_reexported) }
    export function dynamic(server: McpServer) { ADD(if_dynamic) }
    export function dynamicRenamed(server: McpServer) { ADD(if_dynamic_renamed) }
    export function overloaded(server: McpServer): void;
    export function overloaded(server: McpServer, _?: number) { ADD(if_overloaded) }
    export const checked = ((server) => { ADD(if_checked) }) satisfies Plugin["register"];
    export function aliased(server: McpServer) { ADD(if_aliased) }
    export function bound(server: McpServer) { ADD(if_bound) }
    export function passed(server: McpServer) { ADD(if_passed) }
    export function tabled(server: McpServer) { ADD(if_tabled) }
    export function picked(server: McpServer) { ADD(if_picked) }
    export function skipped(server: McpServer) { ADD(if_skipped) }
    export function unpacked(app: { server: McpServer }) { const server = app.server; ADD(if_unpacked) }
    export const plugin: Plugin = { register(server) { ADD(if_object) } };
    export class Admin { constructor(server: McpServer) { ADD(if_constructor) } }
    export class Base { constructor(server: McpServer) { ADD(if_inherited) } }
    export class Derived extends Base {}
    export class Parent { constructor(server: McpServer) { ADD(if_super) } }
    export class Child extends Parent { constructor(_: number, server: McpServer) { super(server); } }
    export class Module implements Plugin { register(server: McpServer) { ADD(if_interface) } }
    export class Hidden { #add(server: McpServer) { ADD(if_private) } run(server: McpServer, isOn: boolean) { if (isOn) this.#add(server); } }
    export class Pushed implements Plugin { register(server: McpServer) { ADD(if_pushed) } }

    export function always(server: McpServer) { ADD(always_renamed) }
    export function listed(server: McpServer) { ADD(always_listed) }
    export function each(server: McpServer) { ADD(always_each) }
    export function beside(server: McpServer) { ADD(always_beside) }
    export class Tools { static version = 1; constructor(server: McpServer) { ADD(always_constructor) } }
    export class Keeper { constructor(private server: McpServer) { this.setUp(); } setUp() { ADD(always_kept, this.server) } }
    export class App { server: McpServer; constructor() { this.server = MAKE; this.setUp(); } setUp() { ADD(always_own, this.server) } }
    export class Own extends McpServer { constructor() { super({ name: "own", version: "1" }); ADD(always_this, this) } }`,
  "src/loops.ts": `const server = MAKE;
    const isOn = !!process.env.ON;
    const indexed = [(server: McpServer) => { ADD(always_indexed) }];
    for (let i = 0; i < indexed.length; i++) indexed[i]!(server);
    const later = [(server: McpServer) => { ADD(if_from_second) }];
    for (let i = 1; i < later.length; i++) later[i]!(server);
    const stepped = [(server: McpServer) => { ADD(if_stepped_over) }];
    for (let i = 0; i < stepped.length; i++) { if (isOn) i++; stepped[i]!(server); }
    const keyed = { one(server: McpServer) { ADD(always_keyed) }, none() {} };
    for (const key of Object.keys(keyed) as (keyof typeof keyed)[]) keyed[key](server);
    const some = { one(server: McpServer) { ADD(if_other_keys) }, none() {} };
    for (const key of Object.keys(process.env) as (keyof typeof some)[]) some[key](server);
    const tested = { one(server: McpServer) { ADD(if_key_tested) }, none() {} };
    for (const key in tested) if (process.env[key]) tested[key as keyof typeof tested](server);
    for (const add of [(server: McpServer) => { ADD(always_switch) }]) { add(server); switch (add.name) { case "": break; } }
    for (const add of [(server: McpServer) => { ADD(if_switch) }]) { switch (isOn) { case true: continue; } add(server); }
    outer: for (const add of [(server: McpServer) => { ADD(if_label) }]) { while (isOn) break outer; add(server); }
    export function untilOn() { for (const add of [() => {}, (server: McpServer) => { ADD(if_returned) }]) { add(server); if (isOn) return; } }

    const modules = [{ name: "a", add(server: McpServer) { ADD(always_inspected) } }];
    for (const one of modules) one.add(server);
    if (isOn) console.error(modules, JSON.stringify(modules));
    export const help = (name: string) => modules.find((one) => one.name === name)?.name;
    export function has(name: string) { const found = modules.find((one) => one.name === name); return !found; }
    const found = [{ name: "a", add(server: McpServer) { ADD(if_found) } }].find((one) => one.name in process.env);
    if (found) console.error(found.name);
    found?.add(server);
    [(server: McpServer) => { ADD(if_searching) return isOn; }].find((add) => add(server))?.name;
    declare const host: { load(modules: unknown): void };
    const handed = [{ add(server: McpServer) { ADD(if_handed_on) } }];
    if (isOn) host.load(handed);`,
  "src/started.ts": `function fromContext(context: { server: McpServer }) { const server = context.server; ADD(always_context) }
    function fromOptions({ server }: { server: McpServer }) { ADD(always_options) }
    function fromOuter({ server }: { server: McpServer }) { ADD(if_outer_server) }
    function create() { const server = MAKE; fromContext({ server }); fromOptions({ server }); }
    class App { private mcp = MAKE; setUp() { const server = this.mcp; ADD(always_only_instance) } }
    function start() { const app = new App(); app.setUp(); }
    class Twice { server = MAKE; extend() { ADD(if_second_instance, this.server) } }
    export const plain = new Twice();
    function second() { new Twice().extend(); }
    let late: McpServer;
    function assign() { late = MAKE; ADD(always_assigned, late) }
    function afterwards() { ADD(if_afterwards, late) fromOuter({ server: late }); }
    let cached: McpServer | undefined;
    function get() { if (!cached) cached = MAKE; return cached; }
    function borrow() { const server = get(); ADD(if_cached) }
    let nullable: McpServer | null = null;
    function getOrMake() { if (!nullable) { nullable = MAKE; ADD(always_when_made, nullable) } return nullable; }
    let lazy: McpServer | undefined;
    const getLazily = () => (lazy ??= MAKE);
    const byKey = new Map<string, McpServer>();
    function getByKey() { if (!byKey.has("")) byKey.set("", MAKE); return byKey.get("")!; }
    if (process.env.ADMIN) { const server = getOrMake(); ADD(if_null_at_first) }
    if (process.env.ADMIN) { const server = getLazily(); ADD(if_lazy) }
    if (process.env.ADMIN) { const server = getByKey(); ADD(if_in_map) }
    const getGlobal = (): McpServer => ((globalThis as any).server ??= MAKE);
    if (process.env.ADMIN) { const server = getGlobal(); ADD(if_global) }
    function wrapped() { const made = MAKE; made.server.onerror = console.error; return Object.assign(made, { id: 1 }); }
    if (process.argv[1]) { const server = wrapped(); ADD(always_wrapped) }
    if (process.argv[1]) { create(); start(); second(); assign(); afterwards(); borrow(); }`,
  "src/throws.ts": `import assert from "node:assert";
    import { accessSync } from "node:fs";
    const server = MAKE;
    const isOn = !!process.argv[1];
    function check() { if (!isOn) throw new Error("Off."); }
    function guarded(server: McpServer) { if (!isOn) throw new Error("Off."); ADD(if_thrown) }
    try { guarded(server); } catch {}
    try { if (!isOn) throw new Error("Off."); ADD(if_thrown_in_place) } catch (error) { console.error(error); }
    try { ADD(always_before_throw) check(); ADD(if_helper_throws) } catch {}
    try { assert(isOn); ADD(if_asserted) } catch { if (process.argv[2]) process.exit(1); }
    try { try { check(); } catch {} ADD(always_caught_before) } catch {}
    try { try { check(); ADD(if_caught_outside) } catch (error) { throw error; } } catch {}
    try { for (const add of [() => {}, (server: McpServer) => { ADD(if_next_round) }]) { add(server); check(); } } catch {}
    function twice(server: McpServer) { ADD(if_second_way) }
    function both(server: McpServer) { twice(server); check(); twice(server); }
    try { both(server); } catch {}
    async function rejecting(server: McpServer) { check(); ADD(if_rejected) }
    rejecting(server).catch(() => {});
    async function settled(server: McpServer) { check(); ADD(if_settled) }
    void Promise.allSettled([settled(server)]);
    async function connectsFirst() { await server.connect(null!); check(); ADD(if_connected_before) }
    connectsFirst().catch(console.error);

    class Client { constructor() { check(); } }
    try { new Client(); ADD(if_constructor_throws) } catch {}
    function keyed(server: McpServer, _key: unknown) { ADD(if_argument_throws) }
    try { keyed(server, check()); } catch {}
    try { await import("node:os"); ADD(if_loaded) } catch {}
    try { JSON.parse(process.argv[2]!); ADD(if_parsed) } catch {}
    try { accessSync("."); ADD(if_file_is_there) } catch {}
    const early = MAKE;
    const startEarly = () => early.connect(null!);
    async function restarts() { check(); ADD(if_started_elsewhere, early) await startEarly(); }
    restarts().catch(startEarly);

    function uncaught(server: McpServer) { check(); ADD(always_uncaught) }
    try { uncaught(server); } finally {}
    try { check(); ADD(always_rethrown) } catch (error) { console.error(error); throw error; }
    async function exits() { check(); ADD(always_exits) }
    exits().catch((error) => { console.error(error); process.exit(1); });
    const die = () => process.exit(1);
    try { check(); ADD(always_dies) } catch { die(); }
    try { check(); ADD(always_awaits_end) } catch { await die(); }
    async function main() { const server = MAKE; check(); ADD(always_made_within) }
    main().catch(console.error);
    const outer = MAKE;
    async function connects() { check(); ADD(always_connected_after, outer) await outer.connect(null!); }
    connects().catch(console.error);
    const given = MAKE;
    const start = (one: McpServer) => one.connect(null!);
    const launch = () => start(given);
    async function launches() { check(); ADD(always_started_by_helper, given) await launch(); }
    launches().catch(console.error);
    const chained = MAKE;
    async function prepare() { check(); ADD(always_connected_in_then, chained) }
    prepare().then(() => chained.connect(null!)).catch(console.error);
    async function returns() {
      const server = MAKE;
      try { check(); ADD(always_catch_returns) } catch { return; }
      await server.connect(null!);
    }
    void returns();`,
  "src/arrow.ts": "export default (server: McpServer) => { ADD(if_default_arrow) };",
  "src/named.ts": "function named(server: McpServer) { ADD(if_default_named) }\nexport default named;",
  "src/lazy.ts": "export default function (server: McpServer) { ADD(if_default_dynamic) }",
  "src/class.ts": "export default class { constructor(server: McpServer) { ADD(if_default_class) } }",
  "src/barrel.ts": 'export { reexported as other } from "./ways.js";',
  "src/server.ts": `import first, { renamed as second, always as renamed, Tools, type Plugin } from "./ways.js";
    import * as ways from "./ways.js";
    import arrow from "./arrow.js";
    import third from "./named.js";
    import Nameless from "./class.js";
    import { other } from "./barrel.js";
    function when(isOn: boolean, add: Plugin["register"], server: McpServer) { if (isOn) add(server); }
    export async function make(isWanted: boolean, isAdmin: boolean, name: "picked" | "none") {
      if (!isWanted) return [new ways.App(), new ways.Own()];
      const server = MAKE;
      const [alias, bound] = [ways.aliased, ways.bound.bind(null)];
      const { dynamic, dynamicRenamed: fourth } = await import("./ways.js");
      const module: Plugin = new ways.Module();
      const plugins: Plugin[] = [];
      const pair = { beside: ways.beside, none() {} };
      if (isAdmin) {
        first(server); second(server); third(server); fourth(server); arrow(server); other(server); dynamic(server);
        alias(server); bound(server); ways.overloaded(server); ways.checked(server); ways.unpacked({ server });
        new ways.Admin(server); new ways.Derived(server); new ways.Child(1, server); new Nameless(server);
        ways.plugin.register(server); module.register(server); plugins.push(new ways.Pushed());
        (await import("./lazy.js")).default(server);
        const found: Tools | undefined = server instanceof Tools ? server : undefined;
        console.log(found, Tools.version, pair.none());
      }
      for (const one of plugins) one.register(server);
      when(isAdmin, ways.passed, server);
      for (const [key, add] of Object.entries({ admin: ways.tabled })) if (key === name) add(server);
      ({ picked: ways.picked, none() {} })[name](server);
      for (const add of [ways.skipped]) { if (!isAdmin) continue; add(server); }

      renamed(server); pair.beside(server); new Tools(server); new ways.Keeper(server);
      for (const add of [ways.listed]) add(server);
      [ways.each].forEach((add) => add(server));
      return [server];
    }`,
};

test("a condition is found however the registering function is reached", async () => {
  const project = projectOf(WAYS);
  const left = withCode(await migrate(project), "not-migrated");
  const names = (pattern) => Object.values(WAYS).join().match(pattern).sort();
  expect(left.filter(({ message }) => !message.includes("only under a condition"))).toEqual([]);
  expect(left.map(({ tool }) => tool).sort()).toEqual(names(/\bif_\w+/g));
  const { tools } = JSON.parse(project.text("src/generated/tools/tools.json"));
  expect(tools.map(({ name }) => name).sort()).toEqual(names(/\balways_\w+/g));
});

const SHARED = {
  "src/shared.ts": `export function addShared(server: McpServer) { ADD(shared) }
    export function create() { const server = MAKE; addShared(server); ADD(made) return server; }`,
};

test("tools of servers that differ get one warning", async () => {
  const project = projectOf({
    ...SHARED,
    "src/main.ts": `import { addShared, create } from "./shared.js";
      export function forUsers() { const server = create(); ADD(own) return server; }
      export function forAdmins() { const server = create(); ADD(wipe) return server; }
      export const forGuests = () => create();
      class Desk extends McpServer { start() { addShared(this); } }
      export const desks = [new Desk({ name: "a", version: "1" }), new Desk({ name: "b", version: "1" })];
      let latest: McpServer | undefined;
      function renew() { if (latest) void latest.close(); latest = MAKE; return latest; }
      addShared(renew()); addShared(renew());
      export class Staff { server = MAKE; start() { addShared(this.server); } }`,
  });
  const [warning, ...others] = await migrate(project);
  expect(others).toEqual([]);
  expect(warning).toMatchObject({ code: "migrated-servers", severity: "warning" });
  expect(warning.message).toContain("8 MCP servers, and not every server has own, wipe, made.");
});

test("one server that is passed around, a second with the same tools and a test's server get none", async () => {
  const project = projectOf({
    ...SHARED,
    "src/main.ts": `import { create } from "./shared.js";
      const one = create();
      const get = () => one;
      function more(server: McpServer) { ADD(more) }
      export function start() { const server = get(); more(server); more(get()); more(create()); }`,
    "src/shared.test.ts": 'import { addShared } from "./shared.js";\naddShared(MAKE);',
  });
  expect(await migrate(project)).toEqual([]);
});

test("a server of the project's own class, which a function makes once and keeps, gets none", async () => {
  const project = projectOf({
    "src/main.ts": `class Base extends McpServer { constructor() { super({ name: "own", version: "1" }); ADD(base, this) } }
      class Own extends Base { constructor() { super(); ADD(own, this) } }
      let kept: McpServer | undefined;
      function get() { if (!kept) kept = new Own(); return kept; }
      const one = get();
      ADD(first, one)
      const other = get();
      ADD(second, other)`,
  });
  expect(await migrate(project)).toEqual([]);
});

test("the tools of a framework are migrated, with a note that the output does not filter them", async () => {
  const project = projectWith({
    "src/chat.ts": `import { tool } from "ai";
      import { z } from "zod";
      export const toolsFor = (isAdmin: boolean) =>
        isAdmin ? { wipe: tool({ description: "Wipe.", inputSchema: z.object({}), execute: async () => "done" }) } : {};`,
  });
  const { stdout } = await project.command(["migrate"]);
  expect(stdout).toMatch(/migrated-unfiltered[\s\S]*offer every migrated tool to everyone[\s\S]*Migrated 1 tool/);
});
