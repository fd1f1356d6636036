// Works out all that `migrate` will write. It tries, checks, and tries again without what failed, until all is well.
import { createFilesMatcher } from "get-tsconfig";
import { Project, type SourceFile } from "ts-morph";
import { count } from "../../templates/runtime/words.js";
import type { Config } from "../config/config.js";
import { findSources, type Sources } from "../config/sources.js";
import { loadTsconfigs } from "../config/tsconfig.js";
import { CannotRun } from "../diagnostics/cannot-run.js";
import { type Finding, finding } from "../diagnostics/finding.js";
import { IN_PLACE_OF_EXTRA } from "../diagnostics/sdk-extra.js";
import { WRAPPERS_FOLDER } from "../emit/names.js";
import { isGenerated } from "../files/generated.js";
import { absolutePath } from "../files/paths.js";
import { readText } from "../files/text.js";
import { changeTo, type FileChange, readExactly } from "../init/changes.js";
import { inOrder } from "../model/order.js";
import { type AttemptOptions, attempt, type MigratedFile, type MigratedTool } from "./attempt.js";
import { type Corrections, gatherProblems } from "./corrections.js";
import { isMcp, MAY_DEFINE_TOOLS } from "./defining-calls.js";
import { buildDrafts } from "./drafts.js";
import { mergedServers } from "./servers.js";
import { configFor } from "./settings.js";
import { verifyBuild } from "./verify-build.js";
import { verifyTypes } from "./verify-types.js";

export interface Migration {
  /** What a bare `toolcast` must do afterwards. */
  config: Config;
  /** To the source files. */
  changes: FileChange[];
  /** The output's contents, by path within its folder. */
  output: Map<string, string>;
  tools: MigratedTool[];
  findings: Finding[];
}

/** A file as it is edited, and the way back to its own line ends and byte-order mark. */
function editable(raw: string): { text: string; restore(text: string): string } {
  const mark = raw.startsWith("\uFEFF") ? "\uFEFF" : "";
  const isCrLf = raw.includes("\r\n") && !/(?<!\r)\n/.test(raw);
  return {
    text: isCrLf ? raw.slice(mark.length).replaceAll("\r\n", "\n") : raw.slice(mark.length),
    restore: (text) => mark + (isCrLf ? text.replaceAll("\n", "\r\n") : text),
  };
}

function openProject({ tsconfig, projects }: Sources, paths: string[]): Project {
  if (!tsconfig) {
    throw new CannotRun(
      "There is no tsconfig, so a migration could not be checked.",
      "Add one, or name it with --project.",
    );
  }
  const project = new Project({ tsConfigFilePath: tsconfig, skipAddingFilesFromTsConfig: true });
  const own = projects.find((one) => one.tsconfig === tsconfig)?.files ?? [];
  for (const path of new Set([...own, ...paths])) project.addSourceFileAtPath(path);
  return project;
}

function revealed(tools: MigratedTool[], corrections: Corrections): Finding[] {
  return tools.flatMap(({ key, name, place }) => {
    const fields = corrections.tools.get(key)?.reveal?.join(", ");
    const message = `${name} sends the model what looks like a credential (${fields}). It still does, by \`@reveal\`.`;
    return fields
      ? finding("migrated-credential", { message, next: "Delete that tag to withhold it.", tool: name, ...place })
      : [];
  });
}

function tiedToSdk({ takesExtra, name, place }: MigratedTool): Finding[] {
  const message = `${name} takes the SDK's \`extra\`, which only the mcp-v1 target supplies. It works in your server, but \`serve\` and \`bundle\` leave it out.`;
  const next = `To serve it with those, ${IN_PLACE_OF_EXTRA}.`;
  return takesExtra ? [finding("migrated-extra", { message, next, tool: name, ...place })] : [];
}

/** These tools are values that any code may choose from, so no search could show that they are always offered. */
function offeredToAll(tools: MigratedTool[]): Finding[] {
  if (tools.every(({ framework }) => isMcp(framework))) return [];
  const message =
    "Your code chooses its AI SDK and LangChain tools as before. The output's `registry`, `serve` and `bundle` offer every migrated tool to everyone, even one that your code offers only under a condition.";
  const next =
    "Before you use those, put any such condition in `registry.filter`, or in the `filter` of the context module.";
  return [finding("migrated-unfiltered", { message, next })];
}

function changesOf(files: MigratedFile[], originals: Map<string, string>): FileChange[] {
  return files.flatMap(({ source, home, tools }) => {
    const raw = originals.get(source.getFilePath()) ?? "";
    const { restore } = editable(raw);
    const purpose = count(tools.length, "tool");
    return [
      ...changeTo(source.getFilePath(), raw, restore(source.getFullText()), purpose),
      ...(home === source
        ? []
        : changeTo(home.getFilePath(), undefined, restore(home.getFullText()), "their functions")),
    ];
  });
}

function optionsFor(config: Config, isDryRun: boolean): AttemptOptions {
  const matchers = loadTsconfigs(config).map((tsconfig) => createFilesMatcher(tsconfig));
  const { files, importExtension } = findSources({ ...config, include: [] });
  return {
    root: config.root,
    isDryRun,
    out: absolutePath(config.root, config.out),
    importExtension,
    sources: new Set(files),
    sees: (path) => config.include.length > 0 || matchers.some((matches) => matches(path)),
  };
}

/** A file that already has this text is not parsed again. */
function put(project: Project, path: string, text: string): SourceFile {
  const present = project.getSourceFile(path);
  return present?.getFullText() === text ? present : project.createSourceFile(path, text, { overwrite: true });
}

/** `searched` says where to look for definitions, and `config` where toolcast looks for tools. Writes nothing. */
export async function planMigration(config: Config, searched: Config, isDryRun: boolean): Promise<Migration> {
  const sources = findSources(searched);
  const paths = sources.files.filter((path) => {
    const text = readText(path) ?? "";
    return MAY_DEFINE_TOOLS.test(text) && !isGenerated(text);
  });
  const nothing = { config, changes: [], output: new Map(), tools: [], findings: [] };
  if (paths.length === 0) return nothing;

  const originals = new Map(paths.map((path) => [path, readExactly(path) ?? ""]));
  const project = openProject(sources, paths);
  const options = optionsFor(config, isDryRun);
  const corrections: Corrections = { tools: new Map(), unsplit: new Map() };
  const restore = () => [...originals].map(([path, raw]) => put(project, path, editable(raw).text));
  restore();
  // A program never changes, so this one still tells which errors the project had to begin with.
  const before = project.getProgram().compilerObject;

  // A tool or a file has only a few corrections, and the last is to leave it alone, so this ends.
  for (;;) {
    const { files, findings } = attempt(project, restore(), options, corrections);
    const tools = files.flatMap((file) => file.tools);
    if (tools.length === 0) return { ...nothing, findings: inOrder(findings) };

    const targets = tools.map((tool) => tool.framework);
    const homes = files.map(({ home }) => home.getFilePath());
    const wanted = configFor(config, targets, homes);
    const built = await buildDrafts(wanted, files);
    const problems = gatherProblems(files);
    const isRefused = tools.some(({ key }) => corrections.tools.get(key)?.reason);
    const isOutdated = verifyBuild(built, files, { project, root: config.root }, problems, corrections) || isRefused;
    const code = isOutdated ? [] : [...built.files].filter(([path]) => path.endsWith(".ts"));
    const output = code.map(([path, text]) => put(project, `${options.out}/${path}`, text));
    if (output.length > 0) verifyTypes(files, output, before, problems);
    if (!isOutdated && !problems.exist()) {
      const all = inOrder([
        ...findings,
        ...revealed(tools, corrections),
        ...tools.flatMap(tiedToSdk),
        ...mergedServers(tools),
        ...offeredToAll(tools),
      ]);
      return { config: wanted, changes: changesOf(files, originals), output: built.files, tools, findings: all };
    }

    problems.correct(corrections);
    // These import the new functions, which the next attempt starts without.
    const importsTools = (path: string) => path.includes(`/${WRAPPERS_FOLDER}/`) || path.endsWith("/index.ts");
    for (const file of output) if (importsTools(file.getFilePath())) project.removeSourceFile(file);
    for (const { source, home } of files) if (home !== source) project.removeSourceFile(home);
  }
}
