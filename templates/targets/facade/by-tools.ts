import type { AnyTool } from "../../runtime/types/tool.js";

const MAX_KEPT_LISTS = 8;

/**
 * `make`, with its result kept for each list of tools. Each request's `registry.with(…)` holds the same tools in a new
 * list, so a result is kept by the first tool, and the lists that start with it are compared.
 */
export function keptByTools<Result>(
  make: (tools: readonly AnyTool[]) => Result,
): (tools: readonly AnyTool[]) => Result {
  const byFirstTool = new WeakMap<AnyTool, { tools: readonly AnyTool[]; result: Result }[]>();
  return (tools) => {
    const [first] = tools;
    if (!first) return make(tools);
    const kept = byFirstTool.get(first) ?? [];
    const isSame = (others: readonly AnyTool[]) =>
      others.length === tools.length && others.every((tool, at) => tool === tools[at]);
    // The list is copied, as a caller may change its own later.
    const entry = kept.find((one) => isSame(one.tools)) ?? { tools: [...tools], result: make(tools) };
    byFirstTool.set(first, [entry, ...kept.filter((other) => other !== entry)].slice(0, MAX_KEPT_LISTS));
    return entry.result;
  };
}
