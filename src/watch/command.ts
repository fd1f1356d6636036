// The command of `toolcast --watch -- <command>`.
import type { ChildProcess } from "node:child_process";
import { existsSync } from "node:fs";
import { constants } from "node:os";
import { isatty } from "node:tty";
import spawn from "cross-spawn";
import { CannotRun } from "../diagnostics/cannot-run.js";

const ENDING = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"] as const;
const PASSED_ON = ["SIGUSR2", "SIGWINCH"] as const;
const CTRL_C = 3;
/** Windows has neither process groups nor a way to pause a process. Its console sends Ctrl+C to the command itself. */
const HAS_GROUPS = process.platform !== "win32";

export interface Command {
  /** Stops it and all that it started, so that a watcher of its own cannot restart it on stale output. */
  pause(): void;
  /** Pauses it for what may be a long time. */
  hold(): void;
  resume(): void;
  /** Its exit code, or 128 and the number of the signal that ended it, as a shell would give. */
  ended: Promise<number>;
}

const shellWord = (word: string) => (HAS_GROUPS ? `'${word.replaceAll("'", "'\\''")}'` : JSON.stringify(word));

/** Ends the group once toolcast is gone, even if that was killed outright and could do nothing itself. */
function guardGroup(pid: number): ChildProcess {
  const script = 'read _; kill -s TERM -- "-$0"; kill -s CONT -- "-$0"';
  return spawn("/bin/sh", ["-c", script, `${pid}`], { detached: true, stdio: ["pipe", "ignore", "ignore"] });
}

/**
 * A first word with a space in it is a line for the shell, such as "tsc && node dist/main.js".
 * Only a command in a process group of its own can be paused.
 */
export function startCommand([first = "", ...rest]: string[], hasGroup = HAS_GROUPS): Command {
  const options = { stdio: "inherit", detached: hasGroup } as const;
  const child =
    /\s/.test(first) && !existsSync(first)
      ? spawn([first, ...rest.map(shellWord)].join(" "), { ...options, shell: true })
      : spawn(first, rest, options);
  const guard = hasGroup && child.pid ? guardGroup(child.pid) : undefined;
  let isPaused = false;
  let isEnding = false;
  /** A signal came since the output was last good. A pause now could keep the command from acting on it. */
  let isSignalled = false;
  let isReadingKeys = false;

  function send(signal: NodeJS.Signals): void {
    try {
      if (HAS_GROUPS && child.pid) process.kill(hasGroup ? -child.pid : child.pid, signal);
    } catch {
      // The command has just ended, so there is nothing to signal.
    }
  }

  function end(signal: NodeJS.Signals): void {
    isEnding = true;
    send(signal);
    // A paused process would not act on the signal.
    resume();
    isSignalled = true;
  }

  function pause(): void {
    if (isSignalled) return;
    isPaused = true;
    send("SIGSTOP");
  }

  function resume(): void {
    if (isReadingKeys) process.stdin.off("data", onKeys).pause();
    isReadingKeys = false;
    isPaused = false;
    isSignalled = false;
    send("SIGCONT");
  }

  // Where the command has put the terminal in raw mode, Ctrl+C is no signal but a key, which it cannot read while paused.
  const onKeys = (keys: Buffer) => keys.includes(CTRL_C) && end("SIGINT");
  function hold(): void {
    pause();
    if (!isPaused || isReadingKeys || !hasGroup || !isatty(0)) return;
    isReadingKeys = true;
    process.stdin.on("data", onKeys).resume();
  }

  for (const signal of HAS_GROUPS ? ENDING : (["SIGINT"] as const)) process.on(signal, () => end(signal));
  for (const signal of HAS_GROUPS ? PASSED_ON : []) process.on(signal, () => send(signal));
  if (hasGroup) {
    process.on("SIGTSTP", () => {
      send("SIGSTOP");
      process.kill(process.pid, "SIGSTOP");
      // This runs after `fg`. What was saved meanwhile must be noticed first.
      setTimeout(() => isPaused || resume(), 100);
    });
  }
  // After a signal, what the command started may still be shutting down, and is left to finish.
  child.on("exit", () => {
    if (isEnding) guard?.kill();
    send("SIGCONT");
  });

  const ended = new Promise<number>((resolve, reject) => {
    child.on("exit", (code, signal) => resolve(code ?? 128 + constants.signals[signal as NodeJS.Signals]));
    child.on("error", ({ code }: NodeJS.ErrnoException) =>
      reject(
        new CannotRun(
          `Cannot start ${JSON.stringify(first)} (${code}).`,
          "Check that it is installed and on the PATH.",
        ),
      ),
    );
  });
  return { pause, hold, resume, ended };
}
