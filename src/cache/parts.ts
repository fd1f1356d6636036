import type { Part } from "../emit/part.js";
import type { Layout } from "../emit/wrapper.js";
import { digest } from "../model/digest.js";
import type { Tool } from "../model/tool.js";
import { announce } from "../progress.js";
import { NO_STORE, type Store } from "./store.js";

/** The output of each source file's tools. One is emitted again only if its tools differ. */
export async function currentParts(tools: Tool[], layout: Layout, store: Store): Promise<Part[]> {
  const byFile = new Map(tools.map((tool) => [tool.origin.file, [] as Tool[]]));
  for (const tool of tools) byFile.get(tool.origin.file)?.push(tool);

  const stored = store.get<Record<string, Part>>("parts") ?? {};
  const parts: Record<string, Part> = {};
  for (const [index, [file, own]] of [...byFile].entries()) {
    announce(`Compiling validators for file ${index + 1} of ${byFile.size}`);
    const key = store === NO_STORE ? file : digest(JSON.stringify([layout, own]));
    parts[key] = stored[key] ?? (await import("../emit/part.js")).emitPart(file, own, layout);
  }
  if (Object.keys(parts).some((key) => !stored[key])) store.set("parts", parts);
  return Object.values(parts);
}
