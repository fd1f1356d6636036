// From a function's parameters to the one object that a model sends.
import type { ts } from "ts-morph";
import { ENVELOPE } from "../../../templates/runtime/arguments/repair.js";
import type { Place } from "../../diagnostics/finding.js";
import type { Schema } from "../../model/schema.js";
import type { Parameter, Tool } from "../../model/tool.js";
import type { TagSink } from "../comments/interpret.js";
import type { ToolReader } from "../reader.js";
import type { CallParameter } from "../tools/signature.js";
import { createTypeReader } from "../types/index.js";
import { type Injected, type Input, isInjected } from "./inputs.js";
import { readInput } from "./nested.js";
import { type ParameterTag, reportUnused, use } from "./notes.js";
import { type ParameterUse, planAll, reportCollisions, valuesOf } from "./plans.js";
import { checkSupplied } from "./supplied.js";
import { withoutSchemaTypes } from "./whole-schema.js";

type Arguments = Pick<
  Tool,
  | "parameters"
  | "injected"
  | "injectedTypes"
  | "hidden"
  | "input"
  | "classes"
  | "fieldPlaces"
  | "schemas"
  | "hasShadowedMembers"
  | "forms"
>;

function parameterFor(plan: ParameterUse, isSent: (value: Input) => boolean): Parameter {
  if (plan.kind === "refused") return null;
  if (plan.kind === "whole") {
    const { value } = plan;
    if (isInjected(value)) return value.injection;
    return !isSent(value) ? null : plan.param.rest ? { rest: value.name } : value.name;
  }
  const values = valuesOf(plan);
  const fields =
    plan.kind === "schema"
      ? plan.value.keys
      : values.flatMap((value) => (!isInjected(value) && isSent(value) ? value.name : []));
  const injected = values.filter(isInjected).map(({ name, injection }) => [name, injection] as const);
  // The name is left out when it is one that the runtime unwraps anyway.
  const { name = "input" } = plan.param;
  return {
    ...(!ENVELOPE.test(name) && { name }),
    fields,
    ...(plan.kind === "schema" && { whole: true as const }),
    ...(injected.length > 0 && { injected: Object.fromEntries(injected) }),
  };
}

export function readArguments(
  params: readonly CallParameter[],
  notes: ParameterTag[],
  reader: ToolReader,
  sink: TagSink,
): Arguments {
  const types = createTypeReader(reader, "input");
  const sources = { reader, types, notes };
  const schemas = new Map<Input, Schema | undefined>();
  const schemaOf = (input: Input) => {
    if (!schemas.has(input)) schemas.set(input, readInput(input, sources));
    return schemas.get(input);
  };
  const plans = planAll(withoutSchemaTypes(params, notes, reader), sources, schemaOf);
  reportCollisions(plans, reader);

  const properties: [string, Schema][] = [];
  const required: string[] = [];
  const places: [string, Place][] = [];
  const injected: Injected[] = [];
  for (const plan of plans) {
    for (const value of valuesOf(plan)) {
      if (isInjected(value)) {
        injected.push(value);
        checkSupplied(value, reader);
        // Its type is never read, so what is said of its properties cannot be checked.
        use(notes.filter(({ path, docs }) => path[0] === value.name && !docs.injected));
        continue;
      }
      const schema = schemaOf(value);
      if (!schema) continue;
      properties.push([value.name, schema]);
      if (!value.optional) required.push(value.name);
      places.push([
        value.name,
        reader.placeOf(reader.isDependency(value.at.getSourceFile()) ? plan.param.at : value.at),
      ]);
    }
  }
  const judged = plans.find((plan) => plan.kind === "schema");
  const whole = judged && schemaOf(judged.value);
  for (const name of judged?.value.keys ?? []) places.push([name, reader.placeOf(judged?.param.at as ts.Node)]);
  const known = [
    ...(judged?.value.keys ?? []),
    ...params.flatMap(({ name }) => name ?? []),
    ...plans.flatMap(valuesOf).map(({ name }) => name),
  ];
  if (!plans.some(({ kind }) => kind === "refused")) reportUnused(notes, [...new Set(known)], sink);

  const forms = injected.flatMap(({ name, form }) => (form ? [[name, form] as const] : []));
  const root: Schema = {
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
  };
  return {
    parameters: plans.map((plan) => parameterFor(plan, (value) => schemaOf(value) !== undefined)),
    injected: Object.fromEntries(injected.map(({ name, injection }) => [name, injection.from])),
    injectedTypes: Object.fromEntries(
      injected.flatMap(({ injection, node }) => (node ? [[injection.from, node.getText().replace(/\s+/g, " ")]] : [])),
    ),
    hidden: [...types.hidden],
    ...types.finishArguments(whole?.judge ? whole : root),
    ...(types.classes.size > 0 && { classes: Object.fromEntries(types.classes) }),
    ...(forms.length > 0 && { forms: Object.fromEntries(forms) }),
    fieldPlaces: Object.fromEntries(places),
    ...(types.hasShadowedMembers() && { hasShadowedMembers: true }),
  };
}
