// Vite's dev server, which Vitest uses too.
import type { EventEmitter } from "node:events";
import { existsSync } from "node:fs";
import { isInside, withSlashes } from "../files/paths.js";
import { readText } from "../files/text.js";
import { MAY_MATTER } from "../watch/watcher.js";
import type { Output, Status } from "./output.js";

interface DevServer {
  watcher: EventEmitter & { add(paths: string[]): unknown };
  config: { root: string; logger: { warn(message: string): void; error(message: string): void } };
}

const FILE_EVENTS: unknown[] = ["add", "change", "unlink"];

/**
 * Holds back each of the watcher's events until the output has caught up, and then sends the output's own along with it.
 * So nothing sees new source beside old output, and one save is one update. No plugin hook can do this, since Vitest
 * listens to the watcher itself.
 */
export async function followServer({ watcher, config }: DevServer, output: Output): Promise<void> {
  const emit = watcher.emit.bind(watcher);
  /**
   * The text of each output file as it was last announced. The watcher reports the same write later, and that is
   * ignored.
   */
  const announced = new Map<string, string | undefined>();
  const added = new Set<string>();
  let lastError: string | undefined;

  function announce(path: string): void {
    const text = readText(path);
    if (announced.has(path) && announced.get(path) === text) return;
    announced.set(path, text);
    emit(text === undefined ? "unlink" : "change", path);
  }

  function log({ error, warnings, inputs }: Status): void {
    if (warnings) config.logger.warn(warnings);
    if (error && error !== lastError) config.logger.error(error);
    lastError = error;
    const isUnwatched = (path: string) =>
      !added.has(path) && !isInside(config.root, path) && !path.includes("/node_modules/");
    const elsewhere = [...inputs].filter((path) => isUnwatched(path) && existsSync(path));
    for (const path of elsewhere) added.add(path);
    if (elsewhere.length > 0) watcher.add(elsewhere);
  }

  watcher.emit = (event, ...args: unknown[]) => {
    const path = withSlashes(`${args[0]}`);
    if (!FILE_EVENTS.includes(event) || !MAY_MATTER.test(path)) return emit(event, ...args);
    const isOutput = output.holds(path) || announced.has(path);
    void (isOutput ? output.latest() : output.refresh()).then((status) => {
      // Loading the index is what shows an error in the overlay, and what clears it.
      if (status.error !== lastError) emit("change", output.index);
      log(status);
      for (const touched of status.touched) announce(touched);
      if (isOutput) announce(path);
      else emit(event, ...args);
    });
    return true;
  };

  const first = await output.refresh();
  log(first);
  for (const path of first.touched) announced.set(path, readText(path));
}
