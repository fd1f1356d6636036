// Rules: https://developers.openai.com/api/docs/guides/structured-outputs
import type { JsonSchema, ObjectSchema } from "../../runtime/schema/json-schema.js";
import { flattenUnion, mapValues } from "../../runtime/schema/walk.js";
import { describeRefused, isHugeNumber } from "./describe.js";
import type { Dialect } from "./dialect.js";
import { withPlainRoot } from "./foreign.js";
import { isDecodable, isJavaScriptOnly } from "./patterns.js";
import { type Definitions, isolateReference, measure, sum } from "./references.js";
import { copyOf, fieldPath, type NodePlace, rewrite, type SchemaNode } from "./rewrite.js";
import { STRICT_FORMATS, type StrictForm, type StrictObstacle, strictForm } from "./strict.js";

const MAX_DEPTH = 10;
const MAX_PROPERTIES = 5000;
const MAX_ENUM_VALUES = 1000;
const MAX_CHARACTERS = 120000;
const LONG_ENUM = { values: 250, characters: 15000 };
/** What strict mode takes with any value. The rest is said in descriptions. */
const OPENAI_STRICT_KEYWORDS = /^(enum|m(in|ax)(imum|Items)|exclusiveM(in|ax)imum|multipleOf)$/;

const lengthOf = (values: unknown[]): number => sum(values.map((value) => String(value).length));

function allowsNull(schema: JsonSchema, definitions: Definitions): boolean {
  return flattenUnion(schema, (node) => definitions.get(node.$ref) ?? node).some((member) => member.type === "null");
}

const openAiObstacles = (definitions: Definitions) => (node: SchemaNode, site: NodePlace) =>
  obstacle(node, site, definitions);

function obstacle(node: SchemaNode, { path }: NodePlace, definitions: Definitions): StrictObstacle | undefined {
  const required = new Set(node.required);
  for (const [name, property] of Object.entries(node.properties ?? {})) {
    if (required.has(name) || !allowsNull(property, definitions)) continue;
    const problem = "strict mode writes an absent property as null, so it cannot be both optional and nullable";
    return { path: fieldPath(path, name), problem };
  }
  const literals = node.enum ?? [];
  if ([...literals, ...Object.keys(node.properties ?? {})].some((text) => /["\n]/.test(String(text)))) {
    return { path, problem: "strict mode allows no quotation mark or line break in a literal or a property name" };
  }
  if (literals.length > LONG_ENUM.values && lengthOf(literals) > LONG_ENUM.characters) {
    const problem = `strict mode allows ${LONG_ENUM.characters} characters in an enum of over ${LONG_ENUM.values} values`;
    return { path, problem };
  }
  return undefined;
}

function nullable({ description, ...schema }: JsonSchema): JsonSchema {
  return {
    anyOf: [...(schema.anyOf ?? [schema]), { type: "null" }],
    ...(description !== undefined && { description }),
  };
}

function forOpenAiStrict(given: SchemaNode): SchemaNode {
  const node = describeRefused(given, (keyword) => {
    if (keyword === "format") return !STRICT_FORMATS.includes(given.format);
    if (keyword === "pattern") return !isDecodable(given.pattern);
    return !OPENAI_STRICT_KEYWORDS.test(keyword) || isHugeNumber(given, keyword);
  });
  if (!node.properties) return isolateReference(node);
  const required = new Set(node.required);
  const properties = mapValues(node.properties, (one, name) => (required.has(name) ? one : nullable(one)));
  return { ...node, properties, required: Object.keys(properties) };
}

function sizeProblem(schema: ObjectSchema): string | undefined {
  const size = { properties: 0, values: 0, characters: 0 };
  rewrite(schema, (node) => {
    const names = Object.keys(node.properties ?? {});
    size.properties += names.length;
    size.values += node.enum?.length ?? 0;
    size.characters += lengthOf(names) + lengthOf(node.enum ?? []) + lengthOf(Object.keys(node.$defs ?? {}));
    return node;
  });
  const depth = measure(
    schema,
    (node, below) => below.reduce((most, one) => Math.max(most, one), 0) + (node.properties || node.items ? 1 : 0),
  );
  const limits: [found: number, most: number, what: string][] = [
    [depth, MAX_DEPTH, "levels of nesting"],
    [size.properties, MAX_PROPERTIES, "properties"],
    [size.values, MAX_ENUM_VALUES, "enum values"],
    [size.characters, MAX_CHARACTERS, "characters of names and literals"],
  ];
  const passed = limits.find(([found, most]) => found > most);
  return passed && `strict mode allows ${passed[1]} ${passed[2]}, and this schema has ${passed[0]}`;
}

/**
 * A new schema in OpenAI's strict form, or the reason that there is none.
 * Optional properties become required and nullable, so its calls need `nullMeansAbsent`.
 */
export function openAiStrict(schema: ObjectSchema): StrictForm {
  const form = strictForm(schema, { obstaclesIn: openAiObstacles, change: forOpenAiStrict });
  const problem = form.ok ? sizeProblem(form.schema) : undefined;
  return problem ? { ok: false, path: "", problem } : form;
}

/** A copy of a schema, changed only where OpenAI would refuse the request even without strict mode. */
export function openAiLoose(schema: ObjectSchema): ObjectSchema {
  const root = withPlainRoot(copyOf(schema));
  root.properties ??= {};
  return rewrite(root, (node) => {
    // Every array needs a schema as its `items`, so a tuple is closed by its length instead.
    if (node.items === false) node.maxItems ??= node.prefixItems?.length ?? 0;
    if ([node.type].flat().includes("array")) node.items ||= {};
    return describeRefused(node, (keyword) =>
      keyword === "pattern" ? isJavaScriptOnly(node.pattern) : isHugeNumber(node, keyword),
    );
  });
}

export const OPENAI: Dialect = { loose: openAiLoose, strict: openAiStrict, nullMeansAbsent: true };
