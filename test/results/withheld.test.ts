import { beforeAll, describe, expect, test } from "vitest";
import { isCredential } from "../../templates/runtime/results/credentials.js";
import { createProject, tool } from "../support/project.js";

test("a credential is known by its name, in any case style", () => {
  const names = `password passwordHash password_hash PASSWORD_HASH hashedPassword userpassword passwd passphrase password2
    totpSecret client_secret apiKey API-KEY x-api-key apikey apiKeys accessToken refresh_token idToken sessionToken privateKey
    private_key_pem secretAccessKey Authorization set-cookie connectionString DATABASE_URL credentials recoveryCodes tokenHash
    token resetPasswordToken invite_token verifyToken keyHash SMTP_PASS otpCode openaiKey SecretString MONGO_URI`;
  expect(names.split(/\s+/).filter((name) => !isCredential(name))).toEqual([]);
  const others = `nextPageToken maxTokens hasPassword tokens tokenCount continuationToken validToken passwordChangedAt
    passwordPolicy secretName secretary publicKey sortKey key accessKeyId apiKeyId maskedApiKey hash commitHash passenger
    favoriteCookie author authorizationUrl compass pubKeyHash missingCredentials boardingPass postalCode`;
  expect(others.split(/\s+/).filter(isCredential)).toEqual([]);
});

const PREAMBLE = `import { type ToolResult, toolResult } from "./generated/tools/index.js";
interface Tree { name: string; notes: string; apiKey: string; children: Tree[] }
const leaf = { name: "b", notes: "n", apiKey: "s3cret", children: [] };
const tree: Tree = { ...leaf, name: "a", children: [leaf] };
interface Member { id: number; /** @hidden */ notes: string }
const member = { id: 1, notes: "s3cret", level: 2, a: 1, b: 2 };
const user = { id: 1, email: "e", password: "s3cret", secret: true };
`;
const W = "[withheld]";

/** A signature with its result, tags, what is sent, and whether the build warns. */
const CASES = [
  ["() => [user]", "", [{ id: 1, email: "e", secret: true }], true],
  ["() => ({ user })", "@omit user.password, user.email", { user: { id: 1, secret: true } }],
  ["() => ({ all: [user] })", "@omit all[].password all.secret", { all: [{ id: 1, email: "e" }] }],
  ["() => user", "@reveal password", { id: 1, email: "e", password: "s3cret", secret: true }],
  [
    "(): unknown => ({ a: [user], apiKey: null })",
    "",
    { a: [{ id: 1, email: "e", password: W, secret: true }], apiKey: null },
  ],
  [
    "(): any => ({ a: { apiKey: 'k' }, b: { apiKey: 'k' } })",
    "@reveal a.apiKey",
    { a: { apiKey: "k" }, b: { apiKey: W } },
  ],
  ["(): unknown => ({ toJSON: () => ({ credentials: { user: 'u' } }) })", "", { credentials: W }],
  [
    "(): unknown => new Map<unknown, string>([[1, 'a'], ['apiKey', 'k']])",
    "",
    [
      [1, "a"],
      ["apiKey", W],
    ],
  ],
  ["(): Record<string, string> => ({ Authorization: 'k', Accept: 'a' })", "", { Authorization: W, Accept: "a" }],
  ["(): { email: string; [key: string]: unknown } => user", "@omit email", { id: 1, password: W, secret: true }],
  ["(): { /** @hidden */ email: string; [key: string]: unknown } => user", "", { id: 1, password: W, secret: true }],
  ["(): Record<string, { id: number; email: string }> => ({ a: user })", "@omit *.email", { a: { id: 1 } }],
  ["(): Record<string, string[]> => ({ password: ['short'], a: ['b'] })", "", { password: [W], a: ["b"] }],
  ["(): { id: number; password: number } => user as never", "", { id: 1, password: W }],
  [
    "(): { id: number; [key: string]: unknown } => ({ ...user, toJSON: () => ({ shown: 1, apiKey: 'k' }) })",
    "",
    { id: 1, shown: 1, apiKey: W },
  ],
  [
    "() => ({ email: 'e', meta: { email: 'e', list: [{ by: { email: 'e', id: 1 } }] } as unknown })",
    "@omit **.email",
    { meta: { list: [{ by: { id: 1 } }] } },
  ],
  ["(): { id: number; notes: string } | Member => member", "", { id: 1 }],
  ["(): { one: { id: number; notes: string } } | { one: Member } => ({ one: member })", "", { one: { id: 1 } }],
  ["(): { id: number } | Member | { id: number; notes: string } => member", "", { id: 1 }],
  ["(): Record<string, string | number> | Member => member", "", { id: 1 }],
  [
    "(): Member | { id: number; /** @hidden */ lastLogin: string } | { id: number; notes: string } => member",
    "",
    { id: 1 },
  ],
  [
    "(): { one: Member } | Record<string, unknown> => ({ one: member, a: 1, b: 2, c: 3, d: 4, e: 5 })",
    "",
    { one: { id: 1 } },
  ],
  ["(): { one?: Member } | Record<string, string> => ({ notes: 'n', more: 'm' })", "", { notes: "n", more: "m" }],
  [
    "(): { one?: Member; a?: number } | { notes: string[] } => ({ a: 1, notes: ['m', 'n'] })",
    "",
    { notes: ["m", "n"] },
  ],
  [
    "(): { all: Member[] } | { error: string; [key: string]: unknown } => ({ error: 'e', all: [], retry: 3 })",
    "",
    { error: "e", all: [], retry: 3 },
  ],
  [
    "(): { all: Member[] } | Record<string, unknown> => ({ all: [member], a: 1, b: 2, c: 3, d: 4, e: 5, f: 6, g: 7 })",
    "",
    { all: [{ id: 1 }] },
  ],
  ["(): Member | object => member", "", { id: 1 }],
  ["(): Member | { id: number; level: number } => member", "", { id: 1, level: 2 }],
  [
    "(): Member | { id: number; notes: string; level: number } => ({ ...member, notes: 'n' })",
    "",
    { id: 1, notes: "n", level: 2 },
  ],
  ["(): Member | { a: number } | { a: number; notes: string } => ({ a: 1, notes: 'n' })", "", { a: 1, notes: "n" }],
  ["(): Member | Record<string, string> => ({ notes: 'n', more: 'm' })", "", { notes: "n", more: "m" }],
  ["(): unknown => ({ rows: [1], next: () => 2 })", "", { rows: [1] }],
  ["(): object => toolResult({ text: 'Found.', data: { id: 1 } })", "", { id: 1 }],
  ["() => tree", "@omit **.notes", { name: "a", children: [{ name: "b", children: [] }] }, true],
  [
    "() => ({ own: tree, other: tree })",
    "@omit **.notes, own.children, other.children @reveal own.apiKey",
    { own: { name: "a", apiKey: "s3cret" }, other: { name: "a" } },
    true,
  ],
  ["() => toolResult({ text: 'Found.', data: user })", "@omit email", { id: 1, secret: true }, true],
  ["async (): Promise<ToolResult<{ id: number }>> => toolResult({ text: 'Found.', data: user })", "", { id: 1 }],
  ["() => toolResult({ text: 'Found.' })", "", undefined],
  ["() => toolResult({ text: 'Found.', data: { apiKey: 'k' } as unknown })", "", { apiKey: W }],
  ["() => ({ error: new Error('none') })", "@expose {Error}", { error: { name: "Error", message: "none" } }],
];

describe("what is withheld", () => {
  const state = {};
  beforeAll(async () => {
    const tools = CASES.map(([code, tags], at) => tool(`export const f${at} = ${code};`, ...tags.split(/ (?=@)/)));
    const project = createProject(PREAMBLE + tools.join(""));
    state.findings = (await project.generate()).findings;
    await project.compile("--noEmit");
    state.registry = (await project.load()).registry;
  });

  test.each(CASES.map(([code, tags, sent, warns], at) => [code, tags, sent, warns, `f${at}`]))(
    "%s %s",
    async (_code, _tags, sent, warns, name) => {
      const { data, mismatches } = await state.registry.execute({ name, args: {} });
      expect([data, mismatches]).toEqual([sent, undefined]);
      expect(state.findings.filter((one) => one.tool === name).map(({ code }) => code)).toEqual(
        warns ? ["credential-withheld"] : [],
      );
    },
  );

  test("the schema does not show the field, and a program still gets it", async () => {
    expect(Object.keys(state.registry.get("f0").outputSchema.items.properties)).toEqual(["id", "email", "secret"]);
    expect((await state.registry.get("f0").invoke({}))[0].password).toBe("s3cret");
  });
});

test("a tag that names nothing, and a result with nothing left, are errors", async () => {
  const cases = [
    ["() => ({ user })", "@omit email", "unknown-result-field", "`user.email`"],
    ["() => user", "@omit emial", "unknown-result-field", "`email`"],
    ["(): unknown => user", "@omit email", "unknown-result-field", "Write a return type"],
    ["() => {}", "@omit email", "unknown-result-field", "Write a return type"],
    ["() => user", "@reveal pasword", "unknown-result-field", "`password`"],
    ["() => [{ apiKey: 'k' }]", "", "result-all-withheld", "@reveal apiKey"],
  ];
  const source = cases.map(([code, tag], at) => tool(`export const f${at} = ${code};`, tag)).join("");
  const { findings } = await createProject(PREAMBLE + source).read();
  const errors = findings.filter(({ severity }) => severity === "error");
  expect(errors).toMatchObject(cases.map(([, , code, next]) => ({ code, next: expect.stringContaining(next) })));
});
