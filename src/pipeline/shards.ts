// A large reading is shared out among the cores. The caller checks what comes back against the disk, as it does the cache.
import { fork } from "node:child_process";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { without } from "../../templates/runtime/values.js";
import type { Survey, SurveyedProject } from "../config/survey.js";
import type { Destination } from "../emit/wrapper.js";
import { OPTIMIZE_LATE } from "../engine.js";
import { PACKAGE_ROOT } from "../installation.js";
import { announce, progress } from "../progress.js";
import type { ProjectReading } from "../read/index.js";
import type { Parts } from "./parts.js";

/** With fewer tools than this, a process takes longer to warm up than it saves. */
export const TOOLS_PER_SHARD = 200;
/** Each shard holds a compiler in memory, so their number is limited. */
const MAX_SHARDS = 6;

/**
 * With every core at work, the optimising compiler and the collector's own threads take more time than they give back.
 * Most of what a shard makes lives until its end, so its heap starts large.
 */
const ENGINE_FLAGS = [
  OPTIMIZE_LATE ?? "--no-opt",
  "--single-threaded-gc",
  "--min-semi-space-size=16",
  "--initial-old-space-size=400",
];

/** Asks the shards to emit what they read too, and receives it. */
export interface Emitting {
  destination: Destination;
  parts: Parts;
}

export interface ShardJob {
  survey: Omit<Survey, "disk">;
  project: SurveyedProject;
  paths: string[];
  destination: Destination | undefined;
  /** Someone is shown its progress. */
  isWatched: boolean;
}

export interface ShardResult extends ProjectReading {
  parts: Parts;
}

/** Each shard's reading of its share of these files. There are none when the work is too small to share. */
export async function readInShards(
  { disk, ...survey }: Survey,
  project: SurveyedProject,
  paths: string[],
  emitting: Emitting | undefined,
): Promise<ProjectReading[]> {
  const marks = survey.config.all ? /^export /gm : /@(?:tool|resource|prompt)\b/gi;
  const tools = paths.reduce((sum, path) => sum + (disk.text(path)?.match(marks)?.length ?? 0), 0);
  const count = Math.min(Math.floor(tools / TOOLS_PER_SHARD), paths.length, availableParallelism(), MAX_SHARDS);
  if (count < 2 || disk.hasDrafts) return [];

  const jobs = Array.from({ length: count }, (_, shard) => paths.filter((_path, index) => index % count === shard));
  const results = await Promise.all(
    jobs.map((own) =>
      runShard({ survey, project, paths: own, destination: emitting?.destination, isWatched: progress.hasSubscribers }),
    ),
  );
  const finished = results.filter((result) => result !== undefined);
  if (finished.some((result) => result.leaksGlobals)) return [];
  if (emitting) Object.assign(emitting.parts, ...finished.map((result) => result.parts));
  return finished;
}

/** Undefined if it failed. Its files are then read again by the caller, who meets the same fault and can report it. */
function runShard(job: ShardJob): Promise<ShardResult | undefined> {
  const shard = fork(join(PACKAGE_ROOT, "dist/shard.cjs"), {
    execArgv: ENGINE_FLAGS,
    // Node reads these certificates as it starts, which can take as long as the rest of its start.
    env: without(process.env, ["NODE_EXTRA_CA_CERTS"]),
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  return new Promise((resolve) => {
    shard.on("message", (message) =>
      typeof message === "string" ? announce(message) : resolve(message as ShardResult),
    );
    for (const event of ["error", "close"]) shard.on(event, () => resolve(undefined));
    shard.send(job);
  });
}
