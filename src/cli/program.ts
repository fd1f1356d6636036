import { existsSync } from "node:fs";
import { Command, CommanderError, InvalidArgumentError, Option } from "commander";
import { nearest } from "../../templates/runtime/nearest.js";
import { CannotRun } from "../diagnostics/cannot-run.js";
import { failureText } from "../diagnostics/failure.js";
import { VERSION } from "../installation.js";
import { TARGETS } from "../targets/names.js";

const collect = (value: string, earlier: string[] = []) => [...earlier, value];

function wholeNumber(most: number) {
  return (text: string) => {
    if (/^\d+$/.test(text) && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from 0 to ${most}.`);
  };
}

const PATHS = ["[paths...]", "files, folders or globs to look in (default: the tsconfig's files)"] as const;

/** Flags that several commands take. */
const SHARED = {
  out: () => new Option("-o, --out <folder>", "the output folder (default: src/generated/tools)"),
  project: () => new Option("-p, --project <tsconfig>", "the tsconfig to use (default: the nearest)"),
  config: () => new Option("-c, --config <file>", "the config file (default: toolcast.config.json)"),
  all: () => new Option("--all", "take every exported function, not only those tagged @tool"),
  target: () => new Option("-t, --target <name>", `one of ${TARGETS.join(", ")}; repeatable`).argParser(collect),
  format: () =>
    new Option("-f, --format <format>", "how to print findings")
      .choices(["text", "json", "github", "markdown"])
      .default("text"),
  cache: () => new Option("--no-cache", "neither read nor write the cache"),
  context: () => new Option("--context <module>", "a module that supplies injected values and server settings"),
  group: () => new Option("--group <name>", "only the tools of this @group; repeatable").argParser(collect),
  envFile: () => new Option("--env-file <file>", "load environment variables first; repeatable").argParser(collect),
};

const SOURCE = ["out", "project", "config", "all"] as const;

const EXAMPLES = `
Examples:
  toolcast                          generate from the functions tagged @tool
  toolcast src/api.ts --all         take every function that a file exports
  toolcast --out src/llm --watch    write elsewhere, and again after each change
  toolcast --watch -- npm start     keep the output current while a command runs
  toolcast --target anthropic       also write the adapter for a provider
  toolcast generate --help          show all of a command's flags`;

const program = new Command("toolcast")
  .description("Turns documented TypeScript functions into validated tools that a language model can call.")
  .version(VERSION)
  .configureHelp({ subcommandTerm: (one) => one.name() })
  .addHelpText("after", EXAMPLES)
  .showHelpAfterError("Run with --help for the usage.")
  .exitOverride();

function command(name: string, description: string, shared: readonly (keyof typeof SHARED)[]): Command {
  const created = program.command(name, { isDefault: name === "generate" }).description(description);
  for (const flag of shared) created.addOption(SHARED[flag]());
  return created;
}

/** As `generate` is the default, any other first word is taken for a path. */
function refuseMistypedCommand(word: string | undefined): void {
  if (word === undefined || word !== process.argv[2] || !/^[a-z]+$/i.test(word) || existsSync(word)) return;
  const [guess] = nearest(
    word,
    program.commands.map((one) => one.name()),
  );
  const next = guess ? `Did you mean "${guess}"?` : "Run with --help for the commands.";
  throw new CannotRun(`There is no command or path named "${word}".`, next);
}

async function exitWith(code: Promise<number>): Promise<void> {
  process.exitCode = await code;
}

command("generate", "write the schemas, wrappers and registry (the default)", [...SOURCE, "target", "format", "cache"])
  .argument(...PATHS)
  .option("-w, --watch", "generate again after each change, around the command after --, if there is one")
  .action(async (given, flags) => {
    const words = flags.watch && process.argv.includes("--") ? process.argv.slice(process.argv.indexOf("--") + 1) : [];
    const paths = given.slice(0, given.length - words.length);
    refuseMistypedCommand(paths[0]);
    if (flags.watch) await exitWith((await import("./commands/watch.js")).run({ ...flags, paths }, words));
    else await exitWith((await import("./commands/generate.js")).run({ ...flags, paths }));
  });

command("check", "fail if the output does not match the source", [...SOURCE, "target", "format"])
  .argument(...PATHS)
  .option("--against <baseline>", "instead, fail on breaking changes since a git ref or a manifest file")
  .action(async (paths, flags) => {
    if (flags.against === undefined) await exitWith((await import("./commands/check.js")).run({ ...flags, paths }));
    else await exitWith((await import("./commands/against.js")).run(flags.against, { ...flags, paths }));
  });

command("lint", "review the tools as a model will read them", [...SOURCE, "target", "format", "cache"])
  .argument(...PATHS)
  .option("--max-warnings <count>", "fail when there are more warnings than this", wholeNumber(1_000_000))
  .action(async (paths, flags) => exitWith((await import("./commands/lint.js")).run({ ...flags, paths })));

command("list", "show the tools and their size in tokens", [...SOURCE, "group", "format", "cache"])
  .argument(...PATHS)
  .action(async (paths, flags) => exitWith((await import("./commands/list.js")).run({ ...flags, paths })));

command("inspect", "show one tool as the model will see it", [...SOURCE, "target", "format", "cache"])
  .argument("<tool>", "the tool's name")
  .argument(...PATHS)
  .option("--strict", "as the target sends it in strict mode")
  .action(async (name, paths, flags) =>
    exitWith((await import("./commands/inspect.js")).run(name, { ...flags, paths })),
  );

command("call", "run one call from the source and print its content", [
  ...SOURCE,
  "context",
  "envFile",
  "format",
  "cache",
])
  .argument("<tool>", "the tool's name")
  .argument("[json]", "the arguments (default: standard input)")
  .argument(...PATHS)
  .option("--approve", "approve the call, for a tool that requires it")
  .action(async (name, json, paths, flags) =>
    exitWith((await import("./commands/call.js")).run(name, json, { ...flags, paths })),
  );

command("dev", "try the tools on a local page that follows each save", [
  ...SOURCE,
  "target",
  "context",
  "envFile",
  "cache",
])
  .argument(...PATHS)
  .option("--port <port>", "the port to listen on (default: a free one)", wholeNumber(65_535))
  .option("--no-open", "do not open a browser")
  .action(async (paths, flags) => exitWith((await import("./commands/dev.js")).run({ ...flags, paths })));

command("serve", "serve the tools from the source over MCP, on stdio", [
  ...SOURCE,
  "context",
  "group",
  "envFile",
  "cache",
])
  .argument(...PATHS)
  .option("--http <port>", "serve HTTP instead; 0 picks a free port", wholeNumber(65_535))
  .option("--host <address>", "where HTTP listens (default: 127.0.0.1); beyond loopback it needs a token check")
  .action(async (paths, flags) => exitWith((await import("./commands/serve.js")).run({ ...flags, paths })));

command("bundle", "write the MCP server as one file that needs only Node", [...SOURCE, "context", "group", "cache"])
  .argument(...PATHS)
  .option("--outfile <file>", "the file to write (default: dist/server.mjs)")
  .option("--mcpb", "also pack it for desktop clients, as an .mcpb beside that file")
  .option("--external <package>", "leave a package out, to be installed beside the file; repeatable", collect)
  .action(async (paths, flags) => exitWith((await import("./commands/bundle.js")).run({ ...flags, paths })));

command("init", "set this project up: scripts, config and a first tool", ["out", "project", "target"]).action(
  async (flags) => exitWith((await import("./commands/init.js")).run(flags)),
);

command("add", "copy a ready-made tool into the project", ["out", "project", "config"])
  .argument("[name]", "the tool to copy (default: list them)")
  .option("--dir <folder>", "where to put it")
  .action(async (name, flags) => exitWith((await import("./commands/add.js")).run(name, flags)));

command("migrate", "rewrite AI SDK, LangChain and MCP SDK tools as documented functions", [
  "out",
  "project",
  "config",
  "format",
])
  .argument(...PATHS)
  .option("--dry-run", "show the diff, and write nothing")
  .action(async (paths, flags) => exitWith((await import("./commands/migrate.js")).run({ ...flags, paths })));

/** Runs the command that `process.argv` names, and sets the exit code. */
export async function runProgram(): Promise<void> {
  try {
    await program.parseAsync();
  } catch (error) {
    if (!(error instanceof CommanderError)) process.stderr.write(failureText(error));
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : 2;
  }
}
