// Which paths in a schema are this machine's, and which are the author's own words.
import { expect, test } from "vitest";
import { withoutFolders } from "../../src/evaluate/isolation.js";

test.each([
  ['"HERE-data"', "HERE", "."],
  ['"HERE/settings"', "HERE", "."],
  ['"HERE/data"', "HERE/data-2", "./data-2"],
  ['"HERE/settings"', "HERE/settings", "HERE/settings"],
  ["'HERE'", "HERE/settings", "HERE/settings"],
  ["`HERE/user-${id}`", "HERE/user-1", "HERE/user-1"],
  ['"HERE/user-" + id', "HERE/user-1", "HERE/user-1"],
])("beside the code %s, %s is published as %s", (...row) => {
  const [code, value, published] = row.map((text) => text.replace("HERE", process.cwd()));
  const warnings = [];
  const schema = withoutFolders(JSON.stringify({ default: value }), code, (what) => warnings.push(what));
  expect([schema, warnings.length]).toEqual([{ default: published }, value === published ? 0 : 1]);
});
