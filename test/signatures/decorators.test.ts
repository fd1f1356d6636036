import { describe, expect, test } from "vitest";
import { issuesOf } from "../../src/validators/live.js";
import { tool } from "../support/project.js";
import { readEach } from "./table.js";

const IMPORTS = `import { Exclude, Expose, Transform } from "class-transformer";
import { IsDateString, IsEnum, IsIn, IsNumber, IsOptional, IsUUID, MaxLength } from "class-validator";
import { LIMIT, ORDER } from "./constants.js";\n`;
const files = { "src/constants.ts": 'export const LIMIT = 10;\nexport const ORDER = "ASC";' };
const giving = (types) => `${IMPORTS}${types}\n${tool("export function f(): T { return null as never; }")}`;
const taking = (types) => `${IMPORTS}${types}\n${tool("export function f(input: T): void {}")}`;
const withField = (field) =>
  taking(`/** @maxLength 2 */\ntype Short = string;\nenum E { A = "a" }\nclass T { ${field} }`);
const readRows = (rows, source) => {
  const read = readEach(
    rows.map(([first]) => source(first)),
    { files },
  );
  return (first) => read(source(first));
};

describe("class-transformer leaves out of a result", () => {
  const VIEW = "class U { b = 1 }\n@Exclude() class V extends U { @Expose() a = 1; c = 1 }\n";
  const rows = [
    ["@Exclude() class T { @Expose() a = 1; b = 1 }", "a"],
    ["@Exclude() class T { constructor(public b: number) {} @Expose() a = 1 }", "a"],
    ["@Exclude() @Expose() class T { a = 1 }", "a"],
    ['class T { @Expose({ groups: [] }) a = 1; @Expose({ groups: ["admin"] }) b = 1 }', "a"],
    ['const ADMIN = { groups: ["admin"] };\nclass T { a = 1; @Expose(ADMIN) b = 1 }', "a"],
    ["@Exclude() class T { @Expose({ toPlainOnly: true }) a = 1; @Expose({ toClassOnly: true }) b = 1 }", "a"],
    [
      "class T { @Exclude({ toClassOnly: true }) a = 1; @Exclude({ toClassOnly: true, toPlainOnly: true }) b = 1 }",
      "a",
    ],
    ["class U { @Expose() a = 1; b = 1 }\n@Exclude() class T extends U { a = 2 }", "a"],
    [
      'class U { @Expose({ groups: ["x"] }) a = 1; @Exclude() b = 1 }\nclass T extends U { @Expose() a = 2; @Expose() b = 2 }',
      "a",
    ],
    [`${VIEW}class T extends V { d = 1 }`, "a d"],
    [`${VIEW}@Expose() class T extends V {}`, "b a c"],
    [`${VIEW}type T = Omit<V, "c">;`, "a"],
    [`${VIEW}type T = Partial<Omit<V, "c">> & { d: 1 };`, "a d"],
    [`${VIEW}type T = U;`, "b"],
  ];
  const read = readRows(rows, giving);

  test.each(rows)("%s", (types, sent) => {
    expect(Object.keys(read(types).tool.output.properties)).toEqual(sent.split(" "));
  });
});

describe("a class as an argument", () => {
  const a = (schema = {}) => ({ a: { type: "number", ...schema } });
  const applied = a({ default: 10, applyDefault: true });
  const rows = [
    ["@Exclude() class T { @Expose() a!: number; b?: number }", a(), ["a"]],
    ["class T { @Exclude({ toPlainOnly: true }) a!: number; @Exclude() admin = false }", a(), ["a"]],
    ["class T { a?: number = 10 }", applied, undefined],
    ["class U { a?: number = LIMIT }\nclass T extends U {}", applied, undefined],
    ["class T { @IsOptional() a: number = 10 }", applied, undefined],
    ["class T { @IsOptional() a!: number }", a(), ["a"]],
    ["class T { @IsOptional() a: number = Date.now() }", a(), ["a"]],
    ["class T { a: number = 10 }", a(), ["a"]],
    ["class T { a?: number = undefined }", a(), undefined],
    ["class U { a?: number = 10 }\ntype T = Partial<U>;", a(), undefined],
    ["class T { @Transform(String, { toPlainOnly: true }) a?: number }", a(), undefined],
  ];
  const read = readRows(rows, taking);

  test.each(rows)("%s", (types, properties, required) => {
    const { tool: found, findings } = read(types);
    expect(findings).toEqual([]);
    expect([found.input.properties, found.input.required]).toEqual([properties, required]);
  });
});

describe("a @Transform in a result", () => {
  const types =
    "class T { @Transform(({ value }) => String(value)) a = 1; @Transform(({ value }) => String(value), { toPlainOnly: true }) b = 1; @Transform(String, { toClassOnly: true }) c = 1 }";
  const masked = readRows([[types]], giving);

  test("is reported, and one that is only for results hides its property", () => {
    const { tool: found, findings } = masked(types);
    expect(Object.keys(found.output.properties)).toEqual(["a", "c"]);
    expect(findings.map(({ message }) => message)).toEqual([
      expect.stringMatching(/`a`.*sent as it is/),
      expect.stringMatching(/`b`.*not sent/),
    ]);
  });

  const HELPERS =
    "const trim = ({ value }: any) => value.trim();\nfunction lastDigits({ value }: any) { return value.slice(-4); }\n";
  const rows = [
    ["({ value }) => value?.trim().toLowerCase()", true],
    ['({ value: text }) => (typeof text === "string" ? text.trim() : text)', true],
    ["(params) => { return params.value ? new Date(params.value) : null; }", true],
    ["({ obj }) => obj.a?.toString()", true],
    ["({ obj, key }) => +obj[key] || 0", true],
    ['({ value }) => value === "true"', true],
    ["({ value }) => value && JSON.parse(value)", true],
    ["({ value }) => parseInt(value, 10)", true],
    ["({ value }) => (Array.isArray(value) ? value : [value])", true],
    ["({ value }) => (value == null ? null : Number(value))", true],
    ["({ value, obj }) => (obj.owner == null ? null : value)", false],
    ["({ obj }) => obj._id.toString()", false],
    ["trim", true],
    ["lastDigits", false],
    ["String", false],
    ['({ value }) => "****" + value.slice(-4)', false],
    ['() => "***"', false],
    ["() => undefined", false],
    ["({ value }) => value.name", false],
    ["({ value }) => !!value", false],
    ['({ value }) => value && "***"', false],
    ["({ obj }) => obj.id", false],
    ["({ value, obj }) => (obj.isPublic ? value : undefined)", false],
    ["({ value, obj }) => obj.isPublic && value", false],
    ["({ value, obj }) => obj.alias ?? value", false],
    ['({ value }) => JSON.stringify(value, ["id"])', false],
    ["({ value }) => { delete value.pin; return value; }", false],
  ].map(([callback, isSent]) => [callback, isSent, `${HELPERS}class T { id = 1; @Transform(${callback}) a = "" }`]);
  const read = readRows(
    rows.map((row) => row.slice(2)),
    giving,
  );

  test.each(rows)("with no option, %s lets its value be sent: %s", (_callback, isSent, types) => {
    const { tool: found, findings } = read(types);
    expect(Object.keys(found.output.properties)).toEqual(isSent ? ["id", "a"] : ["id"]);
    expect(findings).toMatchObject([{ message: expect.stringContaining(isSent ? "sent as it is" : "not sent") }]);
  });
});

describe("class-validator", () => {
  const uuid = (version, variant = "a") => `123e4567-e89b-${version}2d3-${variant}456-426614174000`;
  const rows = [
    [
      "@IsDateString() a!: string",
      ["2027-03-01", "2027-03-01T10:00:00.5+01:00"],
      ["2027-13-01", "2027-03-01t10:00:00Z", "2016-12-31T23:59:60Z"],
    ],
    ["@IsDateString() a!: Date", ["2027-03-01T10:00:00Z"], ["soon"]],
    ['@IsIn([ORDER, "a.b"]) a!: string', ["ASC", "a.b"], ["ASCII", "axb"]],
    ["@IsEnum(E) a!: string", ["a"], ["A"]],
    ["@IsEnum(E, { each: true }) a!: E[]", [["a"]], [["A"]]],
    ['@IsUUID("4") a!: string', [uuid(4)], [uuid(1), uuid(4, "c"), `urn:uuid:${uuid(4)}`]],
    ['@IsUUID(undefined, { message: "Bad." }) a!: string', [uuid(1), uuid(7)], [uuid(0)]],
    ["@IsNumber({ maxDecimalPlaces: 2 }) a!: number", [19.99, 3], [1.005, 0.1 + 0.2]],
    ["@MaxLength(2, { each: true }) a!: Short[]", [["ab", "c", "d"]], [["abc"]]],
  ];
  const read = readRows(rows, withField);

  test.each(rows)("%s", (field, accepted, refused) => {
    const { tool: found, errors } = read(field);
    expect(errors).toEqual([]);
    const isValid = (value) => issuesOf(found.input.properties.a, value).length === 0;
    expect([...accepted, ...refused].filter(isValid)).toEqual(accepted);
  });
});

describe("what cannot be carried over is reported", () => {
  const rows = [
    ["a?: number = Date.now()", "type-left-out", "not a constant"],
    ["@Transform(String) a?: string", "type-left-out", "@Transform"],
    ["@Exclude() a!: string", "hidden-required", "`input.a` is hidden"],
    ["@MaxLength(1, { each: true }) a!: Short[]", "unsupported-type", "/** @maxLength 1 */"],
    ["@MaxLength(2, { each: true }) a!: Set<string>", "unsupported-type", "array"],
    ["@IsIn([1, 2]) a!: number", "unsupported-type", "union"],
    ["@IsDateString({ strict: true }) a!: string", "unsupported-type", "Omit"],
    ['@IsUUID("4", { groups: ["x"] }) a!: string', "unsupported-type", "Omit"],
  ];
  const read = readRows(rows, withField);

  test.each(rows)("%s", (field, code, words) => {
    const { findings } = read(field);
    expect(findings).toMatchObject([{ code, line: expect.any(Number) }]);
    expect(findings[0].message + findings[0].next).toContain(words);
  });
});
