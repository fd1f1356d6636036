// Builds the project after each change, writes its output, and has the runner load the result.
import { mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { watch } from "chokidar";
import { openStore } from "../cache/store.js";
import { loadConfig } from "../config/load.js";
import { nearestPackage } from "../config/package.js";
import { survey } from "../config/survey.js";
import { failureText } from "../diagnostics/failure.js";
import { type Finding, hasError } from "../diagnostics/finding.js";
import { textsIn } from "../files/disk.js";
import { absolutePath, withSlashes } from "../files/paths.js";
import { recordedSelection } from "../output/stored-manifest.js";
import { writeOutput } from "../output/write.js";
import { build } from "../pipeline/index.js";
import { compile } from "../serve/compile.js";
import { PROGRAM_FILE } from "../serve/job.js";
import { environment, inPlace } from "../serve/launch.js";
import type { GeneratorOptions } from "../watch/generator.js";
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

  async function generate(): Promise<Built & { errors: Finding[] }> {
    const config = loadConfig(options, recordedSelection);
    const store = openStore(config, options);
    const found = survey(config);
    const result = await build(config, store, found);
    for (const path of [...found.searched, ...textsIn(result.observations)]) inputs.add(path);
    const written = hasError(result.findings) ? undefined : writeOutput(config, result.files, found.disk);
    const { findings } = written ?? result;
    if (written?.leftover.length && findings.length === 0) onDeleted(written.leftover);
    store.save();
    return { ...result, config, errors: findings.filter(({ severity }) => severity === "error") };
  }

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

  async function rebuild(): Promise<void> {
    try {
      const { errors, ...result } = await generate();
      if (errors.length > 0) buildErrors = problemsOf(errors, result);
      else {
        built = result;
        // The page need not wait for the bundler.
        publish({ version: snapshot.version + 1, entries: entriesOf(result), targets: targetsOf(result.config) });
        buildErrors = await load(result);
      }
    } catch (error) {
      buildErrors = [
        errorOf(
          failureText(error)
            .replace(/^toolcast: /, "")
            .trim(),
        ),
      ];
    }
    publish();
  }

  function cycle(): Promise<void> {
    last = last.then(rebuild);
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
