import { existsSync } from "node:fs";
import { basename, join, posix, resolve } from "node:path";
import { parse } from "jsonc-parser";
import { CONFIG_FILE, type Config, DEFAULT_OUT } from "../config/config.js";
import { CannotRun } from "../diagnostics/cannot-run.js";
import { withSlashes } from "../files/paths.js";
import { readText } from "../files/text.js";
import { MANIFEST_FILE, type Manifest } from "../model/manifest.js";
import { parseManifest } from "../output/stored-manifest.js";
import { commitOf, filesAt, textAt } from "./git.js";
import { textDamage, toolDamage } from "./validity.js";

function manifestIn(text: string, label: string): Manifest {
  const manifest = parseManifest(text, label);
  const damage = manifest ? toolDamage(manifest.tools) : textDamage(text);
  if (manifest && !damage) return manifest;
  const next = `Compare against a ${MANIFEST_FILE} as toolcast wrote it.`;
  throw new CannotRun(`The baseline ${label} cannot be used: ${damage}.`, next);
}

/** The output folder as the config named it at that commit. */
function outAt({ root, file = CONFIG_FILE }: Config, commit: string): string | undefined {
  const text = textAt(root, commit, basename(file));
  // A config of another name that did not exist at that commit cannot have written to the default folder.
  if (text === undefined) return basename(file) === CONFIG_FILE ? DEFAULT_OUT : undefined;
  const out: unknown = parse(text)?.out;
  return typeof out === "string" ? withSlashes(out) : DEFAULT_OUT;
}

/** The one manifest of that commit that has since left its place, as when a script's `--out` changes. */
function movedSince(root: string, commit: string): string | undefined {
  const moved = filesAt(root, commit, ".")
    .filter((path) => posix.basename(path) === MANIFEST_FILE && !existsSync(join(root, path)))
    .filter((path) => parseManifest(textAt(root, commit, path) ?? "", path));
  return moved.length === 1 ? moved[0] : undefined;
}

/**
 * The manifest in a file, or at a git ref. Undefined for a ref that has no manifest.
 * `isOutGiven` says that a flag chose the output folder, so the config of that time has no say.
 */
export function readBaseline(baseline: string, config: Config, isOutGiven: boolean): Manifest | undefined {
  const inFile = readText(resolve(baseline));
  if (inFile !== undefined) return manifestIn(inFile, baseline);

  const commit = commitOf(config.root, baseline);
  const manifestAt = (path: string | undefined) => {
    const text = path && textAt(config.root, commit, path);
    return text === undefined ? undefined : manifestIn(text, `${path} at ${baseline}`);
  };
  const earlierOut = isOutGiven ? undefined : outAt(config, commit);
  return (
    manifestAt(earlierOut && posix.join(earlierOut, MANIFEST_FILE)) ??
    manifestAt(posix.join(config.out, MANIFEST_FILE)) ??
    manifestAt(movedSince(config.root, commit))
  );
}
