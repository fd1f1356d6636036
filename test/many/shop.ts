// One project for the tests of search and of code mode.
import { createProject, OUT } from "../support/project.js";

const SOURCE = `
import type { Elicit, McpContext } from "./generated/tools/index.js";
export const done: string[] = [];
export interface Category { title: string; children: Category[] }
const rows = Array.from({ length: 5000 }, (_, id) => ({ id, city: id % 2 ? "Oslo" : "Lima", note: "x".repeat(40), cost: 1, apiKey: "k" }));
/** List a customer's orders. @tool
 * @injected userId
 * @resultLimit 2000 */
export function listOrders(userId: string): { id: number; city: string; note: string }[] { return userId ? rows : []; }
/** Change a length between units. @tool
 * @param value - The length, such as 1.5 *\\/ 2. {@minimum 0} */
export function convert(value: number, from: "furlong" | "metre" = "metre"): number { return from === "metre" ? value : value * 201.168; }
/** Give money back. @tool
 * @requiresApproval
 * @group billing */
export function refund(id: number): string { done.push("refund " + id); return "Refunded."; }
/** Write something down. @tool */
export async function note(text: string, wait = 0): Promise<void> { await new Promise((wake) => setTimeout(wake, wait)); done.push(text); }
/** Settle a debt. @tool
 * @title Wire transfer */
export async function pay(cents: number, ask: Elicit<{ account: string }>): Promise<string> { const form = await ask("From where?"); done.push("pay " + cents); return String(form?.account); }
/** Erase a disk. @tool */
export async function wipe(path: string, ask: Elicit<{ backup: boolean }>): Promise<void> { try { await ask("Back it up?"); } catch {} done.push("wipe " + path); }
/** Count the open folders. @tool */
export async function folders(mcp: McpContext): Promise<number> { return (await mcp.roots()).length; }
/** Open an HTTP connection. @tool */
export function getGitHubURLs(password: string): { latencyMs: number } { throw new Error("secret " + password); }
/** 查询城市的天气预报。 @tool */
export function tianqi(): string { return "[1]"; }
/** Crée une réservation. @tool */
export function reserver(root: Category, at: [number, number?], labels: Record<string, number | null>, since?: Date): Category { void [at, labels, since]; return root; }
`;

export const project = createProject(SOURCE, { packages: true });
await project.generate({ target: ["search", "code", "gemini", "mcp"] });

project.write("mcp.ts", `export { bindTools as bindServer } from "./${OUT}/mcp.js";`);

export const shop = await project.load(
  ...["index", "search", "code", "gemini"].map((name) => `${OUT}/${name}.ts`),
  "src/tools.ts",
  "mcp.ts",
);
export const registry = shop.registry.with({ userId: "u1" }).configure({ onError() {} });
