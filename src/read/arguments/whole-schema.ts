// A parameter whose type is wholly one schema. It needs no type from the checker, and its object is the arguments.
import { ts } from "ts-morph";
import type { Reader } from "../reader.js";
import type { Schemas } from "../schemas/index.js";
import type { CallParameter } from "../tools/signature.js";
import type { FlattenedField } from "../types/type-reader.js";
import type { ArgumentSources, Input } from "./inputs.js";
import { type ParameterTag, paramKey } from "./notes.js";

/** Whether loading can pass over this node of a signature. If that proves wrong, a name is unresolved and more is loaded. */
export function needsNoType(schemas: Schemas, node: ts.Node): boolean {
  // An inferred result may depend on the parameter's type.
  if (!ts.isParameter(node) || !node.parent.type) return false;
  const isOwnSchema = schemas.wholeAt(node.type)?.hasComments === false;
  return isOwnSchema && !node.initializer && (ts.isIdentifier(node.name) || node.parent.parameters.length === 1);
}

/** An injected property, or an initializer that gives some properties values, has the object taken apart. */
function isTakenApart(param: CallParameter, params: readonly CallParameter[], notes: readonly ParameterTag[]): boolean {
  const { initializer } = param;
  if (initializer && !(ts.isObjectLiteralExpression(initializer) && initializer.properties.length === 0)) return true;
  const isParameter = ({ path: [first, inner] }: ParameterTag) =>
    params.some((one) => (one.name === first || paramKey(one) === first) && (one !== param || inner === undefined));
  return notes.some((note) => note.docs.injected && !isParameter(note));
}

/** The parameters, where those that are wholly one schema have the type `unknown`, which the type reader takes as a sign. */
export function withoutSchemaTypes(
  params: readonly CallParameter[],
  notes: readonly ParameterTag[],
  reader: Reader,
): CallParameter[] {
  const isMarked = ({ name }: CallParameter) =>
    notes.some(({ path, docs }) => docs.injected && path.join(".") === name);
  return params.map((param) => {
    const isUntyped =
      reader.schemas.wholeAt(param.node)?.hasComments === false &&
      (param.inheritedNodes ?? []).every((node) => node.getText() === param.node?.getText()) &&
      !param.rest &&
      (param.name !== undefined || params.every((other) => other === param || isMarked(other))) &&
      !isTakenApart(param, params, notes);
    return isUntyped ? { ...param, typeOf: () => reader.checker.getUnknownType() } : param;
  });
}

/**
 * The only parameter that a model sends, as the arguments themselves, if it is wholly one object schema.
 * `fields` are its properties, if its type was read.
 */
export function asArguments(
  input: Input,
  fields: FlattenedField[] | undefined,
  [param, params]: [CallParameter, readonly CallParameter[]],
  { types, notes }: ArgumentSources,
): (Input & { keys: string[] }) | undefined {
  if (isTakenApart(param, params, notes) || fields?.some(({ docs }) => docs.some(({ injected }) => injected)))
    return undefined;
  const keys = types.schemaKeysOf(input);
  if (!keys) return undefined;
  // A note may name a property with or without the parameter's own name. In `query: { query: … }` it means the property.
  const isNamesake = keys.includes(input.name);
  const bare = notes.filter(
    ({ path, used }) => keys.includes(path[0] ?? "") && (!used || (isNamesake && path.length === 1)),
  );
  const inner = [...input.inner, ...bare.map((note) => ({ note, path: note.path }))];
  const docs = isNamesake ? [] : input.docs.map(({ description: _, default: _default, ...rest }) => rest);
  return { ...input, docs, inner, optional: false, keys };
}
