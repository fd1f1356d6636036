import { once } from "node:events";
import { basename } from "node:path";
import { watch } from "chokidar";
import { loadConfig } from "../config/load.js";
import { isInside, withSlashes } from "../config/paths.js";
import { readText } from "../config/text.js";
import { isGenerated } from "../emit/header.js";
import { generate } from "../jobs/generate.js";
import { MANIFEST_FILE } from "../model/manifest.js";
import { failureText } from "./failure.js";
import { describe } from "./generate.js";
import { type Flags, storeFor } from "./options.js";
import { withProgress } from "./progress.js";
import { say } from "./report.js";

/** Editors save in several steps, and a checkout changes many files. */
const SETTLE_MS = 30;
const MAY_MATTER = /\.([cm]?[jt]s|[jt]sx|json)$/;

/** Generates now and after each change, until the process is stopped. */
export async function run(flags: Flags): Promise<number> {
  const { root } = loadConfig(flags);
  const inputs = new Set<string>();
  const isSkipped = (path: string) =>
    isInside(root, path) && /\/(node_modules|\.[^/]+)(\/|$)/.test(path.slice(root.length));
  const watcher = watch(root, {
    ignoreInitial: true,
    ignored: (path, stats) =>
      !inputs.has(withSlashes(path)) &&
      (isSkipped(withSlashes(path)) || (stats?.isFile() === true && !MAY_MATTER.test(path))),
  });
  let lastSaid: string | undefined;

  /** Says nothing when nothing was written and the problems are the same as before. */
  async function cycle(): Promise<void> {
    let said: string;
    try {
      const config = loadConfig(flags);
      const result = await withProgress(() => generate(config, storeFor(flags, config)));
      said = JSON.stringify(result.findings);
      if (said !== lastSaid || result.written.length + result.deleted.length > 0) describe(result, config, flags);
      // Types may come from outside the project's folder, as from a sibling package.
      const unseen = result.inputs.filter((path) => !inputs.has(path) && (!isInside(root, path) || isSkipped(path)));
      const worthWatching = unseen.filter((path) => !path.includes("/node_modules/"));
      for (const path of worthWatching) inputs.add(path);
      watcher.add(worthWatching);
    } catch (error) {
      said = failureText(error);
      if (said !== lastSaid) process.stderr.write(said);
    }
    lastSaid = said;
  }

  await once(watcher, "ready");
  let running = cycle();
  let timer: NodeJS.Timeout | undefined;
  watcher.on("all", (event, path) => {
    if (event === "addDir" || (event !== "unlink" && isOurs(path))) return;
    clearTimeout(timer);
    timer = setTimeout(() => {
      running = running.then(cycle);
    }, SETTLE_MS);
  });
  await running;
  say("Watching for changes. Stop with Ctrl+C.", flags.format);
  const [error] = await once(watcher, "error");
  await watcher.close();
  throw error;
}

const isOurs = (path: string) => basename(path) === MANIFEST_FILE || isGenerated(readText(path) ?? "");
