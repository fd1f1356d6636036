import { fullFormats } from "ajv-formats/dist/formats.js";
import fc from "fast-check";
import { expect, test } from "vitest";
import { BASE64 } from "../../src/model/base64.js";
import { automatonOf } from "../../src/validators/patterns/automaton.js";
import { matcherCode } from "../../src/validators/patterns/matchers.js";
import { linearTest } from "../../templates/runtime/arguments/automaton.js";
import { run } from "../support/processes.js";
import { loadTools, tool } from "../support/project.js";

const ATOMS = ["a", "b", "-", ".", "\\w", "[^a]", "\\p{L}", "🎉", "\\n", "[]", ""];
const { pattern } = fc.letrec((tie) => ({
  pattern: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(...ATOMS, "^", "$", "\\b"),
    fc.tuple(tie("pattern"), fc.constantFrom("", "", "|"), tie("pattern")).map((parts) => parts.join("")),
    fc
      .tuple(tie("pattern"), fc.constantFrom("*", "+", "?", "*?", "{2}", "{0,2}", "{2,}"))
      .map(([body, count]) => `(?:${body})${count}`),
    fc.tuple(fc.constantFrom("", "?=", "?!", "?<=", "?<!"), tie("pattern")).map(([kind, body]) => `(${kind}${body})`),
  ),
}));
const text = fc.string({ unit: fc.constantFrom("a", "a", "b", "-", "\n", "🎉"), maxLength: 6 });

test("an automaton agrees with RegExp", () => {
  const property = fc.property(pattern, fc.array(text, { minLength: 10 }), fc.boolean(), (body, texts, isAnchored) => {
    // V8 would also try a search from the middle of a surrogate pair, which the standard does not.
    const source = isAnchored ? `^(?:${body})$` : body;
    const native = new RegExp(`^[^]*?(?:${source})`, "u");
    expect(texts.map(linearTest(automatonOf(source)))).toEqual(texts.map((one) => native.test(one)));
  });
  fc.assert(property, { seed: 3, numRuns: 1500 });
});

test("the url format keeps its meaning", () => {
  const urls = ["HTTP://A.test/b", "ftp://u:p@a.test:21", "http://10.0.0.1", "http://8.8.8.8", "http://a", "a.test"];
  const { source, flags } = fullFormats.url;
  expect(urls.map(linearTest(automatonOf(source, flags)))).toEqual([true, true, false, true, false, false]);
});

test("it stays right once it has had to forget its moves", () => {
  const matches = linearTest(automatonOf("^[^!]+!$"));
  const varied = Array.from({ length: 60_000 }, (_, index) => String.fromCodePoint(0x10000 + index)).join("");
  expect([`${varied}!`, varied].map(matches)).toEqual([true, false]);
});

test("long text that a RegExp would take hours over gets its answer", async () => {
  const { fTool } = await loadTools(
    tool(
      "export function f(mail?: string, link?: string): void {}",
      String.raw`@param mail - Address. {@pattern ^\S+@\S+\.\S+$}`,
      "@param link - Page. {@format url}",
    ),
  );
  const mail = "@.".repeat(100_000);
  const link = `http://${":@a.aa/".repeat(30_000)}`;
  expect(fTool.validate({ mail, link }).ok).toBe(true);
  expect(fTool.validate({ mail: `${mail} `, link: `${link} ` }).issues).toMatchObject([
    { path: ["mail"], message: expect.stringContaining("matching") },
    { path: ["link"], message: expect.stringContaining("url") },
  ]);
});

test.each(["^(a)\\1$", "a{10001}", "(?:(?:a{99}){99}){99}"])("%s has no automaton", (source) =>
  expect(automatonOf(source)).toBeUndefined(),
);

test.each([
  ["the published pattern", `new RegExp(${JSON.stringify(BASE64)}, "u")`, []],
  ["our matcher, once V8 has stopped optimising patterns", matcherCode(BASE64), ["--no-regexp-optimization"]],
])("megabytes of base64 pass %s", async (_name, matcher, flags) => {
  const script = `(${matcher}).test("A".repeat(2 ** 23))`;
  expect((await run(process.execPath, [...flags, "-p", script])).text).toBe("true\n");
});
