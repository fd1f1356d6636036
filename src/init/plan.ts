import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { escapePath, globSync } from "tinyglobby";
import { CONFIG_FILE, type Config } from "../config/config.js";
import { CannotRun } from "../diagnostics/cannot-run.js";
import { absolutePath, ancestors, relativePath } from "../files/paths.js";
import { PACKAGE_ROOT } from "../installation.js";
import { MANIFEST_FILE } from "../model/manifest.js";
import { read } from "../pipeline/index.js";
import { keepBiomeAway } from "./biome.js";
import { changeTo, type FileChange, isTaken, readExactly, shown } from "./changes.js";
import { storeConfig } from "./config-file.js";
import { formatJson, jsonStyleOf } from "./json-edit.js";
import { ownDependency } from "./own-dependency.js";
import { wirePackage } from "./package-json.js";
import { findPackageManager, type PackageManager } from "./package-manager.js";
import { findSourceFolder, findToolFolder, isFileName } from "./places.js";
import { keepPrettierAway } from "./prettier.js";
import { copyReadyMade } from "./ready-made.js";
import { governingFolders } from "./repository.js";

interface InitPlan {
  /** What a bare `toolcast` will do afterwards. */
  config: Config;
  changes: FileChange[];
  manager: PackageManager;
  /** What follows the package manager's name in the command that installs toolcast, if that is still to do. */
  install: string | undefined;
  /** The file of the first tool, if one is written. */
  firstTool: string | undefined;
}

/** All that `init` would change. Writes nothing. `outIsChosen` says that a flag named the output folder. */
export async function planInit(given: Config, outIsChosen: boolean): Promise<InitPlan> {
  const packageFolder = ancestors(given.root).find((folder) => isTaken(join(folder, "package.json"))) ?? given.root;
  const packageFile = join(packageFolder, "package.json");
  const folders = governingFolders(packageFolder);
  const manager = findPackageManager(folders);
  const before = readExactly(packageFile);
  const flags = configFlag(packageFolder, given);
  // A plugin with no options finds only the config that is beside package.json.
  const plugins = flags
    ? { changes: [], covered: [] }
    : (await import("./bundler-config.js")).addPlugins(packageFolder);
  const dependency = ownDependency(folders, PACKAGE_ROOT);
  const wiring = { runsPreScripts: manager.runsPreScripts, flags, covered: plugins.covered, dependency };
  const { text, added } = wirePackage(before ?? newPackage(packageFolder), shown(packageFile), wiring);

  const hasTool = await findsTool(given);
  const config = given.file ? given : fitted(given, outIsChosen, hasTool);
  const firstTool = hasTool ? undefined : firstToolFile(config);
  const out = absolutePath(config.root, config.out);
  const changes = [
    ...changeTo(packageFile, before, text, added.join(", ")),
    ...plugins.changes,
    ...storeConfig(config, jsonStyleOf(text)),
    ...(firstTool ? copyReadyMade("count-words", firstTool, config) : []),
    ...keepPrettierAway(folders, out),
    ...keepBiomeAway(folders, out),
  ];
  const install = !dependency
    ? "add -D <path to the toolcast tarball>"
    : added.includes("devDependencies")
      ? "install"
      : undefined;
  return { config, changes, manager, firstTool, install };
}

/** Only an empty project is made ESM: in any other, that could change what its files mean. */
function newPackage(folder: string): string {
  const isEmpty = readdirSync(folder).every((name) => name.startsWith("."));
  return formatJson({ private: true, ...(isEmpty && { type: "module" }) }, jsonStyleOf(""));
}

/** Scripts run beside package.json, and find only a config that is there under its usual name. */
function configFlag(packageFolder: string, config: Config): string {
  const path = relativePath(packageFolder, config.file ?? absolutePath(config.root, CONFIG_FILE));
  if (path === CONFIG_FILE) return "";
  if (/["$`%\\\p{Cc}]/u.test(path)) {
    throw new CannotRun(
      `No script can name ${JSON.stringify(path)} in every shell.`,
      "Give the config a plainer path.",
    );
  }
  return /^[\w@./-]+$/.test(path) ? ` --config ${path}` : ` --config "${path}"`;
}

/** A tool with a mistake in it counts too. */
async function findsTool(config: Config): Promise<boolean> {
  // A path that holds nothing yet is an error for other commands. Here it is where the first tool will go.
  const include = config.include.filter((pattern) => {
    const literal = existsSync(absolutePath(config.root, pattern));
    return globSync(literal ? escapePath(pattern) : pattern, { cwd: config.root }).some((file) =>
      /[jt]sx?$/.test(file),
    );
  });
  if (include.length === 0 && config.include.length > 0) return false;
  const { tools, findings } = await read({ ...config, include });
  return tools.length > 0 || findings.some(({ code, severity }) => severity === "error" && code !== "no-tools");
}

/** The settings for a project that has no config file yet. Output that is already there stays where it is. */
function fitted(config: Config, outIsChosen: boolean, hasTool: boolean): Config {
  const source = findSourceFolder(config);
  const within = (path: string) => relativePath(config.root, absolutePath(source.path, path));
  const keepsOut = outIsChosen || existsSync(join(config.root, config.out, MANIFEST_FILE));
  return {
    ...config,
    out: keepsOut ? config.out : within("generated/tools"),
    include: hasTool || source.seen || config.include.length > 0 ? config.include : [within("tools")],
  };
}

/** Undefined when the place is taken, as by a first tool that has since lost its tag. */
function firstToolFile(config: Config): string | undefined {
  const named = config.include
    .filter((pattern) => isFileName(config.root, pattern) && pattern.endsWith("ts"))
    .map((pattern) => absolutePath(config.root, pattern));
  return [...named, absolutePath(findToolFolder(config), "count-words.ts")].find((file) => !isTaken(file));
}
