// Tools as wrappers would describe them, with the real validators and without the compiler.
import { dereference } from "../../src/model/schema.js";
import { shapeOf } from "../../src/validators/live.js";
import { createRegistry } from "../../templates/runtime/registry.js";
import { createTool } from "../../templates/runtime/tool.js";
import { mapChildren } from "../../templates/runtime/walk.js";

export const string = { type: "string" };
export const number = { type: "number" };
export const integer = { type: "integer" };
export const boolean = { type: "boolean" };
export const nothing = { type: "null" };
export const date = { type: "string", format: "date-time", native: "Date" };
export const url = { type: "string", format: "uri", native: "URL" };
export const bigint = { type: "string", pattern: "^-?[0-9]+$", native: "bigint" };
export const bytes = { type: "string", pattern: "^[A-Za-z0-9+/]*={0,2}$", native: "Uint8Array" };
export const literal = (...values) => ({ type: typeof values[0], enum: values });
export const union = (...anyOf) => ({ anyOf });
export const array = (items, rest = {}) => ({ type: "array", items, ...rest });
export const tuple = (...prefixItems) => ({ type: "array", prefixItems, items: false, minItems: prefixItems.length });
export const record = (values, rest = {}) => ({ type: "object", additionalProperties: values, ...rest });
export const set = (items) => array(items, { uniqueItems: true, native: "Set" });
export const map = (keys, values) =>
  keys === string ? record(values, { native: "Map" }) : array(tuple(keys, values), { native: "Map" });
export const ref = (name) => ({ $ref: `#/$defs/${name}` });

/** A key that ends in `?` is optional. */
export function object(fields, rest = {}) {
  const properties = Object.fromEntries(Object.entries(fields).map(([key, type]) => [key.replace(/\?$/, ""), type]));
  const required = Object.keys(fields).filter((key) => !key.endsWith("?"));
  return { type: "object", properties, ...(required.length > 0 && { required }), additionalProperties: false, ...rest };
}

function outputShape(root) {
  const targets = new Map();
  function convert(schema) {
    if (!schema.$ref) return mapChildren(schema, convert);
    return {
      ref() {
        if (!targets.has(schema.$ref)) targets.set(schema.$ref, convert(dereference(schema, root.$defs)));
        return targets.get(schema.$ref);
      },
    };
  }
  return convert(root);
}

export function specOf(fields, func = (args) => args, { $defs, output, ...rest } = {}) {
  const inputSchema = object(fields, $defs && { $defs });
  return {
    name: "probe",
    description: "A tool under test.",
    inputSchema: () => inputSchema,
    input: shapeOf(inputSchema),
    parameters: [{ fields: Object.keys(inputSchema.properties) }],
    func: () => func,
    ...(output && { output: outputShape(output) }),
    ...rest,
  };
}

export const toolOf = (...description) => createTool(specOf(...description));

/** Calls one tool through a registry, and keeps what `onError` is given in `logged`. */
export function callerOf(tool, options = {}) {
  const logged = [];
  const registry = createRegistry([tool], { onError: (error) => logged.push(error), ...options });
  const call = (args, context, more) => registry.execute({ id: "c1", name: tool.name, args, ...more }, context);
  return Object.assign(call, { logged });
}

export const lines = (message) => message.error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`);
export const never = () => new Promise(() => {});
export function fail(error = new Error("hunter2")) {
  throw error;
}
