// A back end that was not written for toolcast, run against its real database.
import { afterAll, expect, test } from "vitest";
import { createProject, OUT } from "../support/project.js";

const project = createProject({}, { from: "service", packages: true });
// Through the bundled CLI, which must find and start the program that evaluates zod schemas.
await project.cli([]);
const service = await project.load(`${OUT}/index.ts`, "src/index.ts", "src/context.ts");
const db = await service.openDatabase();
const context = { ...service.servicesOn(db), userId: "u1" };
const call = (name, args, more = {}) =>
  service.registry.execute({ name, args: JSON.stringify(args) }, { ...context, ...more });

afterAll(() => db.$client.close());

const approve = () => true;

test("it compiles with its output", () => project.compile("--noEmit"), 120_000);

test("a refund is written only if its schema and a person allow it", async () => {
  const kinds = [];
  for (const cents of [-99_999, 1.5, 50_001])
    kinds.push((await call("refundOrder", { orderId: 1, cents }, { approve })).error.kind);
  kinds.push((await call("refundOrder", { orderId: 1, cents: 500 })).error.kind);
  kinds.push((await call("refundOrder", { orderId: 3, cents: 500 }, { approve })).error.kind);
  expect(kinds).toEqual([...Array(3).fill("invalid_arguments"), "denied", "tool_error"]);
  expect(await db.select().from(service.refunds)).toEqual([]);

  const { data } = await call("refundOrder", { orderId: 1, cents: 500 }, { approve });
  expect(data).toEqual({ orderId: 1, refundedCents: 500, leftCents: 4000 });
  expect(await db.select().from(service.refunds)).toMatchObject([{ cents: 500, reason: "Asked by the customer" }]);
});

test("a class's methods follow the tags of its interface, and the refinement of their filter", async () => {
  const { data } = await call("listOrders", { since: "2026-03-05" });
  expect(data).toMatchObject([{ item: "Teapot", placedAt: "2026-03-08T09:00:00.000Z" }]);
  expect((await call("listOrders", { userId: "u2" })).error.kind).toBe("invalid_arguments");
  expect((await call("listOrders", { since: "2026-03-05", until: "2026-03-01" })).content).toContain(
    "until: must be later than since",
  );
});

test("a column's length holds through drizzle-zod", async () => {
  expect((await call("addNote", { orderId: 1, text: "x".repeat(281) })).content).toContain("at most 280 characters");
  expect((await call("addNote", { orderId: 1, text: "Ring first." })).data).toEqual({
    id: 1,
    orderId: 1,
    text: "Ring first.",
  });
});

test("a password's hash can be neither set nor read", async () => {
  expect((await call("updateProfile", { passwordHash: "x" })).error.kind).toBe("invalid_arguments");
  expect((await call("updateProfile", { email: "no" })).error.kind).toBe("invalid_arguments");
  const profile = { id: "u1", name: "Renamed", email: "first@example.com" };
  expect((await call("updateProfile", { name: "Renamed" })).data).toEqual(profile);
  expect((await call("getProfile", {})).data).toEqual(profile);
});
