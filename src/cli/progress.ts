import { progress } from "../progress.js";

const QUIET_MS = 1000;
const REFRESH_MS = 100;

/** On a terminal, shows what a slow run is doing on a line that is cleared when it ends. */
export async function withProgress<Result>(work: () => Promise<Result>): Promise<Result> {
  const { stderr } = process;
  if (!stderr.isTTY) return work();
  let due = performance.now() + QUIET_MS;
  let shown = false;
  const show = (step: unknown) => {
    stderr.cursorTo(0);
    stderr.write(`${step}`);
    stderr.clearLine(1);
  };
  const listener = (step: unknown) => {
    if (performance.now() < due) return;
    due = performance.now() + REFRESH_MS;
    shown = true;
    show(`${step}…`);
  };
  progress.subscribe(listener);
  try {
    return await work();
  } finally {
    progress.unsubscribe(listener);
    if (shown) show("");
  }
}
