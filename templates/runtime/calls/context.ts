import type { CallContext } from "../types/context.js";
import { type Fields, hasOwn } from "../values.js";

/** The values that the runtime itself puts in every context. */
export const SUPPLIED: string[] = ["toolCallId", "signal", "progress"];

/** The members that the runtime itself reads. */
export const CONTEXT_MEMBERS: string[] = [
  "signal",
  "progress",
  "onPartial",
  "approve",
  "elicit",
  "onPending",
  "passThrough",
];

function holds(context: object, key: string | symbol): boolean {
  return key in Object.prototype ? hasOwn(context, key as string) : key in context;
}

/**
 * One context made of two, where `top` wins for each key that it holds. Nothing is copied or read ahead, as either
 * may be a class instance or have getters. A bound value that is `undefined` still wins, so it cannot be supplied
 * from elsewhere.
 */
export function overlay(top: object | undefined, bottom: object | undefined): CallContext | undefined {
  if (!top || !bottom || typeof bottom !== "object") return top ?? bottom;
  const has = (key: string | symbol) => holds(top, key) || holds(bottom, key);
  const get = (key: string | symbol): unknown => {
    const isOurs = CONTEXT_MEMBERS.includes(key as string);
    const owner = (
      holds(top, key) && !(isOurs && (top as Fields)[key as string] === undefined) ? top : bottom
    ) as Fields;
    const value = owner[key as string];
    // A method must see its own object, which may have private fields.
    return isOurs && typeof value === "function" ? value.bind(owner) : value;
  };
  return new Proxy(
    {},
    {
      get: (_, key) => get(key),
      has: (_, key) => has(key),
      set: (_, key, value) => !holds(top, key) && Reflect.set(bottom, key, value),
      ownKeys: () => [...new Set([...Object.keys(bottom), ...Object.keys(top)])],
      getOwnPropertyDescriptor: (_, key) =>
        has(key) ? { get: () => get(key), enumerable: true, configurable: true } : undefined,
    },
  );
}
