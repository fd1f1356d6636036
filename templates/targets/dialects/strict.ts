// What the providers' strict modes have in common.
import type { ObjectSchema } from "../../runtime/schema/json-schema.js";
import { isDescribable } from "./describe.js";
import { hasCompoundRoot, withoutNoise } from "./foreign.js";
import { type Definitions, definitionsOf } from "./references.js";
import { type NodePlace, rewrite, type SchemaNode } from "./rewrite.js";

/** Why strict mode cannot express a schema. */
export interface StrictObstacle {
  /** The field, or empty for the tool as a whole. */
  path: string;
  /** A clause, such as "strict mode has no tuples". */
  problem: string;
}

export type StrictForm = { ok: true; schema: ObjectSchema } | ({ ok: false } & StrictObstacle);

/** One provider's strict mode. Both members see nodes whose children are already rewritten. */
export interface StrictRules {
  /** Gives a test for what this provider alone cannot express in the nodes of one schema. */
  obstaclesIn(definitions: Definitions): (node: SchemaNode, site: NodePlace) => StrictObstacle | undefined;
  change(node: SchemaNode): SchemaNode;
}

const STRUCTURE = [
  "type",
  "description",
  "properties",
  "required",
  "additionalProperties",
  "items",
  "anyOf",
  "$ref",
  "$defs",
];

/** The formats that every strict mode knows. */
export const STRICT_FORMATS: readonly (string | undefined)[] = [
  "date-time",
  "time",
  "date",
  "duration",
  "email",
  "hostname",
  "ipv4",
  "ipv6",
  "uuid",
];

function sharedProblem(node: SchemaNode, definitions: Definitions): string | undefined {
  if (node.prefixItems || node.items === false) return "strict mode has no tuples";
  if (node.type === "object" && node.additionalProperties !== false) {
    return "strict mode has no records or other objects with free keys";
  }
  const unknown = Object.keys(node).find((keyword) => !STRUCTURE.includes(keyword) && !isDescribable(keyword));
  if (unknown !== undefined) return `strict mode does not know the keyword ${JSON.stringify(unknown)}`;
  const kinds = [node.type, node.anyOf, node.$ref].filter(Boolean).length;
  if (kinds === 0) return "strict mode has no type for any JSON value";
  if (kinds > 1) return "strict mode cannot combine a type, a union and a reference";
  if (node.$ref !== undefined && !definitions.has(node.$ref)) return "strict mode follows references only into $defs";
  if (node.enum?.some((value) => typeof value === "object" && value !== null)) {
    return "strict mode has no literal objects or arrays";
  }
  const declared = new Set(Object.keys(node.properties ?? {}));
  if (node.required?.some((name) => !declared.has(name))) return "strict mode needs a type for each required property";
  return undefined;
}

/** A schema as a strict mode takes it, or the first thing in it that the mode cannot express. */
export function strictForm(schema: ObjectSchema, rules: StrictRules): StrictForm {
  if (hasCompoundRoot(schema))
    return { ok: false, path: "", problem: "strict mode needs one plain object at the root" };
  const source = withoutNoise(schema);
  const definitions = definitionsOf(source);
  const ownObstacle = rules.obstaclesIn(definitions);
  let obstacle: StrictObstacle | undefined;
  const rewritten = rewrite(source, (node, site) => {
    const problem = sharedProblem(node, definitions);
    // A record of anything is better explained as a record than by its values.
    if (problem && (!obstacle || obstacle.path === `${site.path}.*`)) obstacle = { path: site.path, problem };
    obstacle ??= ownObstacle(node, site);
    if (obstacle) return node;
    if (node.type === "object") node.properties ??= {};
    return rules.change(node);
  });
  return obstacle ? { ok: false, ...obstacle } : { ok: true, schema: rewritten };
}
