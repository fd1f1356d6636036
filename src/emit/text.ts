// Everything that a user wrote enters generated code through this file.

const IDENTIFIER = /^[A-Za-z_$][\w$]*$/;
const LINE_WIDTH = 100;

/** Code to be printed as it is within a literal. */
export class Code {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** A string literal that stays on one line, also inside a `//` comment. */
export function quote(text: string): string {
  return JSON.stringify(text).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
}

export const propertyKey = (name: string): string => (IDENTIFIER.test(name) ? name : quote(name));

/** Written plainly, `__proto__` would set the prototype, and `toString` would have its type taken from `Object`. */
const literalKey = (name: string) => (name in Object.prototype ? `[${quote(name)} as string]` : propertyKey(name));

export function member(object: string, name: string): string {
  return IDENTIFIER.test(name) ? `${object}.${name}` : `${object}[${quote(name)}]`;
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

/** JSON data, and `Code`, as an expression that is broken into lines where it is long. Undefined properties are left out. */
export function literal(value: unknown, indent = ""): string {
  if (typeof value === "string") return quote(value);
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Code) return value.text;
  const inner = `${indent}  `;
  const items: string[] = [];
  if (Array.isArray(value)) {
    for (const item of value) items.push(literal(item, inner));
    return block("[", items, "]", indent);
  }
  for (const key of Object.keys(value)) {
    const item = value[key as keyof typeof value];
    if (item !== undefined) items.push(`${literalKey(key)}: ${literal(item, inner)}`);
  }
  return block("{", items, "}", indent);
}

/** Items between brackets: on one line if they fit, else one to a line. */
export function block(open: string, items: string[], close: string, indent = ""): string {
  if (items.length === 0) return open + close;
  if (items.reduce((width, item) => width + item.length + 2, indent.length) > LINE_WIDTH) {
    return `${open}\n${indent}  ${items.join(`,\n${indent}  `)},\n${indent}${close}`;
  }
  return open === "{" ? `{ ${items.join(", ")} }` : open + items.join(", ") + close;
}
