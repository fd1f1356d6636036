import type { Node, Project } from "ts-morph";
import { remember } from "../../templates/runtime/values.js";
import { type Use, usesOfFunction } from "./function-uses.js";
import { type References, referenceFinder } from "./references.js";

/** What leads to what in a project. Its answers hold until the project is edited. */
export interface Wiring {
  references: References;
  usesOf(func: Node): Use[];
}

export function wiringOf(project: Project): Wiring {
  const references = referenceFinder(project);
  const uses = new Map<Node, Use[]>();
  return { references, usesOf: (func) => remember(uses, func, () => usesOfFunction(func, references)) };
}
