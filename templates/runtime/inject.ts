import { ToolCallError } from "./errors.js";
import type { Controller } from "./interrupt.js";
import { type Run, report, safely } from "./messages.js";
import type { Injection, ToolSpec } from "./spec.js";
import type { Progress } from "./types.js";
import { type Fields, hasOwn, put, read } from "./values.js";

declare const AbortController: new () => Controller;

/** A run of one tool. It has a controller only if the function takes a signal that the caller's cannot serve for. */
export interface ToolRun extends Run {
  timeout?: number | undefined;
  controller?: Controller;
}

const SUPPLIED = /^(toolCallId|signal|progress)(\.|$)/;

/** The dotted paths that a call's context must hold. */
export function needsOf({ parameters, receiver }: ToolSpec): string[] {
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
export function inject(run: ToolRun, { from, optional }: Injection): unknown {
  const [first = "", ...rest] = from.includes(".") ? from.split(".") : [from];
  const value = rest.reduce(read, supply(run, first, optional));
  if (value !== undefined || optional) return value;
  throw new ToolCallError(
    "failed",
    `${run.name} needs "${from}" in the context. Pass it with the call, or bind it with \`with\`.`,
  );
}

function supply(run: ToolRun, key: string, optional: true | undefined): unknown {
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

/** What the function is called with. */
export function parametersOf({ parameters }: ToolSpec, args: Fields, run: ToolRun): unknown[] {
  const values: unknown[] = [];
  for (const parameter of parameters) {
    if (typeof parameter === "string") values.push(hasOwn(args, parameter) ? args[parameter] : undefined);
    else if (!parameter) values.push(undefined);
    else if ("from" in parameter) values.push(inject(run, parameter));
    else if ("rest" in parameter) for (const item of (read(args, parameter.rest) ?? []) as unknown[]) values.push(item);
    else {
      const object: Fields = {};
      for (const key of parameter.fields) {
        if (hasOwn(args, key)) put(object, key, args[key]);
        // Otherwise an absent `toString` would arrive as a function.
        else if (key in object) Object.defineProperty(object, key, { writable: true, configurable: true });
      }
      for (const [key, injection] of parameter.injected ? Object.entries(parameter.injected) : []) {
        const value = inject(run, injection);
        if (value !== undefined) put(object, key, value);
      }
      values.push(object);
    }
  }
  return values;
}
