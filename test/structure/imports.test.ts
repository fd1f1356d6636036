// Imports between the folders of src/ point one way. Type imports and import() count too.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";

const partOf = (path) => (path.startsWith("src/") ? path.split("/")[1].replace(/\.[jt]sx?$/, "") : path.split("/")[0]);

const imports = globSync(["src/**/*.{ts,tsx}", "templates/{runtime,targets}/**/*.ts"]).flatMap((file) =>
  [...readFileSync(file, "utf8").matchAll(/(?:^(?:import|export|\}) [^"`\n]*from |\bimport\()"(\.[^"]+)"/gm)]
    .map(([, specifier]) => posix.join(posix.dirname(file), specifier))
    .map((target) => ({ from: partOf(file), to: partOf(target), where: `${file} imports ${target}` }))
    .filter(({ from, to }) => from !== to),
);

/** The imports of a shortest way from one part to another, if there is one. */
function wayBetween(start, goal) {
  const ways = new Map([[start, []]]);
  for (const [part, way] of ways) {
    for (const { from, to, where } of imports) if (from === part && !ways.has(to)) ways.set(to, [...way, where]);
    if (ways.has(goal)) return ways.get(goal);
  }
}

test("the scan sees static and dynamic imports", () => {
  expect(wayBetween("pipeline", "emit")).toHaveLength(1);
  expect(imports.map(({ where }) => where)).toContain("src/pipeline/parts.ts imports src/emit/part.js");
});

test("no folders import each other in a circle", () => {
  const circles = imports.flatMap(({ from, to, where }) => {
    const back = wayBetween(to, from);
    return back ? [[where, ...back]] : [];
  });
  expect(circles.sort((left, right) => left.length - right.length)[0]).toBeUndefined();
});

test("a folder imports only from those below it in the table of docs/architecture.md", () => {
  const rows = readFileSync("docs/architecture.md", "utf8").match(/^\| `(src|templates)\/[^|]*/gm);
  const levels = new Map(
    rows.flatMap((row, level) => row.match(/(?<=`)\w[^`]*/g).map((path) => [partOf(path), level])),
  );
  expect(imports.filter(({ from, to }) => !(levels.get(from) < levels.get(to))).map(({ where }) => where)).toEqual([]);
});

const STAGES = ["read", "emit", "lint", "drift", "output", "pipeline"];

test.each([
  ["config", ["cache", ...STAGES]],
  ["model", ["config", "cache", ...STAGES]],
  ["cache", STAGES],
  ["read", ["emit", "lint", "drift", "output"]],
  ["emit", ["read", "lint", "drift", "output", "cache"]],
  ["output", ["read", "pipeline"]],
])("%s does not depend on %j", (part, others) => {
  expect(others.flatMap((other) => wayBetween(part, other) ?? [])).toEqual([]);
});

test.each(["files", "templates"])("%s imports no other folder", (part) => {
  expect(imports.filter(({ from }) => from === part)).toEqual([]);
});
