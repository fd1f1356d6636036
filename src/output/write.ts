import {
  copyFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import type { Config } from "../config/config.js";
import { CannotRun } from "../diagnostics/cannot-run.js";
import type { Finding } from "../diagnostics/finding.js";
import { type Disk, openDisk } from "../files/disk.js";
import { type Comparison, compareWithDisk } from "./compare.js";

const STAGING = /^\.toolcast-(\d+)\.tmp$/;

/** Makes the output folder hold `files`. With a finding, nothing was touched. `inPlace` keeps each file's inode. */
export function writeOutput(
  config: Config,
  files: Map<string, string>,
  disk: Disk = openDisk(),
  inPlace = false,
): Comparison & { findings: Finding[] } {
  const comparison = compareWithDisk(config, files, disk);
  if (comparison.obstacles.length === 0) {
    try {
      apply(join(config.root, config.out), comparison, inPlace);
    } catch (error) {
      const problem = `The output could not be written to ${config.out}: ${(error as Error).message}.`;
      throw new CannotRun(problem, "Check the folder's permissions and the free space, and run again.");
    }
  }
  return { ...comparison, findings: comparison.obstacles };
}

/**
 * Every file is written aside first and then renamed, so a kill tears no file. What is replaced or deleted is kept
 * aside too, so that a step that fails can be followed by undoing those before it, which then needs no free space.
 */
function apply(folder: string, { differing, leftover }: Comparison, inPlace: boolean): void {
  mkdirSync(folder, { recursive: true });
  for (const name of readdirSync(folder).filter(isAbandoned))
    rmSync(join(folder, name), { recursive: true, force: true });
  if (differing.length + leftover.length === 0) return;

  const staging = join(folder, `.toolcast-${process.pid}.tmp`);
  const changes = [...differing, ...leftover.map((path) => ({ path, wanted: undefined }))].map((change, index) => {
    const file = join(folder, change.path);
    const backup = existsSync(file) ? join(staging, `${index}.old`) : undefined;
    return { file, backup, wanted: change.wanted, staged: join(staging, `${index}`) };
  });
  const folders = new Set(changes.map(({ file }) => dirname(file)));
  let begun = 0;
  try {
    mkdirSync(staging);
    for (const { wanted, file, staged, backup } of changes) {
      if (wanted !== undefined) writeFileSync(staged, wanted);
      // A link copies nothing, but it would change with a file that is written in place, and some disks have none.
      if (backup && (inPlace || !succeeds(() => linkSync(file, backup)))) copyFileSync(file, backup);
    }
    for (const inner of folders) mkdirSync(inner, { recursive: true });
    for (const { wanted, file, staged } of changes) {
      // A copy that fails has already damaged its file, so that step is undone too.
      begun++;
      if (wanted === undefined) rmSync(file, { force: true });
      else (inPlace ? copyFileSync : renameSync)(staged, file);
    }
  } catch (error) {
    // No failure here may stop the rest from being undone, or hide the first error.
    for (const { file, backup } of changes.slice(0, begun).reverse()) {
      if (!backup) succeeds(() => rmSync(file, { force: true }));
      else if (!inPlace || !succeeds(() => copyFileSync(backup, file))) succeeds(() => renameSync(backup, file));
    }
    throw error;
  } finally {
    // The next run removes a staging folder that stays, and only an empty folder can be removed by `rmdirSync`.
    succeeds(() => rmSync(staging, { recursive: true, force: true }));
    for (const inner of folders) if (inner !== folder) succeeds(() => rmdirSync(inner));
  }
}

/** The staging folder of a run that was killed. One that is still going keeps its own. */
function isAbandoned(name: string): boolean {
  const pid = Number(STAGING.exec(name)?.[1]);
  if (!pid) return false;
  try {
    // Signal 0 is not delivered: it only asks whether the process is there.
    return pid === process.pid || !process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ESRCH";
  }
}

function succeeds(step: () => void): boolean {
  try {
    step();
    return true;
  } catch {
    return false;
  }
}
