// The type that takes the place of a tool's schema: a plain one, or one inferred from the schema, which is then exported.
import { Node, SyntaxKind } from "ts-morph";
import { constantOf, type Inlined } from "./constants.js";
import type { FileContext } from "./file-context.js";
import { BY_HAND, NotConvertible } from "./not-convertible.js";
import { isZod } from "./packages.js";
import { plainType } from "./plain-type.js";
import { bare, contains, originOf, ownDeclarationsOf, referencesIn, topStatement } from "./syntax.js";
import { type Edit, editedText } from "./text.js";

export interface SchemaType {
  type: string;
  isPlain: boolean;
  /** The defaults of a plain type's properties, as JSON. */
  defaults?: Map<string, string> | undefined;
  /** What the type needs beside the function. */
  declaration?: { name: string; text: string };
  /** The parts of the old code that the declaration holds, with their comments. */
  copied: Node[];
  /** Comments that the declaration holds too, by position. */
  placed: Set<number>;
  /** A constant of the file that must be exported. */
  exports?: Node | undefined;
}

/** The schema and the constants that it is built from. */
function partsOf(schema: Node): Node[] {
  const parts = new Set([schema]);
  for (const part of parts) {
    for (const name of referencesIn(part)) {
      const initializer = constantOf(name)?.getInitializer();
      if (initializer) parts.add(initializer);
    }
  }
  return [...parts];
}

/** Whether the schema refuses unknown keys. zod strips them otherwise, and a registry does one or the other. */
export function refusesUnknownKeys(schema: Node, isShape: boolean): boolean {
  const calls = partsOf(schema)
    .flatMap((part) => part.getDescendantsOfKind(SyntaxKind.PropertyAccessExpression))
    .map((access) => access.getName());
  const count = (name: string) => calls.filter((one) => one === name).length;
  if (count("strict") + count("strictObject") === 0) return false;
  if (count("strict") >= count("object") + Number(isShape)) return true;
  const next = "Make all of its objects strict, or none.";
  throw new NotConvertible(schema, "its schema refuses unknown keys in some objects and strips them in others", next);
}

/** The name of the function or method of zod that this node calls. */
function zodCallName(node: Node | undefined): string | undefined {
  const callee = Node.isCallExpression(node) ? node.getExpression() : undefined;
  return Node.isPropertyAccessExpression(callee) && isZod(originOf(callee.getNameNode()))
    ? callee.getName()
    : undefined;
}

/** Whether this is MCP's raw shape, `{ city: z.string() }`. Anything but that or a zod object is refused. */
export function isRawShape(schema: Node, allowsShape: boolean): boolean {
  // To give an argument's type, the compiler resolves the whole call, which is slow. The usual forms are told by syntax.
  if (zodCallName(schema) === "object") return false;
  const isField = (one: Node) => Node.isPropertyAssignment(one) && zodCallName(one.getInitializer()) !== undefined;
  if (allowsShape && Node.isObjectLiteralExpression(schema) && schema.getProperties().every(isField)) return true;
  const type = schema.getType();
  const isSchema = (one: typeof type) => isZod(one.getProperty("safeParse")?.getDeclarations()[0]);
  if (isSchema(type)) {
    const input = type.getProperty("_input")?.getTypeAtLocation(schema);
    const isObject = input?.isObject() && !input.isArray() && !input.isTuple();
    if (type.getProperty("shape") || (isObject && input?.getProperties().length)) return false;
    throw new NotConvertible(schema, "its schema is not one object", "Wrap the arguments in `z.object`.");
  }
  const properties = type.getProperties().map((property) => property.getTypeAtLocation(schema));
  if (
    allowsShape &&
    (type.isObject() || type.isIntersection()) &&
    !type.getStringIndexType() &&
    properties.every(isSchema)
  )
    return true;
  const next = "To keep another kind of schema, give it to `defineTool`.";
  throw new NotConvertible(schema, "its schema is not a zod schema whose fields are known", next);
}

/** The schema's text, with the constants of the function around it written out, as it is about to leave that function. */
function standalone(schema: Node, inlined: Inlined): string {
  const edits = referencesIn(schema).flatMap((name): Edit[] => {
    const [declaration] = ownDeclarationsOf(name);
    if (!declaration || declaration.getSourceFile() !== schema.getSourceFile() || contains(schema, declaration))
      return [];
    const statement = declaration.getFirstAncestor(Node.isStatement);
    const top = topStatement(declaration);
    if (
      top === declaration ||
      (top === statement && !Node.isParameterDeclaration(declaration) && !Node.isFunctionDeclaration(top))
    )
      return [];
    const constant = constantOf(name);
    if (!constant) {
      const next = "Move the schema to the top of the file, and check the rest in the handler.";
      throw new NotConvertible(
        name,
        `its schema depends on \`${name.getText()}\`, which is known only at run time`,
        next,
      );
    }
    inlined.add(constant);
    const value = constant.getInitializerOrThrow();
    const isPrimary =
      Node.isCallExpression(value) || Node.isObjectLiteralExpression(value) || Node.isLiteralExpression(value);
    const text = isPrimary ? standalone(value, inlined) : `(${standalone(value, inlined)})`;
    const key = Node.isShorthandPropertyAssignment(name.getParent()) && name !== schema ? `${name.getText()}: ` : "";
    return [{ start: name.getStart(), end: name.getEnd(), text: key + text }];
  });
  if (schema.getFirstDescendantByKind(SyntaxKind.ThisKeyword))
    throw new NotConvertible(schema, "its schema uses `this`", BY_HAND);
  return editedText(schema, edits);
}

/** `name` is for the declaration. With `keepsZod`, no plain type is tried. */
export function schemaType(
  schema: Node,
  isShape: boolean,
  name: string,
  { keepsZod, inlinesAll }: { keepsZod: boolean; inlinesAll: boolean },
  file: FileContext,
  inlined: Inlined,
): SchemaType {
  const context = { style: file.style, inlined: new Set() as Inlined, placed: new Set<number>(), inlinesAll };
  const plain = keepsZod ? undefined : plainType(schema, isShape, context);
  if (plain) {
    for (const constant of context.inlined) inlined.add(constant);
    const { placed } = context;
    if (!plain.type.startsWith("{")) return { type: plain.type, isPlain: true, copied: [], placed };
    const type = file.claim(name);
    return {
      type,
      isPlain: true,
      declaration: { name: type, text: `export interface ${type} ${plain.type}` },
      defaults: plain.defaults,
      copied: [],
      placed,
    };
  }

  const zod = file.zod();
  const inferred = { isPlain: false, placed: new Set<number>() };
  const text = standalone(schema, inlined);
  const named = bare(schema);
  if (!isShape && Node.isIdentifier(named) && text === named.getText()) {
    const exports = ownDeclarationsOf(named)[0]?.asKind(SyntaxKind.VariableDeclaration)?.getVariableStatement();
    return {
      ...inferred,
      type: `${zod}.infer<typeof ${text}>`,
      copied: [],
      exports: exports?.hasExportKeyword() ? undefined : exports,
    };
  }
  const constant = file.claim(name);
  const value = isShape ? `${zod}.object(${text})` : text;
  const declaration = { name: constant, text: `export const ${constant} = ${value}${file.style.end}` };
  return { ...inferred, type: `${zod}.infer<typeof ${constant}>`, declaration, copied: [schema] };
}
