import { overlay } from "../calls/context.js";
import { Refusal } from "../calls/errors.js";
import { callbackContext, errorMessage, report, startRun, thrownMessage } from "../calls/messages.js";
import type { Settings } from "../calls/runnable.js";
import { editDistance, nearest } from "../nearest.js";
import { afterMiddleware, beforeMiddleware } from "../results/data.js";
import type { Executable } from "../tools/tool.js";
import type { ToolCall, ToolMessage } from "../types/call.js";
import type { CallContext } from "../types/context.js";
import type { Next, Registry, RegistryOptions, Review, ToolOverride } from "../types/registry.js";
import type { AnyTool, NeedsOf } from "../types/tool.js";
import { read } from "../values.js";
import { didYouMean, either, show } from "../words.js";
import { limitConcurrency } from "./concurrency.js";
import { overrideTool } from "./override.js";
import { filterPartials, type OnPartial, type PartialFilter } from "./partials.js";
import { executeBehindGate, rememberAnswers, reviewSettings } from "./review.js";
import { executeTurn, type LastStep } from "./turn.js";

type Tools = ReadonlyMap<string, Executable>;

/** A set of tools that calls are dispatched to by name. Throws on a duplicate name or a senseless option. */
export function createRegistry<Tools extends AnyTool>(
  // The tuple makes the compiler read a literal item by item. As an array, it gives up past a thousand tools.
  tools: readonly Tools[] | readonly [],
  options: RegistryOptions<NeedsOf<Tools>> = {},
): Registry<Tools, NeedsOf<Tools>> {
  const registry = build(byName(tools), combine({}, options as RegistryOptions), undefined);
  return registry as Registry<Tools, NeedsOf<Tools>>;
}

function byName(tools: readonly AnyTool[]): Tools {
  const named = new Map<string, Executable>();
  for (const tool of tools) {
    if (!read(tool, "execute"))
      throw new TypeError(`A registry was given ${show(tool)}, which is no tool. Use a generated one, or defineTool.`);
    if (named.has(tool.name)) throw new Error(`Two tools are named ${show(tool.name)}. Rename one, or leave it out.`);
    named.set(tool.name, tool as Executable);
  }
  return named;
}

/** Later options replace earlier ones, except that middleware adds up, so that no guard is lost by accident. */
function combine(earlier: Settings, later: RegistryOptions): Settings {
  const { timeout, concurrency, limits } = later;
  for (const [name, amount] of Object.entries({ timeout, concurrency, ...limits })) {
    if (amount !== undefined && !(typeof amount === "number" && amount >= 1)) {
      throw new RangeError(`The option ${name} must be a number that is at least 1, got ${show(amount)}.`);
    }
  }
  return {
    ...earlier,
    ...later,
    perform: "concurrency" in later ? limitConcurrency(concurrency ?? Infinity) : earlier.perform,
    limits: { ...earlier.limits, ...limits },
    middleware: [...(earlier.middleware ?? []), ...(later.middleware ?? [])],
  };
}

function build(named: Tools, options: Settings, bound: object | undefined): unknown {
  const { middleware = [], concurrency = Infinity } = options;
  const tools = Object.freeze([...named.values()]);
  // The registry behind a gateway may have an approver of its own.
  const hasApprover = !!options.approve || tools.some((tool) => "~pending" in tool);
  const within = (given: CallContext | undefined) => (bound ? overlay(bound, given) : given);

  function mustGet(name: string): Executable {
    const tool = named.get(name);
    if (!tool) throw new Error(noSuchTool(String(name), named));
    return tool;
  }

  function dispatch(call: ToolCall, context: CallContext | undefined, settings: Settings): Promise<ToolMessage> {
    try {
      const tool = named.get(call.name);
      if (tool && settings.gate && !("~spec" in tool.execute)) return executeBehindGate(tool, call, context, settings);
      if (tool) return tool.execute(call, context, settings);
    } catch {
      // A value that is not a call has no name, and is answered as an unknown tool.
    }
    const run = startRun(call, context, options);
    return Promise.resolve(errorMessage(run, new Refusal({ kind: "unknown_tool" }, noSuchTool(run.name, named))));
  }

  /** Each `next` ends in `last`, so whatever a middleware passes on is validated and approved afresh. */
  async function through(
    call: ToolCall,
    context: CallContext | undefined,
    last: LastStep,
    index = 0,
    outer?: OnPartial,
  ): Promise<ToolMessage> {
    const layer = middleware[index];
    if (!layer) return last(call, outer ? overlay({ onPartial: outer }, context) : context);
    const run = startRun(call, context, options);
    try {
      const send = outer ?? (typeof context?.onPartial === "function" && context.onPartial.bind(context));
      let before: ToolMessage | undefined;
      let latest: Promise<ToolMessage> | undefined;
      let partials: PartialFilter | undefined;
      const next: Next = (made = call, given) => {
        const filter = send ? filterPartials(send, given?.editPartial) : undefined;
        partials = filter;
        latest = through(made, context, last, index + 1, filter?.onPartial).then((inner) => {
          before = beforeMiddleware(inner);
          return filter?.watch(inner) ?? inner;
        });
        return latest;
      };
      const answer = layer(call, next, callbackContext(run), named.get(run.name));
      if (answer === latest) partials?.open();
      const message = await answer;
      if (partials) await partials.release(message).catch((error) => report(run, error));
      if (message?.content && typeof message.content === "string" && /^(success|error)$/.test(message.status)) {
        return afterMiddleware(message, before);
      }
      throw new TypeError("A middleware must return a message with content, such as the one that `next` gives.");
    } catch (error) {
      return thrownMessage(run, error);
    }
  }

  function execute(call: ToolCall, given: CallContext | undefined, settings: Settings): Promise<ToolMessage> {
    if (middleware.length === 0) return dispatch(call, within(given), settings);
    const context = within(given) ?? {};
    return through(call, context, (made, inner) => dispatch(made, inner, settings));
  }

  /** Whether any of the calls could be put to a person. A middleware may turn a call into one of any tool. */
  function mayWait(calls: readonly ToolCall[], context: CallContext | undefined): boolean {
    try {
      if (!(hasApprover || (read(context, "approve") ?? read(context, "onPending")))) return false;
      const reached = middleware.length > 0 ? tools : calls.map(({ name }) => named.get(name));
      return reached.some((tool) => tool?.requiresApproval);
    } catch {
      // A call whose name cannot be read fails by itself later, and must not keep the other calls from waiting
      // together.
      return true;
    }
  }

  return {
    tools,
    // For search and code mode, whose own tools keep to the same limits.
    "~options": options,
    get: (name: string) => named.get(name),
    execute: (call: ToolCall, context?: CallContext) => execute(call, context, options),
    async executeAll(calls: readonly ToolCall[], given?: CallContext) {
      const context = within(given);
      if (mayWait(calls, context)) return executeTurn([...calls], context ?? {}, options, { through, dispatch });
      if (calls.length <= concurrency) return await Promise.all(calls.map((call) => execute(call, given, options)));
      const queue = [...calls].entries();
      const messages: ToolMessage[] = [];
      const work = async () => {
        for (const [index, call] of queue) messages[index] = await execute(call, given, options);
      };
      await Promise.all(Array.from({ length: concurrency }, work));
      return messages;
    },
    async review(call: ToolCall, given?: CallContext): Promise<Review> {
      const consult = rememberAnswers();
      const context = overlay({ onPending: () => "ask" }, within(given));
      const message = mayWait([call], context)
        ? await dispatch(call, context, reviewSettings(options, consult))
        : undefined;
      return {
        pending: message?.error?.pending,
        execute: (later?: CallContext) => execute(call, later, { ...options, consult }),
      };
    },
    pick: (...names: string[]) => build(byName([...new Set(names)].map(mustGet)), options, bound),
    add: (...added: AnyTool[]) => build(byName([...tools, ...added]), options, bound),
    override: (name: string, override: ToolOverride) =>
      build(new Map(named).set(name, overrideTool(mustGet(name), override) as Executable), options, bound),
    filter: (test: (tool: AnyTool) => unknown) => build(byName(tools.filter((tool) => test(tool))), options, bound),
    with: (context: object) => build(named, options, overlay(context, bound)),
    configure: (later: RegistryOptions) => build(named, combine(options, later), bound),
  };
}

function noSuchTool(name: string, named: Tools): string {
  const names = [...named.keys()];
  // Models sometimes put a namespace in front, as in `functions.search`.
  const word = name.slice(-128).replace(/^.*[./:]/, "");
  const hint = didYouMean(nearest(word, names, 3));
  if (hint || names.length === 0) return `There is no tool named ${show(name)}${hint || ", nor any other."}`;
  const ranked = names.map((other) => ({ other, distance: editDistance(word.slice(0, 32), other) }));
  const choices = ranked.sort((a, b) => a.distance - b.distance).map(({ other }) => show(other));
  return `There is no tool named ${show(name)}. Use ${either(choices)}.`;
}

/** The options that a registry was configured with. */
export const optionsOf = (registry: object): RegistryOptions => read(registry, "~options") ?? {};
