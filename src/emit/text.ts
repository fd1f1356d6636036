// Everything that a user wrote enters generated code through this file.
import { isIdentifier } from "../../templates/targets/code/type-text.js";
import { quote } from "../model/json.js";

export { quote };

const LINE_WIDTH = 100;

/** Code to be printed as it is within a literal. */
export class RawCode {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

export const propertyKey = (name: string): string => (isIdentifier(name) ? name : quote(name));

/** Written plainly, `__proto__` would set the prototype, and `toString` would have its type taken from `Object`. */
const literalKey = (name: string) => (name in Object.prototype ? `[${quote(name)} as string]` : propertyKey(name));

export function member(object: string, name: string): string {
  return isIdentifier(name) ? `${object}.${name}` : `${object}[${quote(name)}]`;
}

/** Each `@` is escaped, since compilers and bundlers obey tags such as `@internal`. */
export function docComment(text: string): string {
  const lines = text
    .replaceAll("*/", "*\\/")
    .replace(/@(?=\w)/g, "\\@")
    .split(/\r\n?|[\n\u2028\u2029]/);
  if (lines.length === 1) return `/** ${lines[0]} */\n`;
  return `/**\n${lines.map((line) => `${` * ${line}`.trimEnd()}\n`).join("")} */\n`;
}

/** JSON data, and `RawCode`, as an expression that is broken into lines where it is long. Undefined properties are left out. */
export function literal(value: unknown, indent = ""): string {
  if (typeof value === "string") return quote(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof RawCode) return value.text;
  const inner = `${indent}  `;
  if (!Array.isArray(value)) return block("{", membersCode(value, inner), "}", indent);
  return block(
    "[",
    value.map((item) => literal(item, inner)),
    "]",
    indent,
  );
}

/** The members of an object's literal. */
export function membersCode(value: object, indent: string): string[] {
  const items: string[] = [];
  for (const key of Object.keys(value)) {
    const item = value[key as keyof typeof value];
    if (item !== undefined) items.push(`${literalKey(key)}: ${literal(item, indent)}`);
  }
  return items;
}

/**
 * A schema with a line for each property. Its structure decides where lines break, and not its width, so that a
 * changed constraint changes one line.
 */
export function schemaLiteral(schema: object, indent: string): string {
  /** How many objects have been broken into lines so far. Whatever holds one is broken too. */
  let broken = 0;
  function print(value: unknown, outer: string, isBroken: boolean): string {
    if (typeof value !== "object" || value === null) return literal(value);
    const inner = `${outer}  `;
    const isList = Array.isArray(value);
    const items: string[] = [];
    const before = broken;
    for (const key of Object.keys(value)) {
      const item = value[key as keyof typeof value];
      if (item === undefined) continue;
      const text = print(item, inner, key === "properties" || key === "$defs");
      items.push(isList ? text : `${literalKey(key)}: ${text}`);
    }
    if (isBroken && items.length > 0) broken++;
    return bracketed(isList ? "[" : "{", items, isList ? "]" : "}", outer, broken > before);
  }
  return print(schema, indent, false);
}

/** Items between brackets: on one line if they fit, else one to a line. */
export function block(open: string, items: string[], close: string, indent = ""): string {
  const width = items.reduce((sum, item) => sum + item.length + 2, indent.length);
  return bracketed(open, items, close, indent, width > LINE_WIDTH);
}

function bracketed(open: string, items: string[], close: string, indent: string, isBroken: boolean): string {
  if (items.length === 0) return open + close;
  if (isBroken) return `${open}\n${indent}  ${items.join(`,\n${indent}  `)},\n${indent}${close}`;
  return open === "{" ? `{ ${items.join(", ")} }` : open + items.join(", ") + close;
}
