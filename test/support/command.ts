// The command line within this process, where the compiler is already loaded and optimised.
import { Console } from "node:console";
import { vi } from "vitest";
import { runProgram } from "../../src/cli/program.js";

/** It borrows the folder, the arguments and the streams of the whole process, so nothing else may run meanwhile. */
export async function runInProcess(args, cwd) {
  const [{ argv, exitCode }, folder, ownConsole] = [process, process.cwd(), console];
  const printed = { stdout: "", stderr: "" };
  const spies = Object.keys(printed).map((stream) =>
    vi.spyOn(process[stream], "write").mockImplementation((text) => {
      printed[stream] += text;
      return true;
    }),
  );
  try {
    process.chdir(cwd);
    Object.assign(process, { argv: [process.execPath, "toolcast", ...args], exitCode: 0 });
    globalThis.console = new Console({ stdout: process.stdout, stderr: process.stderr, ignoreErrors: false });
    await runProgram();
    return { code: process.exitCode, ...printed, text: printed.stdout + printed.stderr };
  } finally {
    globalThis.console = ownConsole;
    Object.assign(process, { argv, exitCode });
    process.chdir(folder);
    for (const spy of spies) spy.mockRestore();
  }
}
