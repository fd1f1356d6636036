// Short ways to write schemas.
export const string = { type: "string" };
export const number = { type: "number" };
export const integer = { type: "integer" };
export const boolean = { type: "boolean" };
export const nothing = { type: "null" };
export const date = { type: "string", format: "date-time", native: "Date" };
export const url = { type: "string", format: "uri", native: "URL" };
export const bigint = { type: "string", pattern: "^-?[0-9]+$", native: "bigint" };
export const bytes = {
  type: "string",
  pattern: "^(?:[A-Za-z0-9+/]{2}[A-Za-z0-9+/]{2})*(?:[A-Za-z0-9+/]{2}(?:==|[A-Za-z0-9+/]=?)?)?$",
  native: "Uint8Array",
};
export const oneOf = (...values) => ({ type: typeof values[0], enum: values });
export const union = (...anyOf) => ({ anyOf });
export const array = (items, rest = {}) => ({ type: "array", items, ...rest });
export const tuple = (...prefixItems) => ({ type: "array", prefixItems, items: false, minItems: prefixItems.length });
export const record = (values, rest = {}) => ({ type: "object", additionalProperties: values, ...rest });
export const set = (items) => array(items, { uniqueItems: true, native: "Set" });
export const map = (keys, values) =>
  keys === string ? record(values, { native: "Map" }) : array(tuple(keys, values), { native: "Map" });
export const ref = (name, rest = {}) => ({ $ref: `#/$defs/${name}`, ...rest });

/** A closed object. A key that ends in `?` is optional. */
export function object(fields, rest = {}) {
  const properties = Object.fromEntries(Object.entries(fields).map(([key, type]) => [key.replace(/\?$/, ""), type]));
  const required = Object.keys(fields).filter((key) => !key.endsWith("?"));
  return { type: "object", properties, ...(required.length > 0 && { required }), additionalProperties: false, ...rest };
}
