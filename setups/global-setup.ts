import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Installs this folder's packages, unless they were installed from the same lock file. */
function install() {
  const lock = readFileSync("setups/package-lock.json", "utf8");
  const stamp = "setups/node_modules/.installed-lock";
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === lock) return;
  execFileSync("npm", ["ci", "--no-audit", "--no-fund"], { cwd: "setups", stdio: "inherit" });
  writeFileSync(stamp, lock);
}

export default function setup(project) {
  install();
  const { scratch } = project.getProvidedContext();
  const printed = execFileSync("npm", ["pack", "--silent", "--pack-destination", scratch], { encoding: "utf8" });
  project.provide("tarball", join(scratch, printed.trim().split("\n").at(-1)));
}
