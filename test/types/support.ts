// Many types read in one scratch project, each as the `value` of a tool in a file of its own.

import Ajv2020 from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { beforeAll, expect, test } from "vitest";
import { publish } from "../../src/model/schema.js";
import { issuesOf } from "../../src/validators/live.js";
import { tsc } from "../support/processes.js";
import { createProject, tool, tsconfig } from "../support/project.js";

export function sourceOf({ type, declare = "", tags = "", returns, code }, name) {
  const signature = returns ? `(): ${returns}` : `(label: string, value: ${type})`;
  const lines = tags ? [`@param value ${tags}`] : [];
  return `${declare}\n${tool(code?.replace("NAME", name) ?? `export function ${name}${signature} { throw 0; }`, ...lines)}`;
}

/** Each row is `{ type | returns | code, declare?, tags? }`. Gives what was read of each, by row. */
async function readRows(rows, files = {}, options = {}) {
  const sources = rows.map((row, index) => [`src/row${index}.ts`, sourceOf(row, `row${index}`)]);
  const { tools, findings } = await createProject({ ...Object.fromEntries(sources), ...files }, options).read();
  return new Map(
    rows.map((row, index) => {
      const found = tools.find(({ name }) => name === `row${index}`);
      const own = findings.filter((one) => one.tool === `row${index}` || one.file === `src/row${index}.ts`);
      const { properties, $defs } = found?.input ?? {};
      const input = row.code ? found?.input : properties?.value && { ...properties.value, ...($defs && { $defs }) };
      return [row, { tool: found, schema: row.returns ? found?.output : input, findings: own }];
    }),
  );
}

/** Our validator's verdict, after making sure that plain ajv gives the same for the published schema. */
export function judge(schema) {
  const ajv = addFormats(new Ajv2020({ strictTuples: false, ownProperties: true, validateSchema: false }));
  const plain = ajv.compile(publish(schema));
  return (value) => {
    const accepted = issuesOf(schema, value).length === 0;
    expect(plain(value), `plain ajv on ${JSON.stringify(value)}`).toBe(accepted);
    return accepted;
  };
}

/**
 * A row may expect a `schema` (keys in order), values that it `accepts` and `rejects`, and `finds`:
 * each finding as "code path", with `says` in their text.
 */
function check(row, { schema, findings }) {
  const codes = findings.map(({ code, path }) => `${code} ${path}`);
  expect(codes, JSON.stringify(findings, null, 1)).toEqual([row.finds ?? []].flat());
  for (const text of [row.says ?? []].flat()) {
    expect(findings.map(({ message, next }) => `${message} ${next}`).join("\n")).toContain(text);
  }
  if ("schema" in row) expect(JSON.stringify(schema)).toBe(JSON.stringify(row.schema));
  const accepts = (row.accepts || row.rejects) && judge(schema);
  for (const value of row.accepts ?? []) expect(accepts(value), `accepts ${JSON.stringify(value)}`).toBe(true);
  for (const value of row.rejects ?? []) expect(accepts(value), `rejects ${JSON.stringify(value)}`).toBe(false);
  row.also?.(schema);
}

const titleOf = ({ title, type, returns, code, tags }) => title ?? [type ?? returns ?? code, tags].join(" ").trim();

export const STRING = { type: "string" };
export const NUMBER = { type: "number" };
export const NULL = { type: "null" };
/** One test for each row. */
export function table(rows, files = {}, options = {}) {
  let results: Awaited<ReturnType<typeof readRows>>;
  beforeAll(async () => {
    results = await readRows(rows, files, options);
  }, 120_000);
  for (const row of rows) test(titleOf(row), () => check(row, results.get(row)));
}

/** Whether the real compiler accepts each of these lines, after the one line `head`. */
export async function compiles(project, head, lines) {
  const options = { noUnusedLocals: false, declaration: false, noEmit: true, rootDir: "." };
  project.write("oracle/values.ts", [head, ...lines].join("\n"));
  project.write("oracle/tsconfig.json", tsconfig(options, { include: ["."] }));
  const { text } = await tsc(project.path("oracle"));
  const refused = new Set([...text.matchAll(/^values\.ts\((\d+),/gm)].map(([, line]) => Number(line)));
  expect(refused.has(1), text).toBe(false);
  return lines.map((_, at) => !refused.has(at + 2));
}
