// A registry that shows a model a few tools of its own in place of many others, which it can still call.
import { parseJson } from "../../runtime/arguments/json.js";
import { overlay } from "../../runtime/calls/context.js";
import { startRun } from "../../runtime/calls/messages.js";
import { createRegistry, optionsOf } from "../../runtime/registry/registry.js";
import { type Gateway, heldMessage } from "../../runtime/registry/review.js";
import type { ToolCall, ToolMessage } from "../../runtime/types/call.js";
import type { CallContext } from "../../runtime/types/context.js";
import type { Registry, RegistryOptions } from "../../runtime/types/registry.js";
import type { AnyTool } from "../../runtime/types/tool.js";
import { keptByTools } from "./by-tools.js";

export interface FacadeOptions<Name extends string = string> {
  /** Tools that the model is shown directly, since it needs them often. */
  always?: readonly Name[] | undefined;
}

export type FindTools = (registry: Registry, query: string) => AnyTool[];

export interface FacadeKind extends FacadeOptions {
  /** The tools that are shown in place of the registry's. */
  toolsFor(registry: Registry): AnyTool[];
  /** The one of those through which the registry's tools are called. */
  gateway: string;
  /** The one call that these arguments of the gateway stand for, if they are just that. */
  directCall(args: unknown, registry: Registry): { name: string; args: unknown } | undefined;
  find?: FindTools;
}

/** What each facade was made of. */
export const facadeParts: WeakMap<object, { hidden: Registry; kind: FacadeKind }> = /* @__PURE__ */ new WeakMap();

/** Frameworks decide from these whether to offer a pause or a stream. */
const gatewayFlags = /* @__PURE__ */ keptByTools((tools) => ({
  requiresApproval: tools.some((tool) => tool.requiresApproval),
  streams: tools.some((tool) => tool.streams),
  reportsProgress: tools.some((tool) => tool.reportsProgress),
  elicits: tools.some((tool) => tool.elicits),
}));

/**
 * A call of the gateway that stands for one call is handed to the hidden registry as that call. So its guards and its
 * middleware run once, and it can wait for approval, stream and send media as if the model had made it directly.
 * The facade's own tools keep the registry's limits, and `settings` repeats on them what was bound or configured on the
 * facade. They leave out the rest, as a lock or a timeout that is meant for one call would stop a whole program.
 */
export function createFacade(
  hidden: Registry,
  kind: FacadeKind,
  settings: (own: Registry) => Registry = (own) => own,
): Registry {
  const { limits, onError, repair, unknownKeys } = optionsOf(hidden);
  const own = settings(createRegistry(kind.toolsFor(hidden), { limits, onError, repair, unknownKeys }));
  const clash = own.tools.find(({ name }) => hidden.get(name));
  if (clash) throw new Error(`The registry already has a tool named "${clash.name}". Rename it, or filter it out.`);

  function route(call: ToolCall): { to: Registry; call: ToolCall } {
    try {
      if (!own.get(call.name)) return { to: hidden, call };
      if (call.name === kind.gateway && !call.truncated) {
        const direct = kind.directCall(
          typeof call.args === "string" ? parseJson(call.args, limits) : call.args,
          hidden,
        );
        // Strict mode shaped the gateway's arguments, and not the ones within them.
        if (direct) return { to: hidden, call: { ...call, ...direct, nullMeansAbsent: false } };
      }
    } catch {
      // Arguments that cannot be read go to the gateway tool, which refuses them as any tool would.
    }
    return { to: own, call };
  }

  /** Some APIs match a result to its call by name. */
  const answering = (call: ToolCall, message: ToolMessage): ToolMessage =>
    call?.name === kind.gateway ? { ...message, name: kind.gateway } : message;

  async function execute(given: ToolCall, context?: CallContext): Promise<ToolMessage> {
    const { to, call } = route(given);
    return answering(given, await to.execute(call, context));
  }

  async function executeAll(calls: readonly ToolCall[], context?: CallContext): Promise<ToolMessage[]> {
    const routed = calls.map(route);
    const callsTo = (registry: Registry) => routed.filter(({ to }) => to === registry).map(({ call }) => call);
    const fromHidden = await hidden.executeAll(callsTo(hidden), context);
    const fromOwn = fromHidden.some(({ error }) => error?.kind === "pending")
      ? callsTo(own).map((call) => heldMessage(startRun(call, context, {})))
      : await own.executeAll(callsTo(own), context);
    return calls.map((call, at) =>
      answering(call, (routed[at]?.to === own ? fromOwn : fromHidden).shift() as ToolMessage),
    );
  }

  // The gateway may be added to another registry, whose approver then decides where this one has none.
  const approving = (context: CallContext | undefined, { approve }: RegistryOptions = {}) =>
    approve ? overlay({ approve }, context) : context;
  const gateway = (tool: AnyTool): Gateway => ({
    ...tool,
    ...gatewayFlags(hidden.tools),
    execute: (call, context, outer) => execute(call, approving(context, outer)),
    "~pending": async (call, context, outer) => (await facade.review(call, approving(context, outer))).pending,
  });
  const tools = Object.freeze([
    ...own.tools.map((tool) => (tool.name === kind.gateway ? gateway(tool) : tool)),
    ...[...new Set(kind.always)].flatMap((name) => hidden.get(name) ?? []),
  ]);
  const over = (changed: unknown) => createFacade(changed as Registry, kind, settings);
  const overBoth = (change: (registry: Registry) => Registry) =>
    createFacade(change(hidden), kind, (fresh) => change(settings(fresh)));

  const facade: Registry & { "~options": RegistryOptions } = {
    "~options": optionsOf(hidden),
    tools,
    get: (name) => tools.find((tool) => tool.name === name),
    execute,
    executeAll,
    async review(given, context) {
      const { to, call } = route(given);
      const review = await to.review(call, context);
      return { pending: review.pending, execute: async (later) => answering(given, await review.execute(later)) };
    },
    pick: (...names) => over(hidden.pick(...names)) as never,
    filter: (test) => over(hidden.filter(test)),
    add: (...added) => over(hidden.add(...added)) as never,
    override: (name, changes) => over(hidden.override(name, changes)),
    with: (context) => overBoth((registry) => registry.with(context) as Registry) as never,
    configure: (options) => overBoth((registry) => registry.configure(options)),
  };
  facadeParts.set(facade, { hidden, kind });
  return facade;
}
