import { describe, expect, test } from "vitest";
import { build, generate } from "../../src/index.js";
import { readEach } from "../signatures/table.js";
import { createProject, tool } from "../support/project.js";

const files = {
  "src/barrel.ts": `export * from "./docs.js";\nexport * from "class-validator";\nexport * from "class-transformer";
export * from "./wrappers.js";\nexport { Exclude as Omitted } from "class-transformer";\nexport * as cv from "class-validator";`,
  "src/docs.ts": 'export * from "@nestjs/swagger";',
  "src/limit.ts": "export const LIMIT = 7;",
  "src/wrappers.ts": `import { applyDecorators } from "@nestjs/common";
import { ApiProperty } from "@nestjs/swagger";
import * as ct from "class-transformer";
import { IsIn, IsInt, IsNumber, IsOptional, IsString, IsUUID, isEmail, Max, registerDecorator, type ValidationOptions } from "class-validator";
import { LIMIT } from "./limit.js";
const { Exclude, Expose, Transform } = ct;
export const Secret = () => Exclude({ toPlainOnly: true });
export const Gone = Exclude();
export const Alias = Exclude;
export const Both = (o: any = {}) => Exclude({ toClassOnly: true, toPlainOnly: o.inResults ?? true });
export const Field = { secret: () => Secret(), shown: () => ApiProperty() };
export function Private() { return applyDecorators(ApiProperty(), Secret()); }
export const Manual = () => (target: object, key: string) => { ApiProperty()(target, key); Exclude()(target, key); };
export const Shown = (options?: ct.ExposeOptions) => Expose(options);
export const Maybe = (hide: boolean) => (hide ? Exclude() : ApiProperty());
export const MaybeShown = (show: boolean) => (show ? Expose() : ApiProperty());
export const All = (...decorators: PropertyDecorator[]) => applyDecorators(...decorators);
export const Loop = (): PropertyDecorator => Loop();
export const Count = (max = 9, options?: ValidationOptions) => applyDecorators(IsInt(options), Max(max, { message: \`Over \${max}\` }));
export const Few = () => Count(3);
export const Limited = () => Max(LIMIT);
export const Text = (optional: boolean) => applyDecorators(IsString(), ...(optional ? [IsOptional()] : []));
export const Capped = (max?: number) => { const all = [IsInt()]; if (max) all.push(Max(max)); return applyDecorators(...all); };
export const Either = (a: number, b: number) => IsIn([a, b]);
export const Even = () => (target: object, propertyName: string) => registerDecorator({ target: target.constructor, propertyName } as never);
export const Keyed = (o: ct.ExposeOptions = {}) => Expose({ name: o.name, groups: o.groups });
export const Spread = (o?: ct.ExposeOptions) => Expose({ ...o });
export const Grouped = (groups?: string[]) => Expose({ groups });
export const OPTIONS = {};
export const Masked = (toPlainOnly = true) => Transform(({ value }) => String(value), { toPlainOnly });
export const MaskedWith = (o = {}) => Transform(({ value }) => String(value), { toPlainOnly: true, ...o });
export function MaybeMasked(toPlainOnly: boolean) { const one = Transform(({ value }) => String(value), { toPlainOnly }); return one; }
export const Num = (optional = false) => { const all = [IsNumber()]; if (optional) all.push(IsOptional()); return applyDecorators(...all); };
export const Decimal = (o?: { maxDecimalPlaces?: number }) => IsNumber(o, { message: "No." });
export const Places = (maxDecimalPlaces?: number) => IsNumber({ maxDecimalPlaces });
export const MaybePlaces = (maxDecimalPlaces?: number) => { const one = IsNumber({ maxDecimalPlaces }); return one; };
export const Each = (each = false) => IsNumber({}, { each });
export const Id = (version?: "4") => IsUUID(version, { message: "No." });
export const Noted = () => (target: object) => void isEmail(target);`,
};

function readRows(rows, signature) {
  const source = (types) => {
    const names = new Set(types.match(/(?<=@)(?!default)\w+|(?<=\()[A-Z]\w+/g));
    return `import { ${[...names]} } from "./barrel.js";\n${types}\n${tool(`export function ${signature}`)}`;
  };
  const read = readEach(
    rows.map(([types]) => source(types)),
    { files },
  );
  return (types) => {
    const { tool, findings } = read(source(types));
    return { tool, codes: findings.map(({ code }) => code) };
  };
}

describe("a result", () => {
  const on = (decorator) => `class T { a = 1; ${decorator} b = 1 }`;
  const hiding = [
    "@Exclude()",
    "@Omitted()",
    "@Secret()",
    "@Gone",
    "@Alias()",
    "@Field.secret()",
    "@Private()",
    "@Manual()",
    '@Shown({ groups: ["x"] })',
    '@Keyed({ groups: ["x"] })',
    '@Spread({ groups: ["x"] })',
    '@Grouped(["x"])',
  ];
  const showing = [
    "@Alias({ toClassOnly: true })",
    "@Field.shown()",
    "@Shown()",
    "@Keyed()",
    '@Keyed({ name: "c" })',
    "@Spread()",
    "@Grouped()",
    "@MaybeShown(true)",
    "@ApiProperty()",
    "@Loop()",
    "@Even()",
  ];
  const rows = [
    ...hiding.map((one) => [on(one), "a", []]),
    ...showing.map((one) => [on(one), "a b", []]),
    ...[
      "@Keyed(OPTIONS)",
      "@Spread(OPTIONS)",
      "@Both()",
      "@Masked()",
      "@MaskedWith()",
      "@MaskedWith(OPTIONS)",
      "@MaybeMasked(true)",
    ].map((one) => [on(one), "a", ["type-left-out"]]),
    [on("@Masked(false)"), "a b", ["type-left-out"]],
    [on("@MaskedWith({ toPlainOnly: false })"), "a b", ["type-left-out"]],
    [on("@Exclude({ toClassOnly: true, toPlainOnly: !OPTIONS })"), "a", ["type-left-out"]],
    ["@Exclude() class T { @Expose() a = 1; @Expose({ toClassOnly: !OPTIONS }) b = 1 }", "a", ["type-left-out"]],
    [on("@Maybe(true)"), "a", ["type-left-out"]],
    [on("@All(Exclude())"), "a", ["type-left-out"]],
    ["@Exclude() class T { @Shown() a = 1; b = 1 }", "a", []],
    ["@Exclude() class T { @Expose() a = 1; @MaybeShown(false) b = 1 }", "a", ["type-left-out"]],
  ];
  const read = readRows(rows, "f() { return new T(); }");

  test.each(rows)("%s", (types, sent, expected) => {
    const { tool, codes } = read(types);
    expect([Object.keys(tool.output.properties), codes]).toEqual([sent.split(" "), expected]);
  });
});

describe("an argument", () => {
  const on = (decorator, type = "number") => `class T { ${decorator} a!: ${type} }`;
  const rows = [
    [on("@Max(5)"), { type: "number", maximum: 5 }],
    [on("@cv.Max(5)"), { type: "number", maximum: 5 }],
    [on("@Count()"), { type: "integer", maximum: 9 }],
    [on('@Count(4, { message: "No." })'), { type: "integer", maximum: 4 }],
    [on("@Few()"), { type: "integer", maximum: 3 }],
    [on("@Limited()"), { type: "number", maximum: 7 }],
    [on("@Text(true)", "string"), { type: "string" }],
    [on("@Noted() @ApiProperty() @Secret()"), { type: "number" }],
    [on('@Count(4, { groups: ["x"] })')],
    ...["@Num()", "@Decimal()", "@Places()", "@Each()"].map((one) => [on(one), { type: "number" }]),
    [on("@Places(2)"), { type: "number", multipleOf: 0.01 }],
    [on("@Id()", "string"), { type: "string", format: "uuid", pattern: "^.{8}-.{4}-[1-8].{3}-[89abAB]" }],
    [on("@MaybePlaces(2)")],
    [on("@Capped(5)")],
    [on("@Either(1, 2)", "1 | 2 | 3")],
    [on("@Even()")],
    [on("@IsIBAN()", "string")],
  ].map(([types, schema]) => [types, schema]);
  const read = readRows(rows, "f(input: T): void {}");

  test.each(rows)("%s", (types, schema) => {
    const { tool, codes } = read(types);
    if (schema) expect([tool.input.properties.a, codes]).toEqual([schema, []]);
    else expect([...new Set(codes)]).toEqual(["unsupported-type"]);
  });
});

describe("a constructor", () => {
  const BASE = "class U { constructor(public a: number | undefined = 10) {} }\n";
  const rows = [
    ["class T { constructor(public a: number | undefined = 10) {} }", 10, []],
    ["class T { constructor(@IsOptional() readonly a = 10) {} }", 10, []],
    ["class T { a?: number; constructor(first = 10) { this.a = first; } }", 10, []],
    ["class T { a?: number; constructor(init: Partial<T> = {}) { this.a = init.a ?? 10; } }", 10, []],
    ["class T { a?: number; constructor() { this.a = 10; } }", 10, []],
    ["class T { a?: number; constructor({ a = 10 }: Partial<T>) { this.a = a; } }", 10, []],
    ["class T { a?: number; constructor(init: T) { const { a } = init; this.a = a; } }", undefined, []],
    [`${BASE}class T extends U {}`, 10, []],
    [`${BASE}class T extends U { constructor() { super(); } }`, 10, []],
    [`${BASE}class T extends U { constructor(a?: number) { super(a); } }`, 10, []],
    [`${BASE}class T extends U { constructor() { super(50); } }`, 50, []],
    [`${BASE}class V extends U { constructor(a = 20) { super(a); } }\nclass T extends V {}`, 20, []],
    [`${BASE}type T = Partial<U>;`, undefined, []],
    ["class T { constructor(public a = 10) {} }", undefined, []],
    ["class T { a?: number; constructor(init: Partial<T>) { this.a = init.a; } }", undefined, []],
    ["class T { constructor(public a: number | undefined = Date.now()) {} }", undefined, ["type-left-out"]],
    ["class T { a?: number = 10; constructor(init?: Partial<T>) { Object.assign(this, init); } }", 10, []],
    ["class T { a?: number = 10; constructor(init?: Partial<T>) { Object.assign(this, init ?? {}); } }", 10, []],
    ["class U { a?: number = 10 }\nclass T extends U { declare a?: 1 | 2 }", undefined, ["type-left-out"]],
    ["class U { a?: number = 10 }\nclass T extends U {\n/** @default 5 */\ndeclare a?: number }", 5, []],
    ["class T { a?: number = 10; b: number; constructor() { this.b = this.a ?? 0; } }", 10, []],
    ["class T { a?: number; constructor(a?: number) { if (a) this.a = a; } }", undefined, []],
    [`${BASE}class T extends U { a: number | undefined = 5 }`, 5, []],
    ...[
      `${BASE}class T extends U { constructor() { super(); this.a = 2; } }`,
      `${BASE}class T extends U { constructor(o = { a: 2 }) { super(o.a); } }`,
      "class U { a?: number; constructor() { this.a = 1; } }\nclass T extends U { constructor() { super(); this.a = 2; } }",
      "class T { a?: number = 1; constructor() { this.a = 2; } }",
      "class T { a?: number = 1; constructor() { Object.assign(this, { a: 2 }); } }",
      "class T { a?: number = 1; constructor() { Reflect.set(this, 'a', 2); } }",
      "class T { a?: number[] = []; constructor() { this.a?.push(1); } }",
      ...[
        "(o = { a: 5 }) { this.a = o.a ?? 1; }",
        "({ a } = { a: 5 }) { this.a = a ?? 1; }",
        "(o: T = {}) { o.a = 5; this.a = o.a ?? 1; }",
        "(o: T = {}) { Object.assign(o, { a: 5 }); this.a = o.a ?? 1; }",
        "(a = 0) { this.a = a || 1; }",
        "(a = 0) { a++; this.a = a; }",
        "(b: number, a?: number) { this.a = a ?? b; }",
        "(all = false) { this.a = 1; if (!all) this.a = 2; }",
        "(o = {}) { const all = { a: 5, ...o }; this.a = all.a ?? 1; }",
        "(all?: boolean) { let a = 0; if (!all) a = 3; this.a = a; }",
        "(o?: T) { if (!o) return; this.a = 1; }",
      ].map((rest) => `class T { a?: number; constructor${rest} }`),
    ].map((types) => [types, undefined, ["type-left-out"]]),
  ];
  const read = readRows(rows, "f(input: T): void {}");

  test.each(rows)("%s", (types, value, expected) => {
    const { tool, codes } = read(types);
    const { a } = tool.input.properties;
    expect([a.applyDefault && a.default, codes]).toEqual([value, expected]);
  });
});

test("an edit on the way to a decorator is noticed, and what the wrapper's file imports is not loaded", async () => {
  const project = createProject({
    "src/tools.ts": `import { Secret } from "./barrel.js";\nclass T { a = 1; @Secret() b = 1 }\n${tool("export const f = () => new T();")}`,
    "src/barrel.ts": 'export * from "./wrappers.js";',
    "src/wrappers.ts": "export {};",
    "src/db.ts": "export const db = 1;",
  });
  async function sentAfter(path, text) {
    project.write(path, text);
    await generate({ cwd: project.dir });
    expect(project.snapshot()).toEqual(Object.fromEntries((await build({ cwd: project.dir })).files));
    return Object.keys(project.manifest().tools[0].outputSchema.properties).join(" ");
  }
  const wrapping = (name) =>
    `import { ${name} } from "class-transformer";\nimport { db } from "./db.js";\nexport const Secret = () => ${name}();`;
  expect(await sentAfter("src/wrappers.ts", "export {};")).toBe("a b");
  expect(await sentAfter("src/wrappers.ts", wrapping("Exclude"))).toBe("a");
  expect(Object.keys((await project.read()).observations)).not.toContain(`text:${project.path("src/db.ts")}`);
  expect(await sentAfter("src/wrappers.ts", wrapping("Expose"))).toBe("a b");
  project.write(
    "src/wrappers.ts",
    'import { pick } from "./db.js";\nexport function Secret() { const one = pick(); return one; }',
  );
  const picking = (name) => `import { ${name} } from "class-transformer";\nexport const pick = () => ${name}();`;
  expect(await sentAfter("src/db.ts", picking("Expose"))).toBe("a b");
  expect(await sentAfter("src/db.ts", picking("Exclude"))).toBe("a");
  expect(await sentAfter("src/barrel.ts", 'export { Exclude as Secret } from "class-transformer";')).toBe("a");
  expect(await sentAfter("src/barrel.ts", 'export { Expose as Secret } from "class-transformer";')).toBe("a b");
});
