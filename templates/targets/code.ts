import { optionsOf } from "../runtime/registry/registry.js";
import type { Registry } from "../runtime/types/registry.js";
import type { AnyTool } from "../runtime/types/tool.js";
import { read } from "../runtime/values.js";
import type { AboutTarget } from "./about/target.js";
import { declareTools } from "./code/declarations.js";
import { onlyCallOf, runProgram, withoutFence } from "./code/program.js";
import type { CodeLimits } from "./code/sandbox.js";
import { prepareThreads, runHere, runInThread } from "./code/threads.js";
import { keptByTools } from "./facade/by-tools.js";
import { createFacade, type FacadeKind, type FacadeOptions, facadeParts } from "./facade/facade.js";
import { facadeTool } from "./facade/facade-tool.js";
import type { Facade, SearchTool } from "./facade/facade-types.js";
import { searchTool } from "./facade/search-tool.js";

export interface CodeModeOptions<Name extends string = string> extends FacadeOptions<Name> {
  /** 5 seconds, 128 MiB, 1,000 calls and the registry's `maxResultChars`, unless set. */
  limits?: { [Key in keyof CodeLimits]?: number | undefined } | undefined;
  /** `quickjs-wasi/quickjs.wasm` as bytes or a module, or a promise of either, where there is no Node to load it. */
  wasm?: unknown;
}

interface Coding<Tools, Always> {
  name: "run_code";
  args: { code: string };
  beside: Extract<Tools, SearchTool>;
  always: Always;
}

/** The tools that a program can call. For a `searchable` registry, those are the ones behind it. */
type Callable<Tools extends AnyTool> = Tools extends SearchTool
  ? never
  : Tools extends { name: "call_tool"; "~behind"?: infer Hidden }
    ? Extract<Hidden, AnyTool>
    : Tools;

const DEFAULT_CODE_LIMITS: CodeLimits = { milliseconds: 5000, memoryBytes: 2 ** 27, calls: 1000, outputChars: 100_000 };

const HOW_TO_WRITE =
  "Run a JavaScript program that calls tools. The code is the body of an async function: call `await tools.name({ … })`, combine and filter the results there, and `return` the answer. You see only what it returns or logs, so keep that small. A failed call throws. There are no imports, timers, network or files, and nothing is kept between programs.";
const HOW_TO_FIND = "Use search_tools first, to get the declarations of the tools that you need.";

const withDeclarations = (prose: string, tools: readonly AnyTool[]) =>
  tools.length > 0 ? `${prose}\n\n${declareTools(tools)}` : prose;

/** A registry is often made for each request, and declaring all of its tools takes long. */
const describeRunCode = /* @__PURE__ */ keptByTools((tools) => withDeclarations(HOW_TO_WRITE, tools));

/** Compact TypeScript for the tools' arguments and results, with their comments. */
export function declarationsOf(registry: { readonly tools: readonly AnyTool[] }): string {
  return declareTools(registry.tools);
}

function limitsOf(given: CodeModeOptions["limits"], registry: Registry): CodeLimits {
  const outputChars = optionsOf(registry).limits?.maxResultChars ?? DEFAULT_CODE_LIMITS.outputChars;
  const limits = { ...DEFAULT_CODE_LIMITS, outputChars };
  for (const [name, amount] of Object.entries(given ?? {})) {
    if (amount === undefined) continue;
    if (!(name in limits && amount >= 1)) {
      throw new RangeError(
        `The limits are ${Object.keys(limits).join(", ")}, each at least 1. Got ${name}: ${amount}.`,
      );
    }
    limits[name as keyof CodeLimits] = amount;
  }
  return limits;
}

/**
 * A registry with one tool, `run_code`, whose programs can call this registry's tools and reach nothing else. Given a
 * `searchable` registry, it shows `search_tools` too, which then answers with declarations.
 */
export function codeMode<Tools extends AnyTool, Needs, Always extends string & Callable<Tools>["name"] = never>(
  registry: Registry<Tools, Needs>,
  options: CodeModeOptions<Always> = {},
): Facade<Coding<Tools, NoInfer<Always>>, Callable<Tools>, Needs> {
  const { wasm, always = [] } = options;
  const searched = facadeParts.get(registry);
  const find = searched?.kind.find;
  const whole = searched && find ? searched.hidden : (registry as unknown as Registry);
  // These throw on an unknown name and on a missing engine, which is better now than in front of a model.
  whole.pick(...always);
  if (!wasm) prepareThreads();

  function toolsFor(hidden: Registry): AnyTool[] {
    const limits = limitsOf(options.limits, hidden);
    const shown = () => hidden.tools.filter(({ name }) => searched?.kind.always?.includes(name));
    const runCode = facadeTool({
      name: "run_code",
      description: find ? withDeclarations(`${HOW_TO_WRITE} ${HOW_TO_FIND}`, shown()) : describeRunCode(hidden.tools),
      properties: { code: { type: "string", description: "The body of an async function." } },
      required: ["code"],
      resultLimit: limits.outputChars,
      async func({ code }, context) {
        const program = { code: withoutFence(code as string), names: hidden.tools.map(({ name }) => name), limits };
        return runProgram(await (wasm ? runHere(program, wasm) : runInThread(program)), hidden, context, limits);
      },
    });
    return find ? [searchTool(hidden, find, declareTools, "Then call them from run_code."), runCode] : [runCode];
  }

  const kind: FacadeKind = {
    always,
    gateway: "run_code",
    toolsFor,
    // Such a program can wait for a person as any call can, since running it again repeats nothing.
    directCall(args, hidden) {
      const call = onlyCallOf(`${read(args, "code")}`);
      const tool = call && hidden.get(call.name);
      return tool?.requiresApproval || tool?.elicits ? call : undefined;
    },
  };
  return createFacade(whole, kind) as never;
}

export const ABOUT: AboutTarget = { kind: "extension" };
