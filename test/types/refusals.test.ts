import { describe } from "vitest";
import { object, oneOf } from "../support/schemas.js";
import { NUMBER, STRING, table } from "./support.js";

const DB = "class Db { query(): void {} }";
const DIGIT = "type D = 0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9;";

describe("what JSON cannot carry", () =>
  table([
    ...[
      { type: "() => void", says: "@injected" },
      { type: "Function" },
      { type: "Db", declare: DB, says: ["class instance", "@injected"] },
      { type: "Db | null", declare: DB },
      { type: "C", declare: "class C { #secret = 1; a = 1 }", says: "private" },
      { type: "C", declare: "class C { private secret = 1 }", says: "private" },
      { type: "C", declare: "class C { get a() { return 1; } }" },
      { type: "C", declare: "class C extends Map<string, 1> { extra() {} }" },
      { type: "symbol" },
      { type: "RegExp", says: "@format regex" },
      { type: "Promise<string>", says: "awaited" },
      { type: "Float32Array", says: "number[]" },
      { type: "ArrayBuffer", says: "Uint8Array" },
      { type: "Blob", says: "Uint8Array" },
      { type: "File", says: "Uint8Array" },
      { type: "String", says: "`string`" },
      { type: "WeakMap<object, 1>" },
      { type: "Iterable<string>" },
      { type: "E", declare: 'enum E { A = "a".length }', says: "computed" },
      { type: "[...string[], number]", says: "rest" },
      { type: "string[] & { length: 2 }", says: "tuple" },
      { type: "{ [key: string]: string; [key: number]: 'a' }", says: "index signatures" },
      { type: "string & { length: 2 }", says: "@minLength" },
      { type: "(1 | 2)[] & { 0: 1 }", says: "tuple" },
      { code: "export function NAME<T>(value: T & { id: 1 }) {}", says: "extends" },
      { code: "export function NAME<T>(value: Partial<T>) {}", says: "extends" },
    ].map((row) => ({ finds: "unsupported-type value", ...row })),
    {
      type: "{ a: { b: () => void }[]; c: symbol }",
      finds: ["unsupported-type value.a[].b", "unsupported-type value.c"],
    },
    {
      type: "{ a: H; b: H }",
      declare: "interface H { run(): void }",
      finds: ["unsupported-type value.a.run", "unsupported-type value.b.run"],
    },
    { type: "Record<string, [1, symbol]>", finds: "unsupported-type value.*[1]" },
    {
      type: "Times<Id, 70>",
      declare: `/** @minLength 1 */ type Id = string;
        type Times<T, N, R extends T[] = []> = R["length"] extends N ? R : Times<T, N, [...R, T]>;`,
      finds: "type-too-large value",
      says: "64 levels",
    },
    { type: "{ a: never }", finds: "unsupported-type value.a" },
    { type: "{ __proto__: string }", finds: "reserved-property value.__proto__" },
    { type: "{ a; b: any }", finds: "implicit-any value.a" },
    { code: "export function NAME(a = null, b = []) {}", finds: ["implicit-any a", "implicit-any b[]"] },
    { code: "export function NAME(value?) {}", finds: "implicit-any value" },
    { code: "export function NAME({ a, b: { c } }) {}", finds: ["implicit-any a", "implicit-any b.c"] },
    { code: "export function NAME({ a = 1, b }) {}", finds: "implicit-any b" },
    { code: "export function NAME({ a = 1, b } = {}) {}", finds: "implicit-any b" },
    { type: "{ [key: string] }", finds: "implicit-any value.*" },
    { type: "string & number", finds: "unsupported-type value" },
    { code: "export function NAME(input: { a: never; b?: never }) {}", finds: "unsupported-type input.a" },
    { type: "Box", declare: "interface Box<T> { held: T }", finds: "unresolved-type value", says: "`Box`" },
    { code: 'export function NAME(input: Record<"a", any>) {}', schema: object({ a: {} }) },
    { type: "{\n/** @injected */ user: string }", finds: "nested-injection value.user" },
  ]));

describe("what can be done without is left out", () =>
  table([
    { type: "{ a: 1; done?(): void }", schema: object({ a: oneOf(1) }), finds: "type-left-out value.done" },
    {
      type: "{ hooks?: { a?: symbol; done: () => void } }",
      schema: object({}),
      finds: "type-left-out value.hooks",
      says: "value.hooks.done",
    },
    { type: "string | RegExp", schema: STRING, finds: "type-left-out value", says: "RegExp" },
    {
      type: "Uint8Array",
      accepts: ["", "AQ==", "AQ", "AQI", "AQI="],
      rejects: ["A", "AQ=", "AQL/="],
    },
    { type: "bigint | Uint8Array", accepts: ["12"], rejects: ["AQL/"], finds: "type-left-out value" },
    {
      title: "nothing refers to a recursive type that was left out",
      type: "{ a?: A; b: B }",
      declare: "interface A { b: B; run: () => void } interface B { a?: A; n: number }",
      schema: object({ b: object({ n: NUMBER }) }),
      finds: ["type-left-out value.a", "type-left-out value.b.a"].reverse(),
    },
  ]));

const MISSING = 'import { type Missing, missing } from "./missing.js";';

describe("an unresolved name is an error wherever it hides", () =>
  table(
    [
      ...[
        { type: "Missing | string" },
        { type: "Missing[]" },
        { type: "Record<Missing, string>" },
        { type: "keyof Missing" },
        { type: 'Omit<Missing, "a">' },
        { type: "unknown | Missing" },
        { type: "`a${Missing}`" },
        { type: "A", declare: "interface B extends Missing {} interface A extends B { a: 1 }" },
        { type: "A", declare: "class A extends missing { a = 1 }" },
        { type: "Missing extends string ? 1 : 2" },
        { type: "{ a: 1 } extends { a: Missing } ? 1 : 2" },
        { type: "Is<{ a: Missing }>", declare: "type Is<T> = T extends { a: string } ? 1 : 2;" },
        { type: "W<{ a: Missing }>", declare: "interface W<T> { v: T extends { a: string } ? 1 : 2 }" },
        { type: "Extract<{ a: Missing } | { a: 1 }, { a: 1 }>" },
        { type: 'keyof A["r"]', declare: "interface A { r: Missing }" },
        { type: "{ [key: Missing]: 1 }" },
        { type: "{ [missing]: 1 }", says: "`missing`" },
        { type: "typeof missing", says: "`missing`" },
        { type: "(typeof ALL)[number]", declare: 'const ALL = ["a", ...missing] as const;', says: "`missing`" },
        { type: "keyof typeof ALL", declare: "const ALL = { a: 1, missing };", says: "`missing`" },
        {
          type: "keyof ReturnType<typeof make>",
          declare: "function make() { return { ...missing }; }",
          says: "`missing`",
        },
        { type: "E", declare: "enum E { A = missing }", says: "`missing`" },
        { type: 'Record<import("./missing.js").Key, 1>', says: "Key" },
        { type: "keyof all.Key", declare: 'import type * as all from "./missing.js";', says: "all.Key" },
        { type: "Undeclared", says: "Undeclared" },
        { code: "export function NAME<T extends Missing>(label: string, value: keyof T) {}" },
        { code: "export function NAME(value: A) {}", declare: "interface A extends Missing { a: 1 }" },
        {
          code: "export const NAME: H<A> = (value) => {};",
          declare: "type H<T> = (x: T) => void; interface A extends Missing { a: 1 }",
        },
        {
          code: "export const NAME: H<Record<Missing, 1>> = (value) => {};",
          declare: "type H<T> = (x: T) => void;",
          says: [],
        },
      ].map((row) => ({ finds: "unresolved-type value", says: "issing`", ...row })),
      { type: "{ a?: { b: Record<Missing, 1> }[] }", finds: "unresolved-type value.a[].b" },
      { returns: "Promise<{ a: keyof Missing }>", finds: "unresolved-type result.a" },
      { type: 'Omit<A, "b">', declare: "interface A { a: 1; b: Missing }", schema: object({ a: oneOf(1) }) },
      { type: 'A["a"]', declare: "interface A { a: 1; b: Missing }", schema: oneOf(1) },
      { type: "{ on?: (event: Missing) => void }", finds: "type-left-out value.on" },
    ].map((row) => ({ ...row, declare: MISSING + (row.declare ?? "") })),
  ));

describe("limits", () =>
  table([
    ...[
      { type: "Grow<1>", declare: "interface Grow<T> { v: T; a?: Grow<T[]>; b?: Grow<Set<T>> }", says: ["Grow", "32"] },
      { type: "Grow<1>", declare: "type Grow<T> = T | { next: Grow<{ v: T }> };", says: "32" },
      { type: "Grow<1>", declare: "type Grow<T> = [T, Grow<[T]>?];", says: "limit" },
      { type: "Grow<1>", declare: "type Grow<T> = Grow<[T, T]>[];", says: "limit" },
      { type: "`${D}${D}${D}${D}`", declare: DIGIT, says: "5000" },
      { type: "Record<`${D}${D}${D}${D}`, 1>", declare: DIGIT, says: "5000" },
      {
        title: "a chain of 400 interfaces",
        type: "L400",
        declare: `type L0 = 1;${Array.from({ length: 400 }, (_, n) => `interface L${n + 1} { a: L${n} }`).join("\n")}`,
        says: "300",
      },
      {
        title: "millions of different parts",
        type: "W<[]>",
        declare: 'type W<P extends unknown[]> = P["length"] extends 24 ? 1 : { a: W<[...P, 0]>; b: W<[...P, 1]> };',
        says: "10000",
      },
    ].map((row) => ({ finds: "type-too-large value", ...row })),
    { type: "`${D}${D}${D}${D}${D}${D}`", declare: DIGIT, finds: "unresolved-type value", says: "limit" },
    { type: "`${D}${D}${D}`", declare: DIGIT, accepts: ["007"], rejects: ["7"] },
    {
      title: "a generic over a long chain of declared types has an end",
      type: "Deep<L40>",
      declare: `type Deep<T> = { [K in keyof T]?: Deep<T[K]> }; type L0 = 1;${Array.from({ length: 40 }, (_, n) => `interface L${n + 1} { a: L${n} }`).join("\n")}`,
      accepts: [{ a: { a: {} } }],
    },
    { type: "A", declare: "type A = B; type B = A;", finds: "unresolved-type value", says: "circular" },
    { type: "A", declare: "interface A extends B { a: 1 } interface B extends A {}", schema: object({ a: oneOf(1) }) },
  ]));
