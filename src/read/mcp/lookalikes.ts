// Results that are shaped like the SDK's `CallToolResult` and not typed so, as those of an existing server's handlers are.
import { BLOCK_FIELDS, BLOCK_KEYS, CALL_RESULT_KEYS, hasOnlyKeys } from "../../../templates/runtime/mcp/lookalikes.js";
import { flattenUnion } from "../../../templates/runtime/schema/walk.js";
import { DEFS_PREFIX, dereference, isUntyped, nodesBelow, type Schema } from "../../model/schema.js";
import type { Tool } from "../../model/tool.js";

const nodesOf = (part: Schema, { $defs }: Schema) => [...nodesBelow([part], (one) => dereference(one, $defs))];

const isBlob = ({ native }: Schema) => native === "Blob";

/** A part of `root` as a schema of its own. */
function standingAlone(part: Schema, root: Schema): Schema {
  const used = nodesOf(part, root).flatMap(({ $ref }) => $ref?.slice(DEFS_PREFIX.length) ?? []);
  const kept = Object.entries(root.$defs ?? {}).filter(([name]) => used.includes(name));
  return kept.length > 0 ? { ...part, $defs: Object.fromEntries(kept) } : part;
}

/** Gives such a tool its result's type as the `envelope`, and as its `output` only what is still sent as data. */
export function withEnvelope(tool: Tool): Tool {
  const { output: envelope, ...rest } = tool;
  if (!envelope || tool.kind || tool.resultKind || tool.traits.mcpResults?.includes("CallToolResult")) return tool;
  const membersOf = (schema: Schema) => flattenUnion(schema, (one) => dereference(one, envelope.$defs));
  const hasOnly = (keys: string[], { properties = {} }: Schema) => hasOnlyKeys(properties, keys);
  function isBlock(item: Schema): boolean {
    const { properties = {} } = item;
    if (!properties["type"]) return isUntyped(item) || item.type === "null";
    const known = Object.keys(BLOCK_FIELDS);
    const literals = membersOf(properties["type"]).flatMap((one) => one.enum?.map(String) ?? known);
    const hasFields = (type: string) =>
      BLOCK_FIELDS[type]?.every((key) => item.additionalProperties || key in properties);
    return hasOnly(BLOCK_KEYS, item) && literals.every((type) => known.includes(type)) && literals.some(hasFields);
  }
  const hasBlocks = ({ properties: { content } = {} }: Schema) =>
    !!content &&
    membersOf(content).some(({ type, items }) => type === "array" && (!items || membersOf(items).every(isBlock)));

  const members = membersOf(envelope);
  const alike = members.filter(hasBlocks);
  if (!alike.some((one) => hasOnly(CALL_RESULT_KEYS, one)) || nodesOf(envelope, envelope).some(isBlob)) {
    // With more keys or a Blob, only a failure is sent as MCP's result, and a failure has no schema to keep to.
    return members.some(({ properties }) => properties?.["content"] && properties["isError"])
      ? { ...tool, envelope }
      : tool;
  }
  // A client checks every success against `outputSchema`, so one is published only if each has `structuredContent`.
  const successes = members.filter(
    ({ required }) => !required?.includes("isError") || required.includes("structuredContent"),
  );
  const structures = successes.map((one) =>
    alike.includes(one) && one.required?.includes("structuredContent")
      ? one.properties?.["structuredContent"]
      : undefined,
  );
  const [structure, ...others] = new Map(structures.map((one) => [JSON.stringify(one), one])).values();
  const isListed = structure && others.length === 0 && !isUntyped(structure);
  const mcpResults = ["CallToolResult" as const, ...(tool.traits.mcpResults ?? [])];
  return {
    ...rest,
    envelope,
    ...(isListed && { output: standingAlone(structure, envelope) }),
    traits: { ...tool.traits, mcpResults },
  };
}
