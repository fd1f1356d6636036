import { expect, test } from "vitest";
import { createProject, tool, tsconfig } from "../support/project.js";
import { array, object, oneOf } from "../support/schemas.js";
import { NULL, NUMBER, STRING } from "./support.js";

const TYPES = `
/**
 * @typedef {string} Email
 * @format email
 */
/**
 * @template T
 * @typedef {{ items: T[] }} Page
 */
/**
 * @typedef {object} Contact
 * @property {"z" | "a"} [kind] - Which.
 * @property {Page<Email>} mails
 */
`;

test("JSDoc types are read like TypeScript's", async () => {
  const source = [
    TYPES,
    tool("export function good(a, b, c) {}", "@param {Contact} a", "@param {?number} b", "@param {*} c"),
    tool("export function bad(a, b) {}", "@param {Record<Missing, string>} a"),
  ];
  const files = { "tsconfig.json": tsconfig({ allowJs: true }), "src/tools.js": source.join("\n") };
  const { tools, findings } = await createProject(files).read();

  const mails = object({ items: array({ ...STRING, format: "email" }) });
  const contact = object({ "kind?": { ...oneOf("z", "a"), description: "Which." }, mails });
  expect(tools.map(({ input }) => input)).toEqual([object({ a: contact, b: { anyOf: [NUMBER, NULL] }, c: {} })]);
  expect(findings.map(({ code, path }) => `${code} ${path}`)).toEqual(["unresolved-type a", "implicit-any b"]);
});

test("a jsconfig is enough, and a literal in `[n=5]` is a default", async () => {
  const params = ["{number} [n=5] - How many.", "{string} [dir=process.cwd()]", "{number} [m=1]", "{Sort} [sort]"];
  const project = createProject({
    "tsconfig.json": null,
    "jsconfig.json": "{}",
    "src/tools.js": `/**\n * @typedef {object} Sort\n * @property {string} [by='name']\n */
      ${tool("export const list = (n, dir, m = 2, sort) => [n, dir, m, sort];", ...params.map((one) => `@param ${one}`))}`,
  });
  await project.generate();
  const { listTool } = await project.load();
  expect(listTool.inputSchema.properties.n).toEqual({ type: "number", description: "How many.", default: 5 });
  expect(await listTool.invoke({ sort: {} })).toEqual([5, undefined, 2, { by: "name" }]);
  expect((await project.cli(["call", "list", '{"n":1}'])).stdout).toBe("[1,null,2,null]\n");
});
