// Rules: https://platform.claude.com/docs/en/build-with-claude/structured-outputs/schema-rules
import type { JsonSchema, ObjectSchema } from "../../runtime/schema/json-schema.js";
import { describeRefused, isHugeNumber, noted } from "./describe.js";
import type { Dialect, RequestCap } from "./dialect.js";
import { withPlainRoot } from "./foreign.js";
import { isDecodable } from "./patterns.js";
import { type Definitions, leadsToIn, measure, sum } from "./references.js";
import { copyOf, type NodePlace, rewrite, type SchemaNode } from "./rewrite.js";
import { STRICT_FORMATS, type StrictForm, type StrictObstacle, strictForm } from "./strict.js";

/** The names of a tool's parameters for which the API would refuse the whole request. */
export const refusedNames = (schema: JsonSchema): string[] =>
  Object.keys(schema.properties ?? {}).filter((name) => !/^[\w.-]{1,64}$/.test(name));

function anthropicObstacles(
  definitions: Definitions,
): (node: SchemaNode, site: NodePlace) => StrictObstacle | undefined {
  const leadsTo = leadsToIn(definitions);
  return (node, { path, within }) =>
    node.$ref !== undefined && leadsTo(node, within)
      ? { path, problem: "strict mode has no recursive types" }
      : undefined;
}

const forAnthropicStrict = (node: SchemaNode): SchemaNode =>
  describeRefused(node, (keyword) => {
    if (keyword === "format") return node.format !== "uri" && !STRICT_FORMATS.includes(node.format);
    if (keyword === "pattern") return !isDecodable(node.pattern);
    if (keyword === "minItems") return (node.minItems ?? 0) > 1;
    return keyword !== "enum" && keyword !== "default";
  });

const optionalIn = (node: JsonSchema): number =>
  Object.keys(node.properties ?? {}).length - new Set(node.required).size;

const totalOf = (schema: ObjectSchema, own: (node: JsonSchema) => number): number =>
  measure(schema, (node, below) => own(node) + sum(below));

export const ANTHROPIC_CAPS: readonly RequestCap[] = [
  { what: "tools", most: 20, cost: () => 1 },
  { what: "optional parameters", most: 24, cost: (schema) => totalOf(schema, optionalIn) },
  { what: "parameters with a union type", most: 16, cost: (schema) => totalOf(schema, (node) => (node.anyOf ? 1 : 0)) },
];

/** A new schema in Anthropic's strict form, or the reason that there is none. */
export function anthropicStrict(schema: ObjectSchema): StrictForm {
  const [name] = refusedNames(schema);
  if (name !== undefined) return { ok: false, path: name, problem: "strict mode cannot take a parameter of this name" };
  return strictForm(schema, { obstaclesIn: anthropicObstacles, change: forAnthropicStrict });
}

/** A copy of a schema, changed only where Anthropic would refuse the request even without strict mode. */
export function anthropicLoose(schema: ObjectSchema): ObjectSchema {
  let root = rewrite(withPlainRoot(copyOf(schema)), (node) =>
    describeRefused(node, (keyword) => isHugeNumber(node, keyword)),
  );
  // Words and an open object are sure to be taken, where reports on `patternProperties` disagree.
  for (const name of refusedNames(root)) {
    const { properties: { [name]: property, ...properties } = {}, required = [] } = root;
    const need = required.includes(name) ? "a required" : "an optional";
    root = noted(
      { ...root, properties, required: required.filter((one) => one !== name), additionalProperties: {} },
      `Also takes ${need} property ${JSON.stringify(name)}: ${JSON.stringify(property)}.`,
    );
  }
  return root;
}

export const ANTHROPIC: Dialect = {
  loose: anthropicLoose,
  strict: anthropicStrict,
  caps: ANTHROPIC_CAPS,
  refusedNames,
};
