import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { succeed, TSC } from "../test/support/processes.js";
import { REPO } from "../test/support/project.js";

export const MODULES = join(REPO, "setups/node_modules");

export const program = (name) => join(MODULES, ".bin", name);

export const NODES = { "20.19": join(MODULES, "node-20/bin/node"), 24: join(MODULES, "node-24/bin/node") };

export const COMPILERS = {
  5.5: join(MODULES, "typescript-5/bin/tsc"),
  6: join(MODULES, "typescript/bin/tsc"),
  7: TSC,
};

export function findChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) =>
    ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name)),
  );
  const found = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error("Install Chromium (apt-get install chromium), or set CHROMIUM to its path.");
  return found;
}

/** How each package manager adds a development dependency, and runs a program from one. */
export const MANAGERS = {
  npm: {
    add: (dir, ...args) => succeed(dir, "npm", ["install", "--save-dev", "--no-audit", "--prefer-offline", ...args]),
    exec: (dir, ...args) => succeed(dir, "npx", ["--no", "--", ...args]),
  },
  pnpm: {
    add: (dir, ...args) => succeed(dir, program("pnpm"), ["add", "--save-dev", "--allow-build=esbuild", ...args]),
    exec: (dir, ...args) => succeed(dir, program("pnpm"), ["exec", ...args]),
  },
  yarn: {
    async add(dir, ...args) {
      const registry = (await succeed(dir, "npm", ["config", "get", "registry", "--no-workspaces"])).trim();
      return succeed(dir, program("yarn"), ["add", "--dev", "--registry", registry, ...args]);
    },
    exec: (dir, ...args) => succeed(dir, program("yarn"), ["--silent", "run", ...args]),
  },
};

/** Commits everything in the folder, which need not be a repository yet. */
export async function commitAll(dir) {
  const git = (...args) => succeed(dir, "git", ["-c", "user.name=test", "-c", "user.email=test@example.com", ...args]);
  await git("init");
  await git("add", "--all");
  await git("commit", "--message", "Start");
}
