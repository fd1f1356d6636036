// Binding 100 tools for one request. The first binding rewrites their schemas, and later ones only copy them.
import assert from "node:assert/strict";
import { figure, medians, microseconds, row, table } from "./measure.js";
import { loadTargets, TARGETS } from "./runtime.js";

export async function binding([seed]) {
  const { registry, createRegistry, ...targets } = await loadTargets(100, seed);
  const takesAnyWord = ({ type, enum: words, format, pattern }) => type === "string" && !words && !format && !pattern;
  const [{ name, path }] = registry.tools.flatMap(({ name, inputSchema: { properties } }) =>
    Object.keys(properties).flatMap((path) => (takesAnyWord(properties[path]) ? { name, path } : [])),
  );
  const overridden = () => registry.override(name, { parameters: { [path]: { enum: ["alpha"] } } });
  // Copies of the schemas have not been rewritten yet. Making them is timed alone, and taken off.
  const unseen = () =>
    createRegistry(registry.tools.map((tool) => ({ ...tool, inputSchema: { ...tool.inputSchema } })));

  table("`bindTools`, 100 tools, strict", "First time", "Again", "With an `override`");
  // The `mcp` target builds its listing only when a client asks for it.
  for (const target of TARGETS.filter((name) => name !== "mcp")) {
    const bind = (given) => targets[target].bindTools(given, { strict: true });
    if (target === "anthropic") assert.match(JSON.stringify(bind(overridden()).definitions), /alpha/);
    const works = [unseen, () => bind(unseen()), () => bind(registry), () => bind(overridden())];
    const [copying, first, ...later] = await medians([0], 5, ...works.map((work) => () => microseconds(work)));
    row(`\`${target}\``, ...[first - copying, ...later].map((time) => figure(time, "µs")));
  }
}
