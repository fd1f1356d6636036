// Outside src/migrate this is the compiler alone, with its kept bytecode. Once it is loaded, the editing API shares it.
import "ts-morph";
import { createTwoFilesPatch } from "diff";
import { count } from "../../../templates/runtime/words.js";
import { loadConfig } from "../../config/load.js";
import { plainText } from "../../diagnostics/plain.js";
import { type FileChange, readExactly, shown } from "../../init/changes.js";
import { reportChanges } from "../../init/summary.js";
import { isMcp } from "../../migrate/defining-calls.js";
import { planMigration } from "../../migrate/plan.js";
import { configChange, withOutputFolder } from "../../migrate/settings.js";
import { writeMigration } from "../../migrate/write.js";
import { recordedSelection } from "../../output/stored-manifest.js";
import type { Flags } from "../options.js";
import { printFindings, say } from "../report.js";

/** It holds for every MCP server and asks for no change, so it is no finding. */
const ENTRY_NOTE = `Your server starts as before. \`toolcast serve\` and \`bundle\` do not run its entry file, so its set-up, resources,
prompts, name and instructions stay there. To bring them along, use @resource, @prompt, the config's "server" key
and the context module.`;

function showDiff(changes: FileChange[]): void {
  for (const { file, text, creates } of changes) {
    const patch = createTwoFilesPatch(
      creates ? "/dev/null" : `a/${shown(file)}`,
      `b/${shown(file)}`,
      readExactly(file) ?? "",
      text,
    );
    const diff = patch.slice(patch.indexOf("--- "));
    // In a pipe it stays a patch that applies, and a terminal is not sent a file's control characters.
    process.stdout.write(process.stdout.isTTY ? diff.split(/\r?\n/).map(plainText).join("\n") : diff);
  }
}

export async function run({ paths, ...flags }: Flags & { dryRun?: boolean }): Promise<number> {
  const given = withOutputFolder(loadConfig(flags, recordedSelection), flags.out !== undefined);
  const searched = {
    ...given,
    include: paths?.length ? loadConfig({ ...flags, paths }).include : [],
    isIncludeRecorded: false,
  };
  const migration = await planMigration(given, searched, flags.dryRun ?? false);
  const { config, tools, findings } = migration;
  const stored = loadConfig({ cwd: config.root, config: config.file });
  const changes = tools.length > 0 ? [...migration.changes, ...configChange(stored, config)] : [];
  const isText = (flags.format ?? "text") === "text";
  if (flags.dryRun) {
    if (isText) showDiff(changes);
  } else if (changes.length > 0) {
    writeMigration(migration, changes);
    if (isText) reportChanges(changes);
  }
  printFindings(findings, config, flags.format);

  const left = findings.filter(({ code }) => code === "not-migrated").length;
  const rest = left > 0 ? ` ${count(left, "definition")} left as before.` : "";
  const plain = tools.filter((tool) => tool.isPlain).length;
  const done = `${count(tools.length, "tool")}: ${plain} with plain types, ${tools.length - plain} with zod.${rest}`;
  if (tools.length === 0) say(`Nothing to migrate, so nothing was changed.${rest}`, flags.format);
  else if (flags.dryRun) say(`Would migrate ${done} Nothing was written.`, flags.format);
  else say(`Migrated ${done}\nThe output is in ${config.out}. To keep it current, run: toolcast init`, flags.format);
  if (tools.some(({ framework }) => isMcp(framework))) say(ENTRY_NOTE, flags.format);
  return 0;
}
