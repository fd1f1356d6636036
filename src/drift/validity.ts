// Why a baseline cannot be compared. It may have been edited or merged by hand, so nothing in it is taken on trust.

import { CONSTRAINT_KEYWORDS, CONSTRAINTS, type ConstraintKeyword } from "../model/constraints.js";
import { isRecord } from "../model/json.js";
import { type ManifestTool, SCHEMA_KEYS } from "../model/manifest.js";
import { DEFS_PREFIX } from "../model/schema.js";
import { fullFormats } from "../validators/ajv/format-table.js";

type Test = (value: unknown) => boolean;

const isText = (value: unknown) => typeof value === "string";
const listOf = (check: Test) => (value: unknown) => Array.isArray(value) && value.every(check);
const recordOf = (check: Test) => (value: unknown) => isRecord(value) && Object.values(value).every(check);
const isSchemaOrFalse = (value: unknown) => value === false || isRecord(value);

function isPattern(value: unknown): boolean {
  try {
    return isText(value) && new RegExp(value, "u").unicode;
  } catch {
    return false;
  }
}

function constraintCheck(keyword: ConstraintKeyword): Test {
  switch (CONSTRAINTS[keyword].takes) {
    case "word":
      return isText;
    case "step":
      return (value) => typeof value === "number" && value > 0;
    case "pattern":
      return isPattern;
    case "format":
      return (value) => isText(value) && Object.hasOwn(fullFormats, value);
    case "flag":
      // It is only tested for truth, so no value can mislead the comparison.
      return () => true;
    default:
      return Number.isFinite;
  }
}

const KEYWORDS = Object.entries<Test>({
  ...Object.fromEntries(CONSTRAINT_KEYWORDS.map((keyword) => [keyword, constraintCheck(keyword)])),
  type: (value) => isText(value) && /^(string|number|integer|boolean|null|array|object)$/.test(value),
  enum: listOf((value) => value === null || typeof value !== "object"),
  required: listOf(isText),
  anyOf: listOf(isRecord),
  prefixItems: listOf(isRecord),
  properties: recordOf(isRecord),
  $defs: recordOf(isRecord),
  propertyNames: isRecord,
  additionalProperties: isSchemaOrFalse,
  items: isSchemaOrFalse,
});

const OTHER_KEYS = Object.entries<Test>({
  needs: recordOf(isRecord),
  natives: recordOf(isText),
  resultRules: recordOf(isText),
  schemas: recordOf(listOf(isText)),
  groups: listOf(isText),
  reveal: listOf(isText),
  withheld: listOf(isText),
});

function schemaDamage(root: unknown): string | undefined {
  if (!isRecord(root)) return "is not an object";
  const defs = isRecord(root.$defs) ? root.$defs : {};
  const nodes = [root];
  for (const node of nodes) {
    const [bad] = KEYWORDS.find(([keyword, check]) => node[keyword] !== undefined && !check(node[keyword])) ?? [];
    if (bad) return `has a bad "${bad}"`;
    if (node.$ref !== undefined && !Object.hasOwn(defs, `${node.$ref}`.replace(DEFS_PREFIX, ""))) {
      return `refers to ${JSON.stringify(node.$ref)}, which is not defined`;
    }
    const groups = [node.anyOf, node.prefixItems, node.properties, node.$defs].flatMap((group) =>
      Object.values(group ?? {}),
    );
    for (const child of [...groups, node.items, node.additionalProperties, node.propertyNames]) {
      if (isRecord(child)) nodes.push(child);
    }
  }
  return undefined;
}

/** The first thing wrong inside these tools, as a clause. */
export function toolDamage(tools: ManifestTool[]): string | undefined {
  const names = new Set<string>();
  for (const tool of tools) {
    if (names.has(tool.name)) return `it lists ${tool.name} twice`;
    names.add(tool.name);
    for (const part of SCHEMA_KEYS) {
      const damage = tool[part] === undefined ? undefined : schemaDamage(tool[part]);
      if (damage) return `the ${part} of ${tool.name} ${damage}`;
    }
    if (!listOf(isRecord)(tool.examples ?? [])) return `the examples of ${tool.name} are not a list of objects`;
    if (!recordOf(isText)(tool.injected ?? {})) return `the injected values of ${tool.name} are not paths by name`;
    const [bad] = OTHER_KEYS.find(([key, check]) => key in tool && !check(tool[key as keyof ManifestTool])) ?? [];
    if (bad) return `${tool.name} has a bad "${bad}"`;
  }
  return undefined;
}

/** Why this text is no manifest at all, as a clause. */
export function textDamage(text: string): string {
  if (text.trim() === "") return "it is empty";
  if (/^<{7} /m.test(text)) return "it has an unresolved merge conflict";
  try {
    JSON.parse(text);
  } catch (error) {
    return `it is not JSON (${(error as Error).message})`;
  }
  return 'it needs a "formatVersion", and "tools" that each have a name, a description and an inputSchema';
}
