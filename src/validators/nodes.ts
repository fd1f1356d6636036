import type { Keywords } from "../../templates/runtime/schema/json-schema.js";
import type { ResultRules } from "../../templates/runtime/schema/shape.js";
import { mapChildren } from "../../templates/runtime/schema/walk.js";
import { without } from "../../templates/runtime/values.js";
import { digest } from "../files/digest.js";
import { type Direction, dereference, type Native, reaches, type Schema } from "../model/schema.js";

/** One distinct subschema without its prose. Children are named by id, so equal subschemas are one node. */
export interface ShapeNode {
  /** Made from the content, so it does not change when other tools do. */
  id: string;
  keywords: Keywords<string> & ResultRules & { native?: Native };
  /** The node that a reference stands for. */
  target?: string;
  /** A reference from which an ambiguous union can be reached, and whose verdicts must be remembered. */
  remembers?: boolean;
  decodes: boolean;
  /** Greater than the height of any child, so that children are declared first. A reference is lazy, and counts as a leaf. */
  height: number;
  /** The most levels of lists and objects that a valid value has. Nothing bounds a reference or an untyped part. */
  depth: number;
}

const ID_LENGTH = 12;
const NOT_FOR_THE_RUNTIME = ["description", "$defs", "applyDefault"];
const BESIDE_A_REFERENCE = ["default", "computesDefault"];
const SHOWN_DEFAULT_TOO = [...NOT_FOR_THE_RUNTIME, "default"];

/** Adds the nodes of `root` to `nodes`, and gives the id of its own. */
export function collectNodes(root: Schema, direction: Direction, nodes: Map<string, ShapeNode>): string {
  const idOf = (content: unknown) => digest(direction + JSON.stringify(content)).slice(0, ID_LENGTH);
  const definitions = root.$defs && idOf(Object.entries(root.$defs).map(([name, body]) => [name, withoutProse(body)]));
  const references: [ShapeNode, Schema][] = [];

  function visit(schema: Schema): ShapeNode {
    let height = 0;
    let inner = 0;
    let decodes = needsDecoding(schema);
    const keywords = mapChildren(ownKeywords(schema), (child) => {
      const node = visit(child);
      height = Math.max(height, node.height + 1);
      inner = Math.max(inner, node.depth);
      decodes ||= node.decodes;
      return node.id;
    });
    const id = idOf(schema.$ref ? [keywords, definitions] : keywords);
    const known = nodes.get(id);
    if (known) return known;
    const node: ShapeNode = { id, keywords, decodes, height, depth: inner + ownDepth(schema) };
    nodes.set(id, node);
    if (schema.$ref) {
      node.keywords = Object.fromEntries(Object.entries(keywords).filter(([key]) => BESIDE_A_REFERENCE.includes(key)));
      node.decodes = reaches(schema, root, needsDecoding);
      node.remembers = reaches(schema, root, isAmbiguous);
      references.push([node, schema]);
    }
    return node;
  }

  const { id } = visit(root);
  for (const [node, schema] of references) node.target = visit(dereference(schema, root.$defs)).id;
  return id;
}

function ownDepth({ type, anyOf, items, additionalProperties }: Schema): number {
  if (type === "array") return items === undefined ? Infinity : 1;
  if (type === "object") return additionalProperties === undefined ? Infinity : 1;
  return type || anyOf ? 0 : Infinity;
}

const ownKeywords = (schema: Schema) => without(schema, schema.applyDefault ? NOT_FOR_THE_RUNTIME : SHOWN_DEFAULT_TOO);

const withoutProse = (schema: Schema): unknown => mapChildren(ownKeywords(schema), withoutProse);

export const needsDecoding = (schema: Schema): boolean =>
  schema.native !== undefined || schema.applyDefault === true || schema.hiddenDefaults !== undefined;

function isAmbiguous({ anyOf = [] }: Schema): boolean {
  return anyOf.filter(({ type, $ref }) => $ref || type === "object" || type === "array").length > 1;
}
