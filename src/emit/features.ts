import type { Features } from "../../templates/runtime/runnable.js";
import type { Schema } from "../model/schema.js";
import type { Tool } from "../model/tool.js";
import { needsDecoding, reaches } from "../validators/nodes.js";

const holds = (root: Schema, test: (schema: Schema) => boolean) => reaches(root, root, test);

const mayBeObject = ({ type, anyOf, native }: Schema) =>
  native !== undefined || type === "object" || type === "array" || (type === undefined && !anyOf);

const isChoice = ({ anyOf = [] }: Schema) => anyOf.filter(({ type }) => type !== "null").length > 1;

const NEEDED: Record<keyof Features, (tool: Tool) => boolean> = {
  decode: ({ input }) => holds(input, needsDecoding),
  encodeObject: ({ output }) => !output || holds(output, mayBeObject),
  injection: ({ injected, origin }) => Object.keys(injected).length > 0 || origin.method?.instanceKey !== undefined,
  matchMember: ({ output }) => output !== undefined && holds(output, mayBeObject) && holds(output, isChoice),
  seekApproval: ({ traits }) => traits.requiresApproval === true,
};

/** The optional parts of the runtime that a tool needs. A bundler drops those that no tool names. */
export function featuresOf(tool: Tool): string[] {
  return Object.entries(NEEDED).flatMap(([feature, isNeeded]) => (isNeeded(tool) ? [feature] : []));
}
