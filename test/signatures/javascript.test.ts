import { describe, expect, test } from "vitest";
import { createProject, tool, tsconfig } from "../support/project.js";
import { readEach } from "./table.js";

test("a JSDoc type that the compiler cuts short is refused", async () => {
  const type = "/**\n * @typedef {object} Q\n * @property {string} a - A. @minLength 2\n * @property {string} b\n */\n";
  const project = createProject({
    "tsconfig.json": tsconfig({ allowJs: true }),
    "src/tools.js": type + tool("export function f(q) {}", "@param {Q} q"),
  });
  const { findings } = await project.read();
  expect(findings).toMatchObject([{ code: "malformed-tag", line: 3, message: expect.stringContaining('"b"') }]);
});

describe("in JavaScript", () => {
  const rows = [
    [
      tool(
        "export function f(a, n, ...more) {}",
        "@param {string} a - A. {@minLength 1}",
        "@param {number} [n]",
        "@param {...number} more",
        "@returns {number} The sum.",
      ),
      {
        parameters: ["a", "n", { rest: "more" }],
        input: {
          required: ["a"],
          properties: { a: { type: "string", description: "A.", minLength: 1 }, more: { type: "array" } },
        },
        output: { type: "number", description: "The sum." },
      },
    ],
    [
      `/**\n * @typedef {object} Query\n * @property {string} text - Words. {@maxLength 9}\n * @property {string} user - Who. @injected\n */\n${tool("export const f = (query) => query;", "@param {Query} query")}`,
      {
        parameters: [{ fields: ["text"], injected: { user: { from: "user" } } }],
        input: { properties: { text: { description: "Words.", maxLength: 9 } } },
      },
    ],
    [
      tool(
        "export function f(id, { code, n = 2 }) {}",
        "@param {string} id",
        "@param {object} options",
        "@param {string} options.code - Code. {@pattern ^a$}",
        "@param {number} [options.n]",
      ),
      {
        input: {
          required: ["id", "code"],
          properties: { code: { description: "Code.", pattern: "^a$" }, n: { default: 2 } },
        },
      },
    ],
    [
      `/**\n * An address.\n * @typedef {string} Email\n * @format email\n */\n\n${tool("export const f = (to) => to;", "@type {(to: Email) => string}")}`,
      { input: { properties: { to: { format: "email", description: "An address." } } } },
    ],
  ];
  rows.push(
    [`${tool("function f() {}")}module.exports = { g: f };`, { origin: { exportName: "g", functionName: "g" } }],
    [`${tool("const f = () => {};")}exports.f = f;`, { origin: { exportName: "f", functionName: "f" } }],
  );
  const files = { "tsconfig.json": tsconfig({ allowJs: true }) };
  const read = readEach(
    rows.map(([source]) => source),
    { files, extension: "js" },
  );
  test.each(rows)("%j", (source, expected) => {
    expect(read(source).findings).toEqual([]);
    expect(read(source).tool).toMatchObject(expected);
  });
});
