import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { READY_MADE } from "../../src/init/catalogue.js";
import { projectWith } from "../ready-made/added.js";
import { createProject, REPO, tsconfig } from "../support/project.js";

const NAMES = READY_MADE.map(({ name }) => name);
const TOOLS = READY_MADE.map(({ tool }) => tool).sort();

test("lists what there is, when given no name or an unknown one", async () => {
  const project = createProject();
  const [listing, refusal] = [await project.command(["add"]), await project.command(["add", "wether"], 2)];
  for (const name of NAMES) for (const { text } of [listing, refusal]) expect(text).toContain(`  ${name} `);
  expect(refusal.stderr).toContain('Did you mean "weather"?');
  expect(project.exists("src")).toBe(false);
});

test("all of them together generate with no finding, compile and pass lint", async () => {
  const project = projectWith(NAMES, {}, { packages: true });
  const { tools, findings } = await project.generate();
  expect(findings).toEqual([]);
  expect(tools.map(({ name }) => name)).toEqual(TOOLS);
  await project.compile();
  await project.command(["lint", "--max-warnings", "0"]);
  const everyExport = await project.read({ paths: ["src/tools"], all: true });
  expect(everyExport.tools.map(({ name }) => name)).toEqual(TOOLS);
});

test("the docs have a row for each", () => {
  const page = readFileSync(join(REPO, "docs/ready-made.md"), "utf8");
  for (const { name, tool } of READY_MADE) expect(page).toContain(`| \`${name}\` | \`${tool}\` |`);
});

test.each([
  [{ module: "esnext", moduleResolution: "bundler" }, ""],
  [{ rewriteRelativeImportExtensions: true }, ".ts"],
])("spells imports for the output folder and %j", async (options, ending) => {
  const project = createProject({ "tsconfig.json": tsconfig(options), "toolcast.config.json": '{"out":"src/$& x"}' });
  await project.cli(["add", "Wikipedia", "--dir", "src/a/b"]);
  expect(project.text("src/a/b/wikipedia.ts")).toContain(`from "./fetch-json${ending}";`);
  expect(project.text("src/a/b/fetch-json.ts")).toContain(`from "../../$& x/index${ending}";`);
});

test("never replaces a tool or its edited companion", async () => {
  const project = projectWith(["weather"]);
  project.edit("src/tools/fetch-json.ts", "2 * 1024 * 1024", "1024");
  project.edit("src/tools/weather.ts", "days = 3", "days = 5");
  const before = project.snapshot("src");
  expect((await project.command(["add", "weather"], 2)).stderr).toContain("src/tools/weather.ts exists");
  expect((await project.command(["add", "web-search"])).stdout).toContain("braveApiKey");
  expect(project.snapshot("src")).toMatchObject(before);
});

test("writes nothing when a stranger's file or a broken link is in the way", async () => {
  const project = createProject({ "src/tools/fetch-json.ts": "export default 1;" });
  symlinkSync("absent.ts", project.path("src/tools/datetime.ts"));
  expect((await project.command(["add", "weather"], 2)).stderr).toContain("fetch-json.ts is in the way");
  await project.command(["add", "datetime"], 2);
  expect(["weather", "absent"].filter((name) => project.exists(`src/tools/${name}.ts`))).toEqual([]);
});

test("uses the config's folder, and says so when a copy will not be read", async () => {
  const project = createProject({ "toolcast.config.json": '{ "include": ["src/agent/*.ts"] }' });
  const seen = await project.command(["add", "datetime"]);
  expect(seen.stdout).toContain("Created src/agent/datetime.ts");
  expect(seen.stdout).not.toContain("does not read");
  const unseen = await project.command(["add", "calculator", "--dir", "extra"]);
  expect(unseen.stdout).toContain('does not read extra/calculator.ts yet. Add it to "include"');
});
