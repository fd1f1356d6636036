// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are types as text.
import { describe, expect } from "vitest";
import { issuesOf } from "../../src/validators/live.js";
import { object } from "../support/schemas.js";
import { NUMBER, STRING, table } from "./support.js";

const declare = `
/** @format email */ type Email = string;
/** @pattern ^[A-Z]+$ */ type Code = string;
/** @minimum 1 */ type Pos = number;
/** An id. */ type Id = string;
type Tail<T> = T extends [unknown, ...infer Rest] ? Rest : never;
type Loop<T, N extends 0[] = []> = N["length"] extends 70 ? T : Loop<T, [...N, 0]>;
type Box<T> = { v: T };
interface User { mail: Email }
const FALLBACK: Email = "a@b.co";`;
const EMAIL = { ...STRING, format: "email" };
const refused = "unsupported-type value";

describe("types made from a constrained alias", () =>
  table(
    [
      { type: "Lowercase<Email>", accepts: ["a@b.co"], rejects: ["a", "A@b.co"] },
      { type: "Lowercase<Code>", finds: refused, says: "letter case" },
      { returns: "Lowercase<Code>", accepts: ["a"] },
      { type: "`${Email}`", schema: EMAIL },
      { type: "`to:${Email}`", finds: refused, says: "placeholder" },
      { type: "[Box<`${number}px`>, Box<`${Pos}px`>]", finds: "unsupported-type value[1].v" },
      { type: "`to:${Id}`", accepts: ["to:a"], rejects: ["a"] },
      { type: "Tail<[1, Email]>", finds: refused, says: "rest of a tuple" },
      { type: "Tail<[Email, 1]>", accepts: [[1]] },
      { type: "Tail<[n: 1, to: Email]>", accepts: [["a@b.co"]], rejects: [["a"]] },
      { type: "Tail<[1, User]>", accepts: [[{ mail: "a@b.co" }]], rejects: [[{ mail: "a" }]] },
      { type: "Loop<Box<Email>>", finds: "type-too-large value" },
      { type: "Loop<[Email]>", finds: "type-too-large value" },
      { type: "Loop<User>", schema: object({ mail: EMAIL }) },
      { code: "export function NAME(value: Loop<Box<Email>>) {}", finds: "type-too-large value" },
      { type: "Record<string, Pos> & { n: number }", accepts: [{ n: 1 }], rejects: [{ n: 0 }, { n: 1, m: 0 }] },
      { type: "Record<`x${string}`, Pos> & { n: number }", accepts: [{ n: 0 }] },
      {
        code: "export function NAME(a = FALLBACK, n = 2 as Pos) {}",
        schema: object({ "a?": { ...EMAIL, default: "a@b.co" }, "n?": { ...NUMBER, minimum: 1, default: 2 } }),
      },
    ].map((row) => ({ ...row, declare })),
  ));

describe("patterns joined with one that has a backreference", () =>
  table([
    {
      declare: "/** @pattern ^\\S+@\\S+\\.\\S+$ */ type Mail = string;\n/** @pattern ^(.)\\1 */ type Twice = Mail;",
      type: "Twice",
      tags: "{@pattern x|y}",
      accepts: ["aa@x.c"],
      rejects: ["ab@x.c", "aa@b.c", "aax"],
      also: (schema) => expect(issuesOf(schema, `xx${"@.".repeat(100_000)} `)).toHaveLength(1),
    },
  ]));
