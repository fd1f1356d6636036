// Keeps the process that runs the user's code, so that its crash or endless loop costs no more than a restart.
import { type ChildProcess, fork } from "node:child_process";
import { join } from "node:path";
import { PACKAGE_ROOT } from "../installation.js";
import type { Folders } from "../serve/server/failure.js";
import type { Answer, CallEvent, CallRequest, FromHost, ToHost } from "./protocol.js";

const HOST = join(PACKAGE_ROOT, "dist/dev-host.js");
/** How long the process has to act on a signal or an abort, before it is taken to be stuck. */
const PATIENCE_MS = 1000;

export interface Launch extends Folders {
  /** The compiled program. */
  file: string;
  env: NodeJS.ProcessEnv;
}

type LoadResult = Exclude<FromHost, { id: string }>;

export interface Runner {
  /** Ends the process and its calls, and starts one for this program. */
  replace(launch: Launch): void;
  /** Gives a function that aborts the call. A process that has ended is started again first. */
  call(request: CallRequest, emit: (event: CallEvent) => void): () => void;
  answer(answer: Answer): void;
  /** Ends the process, and resolves once it is gone. */
  stop(reason: string): Promise<void>;
}

export function createRunner(onLoad: (result: LoadResult) => void): Runner {
  const calls = new Map<string, (event: CallEvent) => void>();
  let launch: Launch | undefined;
  let host: Promise<ChildProcess> | undefined;
  let gone: Promise<void> = Promise.resolve();

  function stop(reason: string): Promise<void> {
    for (const emit of calls.values()) emit({ type: "stopped", reason });
    calls.clear();
    if (host) gone = host.then(end);
    host = undefined;
    return gone;
  }

  function receive(message: FromHost): void {
    if ("id" in message) {
      const { id, event } = message;
      calls.get(id)?.(event);
      if (event.type === "done" || event.type === "stopped") calls.delete(id);
      return;
    }
    onLoad(message);
    if ("failure" in message) void stop("The tools could not be loaded.");
  }

  /** It waits for the last process to end, which may hold a port or a lock that this one needs. */
  function start({ file, root, out, env }: Launch): Promise<ChildProcess> {
    const started = gone.then(() => {
      const execArgv = ["--enable-source-maps"];
      const child = fork(HOST, [file, root, out], { env, execArgv, stdio: ["ignore", "inherit", "inherit", "ipc"] });
      let isLoaded = false;
      const ended = (how: string) => {
        if (host !== started) return;
        if (!isLoaded) onLoad({ failure: `The process ${how} before they had loaded.` });
        void stop(`The process ${how}. The next call starts a new one.`);
      };
      child.on("message", (message: FromHost) => {
        isLoaded = true;
        if (host === started) receive(message);
      });
      child.on("error", ({ message }) => ended(`failed (${message})`));
      child.on("exit", (code, signal) => ended(signal ? `was ended by ${signal}` : `exited with code ${code}`));
      return child;
    });
    return started;
  }

  const send = (message: ToHost) => void host?.then((child) => child.send(message, () => {}));

  return {
    replace(next) {
      void stop("The code was reloaded before the call had finished.");
      launch = next;
      host = start(next);
    },
    call(request, emit) {
      const { id } = request;
      host ??= launch && start(launch);
      calls.set(id, emit);
      send({ call: request });
      return () => {
        if (!calls.has(id)) return;
        send({ abort: id });
        const endIfStuck = () => calls.has(id) && stop("The process was ended, as a call in it would not stop.");
        setTimeout(endIfStuck, PATIENCE_MS).unref();
      };
    },
    answer: (answer) => send({ answer }),
    stop,
  };
}

async function end(child: ChildProcess): Promise<void> {
  if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return;
  const timer = setTimeout(() => child.kill("SIGKILL"), PATIENCE_MS);
  await new Promise((exited) => child.once("exit", exited).kill());
  clearTimeout(timer);
}
