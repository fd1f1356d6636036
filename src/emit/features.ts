import type { Features } from "../../templates/runtime/calls/runnable.js";
import { isCredential } from "../../templates/runtime/results/credentials.js";
import { flattenUnion } from "../../templates/runtime/schema/walk.js";
import { remember } from "../../templates/runtime/values.js";
import { dereference, isUntyped, nodesBelow, type Schema } from "../model/schema.js";
import type { Tool } from "../model/tool.js";
import { needsDecoding } from "../validators/nodes.js";

const nodesByRoot = new WeakMap<Schema, Schema[]>();

const holds = (root: Schema, test: (schema: Schema) => boolean) =>
  remember(nodesByRoot, root, () => [...nodesBelow([root], (one) => dereference(one, root.$defs))]).some(test);

const mayBeNative = (schema: Schema) => schema.native !== undefined || isUntyped(schema);

const mayBeObject = (schema: Schema) => mayBeNative(schema) || schema.type === "object" || schema.type === "array";

const isChoice = ({ anyOf = [] }: Schema) => anyOf.filter(({ type }) => type !== "null").length > 1;

const isOpen = (schema: Schema) => isUntyped(schema) || !!schema.additionalProperties;

const isKnownOnlyWhenRun = (schema: Schema) =>
  isOpen(schema) ||
  schema.native === "Blob" ||
  schema.prefixItems?.length === 2 ||
  Object.keys(schema.properties ?? {}).some(isCredential);

/** The runtime's function that encodes this tool's result. An untyped result may be a `toolResult`, or in MCP's form. */
function encoderOf({ kind, output, envelope, resultKind, partial, traits }: Tool): string {
  const mayBeAnything = !output || flattenUnion(output).some(isOpen);
  if (traits.mcpResults || envelope || (mayBeAnything && !kind)) return "encodeMcpResult";
  return mayBeAnything || resultKind || partial ? "encodeToolResult" : "encodeResult";
}

const NEEDED: Record<keyof Features, (tool: Tool) => boolean> = {
  decode: ({ input }) => holds(input, needsDecoding),
  encodeResult: ({ output, resultKind, partial, traits }) =>
    !!(partial || traits.mcpResults) ||
    (output && !resultKind ? output.type === "null" || holds(output, mayBeObject) : resultKind !== "void"),
  injection: ({ injected, origin }) => Object.keys(injected).length > 0 || origin.method?.instanceKey !== undefined,
  judged: ({ schemas }) => schemas !== undefined,
  jsonForm: ({ input, schemas, hasShadowedMembers = false }) =>
    hasShadowedMembers || schemas !== undefined || holds(input, mayBeNative),
  matchMember: ({ output, partial, envelope, structure }) =>
    [output, partial, envelope, structure].some((one) => one && holds(one, mayBeObject) && holds(one, isChoice)),
  mcpValue: ({ forms, injected }) => forms !== undefined || Object.values(injected).includes("mcpContext"),
  performAfterWaiting: ({ traits }) => traits.requiresApproval === true,
  performStream: ({ traits }) => traits.streams === true,
  resultLists: (tool) =>
    NEEDED.encodeResult(tool) &&
    (encoderOf(tool) !== "encodeResult" ||
      NEEDED.untyped(tool) ||
      holds(tool.output as Schema, ({ type }) => type === "array")),
  // An `override` can make one argument required where none was.
  spellOut: ({ input: { required = [] } }) => required.length <= 1,
  toDraft07: ({ input }) => input.$defs !== undefined || holds(input, ({ prefixItems }) => prefixItems !== undefined),
  untyped: ({ output, envelope, resultKind, partial, traits }) =>
    !!(traits.mcpResults || envelope) ||
    (!output && resultKind !== "void") ||
    [output, partial].some((one) => one && holds(one, isKnownOnlyWhenRun)),
};

const FEATURES = Object.keys(NEEDED) as (keyof Features)[];

/** The optional parts of the runtime that a tool needs. A bundler drops those that no tool names. */
export function featuresOf(tool: Tool): string[] {
  const withForms = [tool, ...Object.values(tool.forms ?? {}).map((form) => ({ ...tool, ...form }))];
  const needed = FEATURES.filter((feature) => withForms.some(NEEDED[feature]));
  return needed.map((name) => (name === "encodeResult" ? encoderOf(tool) : name));
}

/** A feature as a member of a tool's `uses`. */
export const featureMember = (name: string): string => (/^encode.+Result$/.test(name) ? `encodeResult: ${name}` : name);
