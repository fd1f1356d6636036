// How a bundle starts.
import { CannotRun } from "../../diagnostics/cannot-run.js";
import type { ServerInfo } from "../info.js";
import { redirectChildren } from "./children.js";
import { describeFailure } from "./failure.js";
import type { Address } from "./http.js";
import { runProcess, writeTo } from "./process.js";
import type { ServedProgram } from "./program.js";
import { serve } from "./serve.js";
import type { Channel } from "./stdio.js";

/** Removes `--name value` or `--name=value` from the process's arguments, looking no further than `--`. */
function takeFlag(name: string): string | undefined {
  const { argv } = process;
  const at = argv.findIndex((word, index) => index > 1 && (word === "--" || word.split("=")[0] === name));
  if (at === -1 || argv[at] === "--") return undefined;
  return (argv[at] === name ? argv.splice(at, 2)[1] : argv.splice(at, 1)[0]?.slice(name.length + 1)) ?? "";
}

/** On stdio a `--host` is left to the user's code, where it may name a database. */
function takeAddress(): Address | undefined {
  const port = takeFlag("--http");
  if (port === undefined) return undefined;
  if (!/^\d+$/.test(port) || Number(port) > 65_535) {
    throw new CannotRun(`--http cannot be "${port}".`, "Give a port from 0 to 65535.");
  }
  return { port: Number(port), host: takeFlag("--host") };
}

/** Keeps stdout for replies, and sends to stderr what anything else writes to it. Loggers such as pino read `fd`. */
function takeStdio(startsChildren: boolean): Channel {
  if (startsChildren) redirectChildren();
  const { stdin, stdout, stderr } = process;
  const replies = { write: stdout.write.bind(stdout) };
  stdout.write = stderr.write.bind(stderr);
  stderr.on("drain", () => stdout.emit("drain"));
  // Where stdout is a file, its stream writes through this very property.
  if (!("_type" in stdout && stdout._type === "fs")) Object.assign(stdout, { fd: stderr.fd });
  return { input: stdin, write: (text) => writeTo(replies, text) };
}

/**
 * A bundle awaits this before any of the user's code, so that our arguments and stdout are taken first. It gives
 * the function to call with the program once that has loaded.
 */
export function start(info: ServerInfo, startsChildren: boolean): Promise<(program: ServedProgram) => void> {
  return new Promise((ready) => {
    void runProcess(async () => {
      const where = takeAddress() ?? takeStdio(startsChildren);
      const program = await new Promise<ServedProgram | undefined>((loaded) => {
        // What the user's code throws as it loads arrives as an uncaught error.
        process.once("uncaughtException", () => loaded(undefined));
        ready(loaded);
      });
      return program ? serve(program, info, where, describeFailure) : 1;
    }, describeFailure);
  });
}
