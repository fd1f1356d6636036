import { expect, test } from "vitest";
import { changesSince } from "../../src/drift/manifests.js";
import { ofEveryKind } from "../../src/model/tool.js";
import { createProject, OUT } from "../support/project.js";

const marked = (tags, code) => `/**\n * Something.\n * ${tags.join("\n * ")}\n */\n${code}\n`;

/** Tags, a signature, and the error that they give. */
const MISTAKES = [
  [["@resource readme"], "(): void", "invalid-resource"],
  [["@resource a://{id}"], "(key: string): void", "invalid-resource"],
  [["@resource b://all"], "(key: string): void", "invalid-resource"],
  [["@resource c://{one}{two}"], "(one: string, two: string): void", "invalid-resource"],
  [["@resource d://{user}", "@injected user"], "(user: string): void", "invalid-resource"],
  [["@resource e://a", "@tool"], "(): void", "misplaced-tag"],
  [["@prompt", "@destructive"], "(): void", "misplaced-tag"],
  [["@prompt two words"], "(): void", "invalid-tool-name"],
  [["@tool a.b"], "(): void", "invalid-tool-name"],
  [["@tool", "@mimeType text/plain"], "(): void", "misplaced-tag"],
  [["@tool", "@icon ./icon.png"], "(): void", "malformed-tag"],
  [["@tool", "@name make-folder"], "(): void", "misplaced-tag"],
  ...["icons", "_meta", "annotations", "displayName", "nonDestructive", "closedWorld", "uri"].map((word) => [
    ["@tool", `@${word} x`],
    "(): void",
    "misspelt-tag",
  ]),
  ...["mcpTool", "mcp-prompt", "resourceTemplate f://{id}"].map((word) => [[`@${word}`], "(): void", "misspelt-tag"]),
  ...["no", "0", "(false)", "`false`"].map((word) => [["@tool", `@readOnly ${word}`], "(): void", "malformed-tag"]),
  [["@resource g://a", "@priority 1"], "(): void", "misplaced-tag"],
  [["@resource h://a", "@resultLimit 500"], "(): ReadResourceResult", "misplaced-tag"],
  [["@tool"], "(ask: Elicit<{ a: { b: string } }>): void", "invalid-form"],
  [["@tool"], "(ask: Elicit<{ a: string[] }>): void", "invalid-form"],
  [["@tool"], "(ask: Elicit<{ a: string | null }>): void", "invalid-form"],
  [["@tool"], "(ask: Elicit<{ a: 1 } | { b: 2 }>): void", "invalid-form"],
  [["@tool"], "(ask: Elicit<Record<string, string>>): void", "invalid-form"],
  [["@tool"], "(): CallToolResult | { content: string[] }", "ambiguous-result"],
];

const { findings } = await createProject(
  Object.fromEntries(
    MISTAKES.map(([tags, signature], index) => [
      `src/${index}.ts`,
      `import type { CallToolResult, ReadResourceResult } from "@modelcontextprotocol/server";
import type { Elicit } from "./generated/tools/index.js";
${marked(tags, `export function f${index}${signature} { throw 1; }`)}`,
    ]),
  ),
  { packages: true },
).read();

test.each(MISTAKES.map((row, index) => [...row, index]))("%s on %s gives %s", (_tags, _signature, code, index) => {
  const errors = findings.filter(({ file, severity }) => file === `src/${index}.ts` && severity === "error");
  expect(errors.map((one) => one.code)).toEqual([code]);
});

/** A body that takes a connection, and then asks with this `catch` and this `finally`. */
const holding = (caught, last?) =>
  `const c = await db.connect(); try { await ask("Sure?"); } catch (e: any) { ${caught} }${last ? ` finally { ${last} }` : ""}`;
const FREE = "c.release();";

test("how a pause ends a function follows from what stands around its questions", async () => {
  const bodies = {
    plain: ['await ask("Sure?"); await mcp.log("info", 1);', "rejects"],
    goesOn: ['try { await ask("Sure?"); } catch {} await mcp.roots();', "freezes"],
    fallsBack: ['await ask("Sure?"); await mcp.roots().catch(() => []);', "freezes"],
    later: ['const form = ask("Sure?"); try { await form; } catch {} await mcp.roots();', "freezes"],
    handsOn: ["await elsewhere(ask, mcp);", "freezes"],
    helperCatches: ["await confirm(ask); await mcp.roots();", "freezes"],
    helperLocks: ["await locked(ask); await mcp.roots();", "rejects"],
    cleansUp: ['try { await ask("Sure?"); } catch { return; } finally { db.release(); }', "rejects"],
    rollsBack: ['try { await ask("Sure?"); } catch (error) { await db.rollback(); throw error; }', "rejects"],
    both: ['try { await ask("Sure?"); } catch {} finally { db.release(); }', "swallowed-pause"],
    actsFirst: ['try { await ask("Sure?"); } catch { await db.pay(); return; } finally {}', "swallowed-pause"],
    inTransaction: ["await db.transaction(async () => { await confirm(ask); });", "swallowed-pause"],
    mapsResult: ['await ask("Sure?").then((form) => form?.a); await mcp.roots();', "rejects"],
    thenCatches: ['await ask("Sure?").then(db.use, () => {}); await mcp.roots();', "freezes"],
    inArray: ['try { await Promise.all([1].map(() => ask("Sure?"))); } catch {} await mcp.roots();', "freezes"],
    inCallback: ['await db.find().catch(() => {}); await pooled(() => ask("Sure?"));', "rejects"],
    inOptions: ['await db.find().catch(() => {}); await db.run({ work: () => ask("Sure?") });', "rejects"],
    namedCallback: ['try { db.find(); } catch {} const work = () => ask("Sure?"); await db.run(work);', "rejects"],
    marksFailed: ['try { await ask("Sure?"); } catch (error) { await db.markFailed(); throw error; }', "freezes"],
    marksFailedToo: [
      'try { await ask("Sure?"); } catch (e) { await db.markFailed(); throw e; } finally {}',
      "swallowed-pause",
    ],
    logs: [
      'try { await ask("Sure?").catch((e) => Promise.reject(e)); } catch (e) { db.log(e); throw e; } finally {}',
      "rejects",
    ],
    mayThrow: [
      'try { await ask("Sure?"); } catch (error) { if (db.isFatal(error)) throw error; } finally {}',
      "swallowed-pause",
    ],
    handsOnWithin: ["await db.run(() => elsewhere(ask));", "swallowed-pause"],
    handsOnContext: ['await db.run(() => elsewhere(mcp, ask("Sure?")));', "rejects"],
    usesAnswer: ['const form = await db.run(() => ask("Sure?")); try { db.save(form); } catch {}', "rejects"],
    aroundCallback: ['try { await pooled(() => ask("Sure?")); } catch {}', "swallowed-pause"],
    thenAround: ['await db.run(() => ask("Sure?")).then(db.use, () => {});', "swallowed-pause"],
    settles: ['await Promise.allSettled([db.run(() => ask("Sure?"))]);', "swallowed-pause"],
    awaitsLater: ['const form = db.run(() => ask("Sure?")); try { await form; } catch {}', "swallowed-pause"],
    takerCatches: ['await quietly(() => ask("Sure?"));', "swallowed-pause"],
    asksFirst: ['try { await ask("Sure?"); } catch { await db.closeTicket(1); return; }', "freezes"],
    asksTwice: ['await ask("One?"); try { await ask("Two?"); } catch { db.pay(); }', "freezes"],
    asksInLoop: ['for (;;) try { await ask("Sure?"); await db.take(); } catch { db.giveBack(); }', "swallowed-pause"],
    asksBeside: ['try { await Promise.all([ask("Sure?"), db.take()]); } catch { db.giveBack(); }', "swallowed-pause"],
    closesTicket: [holding("await db.closeTicket(1); return;"), "swallowed-pause"],
    closesById: [holding("await db.close(1); throw e;"), "swallowed-pause"],
    closesAndReturns: [holding("await c.close(); return;"), "swallowed-pause"],
    namesRelease: [holding('await db.pay("rollback", c.release()); throw e;'), "swallowed-pause"],
    returnsAction: [holding("return db.pay();", FREE), "swallowed-pause"],
    actsAtOnce: [holding("db.pay(); return;", FREE), "swallowed-pause"],
    assigns: [holding("db.paid = true; throw e;", FREE), "swallowed-pause"],
    tagged: [holding("await db.sql`DELETE FROM a`; throw e;", FREE), "swallowed-pause"],
    actsInHelper: [holding("const undo = () => db.pay(); undo(); throw e;", FREE), "swallowed-pause"],
    actsInLet: [holding("let undo = () => {}; undo = db.pay; undo(); throw e;", FREE), "swallowed-pause"],
    actsAfterRelease: [holding("await c.end().then(db.pay); throw e;"), "swallowed-pause"],
    ends: [holding("await c.end(); throw e;"), "rejects"],
    aborts: [holding("await c.abortTransaction(); throw e;", "await c.end();"), "rejects"],
    sendsRollback: [holding('await c.query("ROLLBACK").catch(() => { return; }); throw e;', FREE), "rejects"],
    releasesInHelper: [holding("const undo = () => c.end(); await undo(); throw e;"), "rejects"],
    releasesInArrow: ['await ask("Sure?").catch(async (e) => { await db.end(); throw e; });', "rejects"],
    branches: [holding('if (db.isFatal(e)) { throw new Error("No."); } else throw db.wrap(e);', FREE), "rejects"],
    switches: [holding("switch (e.code) { case 1: throw 1; default: throw e; }", FREE), "rejects"],
    breaks: [holding("switch (e.code) { case 1: break; default: throw e; }", FREE), "swallowed-pause"],
    rewords: [holding("e.message = String(e); await db.logger.error(e); throw e;", FREE), "rejects"],
    trims: [holding('console.warn(e.message.trim().slice(0, 80).replace(/\\s+/g, " ")); throw e;', FREE), "rejects"],
    matches: [holding("if (/busy/.test(e.code)) db.log(Object.keys(e), Math.round(1)); throw e;", FREE), "rejects"],
    stamps: [holding("db.log(new Date().toISOString(), JSON.parse(e.body)); throw e;", FREE), "rejects"],
    lists: [holding('db.log(e.issues.map((one: any) => one.path.join("."))); throw e;', FREE), "rejects"],
    actsInList: [holding("e.issues.forEach((one: any) => db.pay(one)); throw e;", FREE), "swallowed-pause"],
    joinsRoom: [holding('db.join("room"); throw e;', FREE), "swallowed-pause"],
    splitsBill: [holding("return db.split(c);", FREE), "swallowed-pause"],
    awaitsReading: [holding("await db.test(c); throw e;", FREE), "swallowed-pause"],
    reports: [holding("db.captureException(e); throw e;", FREE), "rejects"],
    failsJob: [holding("void db.fail(e); throw e;", FREE), "swallowed-pause"],
    describes: [holding("throw new Error(elsewhere(e), { cause: e });", FREE), "rejects"],
    actsInThrow: [holding("throw new Error(await db.pay().first());", FREE), "swallowed-pause"],
    actsInWording: [
      holding('const why = () => { db.pay(); return ""; }; throw new Error(why());', FREE),
      "swallowed-pause",
    ],
    ownUnlock: [holding("const unlock = () => db.locks.delete(1); unlock(); throw e;"), "rejects"],
    actsInMaker: [
      holding("const abort = () => new Error([1].map(db.cancel).join()); throw abort();", FREE),
      "swallowed-pause",
    ],
    replacesRow: [holding('return db.replace("orders", {});', FREE), "swallowed-pause"],
    actsInError: [holding("const made = new Error(db.pay()); throw made;", FREE), "swallowed-pause"],
    cutsDate: [holding('db.log(e.at.split("T"), e.message.replace("Error:", "")); throw e;', FREE), "rejects"],
    returnsJoin: [holding('return db.join("lobby");', FREE), "swallowed-pause"],
    getsFirst: ['const c = db.get(); try { await ask("Sure?"); } catch (e) { db.put(c); throw e; }', "swallowed-pause"],
    setsCause: [
      holding("const made = new Error(Array.from(e.keys()).join()); made.cause = e; throw made;", FREE),
      "rejects",
    ],
    tidiesFirst: ["const who = db.name.trim(); try { await ask(who); } catch { await db.pay(); }", "freezes"],
    wordsFirst: ["try { await saying(elsewhere(1), ask); } catch { await db.pay(); }", "freezes"],
    takesFirst: ["try { await saying(await db.take(), ask); } catch { db.giveBack(); }", "swallowed-pause"],
    unknownRelease: [holding("await db.giveBack(c); throw e;"), "swallowed-pause"],
    namedHandler: ['await db.take(); await ask("Sure?").catch(db.giveBack);', "swallowed-pause"],
    releasesAfter: [holding("") + FREE, "swallowed-pause"],
    releasesAnother: [`${holding("")} const d = await elsewhere(); d.release();`, "freezes"],
    onlyLogs: [`let failed; ${holding("console.error(e); failed = true;")}`, "freezes"],
    logsWording: [holding('db.error("Failed.", elsewhere(e)); throw e;'), "freezes"],
    keepsWording: [holding("const text = elsewhere(e); db.log({ text }); throw new Error(text);", FREE), "rejects"],
    returnsWording: [holding(`return \`Failed: \${elsewhere(e)}\` as never;`), "freezes"],
    returnsField: [holding("return { error: elsewhere(e as Error).trim() } as never;", FREE), "rejects"],
    wordsInHandler: [
      'await db.take(); await ask("Sure?").catch((e) => { db.log("No: " + elsewhere(e)); });',
      "freezes",
    ],
    wordsInHelper: [holding("const say = (x: any) => db.log(elsewhere(x)); say(e); throw e;", FREE), "rejects"],
    wordsAnother: [
      holding("const say = (x: any) => db.log(elsewhere(x)); say(e); say(c); throw e;", FREE),
      "swallowed-pause",
    ],
    writesLog: [holding("process.stderr.write(String(e)); throw e;", FREE), "rejects"],
    splitsLines: [
      holding('const NL = "\\n"; db.log(String(e).split(NL)[0], e.stack.split(db.EOL)); throw e;'),
      "freezes",
    ],
    joinsConstant: [holding('const ROOM = "lobby"; db.log(db.join(ROOM)); throw e;', FREE), "swallowed-pause"],
    looksUp: [holding("const labels = new Map(); db.log(labels.get(1)); throw e;"), "freezes"],
    logsGet: [holding("db.log(db.get(1)); throw e;", FREE), "swallowed-pause"],
    logsAction: [holding("db.log(db.markFailed(e)); throw e;", FREE), "swallowed-pause"],
    logsMore: [holding("db.log(elsewhere(e, c)); throw e;", FREE), "swallowed-pause"],
    returnsFailure: [holding("return db.fail(e);", FREE), "swallowed-pause"],
    failsLater: [holding("const done = db.fail(e); db.log(done); return done;", FREE), "swallowed-pause"],
    failsUnused: [holding("const done = db.fail(e); throw e;", FREE), "swallowed-pause"],
    failsIf: [holding("e.code && db.fail(e); throw e;", FREE), "swallowed-pause"],
    failsAwaited: [holding("db.log(await (db.fail(e) as any)); throw e;", FREE), "swallowed-pause"],
    cancelsInThrow: [holding(`throw new Error(\`Gave up: \${db.cancel(1)}\`);`, FREE), "swallowed-pause"],
    cancelsOrder: [holding("throw new Error(db.cancelOrder(1));"), "swallowed-pause"],
    makesError: [holding("throw db.deleteFailed(1);", FREE), "rejects"],
    formatsInThrow: [holding("throw new Error(db.formatId(1) + db.cancelReason(1) + db.payload(1));", FREE), "rejects"],
    lendsContext: ['await ask("Sure?"); await db.find(); try { await elsewhere(mcp); } catch { db.pay(); }', "freezes"],
  };
  const code = Object.entries(bodies).map(([name, [body]]) =>
    marked(["@tool"], `export async function ${name}(ask: Ask, mcp: McpContext): Promise<void> { ${body} }`),
  );
  const shared = `import type { Elicit, McpContext } from "./generated/tools/index.js";
    type Ask = Elicit<{ a: string }>;
    declare const db: any, elsewhere: any;
    async function confirm(question: Ask) { try { return await question("Sure?"); } catch { return undefined; } }
    async function pooled(work: () => unknown) { try { return await work(); } finally { db.free++; } }
    async function quietly(work: () => unknown) { try { await work(); } catch {} }
    const saying = (text: string, question: Ask) => question(text);
    const locked = (question: Ask) => db.withLock(() => question("Sure?"));\n`;
  const frozen = `export const object = Object.freeze({
    ${marked(["@tool frozen"], 'async frozen(ask: Ask): Promise<void> { try { await ask("Sure?"); } catch {} }')} });`;
  const { tools, findings } = await createProject(shared + code.join("") + frozen).read();
  const outcomes = [
    ...tools.map(({ name, traits }) => [name, traits.freezesAtPause ? "freezes" : "rejects"]),
    ...findings.map(({ tool, code }) => [tool, code]),
  ];
  const expected = Object.entries(bodies).map(([name, [, outcome]]) => [name, outcome]);
  expect(Object.fromEntries(outcomes)).toEqual({ ...Object.fromEntries(expected), frozen: "freezes" });
  const adviceFor = (name) => findings.find(({ tool }) => tool === name).next;
  for (const name of ["logsMore", "cancelsOrder"]) expect(adviceFor(name)).toMatch(/^If the call only words a message/);
  expect(adviceFor("unknownRelease")).toMatch(/^Move clean-up/);
});

test("a dot is taken with the mcp target, unless another target refuses it", async () => {
  const project = createProject(marked(["@tool notes.add"], "export function add(): void {}"));
  await project.generate({ target: ["mcp", "gemini"] });
  expect((await project.load()).registry.tools[0].name).toBe("notes.add");
  expect((await project.read({ target: ["mcp", "anthropic"] })).findings[0].message).toMatch(/anthropic cannot take/);
});

test("two templates for the same addresses, and a nested resource, are errors", async () => {
  const source = ["one", "two"].map((name) =>
    marked([`@resource a://{${name}}`], `export function ${name}(${name}: string): void {}`),
  );
  const nested = `function outer() {\n${marked(["@resource b://c"], "function inner() {}")}}`;
  const read = await createProject(source.join("") + nested).read();
  expect(read.findings.map(({ code }) => code).sort()).toEqual(["invalid-resource", "not-a-tool"]);
});

test("a project without tools has its resources and prompts in the manifest, and their changes are found", async () => {
  const project = createProject(
    marked(["@resource a://{id}"], "export function row(id: string) { return id; }") +
      marked(["@prompt"], 'export function review(tone: "kind" | "blunt") { return tone; }'),
  );
  await project.generate();
  await project.compile("--noEmit");
  const manifest = project.manifest(OUT);
  expect([manifest.tools, manifest.resources[0].uri, manifest.prompts[0].name]).toEqual([[], "a://{id}", "review"]);
  expect(changesSince(manifest, ofEveryKind(await project.read()))).toEqual([]);
  project.edit("src/tools.ts", "a://", "b://");
  project.edit("src/tools.ts", ' | "blunt"', "");
  const { text } = await project.command(["check", "--against", `${OUT}/tools.json`], 1);
  expect(text).toMatch(/resource row: .*address.*prompt review/s);
});
