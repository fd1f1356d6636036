import { execFileSync } from "node:child_process";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Bundles the CLI that tests start, and gives all scratch projects one folder to be removed afterwards. */
export default function setup({ provide }) {
  execFileSync(process.execPath, ["scripts/bundle.js"], { stdio: "inherit" });
  const scratch = realpathSync(mkdtempSync(join(tmpdir(), "toolcast-test-")));
  provide("scratch", scratch);
  return () => rmSync(scratch, { recursive: true, force: true });
}
