import type { Store } from "../cache/store.js";
import type { OutputPart } from "../emit/part.js";
import type { Destination } from "../emit/wrapper.js";
import { digest } from "../files/digest.js";
import { type PackedTool, unpack } from "../model/packed.js";
import { announce } from "../progress.js";

/** Each key is a digest of all that the part was made from, so a part that is found is never stale. */
export type Parts = Record<string, OutputPart>;

/** The output of each source file's tools. Only what is not among the `known` is emitted. */
export async function partsOf(tools: PackedTool[], destination: Destination, known: Parts): Promise<Parts> {
  const byFile = new Map(tools.map((tool) => [tool.origin.file, [] as PackedTool[]]));
  for (const tool of tools) byFile.get(tool.origin.file)?.push(tool);

  const parts: Parts = {};
  for (const [index, [file, own]] of [...byFile].entries()) {
    announce(`Compiling validators for file ${index + 1} of ${byFile.size}`);
    const key = digest(JSON.stringify(destination) + own.map(({ json }) => json).join());
    parts[key] = known[key] ?? (await import("../emit/part.js")).emitPart(file, own.map(unpack), destination);
  }
  return parts;
}

/** Each source file's output, taken where possible from the store or from what this run's shards have `made`. */
export async function currentParts(
  tools: PackedTool[],
  destination: Destination,
  store: Store,
  made: Parts,
): Promise<OutputPart[]> {
  const stored = store.get<Parts>("parts") ?? {};
  const parts = await partsOf(tools, destination, { ...stored, ...made });
  if (Object.keys(parts).some((key) => !stored[key])) store.set("parts", parts);
  return Object.values(parts);
}
