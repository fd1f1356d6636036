import { describe, expect } from "vitest";
import { array, object, oneOf } from "../support/schemas.js";
import { NULL, NUMBER, STRING, table } from "./support.js";

const USER = "interface User { id: string; name: string; age?: number }";
const DATE = { type: "string", format: "date-time", native: "Date" };
const keys =
  (...names) =>
  (schema) =>
    expect(Object.keys(schema.properties)).toEqual(names);
const defs =
  (...names) =>
  (schema) =>
    expect(Object.keys(schema.$defs ?? {})).toEqual(names);
const wide = (count) => `{ ${Array.from({ length: count }, (_, index) => `field${index}: string`).join("; ")} }`;

describe("literals and unions", () =>
  table([
    { type: "boolean", schema: { type: "boolean" } },
    { type: '"b" | null | "a" | 2 | true | 1', schema: { anyOf: [oneOf("b", "a"), NULL, oneOf(2, 1), oneOf(true)] } },
    { type: "null | boolean | string", schema: { anyOf: [NULL, { type: "boolean" }, STRING] } },
    { type: '"a" | string', schema: STRING },
    { type: '"b" | "a" | (string & {})', schema: { anyOf: [oneOf("b", "a"), STRING] } },
    { type: "E", declare: 'enum E { Z = "z", A = "a" }', schema: oneOf("z", "a") },
    { type: "E.B | E.A", declare: 'const enum E { A = "a", B = "b", C = "c" }', schema: oneOf("b", "a") },
    {
      type: "Level",
      declare: "/** How loud. */ enum Level { High = 1 << 2, /** Barely heard. */ Low = 1 }",
      schema: { ...oneOf(4, 1), description: "How loud.\n4: High\n1: Barely heard." },
    },
    { type: "keyof typeof E", declare: "enum E { Z, A }", schema: oneOf("Z", "A") },
    { type: "`${E}`", declare: 'enum E { Z = "z", A = "a" }', schema: oneOf("z", "a") },
    { type: "(typeof S)[number]", declare: 'const S = ["m", "z", "a"] as const;', schema: oneOf("m", "z", "a") },
    { type: "(typeof O)[keyof typeof O]", declare: 'const O = { z: "y", a: "b" } as const;', schema: oneOf("y", "b") },
    {
      type: '(typeof R)[number]["id"]',
      declare: 'const R = [{ id: "z" }, { id: "a" }] as const;',
      schema: oneOf("z", "a"),
    },
    { type: "keyof User", declare: USER, schema: oneOf("id", "name", "age") },
    { type: 'Exclude<"z" | "m" | "a", "m">', schema: oneOf("z", "a") },
    { type: '`${"z" | "a"}-${2 | 1}`', schema: oneOf("z-2", "z-1", "a-2", "a-1") },
    { type: 'Uppercase<"z" | "a">', schema: oneOf("Z", "A") },
    { type: "A | B", declare: "interface A { x: 1 } interface B { x: 1 }", schema: object({ x: oneOf(1) }) },
    {
      type: '({ k: "a"; x: 1 } | { k: "b" }) & { k: "b" }',
      schema: object({ k: oneOf("b") }),
    },
    {
      type: "({ b: 1 } | { a: 1 }) & { c: 1 }",
      schema: { anyOf: [object({ b: oneOf(1), c: oneOf(1) }), object({ a: oneOf(1), c: oneOf(1) })] },
    },
    { type: "{ a: 1; b?: never } | { b: 1; a?: never }", accepts: [{ a: 1 }, { b: 1 }], rejects: [{ a: 1, b: 1 }] },
    { type: "string | { a: never }", schema: STRING },
    { type: "unknown", schema: {} },
    { type: "any[]", schema: array({}) },
    { type: "object", accepts: [{ a: 1 }, [1]], rejects: ["a", null] },
    { type: "{}", accepts: [{ a: 1 }, [1], "", 0, false], rejects: [null] },
    { type: "Empty", declare: "interface Empty {}", schema: object({}) },
  ]));

describe("strings", () =>
  table([
    { type: "`id-${string}`", schema: { type: "string", pattern: "^id-" } },
    { type: "`${number}px`", accepts: ["1px", "-2.5px", "1e3px"], rejects: ["px", "1", "apx", "1px\n"] },
    { type: "`${string}-${number}`", accepts: ["a-1", "a--1", "-1"], rejects: ["a-b-1"] },
    { type: "`${number}.${number}.${number}`", accepts: ["1.2.3"], rejects: ["1.2", "1.1.2.2.3.3"] },
    { type: "`${string}::${bigint}`", accepts: ["a:b::1"], rejects: ["a::b::1", "a::1.5", "a::01"] },
    { type: "`(${string})[*]`", accepts: ["(a)[*]"], rejects: ["a*"] },
    { type: "Uppercase<string>", accepts: ["", "A1 É"], rejects: ["a", "é"] },
    { type: "Capitalize<string>", accepts: ["", "Ab", "1a"], rejects: ["aB"] },
    { type: "`a${string}` & `${string}z`", accepts: ["az", "abz"], rejects: ["a", "z"] },
    { type: "number & { [brand]: true }", declare: "declare const brand: unique symbol;", schema: NUMBER },
  ]));

describe("objects", () =>
  table([
    { type: "{ a: string | undefined; b: undefined }", schema: object({ "a?": STRING }) },
    {
      type: "Child",
      declare: "interface Base { z: 1; m: 1 } interface Child extends Base { a: 1; z: 1 }",
      also: keys("z", "m", "a"),
    },
    { type: 'Pick<User, "name" | "id">', declare: USER, also: keys("name", "id") },
    { type: 'Omit<User, "name">', declare: USER, also: keys("id", "age") },
    { type: 'Record<"z" | "a", 1>', also: keys("z", "a") },
    { type: "{ z: 1 } & Partial<User>", declare: USER, also: keys("z", "id", "name", "age") },
    { type: "typeof D", declare: 'const D = { z: 1, a: ["x"] };', schema: object({ z: NUMBER, a: array(STRING) }) },
    { type: "{ [K.Z]: 1; a: 1 }", declare: 'enum K { Z = "z" }', also: keys("z", "a") },
    { type: "{ get a(): string }", schema: object({ a: STRING }) },
    {
      type: "Point",
      declare: "class Point { x = 0; constructor(public y: number) {} static o = 1 }",
      schema: object({ x: NUMBER, y: NUMBER }),
    },
    { type: '{ id: string } & { readonly __brand: "X" }', schema: object({ id: STRING }) },
    { type: "{ constructor: string; toString?: number }", accepts: [{ constructor: "a" }], rejects: [{}] },
    { type: "{ _brand: string }", schema: object({ _brand: STRING }) },
    { type: "Date | {}", also: (schema) => expect(JSON.stringify(schema)).not.toContain("Date") },
    { type: "string[] & { 0: string }", accepts: [["a"], ["a", "b"]], rejects: [[], [1]] },
    {
      type: "Pair<1>",
      declare: "interface Pair<T> extends ReadonlyArray<T> { 0: T; 1: T }",
      schema: { type: "array", minItems: 2, items: oneOf(1) },
    },
    { code: "export function NAME<T>(one: T, all: T[]) {}", schema: object({ one: {}, all: array({}) }) },
    {
      code: "export function NAME<K extends keyof T, T extends { a: 1 }>(key: K) {}",
      schema: object({ key: oneOf("a") }),
    },
    { code: "export function NAME({ a }: { a: 1; [key: string]: unknown }) {}", schema: object({ a: oneOf(1) }) },
    { type: "Record<string, never>", schema: object({}) },
    { type: "Record<PropertyKey, 1>", schema: { type: "object", additionalProperties: oneOf(1) } },
    {
      type: "Record<number, 1>",
      accepts: [{ 0: 1, "-1.5": 1, 0.5: 1 }],
      rejects: [{ "01": 1 }, { "1.0": 1 }, { "": 1 }],
    },
    {
      type: "{ id: 1; [key: `x-${string}`]: 2 }",
      accepts: [{ id: 1, "x-a": 2 }],
      rejects: [
        { id: 1, y: 2 },
        { id: 1, "x-a": 1 },
      ],
    },
    { type: "{ id: 1; [key: string]: number }", accepts: [{ id: 1, a: 2 }], rejects: [{ id: 2 }, { id: 1, a: "" }] },
    { type: "{ id?: never; [key: string]: 1 | undefined }", accepts: [{ idx: 1 }], rejects: [{ id: 1 }] },
    {
      code: "export function NAME<T extends { id: string }, K extends keyof T>(row: Partial<T>, key: K) {}",
      schema: object({ row: object({ "id?": STRING }), key: oneOf("id") }),
    },
  ]));

describe("lists", () =>
  table([
    { type: "(string | undefined)[]", schema: array(STRING) },
    { type: "never[]", accepts: [[]], rejects: [[null]] },
    { type: "[]", schema: array(false) },
    {
      type: "[lat: number, name?: string]",
      schema: {
        type: "array",
        minItems: 1,
        prefixItems: [
          { ...NUMBER, description: "lat" },
          { ...STRING, description: "name" },
        ],
        items: false,
      },
    },
    {
      type: "[...Pair, ...boolean[]]",
      declare: "type Pair = [1, 2];",
      accepts: [
        [1, 2],
        [1, 2, true],
      ],
      rejects: [[1], [1, 2, 3]],
    },
    {
      type: "[1, ...string[], string]",
      accepts: [
        [1, "a"],
        [1, "a", "b"],
      ],
      rejects: [[1], ["a"]],
    },
    { type: "Tags", declare: "interface Tags extends Array<string> {}", schema: array(STRING) },
    { type: "Bag<1>", declare: "interface Bag<T> extends ReadonlyArray<T> {}", schema: array(oneOf(1)) },
    { type: 'string[] & { __brand: "Tags" }', schema: array(STRING) },
  ]));

describe("native values", () =>
  table([
    { type: "Readonly<Date>", schema: DATE },
    { type: 'Date & { __brand: "Due" }', schema: DATE },
    {
      type: "Frozen<{ at: Date }>",
      declare: "type Frozen<T> = { readonly [K in keyof T]: Frozen<T[K]> };",
      schema: object({ at: DATE }),
    },
    { type: "URL", schema: { type: "string", format: "uri", native: "URL" } },
    { type: "1n | -2n", accepts: ["1", "-2"], rejects: ["2", 1] },
    { type: "Uint8Array | null", also: ({ description }) => expect(description).toContain("base64") },
    { type: "Readonly<ReadonlySet<Date>>", schema: { type: "array", uniqueItems: true, items: DATE, native: "Set" } },
    {
      type: 'ReadonlyMap<"b" | "a", 1>',
      schema: { type: "object", propertyNames: oneOf("b", "a"), additionalProperties: oneOf(1), native: "Map" },
    },
    {
      type: "Map<Date, 1>",
      schema: { ...array({ type: "array", minItems: 2, prefixItems: [DATE, oneOf(1)], items: false }), native: "Map" },
    },
    { type: "Map<number, 1> | string", accepts: ["a", [[1, 1]]], rejects: [[1], {}] },
    { type: "Date | bigint | URL | 1[]", accepts: [[1], []], rejects: [[2]] },
    { type: "Date | string", schema: STRING },
    { type: 'Date | "now"', schema: { anyOf: [DATE, oneOf("now")] } },
    { type: "bigint | number", accepts: ["1", 1], rejects: ["a"] },
    { type: "Set<string> | string[]", schema: array(STRING) },
    { type: "Set<number> | string[]", accepts: [[1], ["a"]], rejects: [[1, "a"]] },
    { type: "Map<string, 1> | Record<string, 1>", schema: { type: "object", additionalProperties: oneOf(1) } },
    { type: "Set<1>", declare: "interface Set<T> { of: T }", schema: object({ of: oneOf(1) }) },
  ]));

describe("recursion and sharing", () =>
  table([
    {
      type: "Tree",
      declare: "interface Tree { kids: Tree[] }",
      schema: { $ref: "#/$defs/Tree", $defs: { Tree: object({ kids: array({ $ref: "#/$defs/Tree" }) }) } },
    },
    {
      type: "Json",
      declare: "type Json = string | null | Json[] | { [key: string]: Json };",
      also: defs("Json"),
      accepts: [{ a: [null] }],
      rejects: [[1]],
    },
    {
      type: "J",
      declare: "type J = 1 | L | O; interface L extends Array<J> {} interface O extends Record<string, J> {}",
      also: defs("J"),
      accepts: [{ a: [1] }],
      rejects: [[2]],
    },
    { type: "{ a: T<1>; b: T<2>; c: T<1> }", declare: "interface T<V> { v: V; next?: T<V> }", also: defs("T", "T2") },
    {
      type: "N<1>",
      declare: "interface N<V> { v: V; next?: N<V | null> }",
      accepts: [{ v: 1, next: { v: null, next: { v: 1 } } }],
      rejects: [{ v: null }],
    },
    {
      type: "Deep<N>",
      declare: "interface N { v: 1; next: N } type Deep<T> = T extends object ? { [K in keyof T]?: Deep<T[K]> } : T;",
      also: defs("Deep"),
      accepts: [{ next: { next: {} } }],
    },
    { type: "$Größe", declare: "interface $Größe { next?: $Größe }", also: defs("Gre") },
    { type: "{ a: User; b: User; c: User }", declare: USER, also: defs() },
    { type: "{ a: Wide; b: Wide[]; c: Wide }", declare: `type Wide = ${wide(20)};`, also: defs("Wide") },
    {
      title: "a type that doubles forty times stays small",
      type: "L40",
      declare: `type L0 = string;${Array.from({ length: 40 }, (_, n) => `interface L${n + 1} { a: L${n}; b: L${n} }`).join("\n")}`,
      also: (schema) => expect(JSON.stringify(schema).length).toBeLessThan(20_000),
    },
  ]));
