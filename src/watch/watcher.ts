import { type Stats, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type FSWatcher, watch } from "chokidar";
import { failureText } from "../diagnostics/failure.js";
import { ancestors, isInside, withSlashes } from "../files/paths.js";
import { isOutputFile } from "./output-file.js";

/** Editors save in several steps. It is longer than the 50 ms in which chokidar drops a file's second change. */
const SETTLE_MS = 60;
export const MAY_MATTER = /\.([cm]?[jt]s|[jt]sx|json)$/;
/** A file that may hold tools, though no run has read it yet. */
export const MAY_HOLD_TOOLS = /(?<!\.d)\.([cm]?ts|tsx)$/;

interface Watching {
  /** Does the work, once at first and then after each change. It gives the files that it read, and never rejects. */
  work(): Promise<Iterable<string>>;
  /** Called at once for each change, before the wait for more. */
  onChange?(path: string): void;
  /** With `false`, watching does not keep the process alive. */
  persistent?: boolean;
}

/** Watches the project, and any other folder that the work reads from. Resolves after the first run. */
export async function watchProject(root: string, { work, onChange, persistent = true }: Watching): Promise<void> {
  const isInTree = (path: string) =>
    isInside(root, `${path}/`) && !/\/(node_modules|\.[^/]+)(\/|$)/.test(path.slice(root.length));
  const isIrrelevant = (path: string, stats?: Stats) => stats?.isFile() === true && !MAY_MATTER.test(path);
  let running: Promise<void>;
  let timer: NodeJS.Timeout | undefined;
  let inputs = new Set<string>();

  function schedule(): void {
    clearTimeout(timer);
    timer = setTimeout(() => {
      running = running.then(cycle);
    }, SETTLE_MS);
  }

  function notice(path: string): void {
    if (isOutputFile(path)) return;
    onChange?.(path);
    schedule();
  }

  async function open(paths: string[], ignored: (path: string) => boolean, depth?: number): Promise<FSWatcher> {
    const settings = { ignoreInitial: true, ignorePermissionErrors: true, persistent, ...(depth === 0 && { depth }) };
    const watcher = watch(paths, { ...settings, ignored: [isIrrelevant, (path) => ignored(withSlashes(path))] });
    watcher.on("error", (error) => process.stderr.write(failureText(error)));
    watcher.on("all", (event, path) => event === "addDir" || notice(withSlashes(path)));
    // The system's own event comes sooner: before another watcher has acted, and 100 ms before a file is called deleted.
    watcher.on("raw", (_event, name, details) => {
      const { watchedPath = "" } = details as { watchedPath?: string };
      const input = [watchedPath, join(watchedPath, `${name}`)].map(withSlashes).find((path) => inputs.has(path));
      if (input) notice(input);
    });
    await new Promise<void>((ready) => watcher.once("ready", ready));
    return watcher;
  }

  // Tools and types may also come from other folders, as from a sibling package.
  const folders = new Set<string>();
  let elsewhere: { watcher: FSWatcher; identities: string } | undefined;

  /** A watch ends with its folder, as when a build deletes `dist`. So the folder above is watched too, to start anew. */
  async function watchElsewhere(): Promise<void> {
    const watched = new Set([...folders].flatMap((folder) => ancestors(folder).filter(identityOf).slice(0, 2)));
    const identities = [...watched].map((folder) => `${folder} ${identityOf(folder)}`).join("\n");
    if (identities === (elsewhere?.identities ?? "")) return;
    await elsewhere?.watcher.close();
    const onTheWay = new Set([...folders].flatMap(ancestors));
    const watcher = await open([...watched], (path) => !onTheWay.has(path) && !folders.has(dirname(path)), 0);
    const names = new Set([...onTheWay].map((folder) => basename(folder)));
    watcher.on("raw", (_event, name) => names.has(basename(`${name}`)) && schedule());
    elsewhere = { watcher, identities };
    // Files may have changed while the folder was not watched.
    schedule();
  }

  async function cycle(): Promise<void> {
    inputs = new Set(await work());
    for (const path of inputs) {
      if (!isInTree(dirname(path)) && !path.includes("/node_modules/")) folders.add(dirname(path));
    }
    await watchElsewhere();
  }

  running = open([root], (path) => !isInTree(path)).then(cycle);
  await running;
}

/** Differs for a folder that was deleted and made again. */
function identityOf(folder: string): string | undefined {
  const stats = statSync(folder, { throwIfNoEntry: false });
  return stats && `${stats.ino} ${stats.birthtimeMs}`;
}
