// Decides what becomes of each parameter: one argument, the arguments that its properties are, or an injected value.
import { ts } from "ts-morph";
import { finding } from "../../diagnostics/finding.js";
import type { Schema } from "../../model/schema.js";
import type { Docs } from "../comments/docs.js";
import { docsOf } from "../comments/index.js";
import { unionMembers } from "../compiler.js";
import { namesMcpType } from "../mcp/parameters.js";
import type { ToolReader } from "../reader.js";
import type { CallParameter } from "../tools/signature.js";
import type { FlattenedField } from "../types/type-reader.js";
import {
  type ArgumentSources,
  destructuredKey,
  docsOfParam,
  flattenedProperties,
  type Injected,
  type Input,
  inventedName,
  isInjected,
  namesWhole,
  parameterOf,
  siteOf,
} from "./inputs.js";
import { asArguments } from "./whole-schema.js";

/** What becomes of one parameter. */
export type ParameterUse = { param: CallParameter } & (
  | { kind: "whole"; value: Input | Injected }
  | { kind: "flattened"; values: (Input | Injected)[] }
  /** One schema of another library describes all the arguments. */
  | { kind: "schema"; value: Input & { keys: string[] } }
  | { kind: "refused" }
);

export const valuesOf = (plan: ParameterUse) =>
  plan.kind === "whole" ? [plan.value] : plan.kind === "flattened" ? plan.values : [];

function flatten(
  param: CallParameter,
  name: string | undefined,
  all: Docs[],
  fields: FlattenedField[],
  sources: ArgumentSources,
): ParameterUse {
  // In `query: { query: string }`, a `@param query` describes the property, since the parameter is flattened away. The
  // property's own comment still wins.
  const namesake = fields.find((field) => field.name === name);
  if (namesake) namesake.docs = [...all, ...namesake.docs];
  const docs = namesake ? [] : all;
  for (const { hidden } of docs.filter((one) => one.hidden && !one.lenient)) {
    const message = `"${name ?? "This parameter"}" cannot be hidden, as its properties are the arguments.`;
    const next = "Hide each of its properties, or mark it @injected.";
    sources.reader.report(finding("misplaced-tag", { message, next, ...hidden }));
  }
  for (const tag of docs.flatMap((one) => [...one.constraints, ...(one.default?.apply ? [one.default] : [])])) {
    const message = `@${"keyword" in tag ? tag.keyword : "default"} cannot apply to "${name ?? "this parameter"}", an object whose properties are the arguments.`;
    sources.reader.report(
      finding("misplaced-tag", { message, next: "Write it on one of the properties.", ...tag.place }),
    );
  }
  // The type itself is never read, so this is the only chance to refuse a tag that stands on it.
  const type = sources.reader.checker.getNonNullableType(param.typeOf());
  for (const declaration of [type.aliasSymbol, type.symbol].flatMap((symbol) => symbol?.declarations ?? [])) {
    if (!ts.isTypeNode(declaration)) docsOf(declaration, sources.reader);
  }
  return { param, kind: "flattened", values: flattenedProperties(param, name, fields, sources) };
}

/** The type that `{ a } = {}` implies has no `a`, so the model could never send it. */
function reportUntyped(param: CallParameter, keys: (string | undefined)[], reader: ToolReader): void {
  const type = reader.checker.getNonNullableType(param.typeOf());
  for (const path of keys) {
    if (path === undefined || type.getProperty(path)) continue;
    const facts = { message: `\`${path}\` has no type.`, next: "Write the parameter's type.", path };
    reader.report(finding("implicit-any", { ...facts, ...reader.placeOf(param.at) }));
  }
}

function planDestructured(
  param: CallParameter,
  taken: string[],
  isAlone: boolean,
  sources: ArgumentSources,
): ParameterUse {
  const { reader, types, notes } = sources;
  const own = docsOfParam(param, undefined, sources);
  const isMarked = own.some(({ injected }) => injected);
  const keys =
    param.pattern && ts.isObjectBindingPattern(param.pattern) ? param.pattern.elements.map(destructuredKey) : undefined;
  const schemaKeys = keys && !isMarked && isAlone ? types.schemaKeysOf(siteOf(param, "", [])) : undefined;
  if (schemaKeys) {
    const name = inventedName(notes, [...taken, ...schemaKeys], (one) => namesWhole(one, param, notes)) ?? "input";
    const docs = docsOfParam(param, schemaKeys.includes(name) ? undefined : name, sources);
    return { param, kind: "whole", value: parameterOf(param, name, docs, sources) };
  }
  const fields = keys && !isMarked ? types.fieldsOf(siteOf(param, "", []), keys) : undefined;
  if (fields && !param.node) reportUntyped(param, keys ?? [], reader);
  taken.push(...(fields ?? []).map((field) => field.name));
  const name = inventedName(notes, taken, (one) => !fields || namesWhole(one, param, notes));
  if (name !== undefined) taken.push(name);
  const docs = docsOfParam(param, name, sources);
  if (fields && !docs.some(({ injected }) => injected)) return flatten(param, name, docs, fields, sources);

  const marking = own.findLast(({ injected }) => injected)?.injected;
  const known = name ?? (marking?.from || marking?.key || undefined);
  if (known !== undefined) return { param, kind: "whole", value: parameterOf(param, known, docs, sources) };
  // If the type cannot be read at all, that is reported instead.
  if (isMarked || types.read(siteOf(param, "input", docs))) {
    const why = isMarked ? "is injected" : "is no plain object, so it is one argument";
    const next = isMarked
      ? "Write `@injected from some.path`."
      : "Name it with `@param name`, or destructure it in the body.";
    const message = `This destructured parameter ${why}, but it has no name.`;
    reader.report(finding("unnamed-parameter", { message, next, ...reader.placeOf(param.at) }));
  }
  return { param, kind: "refused" };
}

/** The runtime supplies an `McpContext` whole, though the function may take it apart. */
const isMcpContext = (param: CallParameter): boolean =>
  namesMcpType(param.node) && !!param.typeOf().getProperty("~mcpContext");

const contextName = (param: CallParameter, taken: string[], { notes }: ArgumentSources): string =>
  inventedName(notes, taken, (name) => /^(?:mcp|context|ctx)/i.test(name) && namesWhole(name, param, notes)) ??
  "mcpContext";

export function planAll(
  params: readonly CallParameter[],
  sources: ArgumentSources,
  schemaOf: (input: Input) => Schema | undefined,
): ParameterUse[] {
  const taken = params.flatMap(({ name }) => name ?? []);
  // Named parameters go first, as a note that could mean either one of them or a property means the parameter.
  const named = params.map((param): ParameterUse | undefined => {
    const name = param.name ?? (isMcpContext(param) ? contextName(param, taken, sources) : undefined);
    if (name === undefined) return undefined;
    return { param, kind: "whole", value: parameterOf(param, name, docsOfParam(param, name, sources), sources) };
  });
  const isAlone = named.filter((plan) => plan?.kind !== "whole" || !isInjected(plan.value)).length === 1;
  const plans = params.map((param, index) => named[index] ?? planDestructured(param, taken, isAlone, sources));
  for (const plan of plans) settleRest(plan, sources.reader);

  const inputs = plans.flatMap((plan) => valuesOf(plan).flatMap((value) => (isInjected(value) ? [] : { plan, value })));
  const isWhole = ({ plan }: (typeof inputs)[number]) => plan.kind === "whole" && !plan.param.rest;
  // The model never sees an optional parameter that is left out, such as a callback.
  const required = inputs.filter(({ value }) => !value.optional);
  if (required.length > 1) return plans;
  const isShown = ({ value }: (typeof inputs)[number]) => !value.docs.some(({ hidden }) => hidden);
  const fields = new Map(
    inputs
      .filter(isWhole)
      .filter(isShown)
      .map(({ value }) => [value, sources.types.fieldsOf(value)]),
  );
  const [only, ...others] = inputs.filter(({ value }) => fields.get(value) || !value.optional || schemaOf(value));
  const whole =
    only &&
    others.length === 0 &&
    fields.has(only.value) &&
    asArguments(only.value, fields.get(only.value), [only.plan.param, params], sources);
  if (whole) return plans.with(plans.indexOf(only.plan), { param: only.plan.param, kind: "schema", value: whole });
  const own = only && others.length === 0 ? fields.get(only.value) : undefined;
  if (!only || !own) return plans;
  return plans.with(plans.indexOf(only.plan), flatten(only.plan.param, only.value.name, only.value.docs, own, sources));
}

/** A rest parameter may be left out, unless it is a tuple that needs items. */
function settleRest(plan: ParameterUse, reader: ToolReader): void {
  if (plan.kind !== "whole" || !plan.param.rest) return;
  const { value } = plan;
  if (isInjected(value)) {
    const message = `"${value.name}" is a rest parameter, which cannot be injected.`;
    reader.report(
      finding("invalid-injection", { message, next: "Make it an array parameter.", ...reader.placeOf(value.at) }),
    );
    return;
  }

  value.optional = unionMembers(value.type).some(
    (one) => !reader.checker.isTupleType(one) || (one as ts.TupleTypeReference).target.minLength === 0,
  );
}

export function reportCollisions(plans: readonly ParameterUse[], reader: ToolReader): void {
  const seen = new Map<string, Input | Injected>();
  for (const plan of plans) {
    for (const value of valuesOf(plan)) {
      const first = seen.get(value.name);
      seen.set(value.name, value);
      if (!first || (isInjected(first) && isInjected(value) && first.injection.from === value.injection.from)) continue;
      const message = `"${value.name}" names two things among this function's parameters and their flattened properties.`;
      const facts = { message, next: "Rename one of them.", path: value.name };
      reader.report(finding("argument-collision", { ...facts, ...reader.placeOf(plan.param.at) }));
    }
  }
}
