// Search and code mode. `--search-set FILE` also measures hits on { tools, queries: [{ text, gold }] }.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import { estimateTokenCount } from "tokenx";
import { bundle } from "./bundles.js";
import { faster, figure, here, medians, microseconds, node, OUT, row, TOOLCAST, verdict } from "./measure.js";
import { writeProject, writeWorkload } from "./workload.js";

const STOP_WORDS = new Set(
  "a an and are as at be by can do for from how i in is it me my of on or please that the this to what with you".split(
    " ",
  ),
);

/** A word, a few words and a sentence, in the words of the workload. */
function queriesFor({ tools }) {
  const [action, , thing] = tools[7].description.toLowerCase().split(" ");
  return [
    thing,
    `${action} my ${thing}`,
    `Could you ${action} the ${thing} that I made last week, in the northern branch?`,
  ];
}

function load(dir) {
  node(dir, [TOOLCAST, "--target", "search,code"]);
  const exports = ["index", "search", "code"].map((name) => `export * from "./${OUT}/${name}.js";`);
  return import(pathToFileURL(bundle(dir, "many", exports.join(""), "external")));
}

/** With stemming, stop words and split camel case, over names, descriptions and parameters. */
function miniSearchOf(tools) {
  const index = new MiniSearch({
    idField: "name",
    fields: ["name", "description", "parameters"],
    tokenize: (text) => text.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").match(/[\p{L}\p{N}]+/gu) ?? [],
    processTerm: (term) => (STOP_WORDS.has(term.toLowerCase()) ? null : stemmer(term.toLowerCase())),
  });
  const parametersOf = ({ properties = {} }) =>
    Object.entries(properties).map(([name, { description = "" }]) => `${name} ${description}`);
  index.addAll(
    tools.map(({ name, description, inputSchema }) => ({
      name,
      description,
      parameters: parametersOf(inputSchema).join(" "),
    })),
  );
  return (query) =>
    index
      .search(query)
      .slice(0, 5)
      .map(({ id }) => id);
}

const definitionsText = (tools) =>
  JSON.stringify(tools.map(({ name, description, inputSchema }) => ({ name, description, inputSchema })));

function share(work, unit, [ours, whole], most) {
  const ratio = ours / whole;
  const target = most ? `at most ${most}: ${verdict(ratio <= most)}` : "";
  row(work, figure(ours, unit), figure(whole, unit), `${ratio.toPrecision(2)} of it`, target);
}

function hits(file, { findTools }) {
  const set = JSON.parse(readFileSync(file, "utf8"));
  const tools = set.tools.map((tool) => ({ ...tool, groups: [] }));
  const misses = (search) =>
    set.queries.filter(({ text, gold }) => !search(text).some((name) => gold.includes(name))).length;
  const ours = misses((text) => findTools({ tools }, text).map(({ name }) => name));
  faster(`Search, misses in ${set.queries.length} queries (MiniSearch)`, "", [ours, misses(miniSearchOf(tools))], 2);
}

function milliseconds(work) {
  const started = performance.now();
  work();
  return performance.now() - started;
}

async function indexTime(dir) {
  // A generated tool builds its schemas when they are first read, so each contender has a copy of the module.
  const [first, second] = [await load(dir), await import(`${pathToFileURL(join(dir, "bundles/many.mjs"))}?peer`)];
  const ours = (tools) => milliseconds(() => first.findTools({ tools }, "order"));
  const theirs = (tools) => milliseconds(() => miniSearchOf(tools)("order"));
  faster("Search, the first of a process over 10,000 tools, with building their schemas (MiniSearch)", "ms", [
    ours(first.registry.tools),
    theirs(second.registry.tools),
  ]);
  // Copies are not known to the index.
  const copies = () => first.registry.tools.map((tool) => ({ ...tool }));
  const times = await medians([0], 5, ...[ours, theirs].map((index) => () => index(copies())));
  faster("Search, indexing 10,000 finished definitions (MiniSearch)", "ms", times, 2);
  return first;
}

async function queryTime({ registry, findTools }) {
  const queries = queriesFor(registry);
  const theirs = miniSearchOf(registry.tools);
  assert.deepEqual([findTools(registry, queries[0]).length, theirs(queries[0]).length], [5, 5]);
  const ours = (query) => microseconds(() => findTools(registry, query));
  faster(
    "Search, a query over 10,000 tools (MiniSearch)",
    "µs",
    await medians(queries, 3, ours, (query) => microseconds(() => theirs(query))),
    1,
  );
}

async function sizes({ registry, searchable, declarationsOf }) {
  const shown = searchable(registry);
  const { content } = await shown.execute({ name: "search_tools", args: { query: queriesFor(registry)[1] } });
  assert.equal(JSON.parse(content).length, 5);
  const whole = definitionsText(registry.tools);
  share(
    "Search, 1,000 tools and one search (all definitions)",
    "tokens",
    [definitionsText(shown.tools) + content, whole].map((text) => estimateTokenCount(text)),
    0.02,
  );
  share(
    "Declarations of 1,000 tools (their JSON definitions)",
    "characters",
    [declarationsOf(registry).length, whole.length],
    0.85,
  );
}

/** What a server does for each request before it calls the model. */
async function eachRequest({ registry, searchable, codeMode }) {
  for (const [name, shown] of Object.entries({ searchable: searchable(registry), codeMode: codeMode(registry) })) {
    const [time] = await medians([0], 5, () => microseconds(() => shown.with({ userId: "u1" }).tools));
    row(`\`${name}\` of 1,000 tools, \`with\` for each request`, figure(time, "µs"), "", "", "");
  }
}

const JOIN = `const [customers, orders] = await Promise.all([tools.listCustomers({}), tools.listOrders({})]);
const inOslo = new Set(customers.filter(({ city }) => city === "Oslo").map(({ id }) => id));
return orders.filter(({ customerId }) => inOslo.has(customerId)).reduce((sum, { cents }) => sum + cents, 0);`;

/** A scripted task, with no model: what a model would read and write either way. */
async function joining() {
  const dir = writeProject("many", []);
  cpSync(here("../fixtures/many/src/tools.ts"), join(dir, "src/tools.ts"));
  const { registry, codeMode } = await load(dir);
  const uncut = registry.configure({ limits: { maxResultChars: 1e7 } });
  const lists = await uncut.executeAll(["listCustomers", "listOrders"].map((name) => ({ name, args: {} })));
  const coded = codeMode(registry);
  const run = (code) => coded.execute({ name: "run_code", args: { code } });
  const { content } = await run(JOIN);
  const [customers, orders] = lists.map(({ data }) => data);
  assert.equal(
    Number(content),
    orders.reduce((sum, { customerId, cents }) => sum + (customers[customerId].city === "Oslo" ? cents : 0), 0),
  );
  const texts = [
    definitionsText(coded.tools) + JOIN + content,
    definitionsText(registry.tools) + lists.map((list) => list.content).join(""),
  ];
  share(
    "Code mode, joining two lists of 5,000 rows (plain calls)",
    "tokens",
    texts.map((text) => estimateTokenCount(text)),
  );
  for (const [work, code] of [
    ["that join", JOIN],
    ["a program of one line", "return 1"],
    ["the same with a type", "return 1 as number"],
  ]) {
    const [time] = await medians([code], 5, () => microseconds(() => run(code)));
    row(`Code mode, running ${work}`, figure(time / 1000, "ms"), "", "", "");
  }
}

export async function many([seed], options) {
  const thousand = await load(writeWorkload({ count: 1000, seed }).dir);
  if (options["search-set"]) hits(options["search-set"], thousand);
  await sizes(thousand);
  await eachRequest(thousand);
  await queryTime(await indexTime(writeWorkload({ count: 10_000, seed }).dir));
  await joining();
}
