// One call from JSON text to a message: against LangChain with zod, and against the least that any code must do.
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { tool } from "@langchain/core/tools";
import { Ajv } from "ajv";
import { z } from "zod";
import { bundle } from "./bundles.js";
import { faster, medians, microseconds, node, OUT, TOOLCAST, within } from "./measure.js";
import { writeProject } from "./workload.js";

const SOURCE = `export interface Order {
  customer: { name: string; country: string };
  speed: "slow" | "fast";
  items: {
    sku: string;
    /** @integer @minimum 1 */
    quantity: number;
    note?: string;
  }[];
}

/** Multiply two numbers. @tool */
export async function multiply(a: number, b: number): Promise<number> {
  return a * b;
}

/** Place an order. @tool */
export async function placeOrder(order: Order): Promise<string> {
  return \`\${order.items.length} items\`;
}

const rows = Array.from({ length: 10_000 }, (_, id) => ({ id, name: \`row \${id}\`, at: new Date(id), secret: "x" }));

/** List rows. @tool */
export function listRows(): { id: number; name: string; at: Date }[] {
  return rows;
}
`;

export const ORDER = {
  customer: { name: "A customer", country: "ES" },
  speed: "fast",
  items: Array.from({ length: 10 }, (_, index) => ({ sku: `SKU-${index}`, quantity: index + 1, note: "Gift wrap" })),
};

const CASES = [
  {
    title: "two arguments",
    name: "multiply",
    args: { a: 6, b: 7 },
    content: "42",
    target: 25,
    schema: z.strictObject({ a: z.number(), b: z.number() }),
    apply: (func) => (args) => func(args.a, args.b),
  },
  {
    title: "an order with ten items",
    name: "placeOrder",
    args: ORDER,
    content: "10 items",
    target: 8,
    schema: z.strictObject({
      customer: z.strictObject({ name: z.string(), country: z.string() }),
      speed: z.enum(["slow", "fast"]),
      items: z.array(z.strictObject({ sku: z.string(), quantity: z.int().min(1), note: z.string().optional() })),
    }),
    apply: (func) => func,
  },
];

export async function loadRegistry() {
  const dir = writeProject("calls", [["src/tools.ts", SOURCE]]);
  node(dir, [TOOLCAST]);
  return (await import(pathToFileURL(bundle(dir, "calls", `export * from "./${OUT}/index.js";`)))).registry;
}

export async function calls() {
  const registry = await loadRegistry();
  for (const { title, name, args, content, target, schema, apply } of CASES) {
    const text = JSON.stringify(args);
    const { func, inputSchema, description } = registry.get(name);
    const [run, isValid] = [apply(func), new Ajv().compile(inputSchema)];
    const theirs = tool(run, { name, description, schema });
    const contenders = [
      () => registry.execute({ id: "1", name, args: text }),
      () => theirs.invoke({ type: "tool_call", id: "1", name, args: JSON.parse(text) }),
      async () => {
        const parsed = JSON.parse(text);
        return isValid(parsed) ? await run(parsed) : undefined;
      },
    ];
    for (const contender of contenders) {
      const result = await contender();
      assert.equal(String(result.content ?? result), content);
    }
    const [ours, langchain, bare] = await medians(
      [0],
      15,
      ...contenders.map((contender) => () => microseconds(contender)),
    );
    faster(`\`execute\`, ${title} (LangChain with zod)`, "µs", [ours, langchain], target);
    within("The same (`JSON.parse`, ajv and the function)", "µs", [ours, bare], 2);
  }
}
