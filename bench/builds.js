// Generating, against ts-json-schema-generator and ajv standalone. Every run is checked for its work.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  faster,
  figure,
  here,
  median,
  medians,
  node,
  OUT,
  peakMegabytes,
  row,
  TOOLCAST,
  verdict,
  within,
} from "./measure.js";
import { writeWorkload } from "./workload.js";

const COLD = [TOOLCAST, "--no-cache"];
const PEER = [here("peer.js")];

const text = (dir, path) => readFileSync(join(dir, path), "utf8");
const clear = (dir, path) => rmSync(join(dir, path), { recursive: true, force: true });

export function cold({ dir, count }, env) {
  clear(dir, OUT);
  const { ms } = node(dir, COLD, 0, env);
  assert.equal(JSON.parse(text(dir, `${OUT}/tools.json`)).tools.length, count);
  return ms;
}

export function peer({ dir, count }) {
  clear(dir, "peer");
  const { ms } = node(dir, PEER);
  const code = readdirSync(join(dir, "peer")).map((file) => text(dir, `peer/${file}`));
  assert.equal(code.join("").match(/export const \w+Input = /g).length, count);
  return ms;
}

let edits = 0;

/** Adds a property to one tool's type, which changes its schema and its validator. */
export function editOneTool({ dir, editable: file = "src/tools/part0.ts" }) {
  const property = `edit${edits++}`;
  writeFileSync(
    join(dir, file),
    text(dir, file).replace("Input {\n", `$&  /** A new one. */\n  ${property}?: number;\n`),
  );
  return property;
}

export function edited(project) {
  node(project.dir, [TOOLCAST]);
  const property = editOneTool(project);
  const { ms } = node(project.dir, [TOOLCAST]);
  assert.ok(text(project.dir, `${OUT}/validators.ts`).includes(property));
  return ms;
}

function unchanged({ dir }) {
  const { ms, stdout } = node(dir, [TOOLCAST]);
  assert.match(stdout, /up to date/);
  return ms;
}

export async function builds(seeds) {
  const projects = (count, app) => seeds.map((seed) => writeWorkload({ count, seed, app }));
  faster("Cold run, 10 tools", "ms", await medians(projects(10), 5, cold, peer), 2);

  const first = (project) => cold(project, { NODE_DISABLE_COMPILE_CACHE: "1" });
  faster("The same, with no bytecode kept", "ms", await medians(projects(10), 5, first, peer));

  const large = projects(1000);
  const bySeed = [];
  for (const project of large) bySeed.push(await medians([project], 5, cold, edited, peer));
  const [coldMs, editedMs, peerMs] = [0, 1, 2].map((column) => median(bySeed.map((times) => times[column])));
  const [worst] = bySeed.toSorted((left, right) => left[2] / left[0] - right[2] / right[0]);
  faster("Cold run, 1,000 tools", "ms", [coldMs, peerMs], 3);
  faster("The same, on the worst seed", "ms", [worst[0], worst[2]], 3);
  faster("One tool file edited, 1,000 tools", "ms", [editedMs, peerMs], 8);
  within(
    "Nothing changed, 1,000 tools (`node -e 0`)",
    "ms",
    await medians(large, 7, unchanged, ({ dir }) => node(dir, ["-e", "0"]).ms),
    3,
  );

  const apps = projects(50, true);
  faster("Cold run, 50 tools in an app", "ms", await medians(apps, 2, cold, peer), 6);
  const peaks = [COLD, PEER].map((args) => ({ dir }) => {
    clear(dir, OUT);
    return peakMegabytes(dir, args);
  });
  faster("The same, peak memory", "MB", await medians(apps, 1, ...peaks), 2);

  const huge = writeWorkload({ count: 10_000, seed: seeds[0] });
  within("Cold run, 10,000 tools (our own 1,000)", "ms", await medians([huge], 3, cold, () => cold(large[0])), 11);
  const peak = peaks[0](huge);
  row("The same, peak memory", figure(peak, "MB"), "", "", `under 2 GB: ${verdict(peak < 2048)}`);
}
