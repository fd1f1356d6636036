import { injectionsOf } from "../../templates/runtime/arguments/inject.js";
import { mapValues } from "../../templates/runtime/schema/walk.js";
import { requestedSchema } from "./form.js";
import { sameJson } from "./json.js";
import { rulesByPath } from "./judged.js";
import { nodesByPointer } from "./pointers.js";
import { isUntyped, type Json, type JsonSchema, publish, type Schema } from "./schema.js";
import { SUPPLIED, type Tool, type ToolOutput, type Traits } from "./tool.js";

export const MANIFEST_FILE = "tools.json";
export const FORMAT_VERSION = 2;

export const SCHEMA_KEYS = ["inputSchema", "outputSchema", "partialSchema"] as const;

/** One tool's reviewable contract. What is empty or false is left out. */
export interface ManifestTool extends Traits, Omit<ToolOutput, "output"> {
  name: string;
  description: string;
  /** The source file, relative to the project root. */
  file: string;
  inputSchema: JsonSchema;
  outputSchema?: JsonSchema;
  /** The yields of a tool that `streams`, unless their type is `any` or `unknown`. */
  partialSchema?: JsonSchema;
  examples?: Record<string, Json>[];
  /** The names that come from the context, each with its dotted path there. */
  injected?: Record<string, string>;
  /** What a caller's context holds, by dotted path: each injected value with its written type, and a method's instance. */
  needs?: Record<string, Need>;
  /** The places in the schemas that stand for a `Date`, a `Blob` or the like, by their JSON Pointer in this entry. */
  natives?: Record<string, string>;
  /** The places in a result where more than the schema decides what is sent, by their JSON Pointer in this entry. */
  resultRules?: Record<string, string>;
  /** The arguments that another library's schema judges, by path, with the code of its refinements and transforms. */
  schemas?: Record<string, string[]>;
  /** What each `Elicit` parameter asks the user for. */
  forms?: Record<string, JsonSchema>;
  /** The error classes whose messages the model may read, by their exported names. */
  exposes?: string[];
}

export interface Need {
  type?: string;
  optional?: true;
}

/** The choices that made a manifest, which later commands reuse when they are given none. */
export interface Selection {
  paths: string[];
  all: boolean;
  targets: string[];
}

export interface Manifest {
  formatVersion: number;
  selection?: Selection;
  tools: ManifestTool[];
  resources?: ManifestTool[];
  prompts?: ManifestTool[];
}

function needsOf({ parameters, origin, injectedTypes }: Tool): [string, Need][] {
  const injections = injectionsOf({ parameters });
  const instanceKey = origin.method?.instanceKey;
  if (instanceKey !== undefined) injections.push({ from: instanceKey });
  const paths = new Set(injections.flatMap(({ from, supplied }) => (supplied || SUPPLIED.includes(from) ? [] : from)));
  return [...paths].sort().map((path) => {
    const type = Object.hasOwn(injectedTypes, path) && injectedTypes[path];
    const optional = injections.every((one) => one.from !== path || one.optional);
    return [path, { ...(type && { type }), ...(optional && { optional }) }];
  });
}

const ANNOTATED = /"(?:native|usesToJson|masksMessage|omitted)":/;

/** The nodes of each schema that has annotations, by JSON Pointer. */
function annotatedNodes({ input, output, partial }: Tool): [string, Schema][] {
  return [input, output, partial].flatMap((schema, index) =>
    // Most schemas have no annotation, and searching their JSON shows that sooner than a walk would.
    schema && ANNOTATED.test(JSON.stringify(schema)) ? [...nodesByPointer(schema, `/${SCHEMA_KEYS[index]}`)] : [],
  );
}

function ruleOf({ usesToJson, masksMessage, omitted }: Schema): string {
  const rules = [
    usesToJson && "uses toJSON",
    masksMessage && "hides the error's message",
    omitted && `omits ${omitted.toSorted().join(", ")}`,
  ];
  return rules.filter(Boolean).join("; ");
}

export function manifestTool(tool: Tool): ManifestTool {
  const needs = needsOf(tool);
  const nodes = annotatedNodes(tool);
  const natives = nodes.flatMap(([pointer, { native }]) => (native ? [[pointer, native]] : []));
  const rules = nodes.map(([pointer, node]) => [pointer, ruleOf(node)]).filter(([, rule]) => rule);
  return {
    name: tool.name,
    description: tool.description,
    file: tool.origin.file,
    inputSchema: publish(tool.input),
    ...(tool.schemas && { schemas: rulesByPath(tool) }),
    ...(tool.output && { outputSchema: publish(tool.output) }),
    ...(tool.partial && !isUntyped(tool.partial) && { partialSchema: publish(tool.partial) }),
    ...(tool.resultKind && { resultKind: tool.resultKind }),
    ...(tool.withheld && { withheld: tool.withheld }),
    ...(tool.reveal && { reveal: tool.reveal }),
    ...(tool.examples.length > 0 && { examples: tool.examples }),
    ...(Object.keys(tool.injected).length > 0 && { injected: tool.injected }),
    ...(needs.length > 0 && { needs: Object.fromEntries(needs) }),
    ...(natives.length > 0 && { natives: Object.fromEntries(natives) }),
    ...(rules.length > 0 && { resultRules: Object.fromEntries(rules) }),
    ...(tool.forms && { forms: mapValues(tool.forms, ({ input }) => requestedSchema(input)) }),
    ...(tool.exposes.length > 0 && { exposes: tool.exposes.map(({ name }) => name).sort() }),
    ...tool.traits,
  };
}

/** The keys whose values differ, if only in their order. */
export function changedKeys(before: ManifestTool, after: ManifestTool): string[] {
  const keys = Object.keys({ ...before, ...after }) as (keyof ManifestTool)[];
  return keys.filter((key) => !sameJson(before[key], after[key]));
}
