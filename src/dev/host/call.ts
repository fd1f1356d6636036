import { overlay } from "../../../templates/runtime/calls/context.js";
import type { Json } from "../../../templates/runtime/schema/json-schema.js";
import type { ToolMessage } from "../../../templates/runtime/types/call.js";
import type { CallContext } from "../../../templates/runtime/types/context.js";
import type { RegistryOptions } from "../../../templates/runtime/types/registry.js";
import type { AnyTool } from "../../../templates/runtime/types/tool.js";
import { type Fields, put, read } from "../../../templates/runtime/values.js";
import { specOfTool } from "../../../templates/targets/mcp/listing.js";
import type { ContextModule } from "../../serve/server/context-module.js";
import type { Folders } from "../../serve/server/failure.js";
import { entriesIn, hasValueAt, type ServedProgram } from "../../serve/server/program.js";
import type { Answer, CallEvent, CallOutcome, CallRequest, Kind, Question } from "../protocol.js";
import { linesOf, markedLines } from "./marks.js";
import { stackOf } from "./stack.js";

/** The user's code, ready to be called. */
interface LoadedCode extends Pick<ServedProgram, "registry">, ContextModule {
  folders: Folders;
}

export interface RunningCall {
  answer(answer: Answer): void;
  abort(): void;
  ended: Promise<void>;
}

/** Of all of a result's files together. */
const MAX_FILE_BYTES = 16 * 2 ** 20;

/** After this many updates, one is passed on only now and then, so that an endless generator fills no buffer. */
const FREE_UPDATES = 500;
const UPDATE_MS = 50;

const ofKind = ({ registry }: LoadedCode, kind: string): readonly AnyTool[] => registry[`${kind as Kind}s`] ?? [];

export function suppliedPaths({ registry, values }: LoadedCode): string[] {
  const needs = entriesIn(registry).flatMap((tool) => tool.needs);
  return [...new Set([...Object.keys(values), ...needs])].filter((path) => hasValueAt(values, path));
}

/** The context with one more value. The objects on the way keep their other members, and are not changed. */
function withValue(context: unknown, [key, ...rest]: string[], value: Json): unknown {
  if (key === undefined) return value;
  const top: Fields = {};
  put(top, key, withValue(read(context, key), rest, value));
  return overlay(top, context as object | undefined);
}

async function filesOf({ attachments = [] }: ToolMessage): Promise<CallOutcome["files"]> {
  let bytes = 0;
  return Promise.all(
    attachments.map(async (blob) => {
      const { type, size } = blob;
      if (bytes + size > MAX_FILE_BYTES) return { type, size };
      bytes += size;
      return { type, size, base64: Buffer.from(await blob.arrayBuffer()).toString("base64") };
    }),
  );
}

async function outcomeOf(message: ToolMessage, tool: AnyTool, ms: number): Promise<CallOutcome> {
  const { status, content, error, repairs, cut = [], links = [], value } = message;
  const hasReturned = status === "success" || value !== undefined || error?.kind === "invalid_result";
  const returned = hasReturned ? markedLines(message, specOfTool(tool).voidResult === true) : undefined;
  const [issues, files] = [error?.issues ?? [], await filesOf(message)];
  return { status, content, errorKind: error?.kind, issues, repairs, cut, links, files, returned, ms };
}

/** Runs one call as a model's would be run, and tells `emit` all that happens in it. */
export function startCall(loaded: LoadedCode, request: CallRequest, emit: (event: CallEvent) => void): RunningCall {
  const controller = new AbortController();
  const open = new Map<number, (value: Json) => void>();
  let asked = 0;
  let waitingSince = 0;
  let waited = 0;

  async function ask(make: (question: number) => Question): Promise<Json> {
    const question = asked++;
    if (open.size === 0) waitingSince = performance.now();
    emit(make(question));
    const value = await new Promise<Json>((resolve) => open.set(question, resolve));
    open.delete(question);
    if (open.size === 0) waited += performance.now() - waitingSince;
    return value;
  }

  let [updates, partials, updatedAt] = [0, 0, 0];
  let heldBack: CallEvent | undefined;
  function update(event: CallEvent): void {
    const isDue = ++updates <= FREE_UPDATES || performance.now() - updatedAt >= UPDATE_MS;
    if (event.type === "partial") heldBack = isDue ? undefined : event;
    if (!isDue) return;
    updatedAt = performance.now();
    emit(event);
  }

  const callbacks: CallContext = {
    signal: controller.signal,
    progress: ({ progress, total, message }) => update({ type: "progress", progress, total, message }),
    onPartial: ({ data }) => update({ type: "partial", number: ++partials, data }),
    onPending: async ({ args }) =>
      (await ask((question) => ({ type: "approval", question, args: linesOf(args) }))) === true,
    elicit: ({ message, requestedSchema: schema }) => ask((question) => ({ type: "form", question, message, schema })),
  };
  // Finding a stack's places in the source takes long, and is no part of the call's time.
  const thrown: [error: unknown, isHidden: boolean][] = [];
  const showError = (error: unknown, isHidden: boolean) => thrown.push([error, isHidden]);
  function end(event: CallEvent): void {
    for (const [error, isHidden] of thrown) emit({ type: "error", isHidden, stack: stackOf(error, loaded.folders) });
    emit(event);
  }
  const onError: RegistryOptions["onError"] = (error, ...rest) => {
    showError(error, true);
    return loaded.settings.options?.onError?.(error, ...rest);
  };

  /** There is no caller, as on stdio. If the module needs one, the values can still be typed in. */
  async function requestValues(): Promise<object | undefined> {
    try {
      return await loaded.settings.context?.({ caller: undefined, headers: undefined });
    } catch (error) {
      return void showError(error, true);
    }
  }

  async function run(): Promise<void> {
    const { id, entry, args, injected } = request;
    const [kind = "", name = ""] = entry.split("/");
    const tool = ofKind(loaded, kind).find((one) => one.name === name);
    if (!tool) return emit({ type: "stopped", reason: `There is no ${kind} named ${name}.` });
    const values = Object.entries(injected).reduce<unknown>(
      (context, [path, value]) => withValue(context, path.split("."), value),
      overlay(await requestValues(), loaded.values),
    );
    const holder = kind === "tool" ? loaded.registry : loaded.registry.pick().add(tool);
    // As over MCP, only its own `@resultLimit` cuts a resource or a prompt.
    const uncut = kind !== "tool" && specOfTool(tool).resultLimit === undefined;
    const registry = holder.configure({ onError }).with(values as object);
    const started = performance.now();
    const message = await registry.execute({ id, name, args, uncut }, callbacks);
    const ms = (open.size > 0 ? waitingSince : performance.now()) - started - waited;
    const { error } = message;
    if (heldBack) emit(heldBack);
    if (error?.kind === "tool_error" && error.cause !== undefined) showError(error.cause, false);
    end({ type: "done", outcome: await outcomeOf(message, tool, ms) });
  }

  return {
    answer: ({ question, value }) => open.get(question)?.(value),
    abort() {
      controller.abort();
      for (const decline of open.values()) decline(null);
    },
    ended: run().catch((error) => {
      showError(error, true);
      end({ type: "stopped", reason: "The result could not be shown." });
    }),
  };
}
