// Short ways to write the schemas that toolcast publishes.
import { compareTools } from "../../src/drift/index.js";

export const string = (limits = {}) => ({ type: "string", ...limits });
export const number = (limits = {}) => ({ type: "number", ...limits });
export const integer = (limits = {}) => ({ type: "integer", ...limits });
export const boolean = { type: "boolean" };
export const nothing = { type: "null" };
export const oneOf = (...values) => ({ type: typeof values[0], enum: values });
export const union = (...anyOf) => ({ anyOf });
export const list = (items, limits = {}) => ({ type: "array", items, ...limits });
export const tuple = (...prefixItems) => ({ type: "array", prefixItems, items: false, minItems: prefixItems.length });
export const record = (values, rest = {}) => ({ type: "object", additionalProperties: values, ...rest });
export const ref = (name) => ({ $ref: `#/$defs/${name}` });

/** A key that ends in `?` is optional. */
export function object(fields, rest = {}) {
  const required = Object.keys(fields).filter((key) => !key.endsWith("?"));
  const properties = Object.fromEntries(Object.entries(fields).map(([key, one]) => [key.replace(/\?$/, ""), one]));
  return { type: "object", properties, ...(required.length > 0 && { required }), additionalProperties: false, ...rest };
}

export const manifestTool = (parts = {}) => ({
  name: "book",
  description: "Book a seat.",
  file: "src/tools.ts",
  inputSchema: object({}),
  ...parts,
});

export const compare = (before, after) => compareTools([manifestTool(before)], [manifestTool(after)]);
export const compareInputs = (before, after) => compare({ inputSchema: before }, { inputSchema: after });
export const summary = (findings) => findings.map(({ code, path }) => (path ? `${code} ${path}` : code));
