import { SUPPLIED } from "../calls/context.js";
import { ToolCallError } from "../calls/errors.js";
import { report, safely } from "../calls/messages.js";
import type { Controller, Features, Run, Runnable } from "../calls/runnable.js";
import type { Injection, ToolSpec } from "../tools/spec.js";
import type { CallContext, Progress } from "../types/context.js";
import type { AnyTool } from "../types/tool.js";
import { type Fields, put, read } from "../values.js";

declare const AbortController: new () => Controller;

const isSupplied = (path: string) => SUPPLIED.some((key) => `${path}.`.startsWith(`${key}.`));

type Signature = Pick<ToolSpec, "parameters" | "receiver">;

/** Each value that a function takes from the context, its instance included. */
export function injectionsOf({ parameters, receiver }: Signature): Injection[] {
  return [typeof receiver === "object" ? receiver : null, ...parameters].flatMap((parameter) => {
    if (!parameter || typeof parameter === "string" || "rest" in parameter) return [];
    return "from" in parameter ? parameter : Object.values(parameter.injected ?? {});
  });
}

/** What a tool takes from the context, as the tool's own members say it. */
export function describeInjections(spec: Signature): Pick<AnyTool, "needs" | "reportsProgress" | "elicits"> {
  const all = injectionsOf(spec);
  const needed = all.filter(({ from, optional, supplied }) => !optional && !supplied && !isSupplied(from));
  return {
    needs: [...new Set(needed.map(({ from }) => from))],
    reportsProgress: all.some(({ from }) => from === "progress"),
    elicits: all.some(({ supplied }) => supplied),
  };
}

/** The context's value for an injection. Throws if a required one is missing. */
function inject(run: Run, injection: Injection, spec?: Runnable): unknown {
  const { from, optional, supplied } = injection;
  if (supplied) return spec?.uses.mcpValue(spec, run, injection);
  const [first = "", ...rest] = from.includes(".") ? from.split(".") : [from];
  const value = rest.reduce(read, supply(run, first, optional));
  if (value !== undefined || optional) return value;
  throw new ToolCallError(
    "failed",
    `${run.name} needs "${from}" in the context. Pass it with the call, or bind it with \`with\`.`,
  );
}

function fill(run: Run, injected: Record<string, Injection>, object: Fields, spec: Runnable): void {
  for (const [key, injection] of Object.entries(injected)) {
    const value = inject(run, injection, spec);
    if (value !== undefined) put(object, key, value);
  }
}

function supply(run: Run, key: string, optional: true | undefined): unknown {
  const given = read(run.context, key);
  switch (key) {
    case "toolCallId":
      // Tools use the id to tell calls apart, so one that is made up must not repeat.
      return run.id ?? given ?? (optional ? undefined : `call_${Math.random().toString(36).slice(2)}`);
    case "signal":
      if (given && !run.timeout) return given;
      run.controller ??= new AbortController();
      return run.controller.signal;
    case "progress":
      return (update: Parameters<Progress>[0]) =>
        safely(
          () =>
            (given as CallContext["progress"])?.call(run.context, { ...update, toolCallId: run.id, name: run.name }),
          (error) => report(run, error),
        );
    default:
      return given;
  }
}

export const injection: Features["injection"] = { value: inject, fill };
