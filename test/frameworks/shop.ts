// The frameworks fixture with a tool for each behaviour that an adapter must carry over.
import { createProject, OUT, tool } from "../support/project.js";

const PROBES = [
  'import { ToolError } from "./generated/tools/index.js";',
  "export const seen: string[] = [];",
  tool("export function refuse(): string { throw new ToolError('Out of stock.'); }"),
  tool("export function crash(): string { throw new Error('password=hunter2'); }"),
  tool("export function callId(toolCallId: string): string { return toolCallId; }", "@injected toolCallId"),
  tool(
    "export function blocks(): { type: string; text: string; id: number }[] { return [{ type: 'text', text: 'a', id: 1 }]; }",
    "@readOnly",
  ),
  tool("export function echo(value: Record<string, unknown>, type?: string): unknown { return [value, type]; }"),
  tool("export function greet(name: string, title = 'Dr'): string { return `${title} ${name}`; }"),
  tool("export function finish(code: number): string { return `Finished with ${code}.`; }", "@returnDirect"),
  tool("export function photo(): Blob { return new Blob(['abc'], { type: 'image/png' }); }"),
  tool("export function invoice(): Blob { return new Blob(['abc'], { type: 'application/pdf' }); }"),
  tool("export function events(): string[] { return seen.splice(0); }"),
  tool(
    `export async function count(progress: (update: { progress: number; total?: number }) => void): Promise<number> {
      for (const step of [1, 2]) {
        progress({ progress: step, total: 2 });
        await new Promise((resolve) => setTimeout(resolve, 30));
      }
      return 2;
    }`,
    "@injected progress",
  ),
  tool(`export function wait(signal: AbortSignal): Promise<void> {
    seen.push("started");
    return new Promise((resolve) => signal.addEventListener("abort", () => resolve(void seen.push("aborted"))));
  }`),
].join("\n");

const DAY = "2027-03-01T09:00:00.000Z";
export const BAD_BOOKING = { orderId: 0, day: DAY };
/** A number as a string, and a date in another zone. */
export const BOOKING = { orderId: "42", day: "2027-03-01T10:00:00+01:00" };
export const BOOKED = { orderId: 42, day: DAY, customer: "ada" };

export const createShop = (files = {}) =>
  createProject({ "src/probes.ts": PROBES, ...files }, { packages: true, from: "frameworks" });

/** The output, a target's adapter, the fixture's loop for it and the tools' own modules, as one module. */
export async function loadShop(target, project = createShop()) {
  await project.generate();
  return project.load(`${OUT}/index.ts`, `${OUT}/${target}.ts`, `src/${target}.ts`, "src/tools.ts", "src/probes.ts");
}
