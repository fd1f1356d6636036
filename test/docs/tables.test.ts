// The files that repeat a table of the source. `npm run tables` writes them again, and `npm test` compares them.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { TSDocConfiguration } from "@microsoft/tsdoc";
import { expect, test } from "vitest";
import { contentsOf, DERIVED, formatted } from "../../scripts/tables/index.js";
import { rulesIn } from "../../scripts/tables/rules.js";
import { COMMENT_CODES } from "../../src/diagnostics/codes/comments.js";
import { MIGRATE_CODES } from "../../src/diagnostics/codes/migrate.js";
import { PROJECT_CODES } from "../../src/diagnostics/codes/project.js";
import { TYPE_CODES } from "../../src/diagnostics/codes/types.js";
import { TAGS } from "../../src/read/comments/tags.js";
import { TARGETS } from "../../src/targets/names.js";
import { REPO } from "../support/project.js";

const text = (file) => readFileSync(join(REPO, file), "utf8");
const expectFile = (file, contents) =>
  expect(contents, `${file} is out of date. Run: npm run tables`).toMatchFileSnapshot(join(REPO, file));

const expectJson = (file, text) => expectFile(file, formatted(file, text));

const [LINT_RULES, DRIFT_RULES] = ["src/lint/rules", "src/drift"].map(rulesIn);

test.each(DERIVED)("$file lists what $from declares", (derived) => expectFile(derived.file, contentsOf(derived)));

test("config.schema.json has every target and lint rule", async () => {
  const schema = JSON.parse(text("config.schema.json"));
  schema.properties.targets.items.enum = TARGETS;
  schema.properties.lint.propertyNames.enum = Object.keys(LINT_RULES);
  await expectJson("config.schema.json", JSON.stringify(schema, null, 2));
});

/** TSDoc allows one syntax for each tag. A constraint must be able to stand inside a `@param`, so it is inline. */
function syntaxOf(name, { about, extent }) {
  if (about === "value" && extent !== "json") return "inline";
  return extent === "flag" || name === "hidden" ? "modifier" : "block";
}

test("tsdoc.json has every tag that TSDoc does not know already", async () => {
  const standard = new TSDocConfiguration();
  const tagDefinitions = Object.entries(TAGS)
    .flatMap(([name, tag]) => {
      const syntaxKind = syntaxOf(name, tag);
      const repeats = (tag.repeats || syntaxKind === "inline") && { allowMultiple: true };
      return [name, ...(tag.aliases ?? [])].map((spelling) => ({ tagName: `@${spelling}`, syntaxKind, ...repeats }));
    })
    .filter(({ tagName }) => !standard.tryGetTagDefinition(tagName));
  await expectJson("tsdoc.json", JSON.stringify({ ...JSON.parse(text("tsdoc.json")), tagDefinitions }));
});

test.each([
  ["docs/diagnostics.md", [COMMENT_CODES, TYPE_CODES, PROJECT_CODES, MIGRATE_CODES]],
  ["docs/changes.md", [DRIFT_RULES]],
  ["docs/lint.md", [LINT_RULES]],
])("%s has every code with its meaning", async (page, tables) => {
  const parts = text(page).split(
    /(?<=^\| (?:Code \| Severity|Id \| Default) .*\n\| --- \| --- \| --- \|\n)(?:\|.*\n)+/m,
  );
  expect(parts).toHaveLength(tables.length + 1);
  const rows = (codes = {}) =>
    Object.entries(codes).map(([code, { severity, meaning }]) => `| \`${code}\` | ${severity} | ${meaning} |\n`);
  await expectFile(page, parts.flatMap((part, index) => [part, ...rows(tables[index])]).join(""));
});
