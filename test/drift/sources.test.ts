// Changes that leave the JSON Schema alone, or that only an upgrade makes, from real source.
import { beforeAll, describe, expect, test } from "vitest";
import { changesSince } from "../../src/drift/manifests.js";
import { reviewChanges } from "../../src/index.js";
import { manifestTool } from "../../src/model/manifest.js";
import { createProject, tool } from "../support/project.js";
import { summary } from "./compare.js";

/** A signature and its tags, before and after, and the findings. */
const EDITS = [
  [["(user?: string): void", "@injected user"], ["(user: string): void", "@injected user"], ["context-needed"]],
  [["(user: string): void", "@injected user"], ["(user?: string): void", "@injected user"], ["injection-changed"]],
  [["(user: string): void", "@injected user"], ["(user: number): void", "@injected user"], ["context-needed"]],
  [["(): { report: string }"], ["(): { report: Blob }"], ["native-changed (result).report"]],
  [["(ids: Set<string>): void"], ["(ids: string[]): void", "@param ids {@uniqueItems}"], ["native-changed ids"]],
  [["(): { a: Date; b: Blob | null }"], ["(): { b: null | Blob; a: Date }"], []],
  [["(): { data: unknown }"], ["(): { data: {} }"], ["result-pruned (result).data"]],
  [["(): unknown[]"], ["(): string[]"], ["result-narrowed (result)[]"]],
  [["(): unknown"], ["(): { id: string }[]"], ["result-pruned (result)"]],
  [["(): unknown"], ["(): void"], ["result-form-changed (result)"]],
  [["(): void"], ["(): any"], ["result-form-changed (result)"]],
  [["(): void"], ["(): string"], ["result-narrowed (result)"]],
  [["(): { id: 1 }"], ["(): { id: 1; totpSecret: string }"], ["withholding-changed"]],
  [["(): { e: { name: string; message?: string } }"], ["(): { e: Error }"], ["result-form-changed (result).e"]],
  [["(): { id: 1 }[]"], ["(): { toJSON(): { id: 1 } }[]"], ["result-form-changed (result)[]"]],
  [["(): { toJSON(): { id: 1 } }"], ["(): { toJSON(): { id: 1 }; other: 2 }"], []],
  [["(): { id: 1; note: 1 }"], ["(): { id: 1; note: 1 }", "@omit note"], ["result-field-removed (result).note"]],
  [
    ["(): { id: 1; note: 1; meta: unknown }", "@omit note"],
    ["(): { id: 1; note: 1; meta: unknown }", "@omit **.note"],
    ["result-form-changed (result).meta"],
  ],
  [["(): any"], ["(): any", "@reveal apiKey"], ["credential-revealed"]],
  [["(): string"], ["(): string", "@resultLimit 500"], ["result-limit-changed"]],
  [
    ["(): void", "@group a"],
    ["(): void", "@group b"],
    ["group-added", "group-removed"],
  ],
  [["(): void"], ["(): void", "@destructive false"], ["hint-changed"]],
  [["(): Promise<string>"], ["(): AsyncGenerator<string>"], ["result-form-changed"]],
  [["(): AsyncGenerator<{ a: 1; b: 1 }, 1>"], ["(): AsyncGenerator<{ a: 1 }, 1>"], ["result-field-removed (result).b"]],
];

async function toolsOf(source) {
  const { tools, findings } = await createProject(source, { packages: true }).read();
  expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
  return tools;
}

describe("an edit", () => {
  const sourceOf = (side) =>
    EDITS.map((edit, at) => tool(`export function f${at}${edit[side][0]} { throw 0; }`, ...edit[side].slice(1))).join(
      "",
    );
  const method = (name) => `export class ${name} {\n${tool("run(): void {}").replace("@tool", "@tool run")}}`;
  let changes = [];
  beforeAll(async () => {
    const before = await toolsOf(sourceOf(0) + method("Billing"));
    changes = changesSince(
      { formatVersion: 2, tools: before.map(manifestTool) },
      await toolsOf(sourceOf(1) + method("Cards")),
    );
  });

  test.each(EDITS.map((edit, at) => [...edit, at]))("from %j to %j", (_before, _after, expected, at) => {
    expect(summary(changes.filter((change) => change.tool === `f${at}`))).toEqual(expected);
  });

  test("that moves a method's instance in the context", () => {
    expect(changes.find((change) => change.tool === "run")).toMatchObject({
      code: "context-needed",
      message: expect.stringContaining("context.cards"),
    });
  });
});

describe("against a baseline of format version 1", () => {
  const project = createProject({}, { from: "format-1-existing", packages: true });
  const serious = async () => {
    const { changes } = await reviewChanges("tools.json", { cwd: project.dir });
    expect(changes.map(({ code }) => code)).toContain("older-baseline");
    return summary(changes.filter(({ severity }) => severity !== "info"));
  };

  test("unchanged source has nothing to fix or review, though a real change has", async () => {
    expect(await serious()).toEqual([]);
    project.edit("src/tools.ts", "getUser(id: string)", "getUser(id: string, role: string)");
    project.edit("src/tools.ts", "note: string)", 'note: "a")');
    expect(await serious()).toEqual(["argument-required role", "argument-narrowed note"]);
  });
});

test("a change is found in whatever a refinement or a transform uses, in any file, and in nothing else", async () => {
  const project = createProject(
    {
      "src/tools.ts": `import { z } from "zod";
        import { isFree } from "./rules.js";
        import * as rules from "./rules.js";
        export const Name = z.string().refine((name) => isFree(name));
        export const Slug = z.string().transform(rules.slug);
        ${tool("export function add(name: z.infer<typeof Name>, slug: z.infer<typeof Slug>): void {}")}`,
      "src/rules.ts": `import { TAKEN } from "./taken.js";
        export const name = "unrelated";
        const isTaken = (name: string) => TAKEN.has(name);
        export function isFree(name: string) { return !isTaken(name); }
        export const slug = (text: string) => text.trim();`,
      "src/taken.ts": 'export const TAKEN = new Set(["root"]);',
    },
    { packages: true },
  );
  await project.generate();
  async function changedBy(file, from, to) {
    const rules = () => project.manifest().tools[0].schemas;
    const before = rules();
    project.edit(file, from, to);
    await project.generate();
    return Object.keys(before).filter((path) => `${before[path]}` !== `${rules()[path]}`);
  }
  const baseline = project.manifest();
  expect(await changedBy("src/taken.ts", '"root"', '"root", "admin"')).toEqual(["name"]);
  expect(summary(changesSince(baseline, (await project.read()).tools))).toEqual(["refinement-changed name"]);
  expect(await changedBy("src/rules.ts", "!isTaken", "isTaken")).toEqual(["name"]);
  expect(await changedBy("src/rules.ts", "trim", "toLowerCase")).toEqual(["slug"]);
  expect(await changedBy("src/rules.ts", "unrelated", "other")).toEqual([]);
  expect(await changedBy("src/rules.ts", "{ return", "{\n// Why.\nreturn")).toEqual([]);
});
