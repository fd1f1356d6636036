import { ToolCallError } from "./errors.js";
import { report, safely } from "./messages.js";
import type { Controller, Features, Run } from "./runnable.js";
import type { Injection, ToolSpec } from "./spec.js";
import type { Progress } from "./types.js";
import { type Fields, put, read } from "./values.js";

declare const AbortController: new () => Controller;

const SUPPLIED = /^(toolCallId|signal|progress)(\.|$)/;

/** The dotted paths that a call's context must hold. */
function needsOf({ parameters, receiver }: ToolSpec): string[] {
  const needs: string[] = [];
  const add = ({ from, optional }: Injection) =>
    optional || SUPPLIED.test(from) || needs.includes(from) || needs.push(from);
  if (typeof receiver === "object") add(receiver);
  for (const parameter of parameters) {
    if (!parameter || typeof parameter === "string") continue;
    if ("from" in parameter) add(parameter);
    else if ("fields" in parameter) Object.values(parameter.injected ?? {}).forEach(add);
  }
  return needs;
}

/** The context's value for an injection. Throws if a required one is missing. */
function inject(run: Run, { from, optional }: Injection): unknown {
  const [first = "", ...rest] = from.includes(".") ? from.split(".") : [from];
  const value = rest.reduce(read, supply(run, first, optional));
  if (value !== undefined || optional) return value;
  throw new ToolCallError(
    "failed",
    `${run.name} needs "${from}" in the context. Pass it with the call, or bind it with \`with\`.`,
  );
}

function fill(run: Run, injected: Record<string, Injection>, object: Fields): void {
  for (const [key, injection] of Object.entries(injected)) {
    const value = inject(run, injection);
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
          () => (given as Progress | undefined)?.call(run.context, update),
          (error) => report(run, error),
        );
    default:
      return given;
  }
}

export const injection: Features["injection"] = { needs: needsOf, value: inject, fill };
