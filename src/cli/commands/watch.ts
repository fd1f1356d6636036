import { existsSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { loadConfig } from "../../config/load.js";
import { failureText } from "../../diagnostics/failure.js";
import { absolutePath } from "../../files/paths.js";
import { generate as generateOutput } from "../../jobs/generate.js";
import { type Command, startCommand } from "../../watch/command.js";
import { createGenerator, type Generation } from "../../watch/generator.js";
import { MAY_HOLD_TOOLS, watchProject } from "../../watch/watcher.js";
import type { Flags } from "../options.js";
import { withProgress } from "../progress.js";
import { say } from "../report.js";
import { printResult } from "./generate.js";

/** Tells a command which output folder is being kept current around it. */
const WATCHED = "TOOLCAST_WATCHED";

/** Generates now and after each change. With the words of a command, it runs that too, and ends when that does. */
export async function run(flags: Flags, words: string[]): Promise<number> {
  const { root, out } = loadConfig(flags);
  // One script may run another. The outer toolcast can pause this command only if it stays in the same process group.
  if (words.length > 0 && process.env[WATCHED] === absolutePath(root, out)) {
    return startCommand(words, false).ended.catch(reportFailure);
  }
  process.env[WATCHED] = absolutePath(root, out);

  // On Linux, `node --watch` loses sight of a file that is replaced, so files are written over while a command runs.
  const inPlace = words.length > 0;
  const generate = createGenerator(
    () => loadConfig(flags),
    flags,
    (config, store) => generateOutput(config, store, inPlace),
  );
  let hasChanged = false;
  let last: Generation | undefined;
  let command: Command | undefined;
  let started: (command: Command) => void = () => {};
  const ended = new Promise<Command>((resolve) => {
    started = resolve;
  })
    .then((one) => one.ended)
    .catch(reportFailure);

  /** Says nothing when nothing was written and the problems are the same as before. */
  function tell({ run, failure, hasNewFindings, isCurrent }: Generation): void {
    const hasWritten = run && run.result.written.length + run.result.deleted.length > 0;
    if (last && !hasNewFindings && !hasWritten) return;
    if (run) printResult(run.result, run.config, flags);
    else process.stderr.write(`${failure}`);
    if (!isCurrent && words.length > 0) say("The command waits until that is fixed.", flags.format);
  }

  await watchProject(root, {
    onChange(path) {
      if (!last?.inputs.has(path) && !(MAY_HOLD_TOOLS.test(path) && existsSync(path))) return;
      hasChanged = true;
      command?.pause();
    },
    async work() {
      hasChanged = false;
      const attempt = await withProgress(generate);
      tell(attempt);
      last = attempt;
      // Two turns of the event loop bring in any save that was made during the run. Another run then follows.
      await setImmediate();
      await setImmediate();
      if (hasChanged) return attempt.inputs;
      if (!attempt.isCurrent) command?.hold();
      else if (command) command.resume();
      else if (words.length > 0) {
        command = startCommand(words);
        started(command);
      }
      return attempt.inputs;
    },
  });
  if (words.length > 0) process.exit(await ended);
  say("Watching for changes. Stop with Ctrl+C.", flags.format);
  // The watchers keep the process alive.
  return 0;
}

function reportFailure(error: unknown): number {
  process.stderr.write(failureText(error));
  return 2;
}
