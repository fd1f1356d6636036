import { describe, expect, test } from "vitest";
import { createProject, tool } from "../support/project.js";
import { readEach } from "./table.js";

const GUARDED = `/**
 * Charge a card.
 * @param cents - The amount. {@maximum 500}
 * @injected userId
 * @requiresApproval
 * @timeout 2s
 */\n`;
const PARAMETERS = "(cents: number, userId: string)";
const BILLING = `export interface Billing {\n${GUARDED}charge${PARAMETERS}: string;\n}\n`;
const PLAIN = `${GUARDED}export function plain${PARAMETERS}: string { return ""; }\n`;
const BASE = `export class Base {\n${GUARDED}charge${PARAMETERS}: string { return ""; }\n}\n`;
const WRAP =
  "declare function wrap<A extends unknown[], R>(f: (...args: A) => R, ...more: unknown[]): (...args: A) => R;\n";
const METHOD = `\n/** @tool */\ncharge${PARAMETERS}: string { return ""; }\n`;
const value = (rest) => `/** @tool */\nexport const charge${rest};`;
const files = { "src/shared.ts": BILLING + PLAIN + BASE, "src/barrel.ts": 'export * from "./shared.js";' };

describe("a tool has the tags of", () => {
  const rows = Object.entries({
    "its interface": `${BILLING}export class Cards implements Billing {${METHOD}}`,
    "an interface behind a barrel": `import type { Billing } from "./barrel.js";\nexport class Cards implements Billing {${METHOD}}`,
    "an interface's base": `${BILLING}interface Mid extends Billing { charge${PARAMETERS}: string }\nexport class Cards implements Mid {${METHOD}}`,
    "a picked method": `${BILLING}export class Cards implements Pick<Billing, "charge"> {${METHOD}}`,
    "an interface's property": `interface B {\n${GUARDED}charge: ${PARAMETERS} => string }\nexport class Cards implements B {\n/** @tool */\ncharge = ${PARAMETERS}: string => "" }`,
    "an abstract method": `abstract class A {\n${GUARDED}abstract charge${PARAMETERS}: string }\nexport class Cards extends A {${METHOD}}`,
    "the method it overrides": `import { Base } from "./shared.js";\nclass Mid extends Base {}\nexport class Cards extends Mid {${METHOD}}`,
    "its base's interface": `${BILLING}class A { charge${PARAMETERS} { return ""; } }\nclass B extends A implements Billing {}\nexport class Cards extends B {${METHOD}}`,
    "a static method": `class A {\n${GUARDED}static charge${PARAMETERS} { return ""; } }\nexport class Cards extends A {${METHOD.replace("charge", "static charge")}}`,
    "a mixin": `const Paid = <T extends new (...a: any[]) => {}>(B: T) => class extends B {\n${GUARDED}charge${PARAMETERS} { return ""; } };\nexport class Cards extends Paid(class {}) {${METHOD}}`,
    "an object's type": `${BILLING}export const cards: Billing = {\n/** @tool */\ncharge: (cents, userId) => "" };`,
    "what an object satisfies": `${BILLING}export const cards = {\n/** @tool */\ncharge(cents, userId) { return ""; } } satisfies Billing;`,
    "a factory's return type": `import type { Billing } from "./shared.js";\nexport async function createCards(): Promise<Billing> { const api = {${METHOD}}; return api; }`,
    "a factory's own type": `${BILLING}export const createCards: () => Billing = () => ({${METHOD}});`,
    "a function that it aliases": `import { plain as other } from "./barrel.js";\n${value(" = other")}`,
    "a namespace's function": `import * as shared from "./shared.js";\n${value(" = shared.plain")}`,
    "a function that it wraps twice": `import { plain } from "./shared.js";\n${WRAP}const once = wrap(plain);\n${value(" = wrap(once)")}`,
    "the wrapped one of two functions": `${PLAIN}${WRAP}/** Log it. @param at {@minimum 9} */\nfunction log(at: number) {}\n${value(" = wrap(plain, log)")}`,
    "a function in a wrapper's options": `${PLAIN}declare function make<F>(options: { run: F }): F;\n${value(" = make({ run: plain })")}`,
    "a function behind a wrapper's own signature": `${PLAIN}declare function guard(f: unknown): ${PARAMETERS} => string;\n${value(" = guard(plain)")}`,
    "a bound method": `${BASE}const base = new Base();\n${value(" = base.charge.bind(base)")}`,
    "a partly applied function": `${GUARDED}function f(db: Map<1, 1>, ${PARAMETERS.slice(1)} { return ""; }\n${value(" = f.bind(null, new Map())")}`,
    "either of two functions": `${PLAIN}declare const live: boolean;\nconst fake = ${PARAMETERS} => "";\n${value(" = live ? fake : plain").replace("= live", ": typeof fake = live")}`,
    "a destructured method": `${BILLING}declare const billing: Billing;\nconst { charge: taken } = billing;\n${value(" = taken")}`,
    "a function that another made": `function make() {\n${GUARDED}const made = ${PARAMETERS} => "";\nreturn made; }\n${value(" = make()")}`,
    "a function type": `${GUARDED}type Charge = ${PARAMETERS} => string;\ntype Again = Charge;\n${value(': Again = (cents, userId) => ""')}`,
    "a call signature": `interface Charge {\n${GUARDED}${PARAMETERS}: string }\n${value(': Charge = (cents, userId) => ""')}`,
    "a type that it satisfies": `${GUARDED}type Charge = ${PARAMETERS} => string;\n${value(` = (${PARAMETERS} => "") satisfies Charge`)}`,
    "a looked-up method": `${BILLING}${value(': Billing["charge"] = (cents, userId) => ""')}`,
    "a `typeof`": `${PLAIN}${value(': typeof plain = (cents, userId) => ""')}`,
    "the function whose parameters it takes": `${PLAIN}/** @tool */\nexport function charge(...args: Parameters<typeof plain>): string { return plain(...args); }`,
  });
  const read = readEach(
    rows.map(([, source]) => source),
    { files },
  );

  test.each(rows)("%s", (_title, source) => {
    const { tool: found, errors } = read(source);
    expect(errors).toEqual([]);
    expect(found).toMatchObject({ description: "Charge a card.", injected: { userId: "userId" }, inheritsTags: true });
    expect(found.traits).toEqual({ requiresApproval: true, timeout: 2000 });
    expect(found.input.properties).toEqual({ cents: { type: "number", description: "The amount.", maximum: 500 } });
  });
});

describe("a parameter has", () => {
  const CENTS = "/** @minimum 1 */\ntype Cents = number;\n";
  const implementing = (declared, own, base = "B") =>
    `${CENTS}interface B<T = 1> {\n${declared}: void }\nexport class C implements ${base} {\n${tool(`m${own}: void {}`)}}`;
  const taking = (declarations) => `${CENTS}${declarations}\n${tool("export function f(input: In): void {}")}`;
  const VALIDATOR = 'import { IsEnum, IsInt, IsOptional, Min as AtLeast } from "class-validator";\nconst LEAST = 1;\n';
  const rows = Object.entries({
    "the tags of one with another name": implementing("/** @param a {@minimum 1} */\nm(a: number)", "(n: number)"),
    "the comment on the interface's parameter": implementing("m(/** @minimum 1 */ a: number)", "(n: number)"),
    "the interface's alias": implementing("m(a: Cents)", "(n: number)"),
    "the interface's type argument": implementing("m(a: T)", "(n: number)", "B<Cents>"),
    "a dotted note, when it is destructured": implementing(
      "/** @param q.n {@minimum 1} */\nm(q: { n: number })",
      "({ n }: { n: number })",
    ),
    "the comments in the interface's object": implementing(
      "m(q: {\n/** @minimum 1 */\nn: number })",
      "(q: { n: number })",
    ),
    "an alias in the interface's object": implementing("m(q: { n: Cents })", "(q: { n: number })"),
    "a function type's argument": `${CENTS}type Handler<In> = (value: In) => void;\n${tool("export const f: Handler<Cents> = (n) => {};")}`,
    "the tags of the one whose type it borrows": `/** @param a {@minimum 1}\n@param b {@maximum 1} */\nfunction g(a: number, b: number) {}\n${tool("export function f(n: Parameters<typeof g>[0]): void {}")}`,
    "the tags of its overload's implementation": `${tool("export function f(n: number): void;")}/** @param n {@minimum 1} {@minLength 1} */\nexport function f(n: unknown): void {}`,
    "the tags of a property that it declares again": taking(
      "interface A {\n/** @minimum 1 */\nn?: number }\ninterface In extends A { n: number }",
    ),
    "the alias of a property that it implements": taking("interface A { n: Cents }\nclass In implements A { n = 1 }"),
    "class-validator's decorators": taking(
      `${VALIDATOR}class In { @IsOptional() @AtLeast(LEAST, { message: "Too few." }) n!: number }`,
    ),
  });
  const read = readEach(rows.map(([, source]) => source));

  test.each(rows)("%s", (_title, source) => {
    const { tool: found, errors } = read(source);
    expect(errors).toEqual([]);
    expect(found.input.properties).toEqual({ n: { type: "number", minimum: 1 } });
  });
});

describe("the nearest wins, and every constraint holds", () => {
  const source = `${BILLING}export class Cards implements Billing {\n${tool(
    'charge(amount: number, _user: string): string { return ""; }',
    "@param amount - In cents. {@maximum 900} {@minimum 1}",
    "@timeout 5s",
  )}}`;
  const read = readEach([source]);

  test("with renamed parameters", () => {
    const found = read(source).tool;
    expect(found.description).toContain("Fetch a record.");
    expect([found.traits, found.injected]).toEqual([{ requiresApproval: true, timeout: 5000 }, { _user: "userId" }]);
    expect(found.input.properties.amount).toEqual({
      type: "number",
      description: "In cents.",
      minimum: 1,
      maximum: 500,
    });
  });
});

describe("a tag that cannot be honoured is an error:", () => {
  const rows = [
    [
      "misplaced-tag",
      'restricts "cents"',
      `${PLAIN}declare function loose(f: unknown): (data: string) => string;\n${value(" = loose(plain)")}`,
    ],
    [
      "misplaced-tag",
      "whole class or type",
      `/** @requiresApproval */\ninterface B { m(): void }\nexport class C implements B {\n${tool("m(): void {}")}}`,
    ],
    [
      "misplaced-tag",
      "doc comment",
      `interface B {\n// @requiresApproval\nm(): void }\nexport class C implements B {\n${tool("m(): void {}")}}`,
    ],
    [
      "misspelt-tag",
      "@requiresApproval",
      `interface B {\n/** @needsApproval */\nm(): void }\nexport class C implements B {\n${tool("m(): void {}")}}`,
    ],
    [
      "unknown-parameter",
      "user",
      `interface B {\n/** @injected user */\nm(id: 1): void }\nexport class C implements B {\n${tool("m(id: 1): void {}")}}`,
    ],
    [
      "unresolved-type",
      "Gone",
      `import type { Gone } from "./gone.js";\nexport class C implements Gone {\n${tool("m(): void {}")}}`,
    ],
    [
      "misplaced-tag",
      "overrides a tool",
      `export class A {\n${tool("m(): void {}")}}\nexport class B extends A {\n/** @requiresApproval */\nm(): void {} }`,
    ],
    ["misplaced-tag", "re-export", `/** @requiresApproval */\nexport { plain } from "./shared.js";`],
    [
      "misplaced-tag",
      "@requiresApproval",
      `/** @requiresApproval */\nexport const createCards = () => ({\n${tool("m(): void {}")}});`,
    ],
    [
      "unsupported-type",
      "@IsIBAN()",
      `import { IsIBAN } from "class-validator";\nclass In { @IsIBAN() to!: string }\n${tool("export function f(input: In): void {}")}`,
    ],
    [
      "unsupported-type",
      "each",
      `import { Min } from "class-validator";\nclass In { @Min(1, { each: true }) n!: number[] }\n${tool("export function f(input: In): void {}")}`,
    ],
    [
      "unsupported-type",
      "@IsIn",
      `import { IsIn } from "class-validator";\nclass In { @IsIn(["a"]) n!: "a" | "b" }\n${tool("export function f(input: In): void {}")}`,
    ],
    ["invalid-injection", "a string", tool("export function f(toolCallId: number): void {}", "@injected toolCallId")],
    [
      "invalid-injection",
      "an AbortSignal",
      tool("export function f(stop: boolean): void {}", "@injected stop from signal"),
    ],
    [
      "invalid-injection",
      "Progress",
      tool("export function f(progress: (done: number) => void): void {}", "@injected progress"),
    ],
    ["implicit-any", "typeof loose", `declare const loose;\n${tool("export function f(a: typeof loose): void {}")}`],
  ];
  const read = readEach(
    rows.map(([, , source]) => source),
    { files },
  );

  test.each(rows)("%s: %s", (code, words, source) => {
    const [first] = read(source).errors;
    expect(first).toMatchObject({ code, line: expect.any(Number) });
    expect(first.message + first.next).toContain(words);
  });
});

describe("under --all", () => {
  const source = `/** Make them. */\nexport function createCards(key: string) { return {\n${tool("m(): void {}")}}; }`;
  const read = readEach([source], { flags: { all: true, paths: ["src"] } });

  test("a factory of tools is no tool itself", () => expect(read(source).tools.map(({ name }) => name)).toEqual(["m"]));
});

test("an edit to an interface in another file reaches the tool through the cache", async () => {
  const project = createProject({
    ...files,
    "src/shared.ts": BILLING.replace("@requiresApproval", ""),
    "src/tools.ts": `import type { Billing } from "./barrel.js";\nexport class Cards implements Billing {${METHOD}}`,
  });
  await project.command([]);
  expect(project.manifest().tools[0].requiresApproval).toBeUndefined();
  project.write("src/shared.ts", BILLING);
  await project.command([]);
  expect(project.manifest().tools[0].requiresApproval).toBe(true);
});
