// What the output costs an application that bundles it.
import assert from "node:assert/strict";
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { buildSync } from "esbuild";
import { faster, figure, medians, node, OUT, row, TOOLCAST, verdict } from "./measure.js";
import { writeProject, writeWorkload } from "./workload.js";

/** Bundles and minifies this module text, and gives the file's path. */
export function bundle(dir, name, contents, packages = "bundle") {
  const outfile = join(dir, `bundles/${name}.mjs`);
  buildSync({
    stdin: { contents, resolveDir: dir },
    outfile,
    packages,
    bundle: true,
    minify: true,
    format: "esm",
    platform: "node",
  });
  return outfile;
}

function importMs({ dir, count }, name) {
  const script = `const started = performance.now();
    const { tools } = await import("./bundles/${name}.mjs");
    console.log(JSON.stringify([performance.now() - started, tools.length]));`;
  const [ms, imported] = JSON.parse(node(dir, ["--input-type=module", "-e", script]).stdout);
  assert.equal(imported, count);
  return ms;
}

const ROWS = `/** Find cities. @tool */
export function findCities(query: string, limit = 3): { id: number; name: string }[] {
  return [{ id: limit, name: query }];
}
`;

const sizeRow = (work, bytes) =>
  row(work, figure(bytes / 1000, "KB"), "", "", `at most 24 KB: ${verdict(bytes <= 24_000)}`);

export async function bundles(seeds) {
  const projects = seeds.map((seed) => writeWorkload({ count: 1000, seed }));
  const sizes = projects.flatMap(({ dir }) => {
    node(dir, [TOOLCAST]);
    bundle(dir, "ours", `import { registry } from "./${OUT}/index.js"; export const { tools } = registry;`);
    bundle(dir, "zod", 'export { tools } from "./zod/tools.js";');
    const { tools } = JSON.parse(readFileSync(join(dir, OUT, "tools.json"), "utf8"));
    const weight = ({ inputSchema }) => JSON.stringify(inputSchema).length;
    return tools
      .sort((left, right) => weight(right) - weight(left))
      .slice(0, 5)
      .map(({ name }) => statSync(bundle(dir, name, `export { ${name}Tool } from "./${OUT}/index.js";`)).size);
  });
  const times = await medians(
    projects,
    3,
    (one) => importMs(one, "ours"),
    (one) => importMs(one, "zod"),
  );
  faster("Importing 1,000 tools, bundled (zod and LangChain)", "ms", times, 4);
  sizeRow(
    `One tool out of 1,000, bundled: the largest of the ${sizes.length} with the longest schemas`,
    Math.max(...sizes),
  );

  const dir = writeProject("rows", [["src/tools.ts", ROWS]]);
  node(dir, [TOOLCAST]);
  const { size } = statSync(bundle(dir, "rows", `export { findCitiesTool } from "./${OUT}/index.js";`));
  sizeRow("One tool that returns rows, bundled", size);
}
