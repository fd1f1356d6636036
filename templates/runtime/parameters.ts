import type { Run, Runnable } from "./runnable.js";
import { type Fields, hasOwn, put, read } from "./values.js";

/** What the function is called with: the valid arguments in their places, and the injected values in theirs. */
export function parametersOf({ parameters, uses }: Runnable, args: Fields, run: Run): unknown[] {
  const values: unknown[] = [];
  for (const parameter of parameters) {
    if (typeof parameter === "string") values.push(hasOwn(args, parameter) ? args[parameter] : undefined);
    else if (!parameter) values.push(undefined);
    else if ("from" in parameter) values.push(uses.injection.value(run, parameter));
    else if ("rest" in parameter) for (const item of (read(args, parameter.rest) ?? []) as unknown[]) values.push(item);
    else {
      const object: Fields = {};
      for (const key of parameter.fields) {
        if (hasOwn(args, key)) put(object, key, args[key]);
        // Otherwise an absent `toString` would arrive as a function.
        else if (key in object) Object.defineProperty(object, key, { writable: true, configurable: true });
      }
      for (const [key, injection] of parameter.injected ? Object.entries(parameter.injected) : []) {
        const value = uses.injection.value(run, injection);
        if (value !== undefined) put(object, key, value);
      }
      values.push(object);
    }
  }
  return values;
}
