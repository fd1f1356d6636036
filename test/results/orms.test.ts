import { expect, test } from "vitest";
import { createProject, OUT, tool, tsconfig } from "../support/project.js";

/** What each tool sends, with nothing reported at run time, and the build's findings. */
async function sentBy(source) {
  const files = { "src/tools.ts": source, "tsconfig.json": tsconfig({ types: ["node"] }) };
  const project = createProject(files, { packages: true });
  const { findings } = await project.generate();
  const { registry, close } = await project.load(`${OUT}/index.ts`, "src/tools.ts");
  const logged = [];
  const calls = registry.tools.map(({ name }) => ({ name, args: {} }));
  const messages = await registry.configure({ onError: (error) => logged.push(error.message) }).executeAll(calls);
  await close?.();
  expect(logged).toEqual([]);
  return {
    data: Object.fromEntries(messages.map(({ name, data }) => [name, data])),
    findings: findings.map(({ tool, code }) => `${tool} ${code}`),
  };
}

test("Drizzle's rows", async () => {
  const { data, findings } = await sentBy(`import { PGlite } from "@electric-sql/pglite";
import { count, eq, relations, sql } from "drizzle-orm";
import { integer, jsonb, numeric, pgTable, text, timestamp } from "drizzle-orm/pg-core";
import { drizzle } from "drizzle-orm/pglite";

const users = pgTable("users", { id: integer().primaryKey(), hash: text(), passwordHash: text("password").notNull(), settings: jsonb(),
  /** @hidden */
  salary: integer() });
const orders = pgTable("orders", { userId: integer("user_id").notNull(), total: numeric().notNull(), at: timestamp({ withTimezone: true }).notNull() });
const ofOrder = relations(orders, ({ one }) => ({ user: one(users, { fields: [orders.userId], references: [users.id] }) }));
const client = new PGlite();
const db = drizzle(client, { schema: { users, orders, ofOrder } });
await client.exec(\`create table users (id int, hash text, password text, settings jsonb, salary int);
  create table orders (user_id int, total numeric, at timestamptz);
  insert into users values (1, null, 's3cret', '{"theme":"dark","apiKey":"s3cret"}', 5);
  insert into orders values (1, 9.50, '2027-03-01T00:00:00Z');\`);
export const close = () => client.close();

${tool("export const all = () => db.select().from(users);")}
${tool("export const joined = async () => db.select().from(orders).leftJoin(users, eq(orders.userId, users.id));", "@omit users.passwordHash, users.settings")}
${tool("export const related = () => db.query.orders.findFirst({ with: { user: { columns: { id: true, passwordHash: true } } } });")}
${tool("export const found = async () => (await db.query.users.findMany()).map((user) => ({ ...user, n: 1 }));", "@omit passwordHash, settings")}
${tool("export const typed = async (): Promise<(typeof users.$inferSelect)[]> => db.select().from(users);", "@omit passwordHash, settings")}
${tool("export const without = () => db.query.users.findMany({ columns: { passwordHash: false, settings: false } });")}
${tool("export const chosen = () => db.query.orders.findFirst({ columns: {}, with: { user: { columns: { id: true, salary: true } } } });")}
${tool("export const extra = () => db.query.users.findFirst({ columns: { id: true }, extras: { salary: sql<number>`0`.as('zero') } });")}
${tool("export const selected = () => db.select({ salary: users.salary, pay: users.salary }).from(users);")}
${tool("export function shorthand() { const { id, salary } = users; return db.select({ id, salary }).from(users); }")}
${tool("export const copied = async () => (await db.select().from(users)).map((user) => ({ salary: user.salary }));")}
${tool("export const none = () => db.query.orders.findFirst({ where: eq(orders.userId, 2) });")}
${tool("export async function counted() { const [row] = await db.select({ n: count() }).from(users); return row; }")}`);
  const order = { userId: 1, total: "9.50", at: "2027-03-01T00:00:00.000Z" };
  expect(data).toEqual({
    all: [{ id: 1, hash: null, settings: { theme: "dark", apiKey: "[withheld]" } }],
    joined: [{ orders: order, users: { id: 1, hash: null } }],
    related: { ...order, user: { id: 1 } },
    found: [{ id: 1, hash: null, n: 1 }],
    typed: [{ id: 1, hash: null }],
    without: [{ id: 1, hash: null }],
    chosen: { user: { id: 1 } },
    extra: { id: 1, salary: 0 },
    selected: [{ pay: 5 }],
    shorthand: [{ id: 1 }],
    copied: [{ salary: 5 }],
    none: null,
    counted: { n: 1 },
  });
  expect(findings).toEqual(["all credential-withheld", "related credential-withheld"]);
}, 120_000);

test("a query builder's rows, whose keys are computed, and a driver's binary column", async () => {
  const { data } = await sentBy(`interface Tables {
  user: { id: number;
    /** @hidden */
    note: string };
  post: { id: number; note: string };
}
type Column<Name extends keyof Tables> = { [Key in keyof Tables[Name]]: Key }[keyof Tables[Name]];
type All<Database extends Tables, Name extends keyof Tables> = { [Key in Column<Name>]: Key extends keyof Database[Name] ? Database[Name][Key] : never };
type Renamed<Row> = { [Key in keyof Row & string as Uppercase<Key>]: Row[Key] };
const row = { id: 1, note: "n", ID: 1, NOTE: "n" };
const bytes = new Uint8Array([1]).buffer;
${tool('export const user = (): All<Tables, "user"> => row;')}
${tool('export const post = (): All<Tables, "post"> => row;')}
${tool('export const renamed = (): Renamed<Tables["user"]> => row;')}
${tool("export const binary = (): { typed: ArrayBuffer; untyped: unknown } => ({ typed: bytes, untyped: [bytes] });")}`);
  expect(data).toEqual({
    user: { id: 1 },
    post: { id: 1, note: "n" },
    renamed: { ID: 1 },
    binary: { typed: "AQ==", untyped: ["AQ=="] },
  });
});

test("a tag that keeps an argument from the model holds under computed keys", async () => {
  const project = createProject(`interface Row {
  name: string;
  /** @hidden */
  salary?: number;
  /** @injected */
  userId: string;
}
type Copy<T> = { [Key in { [Other in keyof T]-?: Other }[keyof T]]: T[Key] };
${tool("export const save = (row: Copy<Row>) => row.name;")}`);
  const { tools } = await project.read();
  expect([Object.keys(tools[0].input.properties), tools[0].injected]).toEqual([["name"], { userId: "userId" }]);
});

test("a method's tags say nothing of a property that is named after it", async () => {
  const project = createProject(`class Service {
  /** @requiresApproval
   * @internal */
  list(): void {}
}
type Flags<T> = { [Key in keyof T & string as \`\${Key}On\`]: boolean };
${tool("export const enable = (flags: Flags<Service>) => flags.listOn;")}`);
  const { tools } = await project.read();
  expect(Object.keys(tools[0].input.properties)).toEqual(["listOn"]);
});

test("Mongoose's documents", async () => {
  const { data, findings } = await sentBy(`import { type Document, Mongoose, Schema } from "mongoose";

const schema = new Schema({
  name: { type: String, required: true },
  password: String,
  tags: [String],
  pets: [{ kind: String }],
  limits: { type: Map, of: Number },
  seen: Date,
});
const User = new Mongoose().model("User", schema);
const id = "65a000000000000000000001";
const found = () => User.hydrate({ _id: id, __v: 0, name: "Ada", password: "s3cret", tags: ["a"], pets: [{ _id: id, kind: "cat" }], limits: { day: 1 }, seen: new Date(0) });

${tool("export const inferred = () => found();")}
interface Member extends Document { name: string; password: string }
${tool("export const extended = () => found() as unknown as Member;", "@omit password")}
${tool("export const plain = () => found().toObject();")}
${tool("export const untyped = (): unknown => [found()];")}
${tool("export const written = (): { name: string; tags: string[]; pets: { kind?: string | null }[] } => found();")}`);
  const _id = "65a000000000000000000001";
  const user = {
    _id,
    __v: 0,
    name: "Ada",
    tags: ["a"],
    pets: [{ _id, kind: "cat" }],
    limits: { day: 1 },
    seen: "1970-01-01T00:00:00.000Z",
  };
  expect(data).toEqual({
    inferred: user,
    extended: { _id, name: "Ada" },
    plain: user,
    untyped: [{ ...user, password: "[withheld]" }],
    written: { name: "Ada", tags: ["a"], pets: [{ kind: "cat" }] },
  });
  expect(findings).toEqual(["inferred credential-withheld", "plain credential-withheld"]);
}, 120_000);

test("rows that are typed as Prisma types them", async () => {
  const { data, findings } =
    await sentBy(`class Decimal { d = [9, 5]; constructor(private text: string) {} toJSON() { return this.text; } }
type JsonValue = string | number | boolean | null | JsonObject | JsonArray;
type JsonObject = { [Key in string]?: JsonValue };
interface JsonArray extends Array<JsonValue> {}
interface PrismaPromise<T> extends Promise<T> { [Symbol.toStringTag]: "PrismaPromise" }
interface User { id: bigint; balance: Decimal; avatar: Uint8Array; meta: JsonValue; refreshToken: string | null }
type Result<Args> = Args extends { select: infer Chosen } ? { [Key in keyof Chosen & keyof User]: User[Key] } : User;
const row = { id: 7n, balance: new Decimal("9.5"), avatar: new Uint8Array([1]), meta: { at: new Decimal("1"), list: [{ secret: "s3cret" }] }, refreshToken: "s3cret" };
const user = {
  findFirst<Args extends { select?: object }>(_: Args): PrismaPromise<Result<Args> | null> {
    return { then: (resolve: (value: unknown) => void) => resolve(row) } as never;
  },
};

${tool("export const whole = () => user.findFirst({});")}
${tool("export const selected = () => user.findFirst({ select: { balance: true } });")}`);
  expect(data).toEqual({
    whole: { id: "7", balance: "9.5", avatar: "AQ==", meta: { at: "1", list: [{ secret: "[withheld]" }] } },
    selected: { balance: "9.5" },
  });
  expect(findings).toEqual(["whole credential-withheld"]);
});
