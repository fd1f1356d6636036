/** One step of a path: a property, a position in a tuple, or every other item, value or key. */
export type PathStep = { key: string } | { index: number } | { every: "item" | "value" | "key" };

/** A path as findings show it, such as `items[].sku`. The arguments themselves are at the empty path. */
export function extendPath(path: string, step: PathStep): string {
  if ("index" in step) return `${path}[${step.index}]`;
  if ("every" in step) return path + { item: "[]", value: path === "" ? "*" : ".*", key: "{key}" }[step.every];
  if (!/^[\p{L}_$][\p{L}\p{N}_$-]*$/u.test(step.key)) return `${path}[${JSON.stringify(step.key)}]`;
  return path === "" ? step.key : `${path}.${step.key}`;
}
