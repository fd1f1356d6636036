import { spellOut } from "../arguments/bare-text.js";
import { decode } from "../arguments/decode.js";
import { describeInjections, injection } from "../arguments/inject.js";
import { copyJson } from "../arguments/json.js";
import { jsonForm } from "../arguments/json-form.js";
import { decoded } from "../arguments/parameters.js";
import { Refusal, ToolCallError } from "../calls/errors.js";
import { startRun } from "../calls/messages.js";
import { accept, runTool } from "../calls/run.js";
import type { Features, Runnable, Settings } from "../calls/runnable.js";
import { performStream } from "../calls/stream.js";
import { performAfterWaiting } from "../calls/waiting.js";
import { encodeMcpResult } from "../mcp/sdk-results.js";
import { resultLists } from "../results/lists.js";
import { matchMember } from "../results/match.js";
import { untyped } from "../results/untyped.js";
import { toDraft07 } from "../schema/draft-07.js";
import type { JsonSchema, ObjectSchema } from "../schema/json-schema.js";
import type { ToolCall, ToolMessage } from "../types/call.js";
import type { CallContext } from "../types/context.js";
import type { RegistryOptions } from "../types/registry.js";
import type { AnyTool, Validation } from "../types/tool.js";
import type { ToolSpec } from "./spec.js";

/** A tool as a registry calls it: `execute` also takes the registry's options. */
export interface Executable extends AnyTool {
  execute(call: ToolCall, context?: CallContext, options?: Settings): Promise<ToolMessage>;
}

/** All the members that `wrapFunction` gives a tool. */
export interface WrappedTool extends Executable {
  invoke: unknown;
  func: unknown;
}

const DEFAULTS: RegistryOptions = {};
/** `invoke` rejects with the error, so there is nothing to log. */
const UNLOGGED: RegistryOptions = { onError() {} };

/** What is made for one tool at build time. It names the features that the tool uses, so a bundler drops the others. */
export interface Compiled
  extends Pick<
    ToolSpec,
    | "input"
    | "depth"
    | "output"
    | "partial"
    | "envelope"
    | "structure"
    | "formShapes"
    | "inputSchema"
    | "outputSchema"
    | "parameters"
  > {
  uses: Partial<Features>;
}

/** A tool that is described at run time, and so may need any feature. */
export function createTool(spec: ToolSpec): WrappedTool {
  const uses = {
    decode,
    encodeResult: encodeMcpResult,
    injection,
    jsonForm,
    matchMember,
    performAfterWaiting,
    performStream,
    resultLists,
    spellOut,
    toDraft07,
    untyped,
  };
  return wrapFunction(() => ({ ...spec, uses }), { ...spec, ...describeInjections(spec) });
}

/**
 * The tool that a wrapper describes. Its members need no `this`, so they can be passed around. The type is inferred
 * whole, because inferring the parameters of `Tool` would make the user's compiler work out their variance.
 */
export function wrapFunction<Made extends { name: string; func: unknown }>(
  compile: () => Compiled,
  described: Omit<ToolSpec<Made["name"], Made["func"]>, keyof Compiled>,
): Made {
  const { name } = described;
  let whole: Runnable | undefined;
  // Most of a project's tools are not used in one process, so the rest of the spec waits until one is.
  const spec = () => (whole ??= Object.assign(described, compile()) as Runnable);
  let inputSchema: ObjectSchema | undefined;
  let outputSchema: JsonSchema | undefined;
  const validate = (args: unknown) => validateArguments(spec(), args);
  const jsonSchema = ({ target = "draft-2020-12" } = {}) => {
    if (!/^draft-(07|2020-12)$/.test(target)) throw new TypeError(`Ask for draft-07 or draft-2020-12, not ${target}.`);
    const converted = target === "draft-07" && spec().uses.toDraft07?.(tool.inputSchema);
    // A copy each time, because some frameworks edit the schema that they are given.
    return JSON.parse(JSON.stringify(converted || tool.inputSchema)) as Record<string, unknown>;
  };
  const tool: WrappedTool & { schema: { "~spec": unknown } } = {
    name,
    description: described.description,
    get inputSchema() {
      inputSchema ??= spec().inputSchema();
      return inputSchema;
    },
    get outputSchema() {
      outputSchema ??= spec().outputSchema?.();
      return outputSchema;
    },
    examples: described.examples ?? [],
    returnDirect: !!described.returnDirect,
    requiresApproval: !!described.requiresApproval,
    readOnly: !!described.readOnly,
    destructive: !!described.destructive,
    idempotent: !!described.idempotent,
    timeout: described.timeout,
    groups: described.groups ?? [],
    streams: !!described.streams,
    needs: described.needs ?? [],
    reportsProgress: !!described.reportsProgress,
    elicits: !!described.elicits,
    schema: {
      // Lets `defineTool` use our own validator, rather than go round by JSON Schema.
      "~spec": spec,
      "~standard": {
        version: 1,
        vendor: "toolcast",
        validate(args) {
          const result = validate(args);
          return "issues" in result ? { issues: result.issues } : { value: result.value };
        },
        jsonSchema: { input: jsonSchema, output: jsonSchema },
      },
    },
    validate,
    invoke: (args: unknown, context?: CallContext) => invoke(spec(), args, context),
    execute: (call, context, options = DEFAULTS) => runTool(spec(), startRun(call, context, options, name)),
    get func() {
      return described.func();
    },
  };
  // `override` makes a tool from the same parts. They go with `execute`, so a copy that replaces it has none.
  Object.assign(tool.execute, { "~spec": spec });
  // Such a copy can still be reviewed by them.
  Object.assign(validate, { "~spec": spec });
  return tool as unknown as Made;
}

/** The parts that a tool was made of, from its `execute`, its `validate` or its `schema`, if that is the runtime's own. */
export function specBehind(member: unknown): Runnable | undefined {
  return (member as { "~spec"?: () => Runnable } | undefined)?.["~spec"]?.();
}

function validateArguments(spec: Runnable, args: unknown): Validation<unknown> {
  try {
    const run = startRun(spec, undefined, DEFAULTS);
    if (spec.schemas && spec.uses.judged)
      return { ok: true, value: spec.uses.judged.validate(spec, run, copyJson(args)) };
    const json = accept(spec, copyJson(args), run);
    return { ok: true, value: spec.parse ? spec.parse(json, true) : decoded(spec, json) };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, issues: error.error.issues ?? [] };
    throw error;
  }
}

async function invoke(spec: Runnable, args: unknown, context: CallContext | undefined): Promise<unknown> {
  const call = { name: spec.name, args: (typeof args === "string" && spec.uses.spellOut?.(spec.input, args)) || args };
  const { value, error, content } = await runTool(spec, { isProgram: true, ...startRun(call, context, UNLOGGED) });
  if (!error) return value;
  if (error.kind === "failed" || error.kind === "tool_error") throw error.cause;
  throw new ToolCallError(error.kind, `${spec.name}: ${content}`, error.issues, error.cause);
}
