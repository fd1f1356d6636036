import type { Json, JsonSchema, Keywords, Native } from "../../templates/runtime/schema/json-schema.js";
import { DEFS_PREFIX } from "../../templates/runtime/schema/pointers.js";
import type { ResultRules } from "../../templates/runtime/schema/shape.js";
import { mapChildren, mapValues } from "../../templates/runtime/schema/walk.js";
import { without } from "../../templates/runtime/values.js";

export type {
  Constraints,
  Json,
  JsonPrimitive,
  JsonSchema,
  Native,
} from "../../templates/runtime/schema/json-schema.js";

/** A type in the model: what is published, and annotations that only the runtime reads. */
export interface Schema extends Keywords<Schema>, ResultRules {
  description?: string;
  $ref?: string;
  $defs?: Record<string, Schema>;
  /** The JSON that this node describes arrives as this native value. */
  native?: Native;
  /** The runtime fills in `default`. Without this it is only shown: an initializer or a dependency applies it. */
  applyDefault?: true;
  /** The name of the schema, of another library, that judges this value. A union has it on its members. */
  judge?: string;
  /** This node's own rules hold too, though a schema judges it or what holds it. */
  exact?: true;
  /** When this property is absent, its schema gives it a value. */
  fills?: true;
  /** When this property is absent, an initializer or a schema computes its value. */
  computesDefault?: true;
  /** Only while a type is read: this property is hidden, and is kept for its default. */
  hidden?: true;
  /** The defaults of an object's hidden properties, which the runtime adds after it has checked the others. */
  hiddenDefaults?: Record<string, Json>;
  /** The hidden properties that get their values from a schema, each with the name of that judge. */
  hiddenFills?: Record<string, string>;
}

/** It takes any JSON, as `unknown` does. */
export const isUntyped = ({ type, anyOf, $ref }: Schema): boolean => !type && !anyOf && !$ref;

export const isStringClass = ({ native }: Schema): boolean => native?.startsWith("class ") ?? false;

/** The name of the one schema that judges all of this node, if there is one. */
export function judgeOf(schema: Schema | undefined): string | undefined {
  const [name, another] = new Set((schema?.anyOf ?? [schema]).map((member) => member?.judge));
  return another === undefined && schema?.anyOf?.some(({ judge }) => !judge) !== true ? name : undefined;
}

export { DEFS_PREFIX };

/** The schema that a `$ref` names, or `schema` itself when it is no reference. */
export function dereference<Node extends { $ref?: string }>(
  schema: Node,
  defs: Record<string, Node> | undefined,
): Node {
  if (schema.$ref === undefined) return schema;
  const target = defs?.[schema.$ref.slice(DEFS_PREFIX.length)];
  if (!target) throw new Error(`${schema.$ref} is not defined`);
  return target;
}

type Annotation = Exclude<keyof Schema, keyof JsonSchema>;

/** The keys that only toolcast reads. The compiler asks for each one that `Schema` has and `JsonSchema` lacks. */
export const ANNOTATIONS = Object.keys({
  native: true,
  applyDefault: true,
  judge: true,
  exact: true,
  fills: true,
  computesDefault: true,
  hidden: true,
  hiddenDefaults: true,
  hiddenFills: true,
  omitted: true,
  hides: true,
  masksMessage: true,
  usesToJson: true,
} satisfies Record<Annotation, true>) as Annotation[];

const UNPUBLISHED = [...ANNOTATIONS, "$defs"];

/** The schema without its annotations, as a model or a client sees it. */
export function publish(schema: Schema): JsonSchema {
  const published: JsonSchema = mapChildren(without(schema, UNPUBLISHED), publish);
  if (schema.$defs) published.$defs = mapValues(schema.$defs, publish);
  return published;
}

/** The schemas nested in a node, in the order in which `mapChildren` meets them. */
export function childrenOf<Node>(node: Keywords<Node>): Node[] {
  const children: Node[] = [];
  const mayHaveAny = node.anyOf || !node.type || node.type === "object" || node.type === "array";
  if (mayHaveAny) mapChildren(node, (child) => children.push(child));
  return children;
}

/** Each node at or below `starts`, once. `follow` leads from a reference to its target. */
export function* nodesBelow<Node extends Keywords<Node>>(starts: Node[], follow = (one: Node) => one): Generator<Node> {
  const found = new Set(starts);
  for (const node of found) {
    yield node;
    found.add(follow(node));
    for (const child of childrenOf(node)) found.add(child);
  }
}

/** Whether `start`, or any schema that it leads to, passes the test. `root` holds the definitions. */
export function reaches(start: Schema, root: Schema, test: (schema: Schema) => boolean): boolean {
  for (const schema of nodesBelow([start], (one) => dereference(one, root.$defs))) if (test(schema)) return true;
  return false;
}

/** Whether a schema describes arguments or a result. */
export type Direction = "input" | "output";
