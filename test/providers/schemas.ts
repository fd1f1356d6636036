// Schemas that strain a provider's limits, and plain ajv to judge what is sent.

import { Ajv2020 } from "ajv/dist/2020.js";
import { object, ref, string } from "../support/schemas.js";

/** `count` fields of one schema, named `p0`, `p1` and so on, with `suffix` after each. */
export const fields = (count, schema, suffix = "") =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`p${index}${suffix}`, schema]));

export const nested = (depth) => object({ next: depth === 1 ? string : nested(depth - 1) });

/** Definitions that each use the next twice, and so double at every level when written out. */
export function doubling(levels) {
  const level = (index) => (index === levels ? string : object({ a: ref(`L${index + 1}`), b: ref(`L${index + 1}`) }));
  const $defs = Object.fromEntries(Array.from({ length: levels + 1 }, (_, index) => [`L${index}`, level(index)]));
  return object({ top: ref("L0") }, { $defs });
}

/** Every object within a value, itself included. */
export const objectsIn = (value) =>
  value !== null && typeof value === "object" ? [value, ...Object.values(value).flatMap(objectsIn)] : [];

export function frozen(value) {
  for (const one of objectsIn(value)) Object.freeze(one);
  return value;
}

const ajv = new Ajv2020({ strict: false, validateFormats: false, ownProperties: true });
export const accepts = (schema, value) => ajv.validate(schema, value);
export const isSchema = (schema) => ajv.validateSchema(schema);
