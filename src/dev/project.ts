// Builds the project after each change, writes its output, and has the runner load the result.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { watch } from "chokidar";
import { loadConfig } from "../config/load.js";
import { nearestPackage } from "../config/package.js";
import { survey } from "../config/survey.js";
import { failureText } from "../diagnostics/failure.js";
import { absolutePath, withSlashes } from "../files/paths.js";
import { rebuild } from "../jobs/rebuild.js";
import { recordedSelection } from "../output/stored-manifest.js";
import { unpacked } from "../pipeline/index.js";
import { compile } from "../serve/compile.js";
import { PROGRAM_FILE } from "../serve/job.js";
import { environment, inPlace } from "../serve/launch.js";
import { createGenerator, type GeneratorOptions } from "../watch/generator.js";
import { watchProject } from "../watch/watcher.js";
import type { PageProblem, Snapshot } from "./protocol.js";
import { createRunner, type Runner } from "./runner.js";
import { type Built, entriesOf, problemsOf, targetsOf } from "./views.js";

export interface DevOptions extends GeneratorOptions {
  context?: string | undefined;
  envFile?: string[] | undefined;
}

export interface DevProject {
  options: DevOptions;
  runner: Runner;
  /** The last build that succeeded. */
  built(): Built | undefined;
  /** Calls the listener with the state now and after each change. Gives a function that ends that. */
  subscribe(listener: (snapshot: Snapshot) => void): () => void;
  /** Waits until every save so far has been built, and says whether the runner now has today's code. */
  isRunnable(): Promise<boolean>;
  /** Loads the code again, in a new process. */
  restart(): Promise<void>;
  close(): Promise<void>;
}

const errorOf = (message: string, detail?: string): PageProblem => ({
  severity: "error",
  message,
  ...(detail && { detail }),
});

const failureOf = (text: string) => errorOf(text.replace(/^toolcast: /, "").trim());

/** Resolves after the first build. Only a config or an environment file that cannot be read at the start is thrown. */
export async function openProject(options: DevOptions, onDeleted: (paths: string[]) => void): Promise<DevProject> {
  const { context, envFile = [] } = options;
  const { root } = loadConfig(options, recordedSelection);
  environment(envFile);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "toolcast-")));
  const file = join(folder, PROGRAM_FILE);
  const listeners = new Set<(snapshot: Snapshot) => void>();
  const inputs = new Set<string>();
  const name = nearestPackage(root).name ?? basename(root);
  let snapshot: Snapshot = { name, version: 0, entries: [], errors: [], supplied: [], targets: [] };
  let built: Built | undefined;
  /** The program that the runner has, unless it must load it again whatever the next build gives. */
  let loadedCode: string | undefined;
  let buildErrors: PageProblem[] = [];
  let loadErrors: PageProblem[] = [];
  let last: Promise<void> = Promise.resolve();
  let saved: { cycle: Promise<void>; start(cycle: Promise<void>): void } | undefined;

  function publish(change: Partial<Snapshot> = {}): void {
    snapshot = { ...snapshot, ...change, errors: buildErrors.length > 0 ? buildErrors : loadErrors };
    for (const listener of listeners) listener(snapshot);
  }

  const runner = createRunner((result) => {
    loadErrors = "failure" in result ? [errorOf("The tools could not be loaded.", result.failure)] : [];
    // What failed may lie outside the code, such as a missing package, so any save is a reason to try again.
    if ("failure" in result) loadedCode = undefined;
    publish("supplied" in result ? result : {});
  });

  const generate = createGenerator(
    () => loadConfig(options, recordedSelection),
    options,
    (config, store) => rebuild(survey(config), store),
  );

  /** Gives what the bundler could not compile. A save that leaves the program as it was keeps its process and state. */
  async function load(sources: Built): Promise<PageProblem[]> {
    const realRoot = withSlashes(realpathSync(sources.config.root));
    const compiled = await compile({ ...sources, context }, inPlace(realRoot, file));
    if ("problems" in compiled) return compiled.problems.map((problem) => errorOf(problem));
    for (const path of Object.keys(compiled.metafile.inputs)) {
      if (path.startsWith("../")) inputs.add(absolutePath(realRoot, path));
    }
    if (compiled.code === loadedCode) return [];
    const launch = { file, root: realRoot, out: absolutePath(realRoot, sources.config.out), env: environment(envFile) };
    writeFileSync(file, compiled.code);
    loadedCode = compiled.code;
    loadErrors = [];
    runner.replace(launch);
    return [];
  }

  /** Gives the errors that keep the source from running. */
  async function generateAndLoad(): Promise<PageProblem[]> {
    const { run, failure = "", inputs: read } = await generate();
    for (const path of read) inputs.add(path);
    if (!run) return [failureOf(failure)];
    const { built: packed, findings, deleted } = run.result;
    const result = { ...packed, ...unpacked(packed), config: run.config };
    const errors = findings.filter(({ severity }) => severity === "error");
    if (errors.length > 0) return problemsOf(errors, result);
    if (deleted.length > 0) onDeleted(deleted);
    built = result;
    // The page need not wait for the bundler.
    publish({ version: snapshot.version + 1, entries: entriesOf(result), targets: targetsOf(result.config) });
    return load(result);
  }

  async function refresh(): Promise<void> {
    buildErrors = await generateAndLoad().catch((error) => [failureOf(failureText(error))]);
    publish();
  }

  function cycle(): Promise<void> {
    last = last.then(refresh);
    saved?.start(last);
    saved = undefined;
    return last;
  }

  function restart(): Promise<void> {
    last = last.then(() => {
      loadedCode = undefined;
    });
    return cycle();
  }

  function onChange(path: string): void {
    // Node loads a built package itself, so a change there does not show in the program.
    if (/\.[cm]?js$/.test(path)) loadedCode = undefined;
    let start = (_cycle: Promise<void>) => {};
    const next = new Promise<void>((resolve) => {
      start = resolve;
    });
    saved ??= { cycle: next, start };
  }

  watch(envFile, { ignoreInitial: true }).on("all", restart);
  await watchProject(root, { work: () => cycle().then(() => inputs), onChange });

  return {
    options,
    runner,
    restart,
    built: () => built,
    subscribe(listener) {
      listeners.add(listener);
      listener(snapshot);
      return () => listeners.delete(listener);
    },
    async isRunnable() {
      await (saved?.cycle ?? last);
      return buildErrors.length === 0;
    },
    async close() {
      await runner.stop("toolcast dev was stopped.");
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
