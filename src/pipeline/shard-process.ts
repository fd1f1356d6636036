// The process that does one share of a large reading.

import { openDisk } from "../files/disk.js";
import { byName } from "../model/order.js";
import { progress } from "../progress.js";
import { readLean } from "../read/index.js";
import { partsOf } from "./parts.js";
import type { ShardJob, ShardResult } from "./shards.js";

process.once("message", async ({ survey, project, paths, destination, isWatched }: ShardJob) => {
  if (isWatched) progress.subscribe((step) => process.send?.(step));
  const reading = await readLean({ ...survey, disk: openDisk() }, project, paths);
  const tools = [...reading.files.values()].flatMap((file) => file.tools).sort(byName);
  const parts = destination && !reading.leaksGlobals ? await partsOf(tools, destination, {}) : {};
  process.send?.({ ...reading, parts } satisfies ShardResult, () => process.disconnect());
});
