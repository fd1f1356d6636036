import { CannotRun } from "../diagnostics/cannot-run.js";
import { isRecord, type JsonObject } from "../model/json.js";
import type { Bundler } from "./bundler-config.js";
import { parseObject, setValue } from "./json-edit.js";
import { dependencyRange } from "./repository.js";
import { asOneCommand, commandsRunBy, joinScripts } from "./scripts.js";

const CHECK_SCRIPTS = ["tools:check", "toolcast:check"];
const WATCHING_SCRIPTS = ["dev", "start:dev", "watch", "test:watch"];
/** Under any other name, such as `start` or `dev:api`, a script is known by the watcher that it starts. */
const WATCHER =
  /\b(tsx watch|(node|tsx|bun|nest start)( --?\S+)* --watch|nodemon|ts-node-dev|webpack serve|webpack-dev-server)(\s|-path|$)/;
const WATCHING_TESTS = /--watch|\bvitest(?! +(--)?run)( |$)/;
/** A script that only starts this bundler. */
const STARTS: Record<Bundler, RegExp> = {
  vite: /^vite( [^&|;]*)?$/,
  vitest: /^vitest( [^&|;]*)?$/,
  next: /^next( [^&|;]*)?$/,
};

interface Wiring {
  runsPreScripts: boolean;
  /** What follows `toolcast` or `toolcast check` in a script: nothing, or a space and flags. */
  flags: string;
  /** The bundlers whose config has our plugin. */
  covered?: Bundler[];
  /** Where toolcast is installed from. Without it, no dependency is added. */
  dependency: string | undefined;
}

/** package.json with the dependency and scripts that it lacks, and the names of those. `file` is for messages. */
export function wirePackage(before: string, file: string, wiring: Wiring): { text: string; added: string[] } {
  const manifest = parseObject(before, file);
  const scripts = textsIn(manifest, "scripts", file);
  textsIn(manifest, "devDependencies", file);
  const { covered = [] } = wiring;
  const generate = `toolcast${wiring.flags}`;
  let text = before;
  const added: string[] = [];
  const runs = (script: string, command: string) => commandsRunBy(script, scripts).includes(command);
  const setScript = (name: string, script: string, next?: string) => {
    text = setValue(text, ["scripts", name], script, (key) => key === next);
    scripts.set(name, script);
    if (!added.includes(name)) added.push(name);
  };

  const isCovered = (name: string) => covered.some((bundler) => STARTS[bundler].test(scripts.get(name) ?? ""));
  for (const name of ["build", "test"]) {
    const pre = `pre${name}`;
    // A script that runs `toolcast check` must not generate first, or the check could never fail.
    if (runs(name, "generate") || runs(name, "watch") || runs(name, "check")) continue;
    // A build gets it even with a plugin, as `tsc` often runs before the bundler.
    if (name === "test" && (!scripts.get(name)?.trim() || isCovered(name))) continue;
    if (wiring.runsPreScripts) {
      if (!runs(pre, "generate")) setScript(pre, joinScripts(scripts.get(pre), generate), name);
    } else {
      // In front, so that the arguments of `yarn build --minify` still reach the user's command.
      setScript(name, [generate, scripts.get(name)?.trim()].filter(Boolean).join(" && "));
    }
  }

  for (const [name, script] of scripts) {
    const keepsRunning = WATCHING_SCRIPTS.includes(name) || (name === "test" ? WATCHING_TESTS : WATCHER).test(script);
    if (!keepsRunning || name.startsWith("//") || !script.trim() || runs(name, "watch") || isCovered(name)) continue;
    // Tests keep the step in front, so that in CI an error ends the run instead of waiting to be fixed.
    const first = script.startsWith(`${generate} && `) ? `${generate} && ` : "";
    const command = asOneCommand(script.slice(first.length));
    if (command) setScript(name, `${name === "test" ? first : ""}${generate} --watch -- ${command}`);
    else if (!runs(name, "generate") && !runs(name, "check")) setScript(name, `${generate} && ${script}`);
  }

  const check = `toolcast check${wiring.flags}`;
  const isRun = (command: string) => [...scripts.keys()].some((name) => runs(name, command));
  const ours = CHECK_SCRIPTS.find((name) => (isRun("check") ? scripts.get(name) === check : !scripts.has(name)));
  const steps = isRun("lint") ? check : `${check} && toolcast lint${wiring.flags}`;
  if (ours && scripts.get(ours) !== steps) setScript(ours, steps);

  if (wiring.dependency && dependencyRange(manifest, "toolcast") === undefined) {
    text = setValue(text, ["devDependencies", "toolcast"], wiring.dependency, (key) => key > "toolcast");
    added.push("devDependencies");
  }
  return { text, added };
}

function textsIn(manifest: JsonObject, key: string, file: string): Map<string, string> {
  const group = key in manifest ? manifest[key] : {};
  if (!isRecord(group)) throw new CannotRun(`In ${file}, "${key}" must be an object.`, "Fix it and run this again.");
  // Some people keep notes here, under "//", as lists of lines.
  return new Map(Object.entries(group).map(([name, value]) => [name, String(value)]));
}
