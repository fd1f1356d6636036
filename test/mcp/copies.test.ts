// Finding the copies of a structure in the texts beside it.
import fc from "fast-check";
import { expect, test } from "vitest";
import { copiesOf, replaceCopies } from "../../templates/runtime/mcp/copies.js";

function pruned(text, given, sent) {
  const holder = { text };
  replaceCopies([holder], copiesOf(given, sent));
  return holder.text;
}

const row = { id: 1, salary: 98765 };
const ROW = JSON.stringify(row);

test.each([
  ["a quoted label", '"user": %'],
  ["a stray quote", 'The 5" disk: % (done)'],
  ["stray quotes on both sides", 'Say "% and "so" on'],
  ["quotes around it", 'Found "%"'],
  ["stray brackets", "] } [1/2 { % ["],
  ["a path", "C:\\temp\\%"],
  ["other JSON", '{"at":":","rows":[%,%],"next":null}'],
])("a copy is found beside %s", (_, frame) => {
  expect(pruned(frame.replaceAll("%", ROW), { row }, { row: { id: 1 } })).toBe(frame.replaceAll("%", '{"id":1}'));
});

test("a copy keeps its indentation, and is found with other spacing and escapes", () => {
  expect(pruned(JSON.stringify([row], null, 2), row, { id: 1 })).toBe(JSON.stringify([{ id: 1 }], null, 2));
  expect(pruned('{ "\\u0069d": 1.0, "salary": 98765 }', row, { id: 1 })).toBe('{"id":1}');
});

test("the top of a deep tree is pruned like its leaves", () => {
  const tree = (depth, more) => ({ ...more, children: depth > 0 ? [tree(depth - 1, more)] : [] });
  const [given, sent] = [tree(60, row), tree(60, { id: 1 })];
  expect(pruned(`Tree: ${JSON.stringify(given)}`, given, sent)).toBe(`Tree: ${JSON.stringify(sent)}`);
});

test("a copy may hold a long string", () => {
  const body = '"{[\\'.repeat(1_000_000);
  const text = pruned(JSON.stringify({ body, ...row }), { body, ...row }, { body, id: 1 });
  expect(text === JSON.stringify({ body, id: 1 })).toBe(true);
});

test("a credential that is text is replaced only under its own name, and a list under any", () => {
  const given = { id: 1, password: "abc", recoveryCodes: ["a", "b"] };
  const other = { ...given, id: 2, code: "abc", codes: ["a", "b"] };
  expect(JSON.parse(pruned(JSON.stringify(other), given, { id: 1 }))).toEqual({
    ...other,
    password: "[withheld]",
    recoveryCodes: "[withheld]",
    codes: "[withheld]",
  });
});

test.each([
  ["providers", "apiKeys"],
  ["apiKeys", "providers"],
])("a list that is also sent is left alone, with the keys %s and %s", (first, second) => {
  const given = { [first]: ["a"], [second]: ["a"] };
  expect(pruned('Providers ["a"]', given, { providers: ["a"] })).toBe('Providers ["a"]');
});

test("a credential that is a list is replaced where it stands alone, and one that is a number under its name", () => {
  const given = { id: 1, password: 4321, recoveryCodes: ["a", "b"] };
  expect(pruned('Codes ["a","b"] for {"id": 4321, "password": 4321}', given, { id: 1 })).toBe(
    'Codes "[withheld]" for {"id": 4321, "password": "[withheld]"}',
  );
});

test("whatever the words and the data, the copy is replaced and the words are not", () => {
  const words = fc.string({ unit: fc.constantFrom(...'"\\{}[]:, a1\n') });
  const data = fc.oneof(words, fc.jsonValue());
  const property = fc.property(words, data, words, (before, value, after) => {
    const [given, sent] = [
      { value, ...row },
      { value, id: 1 },
    ];
    expect(pruned(before + JSON.stringify(given) + after, given, sent)).toBe(before + JSON.stringify(sent) + after);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
