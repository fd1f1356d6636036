// The process that runs the user's code: its log, and how it ends.
import type { Writable } from "node:stream";
import type { CannotRun } from "../../diagnostics/cannot-run.js";
import { plainText } from "../../diagnostics/plain.js";

export type Describe = (thrown: unknown) => string;

export const logLine = (text: string): void => void process.stderr.write(`${plainText(text)}\n`);

/** Resolves once the text has left, or cannot. */
export const writeTo = (stream: Pick<Writable, "write">, text: string): Promise<void> =>
  new Promise((written) => stream.write(text, () => written()));

/**
 * Runs `main`, and exits with its code once everything is written, whatever handles the user's code still holds.
 * An error that nothing catches is logged and the process goes on, so that one tool cannot cost other calls their replies.
 */
export async function runProcess(main: () => Promise<number>, describe: Describe): Promise<never> {
  // Unheard, a failure to write the log would be an uncaught error, whose logging would fail in turn for ever.
  for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});
  process.on("uncaughtException", (error) => logLine(`Uncaught ${describe(error)}`));
  const stuck = new Promise<number>((resolve) => {
    process.once("beforeExit", () => {
      logLine("Stopped, as the code awaits a promise that nothing is left to settle.");
      resolve(1);
    });
  });
  const code = await Promise.race([main(), stuck]).catch((error: unknown) => {
    // By name, as the server is built apart from the host and has its own copy of the class.
    const isOurs = error instanceof Error && error.name === "CannotRun";
    logLine(isOurs ? (error as CannotRun).message : `Could not load the tools: ${describe(error)}`);
    return isOurs ? 2 : 1;
  });
  await Promise.all([writeTo(process.stdout, ""), writeTo(process.stderr, "")]);
  process.exit(code);
}
