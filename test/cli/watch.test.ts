import { once } from "node:events";
import { symlinkSync, unlinkSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { describe, expect, test } from "vitest";
import { start } from "../support/processes.js";
import { BIN, createProject, OUT, tool, tsconfig } from "../support/project.js";

/** `after` makes an edit and waits for these words. */
function follow({ onTestFinished }, project, command, args) {
  const { child, until, printed } = start(command, args, { cwd: project.dir });
  onTestFinished(() => child.kill());
  function after(edit, words) {
    const from = printed().length;
    edit();
    return until((text) => text.includes(words, from));
  }
  return { child, after, printed };
}

const watch = (context, project, ...args) => follow(context, project, process.execPath, [BIN, "--watch", ...args]);

// Most of the time is spent waiting, so the tests run side by side.
test.concurrent("--watch follows tools, types and the config, and outlives errors", async (context) => {
  const project = createProject({
    "src/tools.ts": `import type { Size } from "../../sibling/size.js";\n${tool("export function fitOne(size: Size): void {}")}`,
    "../sibling/size.ts": 'export type Size = "s";',
    "../lib/first.ts": "export {};",
    "tsconfig.json": tsconfig({}, { include: ["src", "../lib"] }),
  });
  const { after, printed } = watch(context, project);
  await after(() => {}, "Watching");
  await after(() => project.write("src/new/more.ts", tool("export function more(): void {}")), "added: more");
  await after(() => project.write("../sibling/size.ts", 'export type Size = "xl";'), "changed: fitOne");
  await after(
    () => project.write("src/new/more.ts", "/** @tool */\nexport function more(): void {}"),
    "Nothing was written",
  );
  await after(() => project.remove("src/new"), "dropped: more");
  await after(() => symlinkSync("loop.ts", project.path("src/loop.ts")), "ELOOP");
  unlinkSync(project.path("src/loop.ts"));
  await after(() => project.write("../lib/far.ts", tool("export function far(): void {}")), "added: far");
  await after(() => project.write("toolcast.config.json", "{ naming"), "not valid JSON");
  await after(() => project.write("toolcast.config.json", '{ "naming": "snake_case" }'), "added: fit_one");
  expect(project.manifest().tools[1].inputSchema.properties.size.enum).toEqual(["xl"]);
  // One write for each good change shows that none of them set off another.
  expect(printed().match(/^Wrote|up to date/gm)).toEqual(Array(6).fill("Wrote"));
});

test.concurrent("--watch follows a sibling's folder after it is deleted and made again", async (context) => {
  const size = (name) => () => project.write("../sibling/dist/types/size.d.ts", `export type Size = "${name}";`);
  const project = createProject(
    `import type { Size } from "../../sibling/dist/types/size.js";\n${tool("export function fit(size: Size): void {}")}`,
  );
  size("s")();
  const { after } = watch(context, project);
  await after(() => {}, "Watching");
  await after(() => project.remove("../sibling/dist"), "Nothing was written");
  await after(size("m"), "changed: fit");
  await after(() => [project.remove("../sibling/dist"), size("l")()], "changed: fit");
  await after(size("xl"), "changed: fit");
});

describe.concurrent.skipIf(process.platform === "win32")("--watch around a command", () => {
  const transfer = (parameters) => tool(`export function transfer(${parameters}): void {}`);

  test("starts it after the first good output, and passes on its exit code", async (context) => {
    const project = createProject("/** @tool */\nexport function transfer(): void {}");
    const script = `console.log(fs.existsSync("${OUT}/index.ts"), process.argv.at(-1)); process.exit(7)`;
    const { child, after, printed } = watch(
      context,
      project,
      "src",
      "--",
      process.execPath,
      "-e",
      script,
      "--",
      "--all",
    );
    const exit = once(child, "close");
    await after(() => {}, "The command waits");
    project.write("src/tools.ts", transfer(""));
    expect([(await exit)[0], printed()]).toEqual([7, expect.stringContaining("true --all")]);
  });

  test("runs a line in the shell, and names a command that is missing", async () => {
    const project = createProject(transfer(""));
    expect((await project.cli(["--watch", "--", "echo a && echo", "b's"])).stdout).toContain("a\nb's\n");
    expect((await project.cli(["--watch", "--", "no-such-program"], 2)).stderr).toContain(
      'Cannot start "no-such-program"',
    );
  });

  test("one save restarts its own watcher once, never on stale output, and a signal ends it", async (context) => {
    // It stands for any watcher that waits a moment after a change, and then starts again.
    const watcher = `let timer;
const read = (file) => fs.readFileSync(file, "utf8").includes("memo");
const start = () => console.log("start", read("src/tools.ts"), read("${OUT}/tools.json"));
fs.watch("src", { recursive: true }, () => { clearTimeout(timer); timer = setTimeout(start, 500); });
process.on("SIGTERM", () => process.exit(9));
start();`;
    const project = createProject(transfer("to: string"));
    const { child, after, printed } = watch(context, project, "--", process.execPath, "-e", watcher);
    await after(() => {}, "start false false");
    await after(() => project.write("src/tools.ts", transfer("memo: Missing")), "The command waits");
    await setTimeout(700);
    await after(() => project.write("src/tools.ts", transfer("memo: string")), "start true true");
    expect(printed().match(/^start .*/gm)).toEqual(["start false false", "start true true"]);
    await after(() => project.write("src/tools.ts", transfer("memo: Missing")), "The command waits");
    child.kill("SIGTERM");
    expect((await once(child, "exit"))[0]).toBe(9);
  });

  test("a run that fails does not pause a command that is still acting on a signal", async (context) => {
    // It finishes shutting down only when it reads a line, so the failed run always comes first.
    const script = `process.on("SIGTERM", () => console.log("closing"));
process.stdin.on("data", () => process.exit(9));
console.log("ready");`;
    const project = createProject(transfer(""));
    const { child, after } = watch(context, project, "--", process.execPath, "-e", script);
    const exit = once(child, "exit");
    await after(() => {}, "ready");
    await after(() => child.kill("SIGTERM"), "closing");
    await after(() => project.write("src/tools.ts", transfer("memo: Missing")), "The command waits");
    child.stdin.write("\n");
    expect((await exit)[0]).toBe(9);
  });

  test("node --watch restarts for each change to a type, also from a script within a script", async (context) => {
    const project = createProject({
      "src/tools.ts": `import type { Size } from "./size.js";\n${transfer("size: Size")}`,
      "src/size.ts": 'export type Size = "first";',
      "main.cjs": `console.log("start", require("./${OUT}/tools.json").tools[0].inputSchema.properties.size.enum[0]);`,
    });
    const inner = [process.execPath, BIN, "--watch", "--", process.execPath, "--watch", "main.cjs"];
    const { after, printed } = watch(context, project, "--", ...inner);
    await after(() => {}, "Completed");
    for (const size of ["second", "third"]) {
      await after(() => project.write("src/size.ts", `export type Size = "${size}";`), "Completed");
    }
    expect(printed().match(/start \w+$/gm)).toEqual(["start first", "start second", "start third"]);
    expect(printed().match(/Wrote|up to date/g)).toEqual(Array(3).fill("Wrote"));
  });

  test("a paused command ends when toolcast is killed outright", async (context) => {
    const project = createProject(transfer(""));
    const script =
      'process.on("SIGTERM", () => { console.log("ended"); process.exit(); }); console.log("ready"); setTimeout(() => {}, 60_000)';
    const { child, after } = watch(context, project, "--", process.execPath, "-e", script);
    await after(() => {}, "ready");
    await after(() => project.write("src/tools.ts", transfer("memo: Missing")), "The command waits");
    await after(() => child.kill("SIGKILL"), "ended");
  });

  // The `script` of util-linux gives it a terminal.
  test.runIf(process.platform === "linux")(
    "a command reads keys, and Ctrl+C ends it even while it is paused",
    async (context) => {
      const project = createProject({
        "src/tools.ts": transfer(""),
        "keys.cjs":
          'process.stdin.setRawMode(true).on("data", (key) => console.log("key " + key)); console.log("ready");',
      });
      const line = `exec "${process.execPath}" "${BIN}" --watch -- "${process.execPath}" keys.cjs`;
      const { child, after } = follow(context, project, "script", ["-qec", line, "/dev/null"]);
      const exit = once(child, "exit");
      await after(() => {}, "ready");
      await after(() => project.write("src/tools.ts", transfer("memo: Missing")), "The command waits");
      await after(() => project.write("src/tools.ts", transfer("memo: string")), "Wrote");
      // A key that is typed just as the pause ends may be dropped.
      const typing = setInterval(() => child.stdin.write("a"), 50);
      await after(() => {}, "key a").finally(() => clearInterval(typing));
      await after(() => project.write("src/tools.ts", transfer("memo: Missing")), "The command waits");
      child.stdin.write("\x03");
      expect((await exit)[0]).toBe(130);
    },
  );
});
