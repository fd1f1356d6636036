import open from "open";
import { count } from "../../../templates/runtime/words.js";
import { type DevOptions, openProject } from "../../dev/project.js";
import type { PageProblem, Snapshot } from "../../dev/protocol.js";
import { serveProject } from "../../dev/server.js";
import { failureText } from "../../diagnostics/failure.js";
import { withProgress } from "../progress.js";
import { say } from "../report.js";

const MAX_ERRORS = 5;

const errorLine = ({ file, line, column, message, detail }: PageProblem) =>
  `${file ? `${file}:${line}:${column}: ` : ""}${message}${detail && !file ? `\n${detail}` : ""}`;

function statusOf({ entries, errors }: Snapshot): string {
  if (errors.length > 0)
    return [...errors.slice(0, MAX_ERRORS).map(errorLine), `${count(errors.length, "error")}.`].join("\n");
  const kinds = [...new Set(entries.map(({ kind }) => kind))];
  return `Ready, with ${kinds.map((kind) => count(entries.filter((one) => one.kind === kind).length, kind)).join(", ")}.`;
}

/** Serves the page for trying tools, and keeps it and the output current until the process is stopped. */
export async function run(flags: DevOptions & { port?: number; open: boolean }): Promise<number> {
  // Each deleted file is named, since someone may have edited it by hand.
  const onDeleted = (paths: string[]) => say(`Deleted from the output: ${paths.join(", ")}`);
  const project = await withProgress(() => openProject(flags, onDeleted));
  // The watchers would keep the process alive.
  const exit = (code: number) => project.close().then(() => process.exit(code));
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => exit(0));
  const url = await serveProject(project, flags.port ?? 0).catch((error) => {
    process.stderr.write(failureText(error));
    return exit(2);
  });

  let said: string | undefined;
  project.subscribe((snapshot) => {
    const status = statusOf(snapshot);
    if (status !== said) say(status);
    said = status;
  });
  say(`Try the tools at ${url}\nStop with Ctrl+C.`);
  // Without a browser, the URL above is all that is needed.
  if (flags.open && process.stdin.isTTY && process.stdout.isTTY && !process.env["CI"]) {
    void open(url).then(
      (browser) => browser.on("error", () => {}),
      () => {},
    );
  }
  return 0;
}
