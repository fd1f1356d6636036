import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { LIMITS } from "../../src/read/types/limits.js";
import { REPO } from "../support/project.js";
import { table } from "./support.js";

const page = readFileSync(`${REPO}/docs/types.md`, "utf8");
const declare = page.match(/```ts\r?\n([^`]*)```/)[1];

/** The cells of each row in the tables with this heading, without their code marks. */
function rowsUnder(heading) {
  const tables = page.split(/\r?\n\r?\n/).filter((block) => block.startsWith(heading));
  const rows = tables.flatMap((block) => block.trim().split(/\r?\n/).slice(2));
  expect(rows.length).toBeGreaterThan(0);
  const plain = (cell) =>
    cell
      .trim()
      .replace(/^(`+) ?(.*?) ?\1$/, "$2")
      .replaceAll("\\|", "|");
  return rows.map((row) =>
    row
      .split(/(?<!\\)\|/)
      .slice(1, -1)
      .map(plain),
  );
}

describe("the tables of types", () =>
  table([
    ...rowsUnder("| Type | Accepts |").map(([type, accepted, refused]) => ({
      type,
      declare,
      accepts: [JSON.parse(accepted)],
      rejects: refused ? [JSON.parse(refused)] : [],
    })),
    ...rowsUnder("| Type | Finding |").map(([type, code]) => ({
      type,
      declare,
      finds: expect.stringMatching(`^${code} value`),
    })),
  ]));

test("the table of limits", () => {
  const stated = rowsUnder("| Limit |").map(([, value]) => Number(value.replace(",", "")));
  expect(stated).toEqual(Object.values(LIMITS));
});
