// Runs top-level declarations one at a time, each only when something reads its name.
import { createRequire } from "node:module";
import { dirname } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import { isModuleNamespaceObject } from "node:util/types";
import { type Fields, remember } from "../../templates/runtime/values.js";
import { COMPUTED, type Effect, type Instability, type Link, type Unit } from "./job.js";
import { libraryOf } from "./libraries.js";

/** What one unit, or one request, used while it ran. */
export interface Usage {
  unit?: string;
  declaresSchema?: boolean;
  needs: Set<Usage>;
  instabilities: Instability[];
  files: string[];
  draws: number;
  packages: { specifier: string; from: string }[];
}

export const newUsage = (unit?: string): Usage => ({
  ...(unit !== undefined && { unit }),
  needs: new Set(),
  instabilities: [],
  files: [],
  draws: 0,
  packages: [],
});

/** Says which unit threw. */
export class UnitFailure {
  readonly unit: string;
  readonly cause: unknown;

  constructor(unit: string, cause: unknown) {
    this.unit = unit;
    this.cause = cause;
  }
}

interface Running {
  usage: Usage;
  isStarted?: true;
  values?: Fields;
  failure?: UnitFailure;
}

export const state: {
  units: Record<string, Unit>;
  /** What is running, innermost last. */
  stack: Usage[];
  /** A converter is at work, so a computed default must not run. */
  isConverting: boolean;
  /** A package is loading, so what is read now does not count against the schema. */
  isLoading: boolean;
} = { units: {}, stack: [], isConverting: false, isLoading: false };

const started = new Map<string, Running>();
const packages = new Map<string, unknown>();

/** Loads a package as an `import` in that file would, or else as `require` would. */
export function loadPackage(specifier: string, from: string): unknown {
  const key = `${dirname(from)} ${specifier}`;
  if (!packages.has(key)) {
    const require = createRequire(from);
    const { isLoading } = state;
    state.isLoading = true;
    try {
      packages.set(key, require(importedPath(specifier, from, require)));
    } finally {
      state.isLoading = isLoading;
    }
  }
  return packages.get(key);
}

function importedPath(specifier: string, from: string, require: NodeJS.Require): string {
  try {
    return require.resolve(fileURLToPath(import.meta.resolve(specifier, pathToFileURL(from).href)));
  } catch {
    return specifier;
  }
}

function exportOf(link: Extract<Link, { package: string }>): unknown {
  const { package: specifier, from, unit } = link;
  if (unit === undefined) state.stack.at(-1)?.packages.push({ specifier, from });
  const loaded = (unit === undefined ? loadPackage(specifier, from) : valuesOf(unit)["exports"]) as Fields;
  if (link.name === "*") return loaded;
  const isCommonJs = !isModuleNamespaceObject(loaded) && !loaded?.["__esModule"];
  return link.name === "default" && isCommonJs ? loaded : loaded[link.name];
}

export function follow(link: Link): unknown {
  if ("members" in link) return scopeOf(link.members, {});
  for (const unit of link.setup) runAside(unit);
  return "package" in link ? exportOf(link) : valuesOf(link.unit)[link.name];
}

function scopeOf(links: Record<string, Link>, scope: object): object {
  for (const [name, link] of Object.entries(links)) {
    const set = (value: unknown) => "unit" in link && link.unit && Reflect.set(valuesOf(link.unit), link.name, value);
    Object.defineProperty(scope, name, { get: () => follow(link), set, enumerable: true, configurable: true });
  }
  return scope;
}

/** A call beside a schema may have nothing to do with it, so its failure is only worth a warning. */
function runAside(id: string): void {
  const known = started.get(id);
  if (known) return void state.stack.at(-1)?.needs.add(known.usage);
  try {
    valuesOf(id);
  } catch (error) {
    const cause = error instanceof UnitFailure ? error.cause : error;
    started.get(id)?.usage.instabilities.push({ unit: id, did: `failed (${messageOf(cause)})` });
  }
}

export const messageOf = (error: unknown): string =>
  String((error as Error | undefined)?.message ?? error)
    .replace(/\nRequire stack:.*/s, "")
    .replace(/\s+/g, " ")
    .slice(0, 300);

/** A function that computes a default must not run while its schema is converted. */
const deferred = (value: unknown) =>
  typeof value !== "function" || libraryOf(value)
    ? value
    : (...values: unknown[]) => (state.isConverting ? COMPUTED : value(...values));

/** A program adds `.openapi()` once, often in a module that no schema imports. All that it gives us is a description. */
const openapi =
  (schema: Record<string, (...values: unknown[]) => unknown>) =>
  (...values: unknown[]) => {
    const { description } = Object(values.find((value) => typeof value === "object"));
    if (libraryOf(schema) !== "zod") return schema["openapi"]?.(...values);
    const described = (schema["openapi"]?.(...values) ?? schema) as typeof schema;
    return typeof description === "string" ? described["describe"]?.(description) : described;
  };

const lazyValues = new WeakSet<object>();

/** Gives a function that works out one member of the unit `id`, the first time that it is called. */
function lazy(id: string, work: () => unknown): () => unknown {
  const running: Running = { usage: newUsage(id) };
  const read = () => once(id, running, () => Object.assign(running, { values: { value: work() } }))["value"];
  lazyValues.add(read);
  return read;
}

/** Turns each lazy member of an object into a getter. */
function holder(object: object): object {
  for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(object))) {
    let get = value;
    const set = (given: unknown) => {
      get = () => given;
    };
    if (lazyValues.has(value)) Object.defineProperty(object, key, { get: () => get(), set });
  }
  return object;
}

function execute({ file, code, links }: Unit, running: Running): void {
  const folder = dirname(file);
  const given = {
    __proto__: null,
    __declare: (values: Fields) => Object.assign(running, { values }),
    __deferred: deferred,
    __openapi: openapi,
    __lazy: (work: () => unknown) => lazy(running.usage.unit as string, work),
    __holder: holder,
    __meta: { url: pathToFileURL(file).href, dirname: folder, filename: file, env: process.env },
    __dirname: folder,
    __filename: file,
    require: (specifier: string) =>
      follow(links[`require ${specifier}`] ?? { package: specifier, from: file, name: "*", setup: [] }),
  };
  // `with` makes each free name a getter, so a declaration that only a callback mentions never runs.
  new Function("__scope", `with (__scope) (function () { "use strict"; ${code}\n})();`)(scopeOf(links, given));
}

function valuesOf(id: string): Fields {
  const running = remember(started, id, (): Running => ({ usage: newUsage(id) }));
  return once(id, running, () => {
    const unit = state.units[id] as Unit;
    execute(unit, running);
    const values = running.values as Fields;
    for (const name of Object.keys(values)) {
      running.usage.declaresSchema ||= libraryOf(values[name]) !== undefined;
      applyEffects(
        values,
        name,
        unit.effects.filter((effect) => effect.name === name),
      );
    }
  });
}

function runEffect({ unit }: Effect): void {
  // A statement reads the value that it changes, and must not wait for itself.
  if (!state.stack.some((usage) => usage.unit === unit)) valuesOf(unit);
}

/** A statement that changes one property of a plain object, as `config.db = connect()` does, waits until that is read. */
function applyEffects(values: Fields, name: string, effects: Effect[]): void {
  const isPlain = () => Object.getPrototypeOf(values[name] ?? 0) === Object.prototype && !libraryOf(values[name]);
  const waiting: Effect[] = [];
  for (const effect of effects) {
    if (effect.member !== undefined && isPlain()) waiting.push(effect);
    else if (!effect.onlyTakes) [...waiting.splice(0), effect].forEach(runEffect);
    else if (libraryOf(values[name])) runAside(effect.unit);
  }
  if (waiting.length === 0) return;
  const object = values[name] as object;
  function changed(key?: unknown): object {
    for (const effect of waiting) if (key === undefined || effect.member === key) runEffect(effect);
    return object;
  }
  values[name] = new Proxy(object, {
    get: (_, key, proxy) => Reflect.get(changed(key), key, proxy),
    has: (_, key) => Reflect.has(changed(key), key),
    ownKeys: () => Reflect.ownKeys(changed()),
  });
}

/** Does `work`, which sets the values of `running`, unless it was done before. Either way, what is running needs it. */
function once(id: string, running: Running, work: () => void): Fields {
  state.stack.at(-1)?.needs.add(running.usage);
  if (!running.isStarted) {
    const { isConverting } = state;
    running.isStarted = true;
    state.isConverting = false;
    state.stack.push(running.usage);
    try {
      work();
    } catch (error) {
      running.failure = error instanceof UnitFailure ? error : new UnitFailure(id, error);
    } finally {
      state.stack.pop();
      state.isConverting = isConverting;
    }
  }
  if (running.failure) throw running.failure;
  if (!running.values) throw new ReferenceError("A declaration is used before it is complete");
  return running.values;
}
