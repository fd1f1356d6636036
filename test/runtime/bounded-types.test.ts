// Where a type bounds the depth, its validator stands in for the walk that looks for depth and lost digits.
import { expect, test } from "vitest";
import { loadTools, tool } from "../support/project.js";

const TYPES = {
  plain: "number",
  listed: "{ amount: number }[]",
  either: "string | number | null",
  record: "Record<string, number>",
  pair: "[string, number]",
  untyped: "unknown",
  tree: "Tree",
};
const { registry } = await loadTools(
  `export interface Tree { size?: number; next?: Tree }\n${Object.entries(TYPES)
    .map(([name, type]) => tool(`export function ${name}(id: string, value: ${type}): string { return id + value; }`))
    .join("")}`,
);
const send = (name, value, limits = {}) =>
  registry.configure({ limits }).execute({ name, args: `{"id":"a","value":${value}}` });

test.each([
  ["plain", "N"],
  ["listed", '[{"amount":1},{"amount":N}]'],
  ["either", "N"],
  ["record", '{"a":N}'],
  ["pair", '["a",N]'],
  ["untyped", '{"a":[N]}'],
  ["tree", '{"next":{"size":N}}'],
])("a number that lost digits is refused in %s, and a large one that kept them is not", async (name, value) => {
  expect((await send(name, value.replace("N", "-9007199254740993"))).content).toContain("too large a number");
  expect((await send(name, value.replace("N", "1e300"))).status).toBe("success");
});

test.each([
  ["listed", '[{"amount":1}]'],
  ["untyped", "[[1]]"],
  ["tree", '{"next":{}}'],
])("the depth limit holds for a valid value of %s", async (name, value) => {
  expect((await send(name, value, { maxDepth: 2 })).content).toContain("depth limit of 2");
  expect((await send(name, value, { maxDepth: 3 })).status).toBe("success");
});
