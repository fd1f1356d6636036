// A zod schema as a TypeScript type with tags, where those accept and show exactly the same.
import { Node } from "ts-morph";
import { propertyKey } from "../emit/text.js";
import { constantOf, constantValue, type Inlined, literalMembersOf } from "./constants.js";
import { isZod, versionAt } from "./packages.js";
import { bare, originOf, topStatement, usesOf } from "./syntax.js";
import { asLineComments, commentsIn, exactDocComment, type Style } from "./text.js";

interface PlainTypeContext {
  style: Style;
  inlined: Inlined;
  /** The positions of the comments that went into the type. */
  placed: Set<number>;
  /** Whether shared constants are written out too. A result's type has no other way to keep their descriptions. */
  inlinesAll: boolean;
}

interface Plain {
  kind: string;
  type: string;
  tags: string[];
  description?: string;
  optional?: boolean;
  /** The default, as JSON. */
  fallback?: string;
  /** Those of an object's properties. */
  defaults?: Map<string, string>;
}

const BOUNDS: Record<string, Record<string, string[]>> = {
  string: { min: ["minLength"], max: ["maxLength"], length: ["minLength", "maxLength"] },
  array: { min: ["minItems"], max: ["maxItems"], length: ["minItems", "maxItems"] },
  number: {
    min: ["minimum"],
    gte: ["minimum"],
    max: ["maximum"],
    lte: ["maximum"],
    gt: ["exclusiveMinimum"],
    lt: ["exclusiveMaximum"],
  },
};
const SIGNS: Record<string, string> = {
  int: "@integer",
  positive: "@exclusiveMinimum 0",
  nonnegative: "@minimum 0",
  negative: "@exclusiveMaximum 0",
  nonpositive: "@maximum 0",
};
/** With none of these, a pattern means the same under the `u` flag that toolcast adds. */
const DEPENDS_ON_FLAG = /(?<!\\)\.|\[\^|\\[SWDBpPu]|[^!-~]|@/;

/** A schema or a number that other code shares keeps its name, so only a constant of this one place is written out. */
function written(given: Node, { inlined, inlinesAll }: PlainTypeContext): Node {
  const node = bare(given);
  const constant = constantOf(node);
  if (!constant) return node;
  const isLocal = topStatement(constant) !== constant.getVariableStatement();
  const isShared = constant.isExported() || (!isLocal && usesOf(constant, constant.getName()).length > 1);
  if (isShared && !inlinesAll) return node;
  inlined.add(constant);
  return bare(constant.getInitializerOrThrow());
}

function literalAt(node: Node | undefined, context: PlainTypeContext) {
  const value = node && written(node, context);
  const isNamed = Node.isIdentifier(value) || Node.isPropertyAccessExpression(value);
  return value && !isNamed ? constantValue(value, context.inlined) : undefined;
}

const isBare = (part: Plain | undefined): part is Plain =>
  part !== undefined && part.tags.length === 0 && !part.description && !part.optional && !part.fallback;

function objectOf(shape: Node, context: PlainTypeContext): Plain | undefined {
  const { indent, end } = context.style;
  const literal = written(shape, context);
  if (!Node.isObjectLiteralExpression(literal) || literal.getProperties().some(Node.isSpreadAssignment))
    return undefined;
  const members = literalMembersOf(literal, context.inlined);
  if (!members) return undefined;
  const lines: string[] = [];
  const defaults = new Map<string, string>();
  for (const [key, value] of members) {
    const part = plainOf(value, context);
    const doc =
      part &&
      exactDocComment(part.description ?? "", [...part.tags, ...(part.fallback ? [`@default ${part.fallback}`] : [])]);
    if (!part || !doc) return undefined;
    const property = value.getParentOrThrow();
    const after = property.getNextSibling()?.getText() === "," ? property.getNextSibling() : property;
    const trailing = (after?.getTrailingCommentRanges() ?? []).map((one) => [one.getPos(), one.getText()] as const);
    for (const [position, comment] of [...commentsIn(property), ...trailing]) {
      if (!context.placed.has(position)) lines.push(...asLineComments(comment));
      context.placed.add(position);
    }
    if (part.fallback) defaults.set(key, part.fallback);
    const mark = part.optional || part.fallback ? "?" : "";
    lines.push(...doc, ...`${propertyKey(key)}${mark}: ${part.type}${end}`.split("\n"));
  }
  const type = lines.length > 0 ? `{\n${lines.map((line) => indent + line).join("\n")}\n}` : "Record<string, never>";
  return { kind: "object", type, tags: [], defaults };
}

function created(name: string, args: Node[], context: PlainTypeContext): Plain | undefined {
  const [first, second] = args;
  const plain = (type: string, kind = "other"): Plain => ({ kind, type, tags: [] });
  const literal = (value: unknown) => (typeof value === "string" ? context.style.quote(value) : String(value));
  if (!first) {
    if (name === "int") return { ...plain("number", "number"), tags: ["@integer"] };
    return /^(?:string|number|boolean|null)$/.test(name) ? plain(name, name) : undefined;
  }
  if (name === "record" && args.length <= 2) {
    const [key, value] = [second ? plainOf(first, context) : plain("string"), plainOf(second ?? first, context)];
    return isBare(key) && key.type === "string" && isBare(value) ? plain(`Record<string, ${value.type}>`) : undefined;
  }
  if (second) return undefined;
  if (name === "object" || name === "strictObject") return objectOf(first, context);
  if (name === "array") return listOf(plainOf(first, context));
  if (name === "union") {
    const members = Node.isArrayLiteralExpression(first) ? first.getElements().map((one) => plainOf(one, context)) : [];
    // Of objects, zod takes the first that fits and strips the rest, which no type says.
    const isExact = members.length > 0 && members.every((one) => isBare(one) && !one.type.includes("{"));
    return isExact ? plain(members.map((one) => one?.type).join(" | ")) : undefined;
  }
  const value = literalAt(first, context);
  if (name === "enum" && Array.isArray(value) && value.length > 0) return plain(value.map(literal).join(" | "));
  return name === "literal" && value !== undefined && typeof value !== "object" ? plain(literal(value)) : undefined;
}

function listOf(item: Plain | undefined): Plain | undefined {
  if (!isBare(item)) return undefined;
  return { kind: "array", type: /^\w+$/.test(item.type) ? `${item.type}[]` : `Array<${item.type}>`, tags: [] };
}

/** Before 4.6, zod counts a text in UTF-16 units, where JSON Schema counts characters. */
function countsCharacters(method: Node): boolean {
  const [major, minor] = versionAt(method.getSourceFile().getFilePath());
  return !method.getSourceFile().getFilePath().includes("/v3/") && (major > 4 || (major === 4 && minor >= 6));
}

function constraintTags(base: Plain, name: string, args: Node[], method: Node, context: PlainTypeContext) {
  const [first] = args;
  if (!first) return base.kind === "number" && SIGNS[name] ? [SIGNS[name]] : undefined;
  if (name === "regex" && Node.isRegularExpressionLiteral(first)) {
    const { source, flags } = first.getLiteralValue();
    return flags === "" && !DEPENDS_ON_FLAG.test(source) && !source.includes("*/") ? [`@pattern ${source}`] : undefined;
  }
  const bound = literalAt(first, context);
  if (typeof bound !== "number") return undefined;
  if (base.kind === "string" && !(name === "min" && bound <= 1) && !countsCharacters(method)) return undefined;
  return BOUNDS[base.kind]?.[name]?.map((tag) => `@${tag} ${bound}`);
}

function changed(base: Plain, name: string, args: Node[], method: Node, context: PlainTypeContext): Plain | undefined {
  const [first] = args;
  // A second argument is a message of the author's, which no tag holds.
  if (args.length > 1) return undefined;
  if (name === "describe") {
    const description = first && constantValue(first, context.inlined);
    return typeof description === "string" ? { ...base, description } : undefined;
  }
  // What wraps a default decides whether it applies, and differently in zod 3 and 4.
  if (base.fallback) return undefined;
  if (name === "default") {
    const value = literalAt(first, context);
    const isExact = value !== undefined && !base.type.includes("{");
    return isExact ? { ...base, fallback: JSON.stringify(value) } : undefined;
  }
  if (name === "optional") return { ...base, optional: true };
  if (name === "nullable") return { ...base, type: `${base.type} | null` };
  if (name === "nullish") return { ...base, type: `${base.type} | null`, optional: true };
  if (name === "array") return listOf(base);
  if (name === "strict") return base;
  const tags = constraintTags(base, name, args, method, context);
  const isRepeated = tags?.some((tag) => base.tags.some((other) => other.split(" ")[0] === tag.split(" ")[0]));
  return tags && !isRepeated ? { ...base, tags: [...base.tags, ...tags] } : undefined;
}

function plainOf(given: Node, context: PlainTypeContext): Plain | undefined {
  const node = written(given, context);
  const callee = Node.isCallExpression(node) ? node.getExpression() : undefined;
  if (!Node.isCallExpression(node) || !Node.isPropertyAccessExpression(callee)) return undefined;
  const [receiver, method] = [callee.getExpression(), originOf(callee.getNameNode())];
  if (!method || !isZod(method)) return undefined;
  if (Node.isIdentifier(receiver) && isZod(originOf(receiver)) && receiver.getType().getProperty("object")) {
    return created(callee.getName(), node.getArguments(), context);
  }
  const base = plainOf(receiver, context);
  return base && changed(base, callee.getName(), node.getArguments(), method, context);
}

/** The braces of an interface for an object schema or a raw shape, or `Record<string, never>`. */
export function plainType(
  schema: Node,
  isShape: boolean,
  context: PlainTypeContext,
): Pick<Plain, "type" | "defaults"> | undefined {
  const plain = isShape ? objectOf(schema, context) : plainOf(schema, context);
  return isBare(plain) && plain.kind === "object" && !plain.type.endsWith("null") ? plain : undefined;
}
