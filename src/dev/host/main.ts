// The process that runs the user's code for `dev`. See `../runner.ts`.
import { pathToFileURL } from "node:url";
import { describeFailure, type Folders, hintFor } from "../../serve/server/failure.js";
import { logLine } from "../../serve/server/process.js";
import { prepare, type ServedProgram } from "../../serve/server/program.js";
import type { FromHost, ToHost } from "../protocol.js";
import { type RunningCall, startCall, suppliedPaths } from "./call.js";
import { stackOf } from "./stack.js";

const [file = "", root = "", out = ""] = process.argv.splice(2);
const folders: Folders = { root, out };
const describe = (thrown: unknown) => describeFailure(thrown, folders);
const calls = new Map<string, RunningCall>();

const sendToParent = process.send?.bind(process);
const send = (message: FromHost) => void sendToParent?.(message, () => {});
// Libraries that find a channel take the parent for their own process manager, and write to it.
Reflect.deleteProperty(process, "send");

process.on("disconnect", () => process.exit(1));
process.on("uncaughtException", (error) => {
  logLine(`Uncaught ${describe(error)}`);
  for (const id of calls.keys()) send({ id, event: { type: "error", isHidden: true, stack: stackOf(error, folders) } });
});

async function load() {
  const program: ServedProgram = (await import(pathToFileURL(file).href)).default;
  return { ...(await prepare(program, describe)), folders };
}

const loading = load();
loading.then(
  (loaded) => send({ supplied: suppliedPaths(loaded) }),
  (error) => send({ failure: error?.name === "CannotRun" ? error.message : stackOf(error, folders) + hintFor(error) }),
);

process.on("message", async (message: ToHost) => {
  const loaded = await loading.catch(() => undefined);
  if ("answer" in message) calls.get(message.answer.id)?.answer(message.answer);
  else if ("abort" in message) calls.get(message.abort)?.abort();
  else if (loaded) {
    const { id } = message.call;
    const call = startCall(loaded, message.call, (event) => send({ id, event }));
    calls.set(id, call);
    await call.ended;
    calls.delete(id);
  }
});
