import { childOf, membersOf } from "./members.js";
import type { Shape } from "./shape.js";
import type { Path } from "./types.js";
import { hasStringKeys, kindOf, nativeText } from "./values.js";

/** What a model would send for the value at `path` in a program's arguments. Its parts are left as they are. */
export function jsonForm(root: Shape, value: unknown, path: Path): unknown {
  const kind = kindOf(value);
  if (kind === "Set") return [...(value as Set<unknown>)];
  if (kind !== "Map") return nativeText(value, kind) ?? value;
  // Only the type can say whether a Map that holds no key but strings travels as an object or as pairs.
  let shapes = membersOf(root);
  for (const key of path) shapes = [...new Set(shapes.flatMap((shape) => membersOf<Shape>(childOf(shape, key) ?? {})))];
  const takes = (type: string) => shapes.some((shape) => shape.type === type);
  const map = value as Map<string, unknown>;
  return hasStringKeys(map) && (takes("object") || !takes("array")) ? Object.fromEntries(map) : [...map];
}
