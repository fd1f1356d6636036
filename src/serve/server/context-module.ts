import { types } from "node:util";
import { nearest } from "../../../templates/runtime/nearest.js";
import { CannotRun } from "../../diagnostics/cannot-run.js";
import { isRecord } from "../../model/json.js";
import type { ServerSettings } from "./settings.js";

export interface ContextModule {
  /** The injected values that every call gets. */
  values: Record<string, unknown>;
  settings: ServerSettings;
}

/** A mistake in the module's `server` export. */
export const badSetting = (key: string, expected: string): CannotRun =>
  new CannotRun(`In the context module, ${key} is not usable.`, `Make it ${expected}.`);

/** Such a setting usually comes from an environment variable, so the fault is seldom in the module itself. */
export const unsetSetting = (key: string, expected: string): CannotRun =>
  new CannotRun(
    `In the context module, ${key} is not set.`,
    `It must be ${expected}. If it comes from an environment variable, set that.`,
  );

type Rule = [expected: string, fits: (value: unknown) => boolean];

const FUNCTION: Rule = ["a function", (value) => typeof value === "function"];
const OBJECT: Rule = ["an object", isRecord];
const TEXT: Rule = ["text", (value) => typeof value === "string" && value !== ""];
const TEXTS: Rule = ["a list of texts", (value) => Array.isArray(value) && value.every(TEXT[1])];
const upTo = (least: number, most: number): Rule => [
  `a whole number from ${least} to ${most}`,
  (value) => Number.isInteger(value) && Number(value) >= least && Number(value) <= most,
];

const SETTINGS: Record<keyof ServerSettings, Rule> = {
  context: FUNCTION,
  filter: ["a function that is not async", (value) => FUNCTION[1](value) && !types.isAsyncFunction(value)],
  options: OBJECT,
  auth: OBJECT,
  url: TEXT,
  allowedHosts: TEXTS,
  allowedOrigins: TEXTS,
  sessions: OBJECT,
  stateKey: TEXT,
  pageSize: upTo(1, 1_000_000),
};
const KEY_SET: Rule = ["a URL or a key set", (value) => TEXT[1](value) || isRecord(value)];
const JWT_AUTH = { issuer: TEXT, audience: TEXT, jwks: KEY_SET, scopes: TEXTS };
const CUSTOM_AUTH = { verify: FUNCTION, issuer: TEXT, scopes: TEXTS };
// A longer time would overflow the timer, which then fires at once.
const SESSIONS = { max: upTo(0, 1_000_000), idleMs: upTo(1, 2 ** 31 - 1) };

/** An unknown key is an error, as a misspelt `auth` would leave the server open. */
function check(value: unknown, label: string, rules: Record<string, Rule>): void {
  if (!isRecord(value)) throw badSetting(label, "an object");
  for (const [key, item] of Object.entries(value)) {
    const rule = Object.hasOwn(rules, key) ? rules[key] : undefined;
    if (!rule) {
      const [guess] = nearest(key, Object.keys(rules));
      const next = guess ? `Did you mean "${guess}"?` : `Use only: ${Object.keys(rules).join(", ")}.`;
      throw new CannotRun(`In the context module, ${label} has the unknown key "${key}".`, next);
    }
    if (item !== undefined && !rule[1](item)) throw badSetting(`${label}.${key}`, rule[0]);
  }
}

function checkSettings(given: unknown): ServerSettings {
  check(given, "server", SETTINGS);
  const settings = given as ServerSettings;
  if (settings.auth) check(settings.auth, "server.auth", "verify" in settings.auth ? CUSTOM_AUTH : JWT_AUTH);
  if (settings.sessions) check(settings.sessions, "server.sessions", SESSIONS);
  return settings;
}

/** Reads the exports of the user's context module. */
export async function readContextModule(exports: Record<string, unknown> = {}): Promise<ContextModule> {
  const { server = {}, ...named } = exports;
  const settings = checkSettings(server);
  const exported = "default" in named ? named["default"] : named;
  const values: unknown = await (typeof exported === "function" ? exported() : exported);
  if (typeof values === "object" && values !== null) return { values: values as Record<string, unknown>, settings };
  throw new CannotRun("The context module gives no object.", "Default-export one, or a function that returns one.");
}

/** A token check among the injected values would be taken for one of them, and the server would be open. */
export function refuseMisplacedAuth(values: Record<string, unknown>): void {
  const [auth, server] = [values["auth"], values["server"]];
  const isPlainSettings = (value: unknown) =>
    isRecord(value) &&
    ("jwks" in value || "verify" in value) &&
    Object.keys(value).every((key) => key in JWT_AUTH || key in CUSTOM_AUTH) &&
    Object.getPrototypeOf(value) === Object.prototype;
  if (isPlainSettings(auth) || (isRecord(server) && isPlainSettings(server["auth"]))) {
    throw new CannotRun(
      "The context module has a token check outside its `server` export, where it would check nothing.",
      "Write `export const server = { auth: … }`. If it is meant to be injected, give it another name.",
    );
  }
}

/** Likewise a filter, which would let every caller use every tool. `needs` are the paths that the tools inject. */
export function refuseMisplacedFilter(values: Record<string, unknown>, needs: readonly string[]): void {
  const holds = (key: string, value: unknown) =>
    typeof value === "function" && !needs.some((path) => path.split(".")[0] === key);
  const { server } = values;
  if (holds("filter", values["filter"]) || (isRecord(server) && holds("server", server["filter"]))) {
    throw new CannotRun(
      "The context module has a filter outside its `server` export, where it would hide nothing.",
      "Write `export const server = { filter }`. If it is something else, give it another name.",
    );
  }
}
