import { nearest } from "../../templates/runtime/nearest.js";
import { CannotRun } from "../diagnostics/cannot-run.js";
import { LINT_CODES } from "../diagnostics/codes/lint.js";
import { isRecord } from "../model/json.js";
import { TARGETS } from "../targets/names.js";
import type { Config } from "./config.js";
import { RETIRED_RULES } from "./config.js";
import { parseJsonc } from "./jsonc.js";

/** What a config file may hold. Its paths are relative to its own folder. */
export type ConfigFile = {
  [Key in Exclude<keyof Config, "root" | "file" | "isIncludeRecorded">]?: NonNullable<Config[Key]>;
};

/** Gives the checked value, or throws with `label` naming where it came from. */
type ValueCheck = (value: unknown, label: string) => unknown;

function expecting(kind: string, fits: (value: unknown) => boolean): ValueCheck {
  return (value, label) => {
    if (fits(value)) return value;
    throw new CannotRun(`${label} is ${JSON.stringify(value)}.`, `Make it ${kind}.`);
  };
}

const path = expecting("a path in quotes", (value) => typeof value === "string" && value.trim() !== "");
const text = expecting("text in quotes", (value) => typeof value === "string");
const list = expecting("a list in square brackets", Array.isArray);
const object = expecting("an object", isRecord);

/** The choice that `value` spells, in any letter case. */
export function oneOf<Choice extends string>(choices: readonly Choice[], value: unknown, label: string): Choice {
  const word = typeof value === "string" ? value.toLowerCase() : "";
  const choice = choices.find((one) => one.toLowerCase() === word);
  if (choice !== undefined) return choice;
  const [guess] = nearest(word, choices);
  const next = `${guess ? `Did you mean "${guess}"? ` : ""}Use one of: ${choices.join(", ")}.`;
  throw new CannotRun(`${label} cannot be ${JSON.stringify(value)}.`, next);
}

const choice =
  (...choices: string[]): ValueCheck =>
  (value, label) =>
    oneOf(choices, value, label);

const listOf =
  (rule: ValueCheck): ValueCheck =>
  (value, label) =>
    (list(value, label) as unknown[]).map((item) => rule(item, `An item of ${label}`));

function recordOf(rules: Record<string, ValueCheck>, value: unknown, label: string): Record<string, unknown> {
  const checked: Record<string, unknown> = {};
  for (const [written, item] of Object.entries(object(value, label) as object)) {
    const key = oneOf(Object.keys(rules), written, `A key of ${label}`);
    if (key in checked) throw new CannotRun(`${label} has "${key}" twice.`, "Keep one.");
    checked[key] = rules[key]?.(item, `"${key}" in ${label}`);
  }
  return checked;
}

const severity = choice("error", "warning", "info", "off");

function mcpb(value: unknown, label: string): unknown {
  const { env = {}, args = [], icon = "." } = object(value, label) as Record<string, unknown>;
  listOf(text)(Object.values(object(env, `"env" in ${label}`) as object), `"env" in ${label}`);
  listOf(text)(args, `"args" in ${label}`);
  path(icon, `"icon" in ${label}`);
  return value;
}

const SERVER_RULES = { name: text, version: text, title: text, instructions: text, context: path, mcpb };

export const CONFIG_RULES: Record<keyof ConfigFile | "$schema", ValueCheck> = {
  $schema: path,
  include: listOf(path),
  exclude: listOf(path),
  out: path,
  tsconfig: path,
  all: expecting("true or false", (value) => typeof value === "boolean"),
  targets: listOf(choice(...TARGETS)),
  naming: choice("preserve", "snake_case"),
  importExtension: choice(".js", ".ts", "none"),
  lint: (value, label) =>
    recordOf(
      Object.fromEntries([...Object.keys(LINT_CODES), ...RETIRED_RULES].map((id) => [id, severity])),
      value,
      label,
    ),
  server: (value, label) => recordOf(SERVER_RULES, value, label),
};

const reference: ValueCheck = (value, label) =>
  path((object(value, label) as { path?: unknown }).path, `${label} has a path that`);
const TSCONFIG_LISTS = { files: text, include: text, exclude: text, references: reference };

/** Checks the syntax of a tsconfig, and the lists that say which files it has. The rest is the compiler's. */
export function checkTsconfig(source: string, label: string): void {
  const written = object(parseJsonc(source, label), label) as Record<string, unknown>;
  for (const [key, rule] of Object.entries(TSCONFIG_LISTS)) listOf(rule)(written[key] ?? [], `"${key}" in ${label}`);
}

export function parseConfigFile(source: string, label: string): ConfigFile {
  return recordOf(CONFIG_RULES, parseJsonc(source, label), label) as ConfigFile;
}
