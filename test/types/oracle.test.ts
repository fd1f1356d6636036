import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { createProject, tool } from "../support/project.js";
import { CODE, declared, neighbours, PRELUDE, types } from "./arbitrary.js";
import { compiles, judge } from "./support.js";

const seed = Number(process.env.SEED ?? 7);
const samples = fc.sample(types(3), { seed, numRuns: Number(process.env.TYPES ?? 120) });
const declarations = samples.map(({ text }, index) => declared(text, `T${index}`));
const sources = declarations.map(
  (text, index) => `${text}\n${tool(`export function t${index}(n: 1, value: T${index}) {}`)}`,
);

let project: ReturnType<typeof createProject>;
let inputs: Map<string, object>;

beforeAll(async () => {
  project = createProject({ "src/tools.ts": PRELUDE + CODE.tagged + sources.join("\n") });
  const { tools, findings } = await project.read();
  expect(findings).toEqual([]);
  inputs = new Map(tools.map(({ name, input }) => [name, input]));
}, 120_000);

test("a value built from the type is accepted, and an accepted value is assignable", async () => {
  const trials = samples.flatMap(({ values }, index) => {
    const accepts = judge(inputs.get(`t${index}`));
    const built = fc.sample(values, { seed, numRuns: 4 });
    for (const value of built) {
      expect(accepts({ n: 1, value }), `${JSON.stringify(value)} as ${declarations[index]}`).toBe(true);
    }
    const near = fc.sample(fc.constantFrom(...built.flatMap(neighbours)), { seed, numRuns: 20 });
    const distinct = new Map([...built, ...near].map((value) => [JSON.stringify(value), value]));
    return [...distinct].map(([json, value]) => ({ index, json, accepted: accepts({ n: 1, value }) }));
  });

  const head = `${CODE.typed} ${PRELUDE.replaceAll("\n", " ")} ${declarations.join(" ")}`;
  const lines = trials.map(({ index, json }, at) => `export const v${at}: T${index} = ${json};`);
  const verdicts = await compiles(project, head, lines);
  const judged = trials.map((trial, at) => ({ ...trial, assignable: verdicts[at] }));
  const describe = ({ index, json }) => `${json} as ${declarations[index]}`;
  expect(judged.filter(({ accepted, assignable }) => accepted && !assignable).map(describe)).toEqual([]);
  // The compiler lets an undeclared key pass in a union, and takes a string or an array for a record of number keys.
  const isLooser = ({ index, json }) =>
    (json.includes("{") && declarations[index].includes("|")) || declarations[index].includes("Record<number");
  const stricter = judged.filter(({ accepted, assignable }) => !accepted && assignable);
  expect(stricter.filter((trial) => !isLooser(trial)).map(describe)).toEqual([]);
  expect(judged.filter(({ assignable }) => !assignable).length).toBeGreaterThan(samples.length);
  if (process.env.TYPES) console.log(samples.length, "types,", judged.length, "values,", stricter.length, "stricter");
}, 240_000);

test("a schema does not depend on what was read before it", async () => {
  const { tools } = await createProject({
    "src/tools.ts": PRELUDE + CODE.tagged + sources.toReversed().join("\n"),
  }).read();
  expect(tools).toHaveLength(samples.length);
  for (const { name, input } of tools) expect(JSON.stringify(input), name).toBe(JSON.stringify(inputs.get(name)));
}, 120_000);
