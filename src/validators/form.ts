// Nodes differ mostly in their names, numbers and children. Without those there are few forms, and ajv compiles each once.

import type { SchemaObject } from "ajv";
import { CONSTRAINT_KEYWORDS, CONSTRAINTS } from "../model/constraints.js";
import { nativeCheck } from "./keywords.js";
import type { ShapeNode } from "./nodes.js";

/**
 * ajv needs a number for each limit, so it is given a placeholder, which `withLimits` replaces. ajv's own code holds no
 * number so large.
 */
const FIRST_BLANK = 900_000_000;
const BLANK = /\b9\d{8}\b/g;

/** What ajv compiles for a node: draft 7 with our keywords. It holds no text and no number of the user's. */
export function formOf({ keywords }: ShapeNode): SchemaObject {
  const { type, anyOf, properties, additionalProperties, propertyNames, prefixItems, items, native } = keywords;
  const form: SchemaObject = { ...(type && { type }) };
  let blanks = 0;
  for (const keyword of CONSTRAINT_KEYWORDS) {
    const value = keywords[keyword];
    if (value === undefined || value === false) continue;
    form[keyword] = CONSTRAINTS[keyword].test ? true : typeof value === "number" ? FIRST_BLANK + blanks++ : value;
  }
  if (keywords.enum) form.listed = true;
  if (anyOf) form.members = true;
  if (type === "integer") form.safeInteger = true;
  if (type === "number") form.noted = true;
  if (propertyNames) form.propertyNames = { passes: ["propertyNames"] };
  if (properties || additionalProperties !== undefined) form.fields = true;

  if (prefixItems?.length) {
    form.items = prefixItems.map((_, index) => ({ passes: ["prefixItems", index] }));
    form.additionalItems = items ? { passes: ["items"] } : false;
  } else if (items) form.eachItem = true;
  else if (items === false) form.items = false;
  const helper = native && nativeCheck(native);
  if (helper) form.native = helper;
  if (native === "Map" && type === "array") form.distinctKeys = true;
  return form;
}

/** A form's code, made to read each limit from the shape that it checks. */
export function withLimits(form: SchemaObject, code: string): string {
  return code.replace(BLANK, (blank) => `shape.${Object.keys(form).find((keyword) => form[keyword] === +blank)}`);
}
