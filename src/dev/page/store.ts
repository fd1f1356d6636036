import { useLayoutEffect, useReducer } from "preact/hooks";

/** A value that outlives components. */
export interface SharedValue<Value> {
  get(): Value;
  set(value: Value): void;
  listeners: Set<() => void>;
}

export function createStore<Value>(value: Value): SharedValue<Value> {
  const listeners = new Set<() => void>();
  return {
    listeners,
    get: () => value,
    set(next) {
      value = next;
      for (const listener of listeners) listener();
    },
  };
}

/** One that also outlives a reload, but not the tab, since what is typed may be secret. */
export function tabStore<Value>(key: string, initial: Value, kept = (value: Value) => value): SharedValue<Value> {
  const store = createStore<Value>(JSON.parse(sessionStorage.getItem(key) ?? "null") ?? initial);
  addEventListener("pagehide", () => sessionStorage.setItem(key, JSON.stringify(kept(store.get()))));
  return store;
}

export function useStore<Value>(store: SharedValue<Value>): Value {
  const [, render] = useReducer<number, void>((renders) => renders + 1, 0);
  const value = store.get();
  useLayoutEffect(() => {
    store.listeners.add(render);
    if (store.get() !== value) render();
    return () => void store.listeners.delete(render);
  }, [store]);
  return value;
}
