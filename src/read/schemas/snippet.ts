// One top-level declaration as code that can run alone.
import { ts } from "ts-morph";
import { hasModifier, isReferenceName } from "../syntax.js";
import { isModuleExports, requiredBy } from "./commonjs.js";
import { isHolder, lazyValueOf } from "./holders.js";
import type { RuleReader } from "./rules.js";
import { isIdleCall } from "./statements.js";

interface Snippet {
  text: string;
  /** The names that it may take from its module. Each has the members that are read, or `undefined` if it is used whole. */
  names: Map<string, Set<string> | undefined>;
  /** The modules that it loads with `require`. */
  required: string[];
  rules: string[];
  /** Some property in it may have a comment, which only the checker can tie to a property of the type. */
  hasComments: boolean;
}

/**
 * Methods whose first argument is called only to validate a value. Evaluating needs no such call, so that argument is
 * left out, with all that it uses.
 */
const REFINING = /^(?:refine|superRefine)$/;
/** A function that one of these takes decides what is valid, though no JSON Schema shows it. */
const RULING =
  /^(?:transform|preprocess|overwrite|check|custom|narrow|pipe|codec|Refine|Decode|(?:raw|partial)\w+)(?:Async)?$/;
/** A function that one of these takes computes a default. */
const DEFAULTING = /^(?:_?default|prefault|_?catch|(?:exactO|o)ptional|nullish|nullable|undefinedable)(?:Async)?$/;

function calleeName({ expression }: ts.CallExpression): string {
  const name = ts.isPropertyAccessExpression(expression) ? expression.name : expression;
  return ts.isIdentifier(name) ? name.text : "";
}

/** The last item of ArkType's `["number", "=", () => 1]`. */
function isTupleDefault(node: ts.Node): boolean {
  const [, operator, last] = ts.isArrayLiteralExpression(node.parent) ? node.parent.elements : [];
  return (
    node === last && !ts.isSpreadElement(last) && !!operator && ts.isStringLiteral(operator) && operator.text === "="
  );
}

export function snippetOf(root: ts.Node, rules: RuleReader): Snippet {
  const { text: source } = root.getSourceFile();
  const snippet: Snippet = { text: "", names: new Map(), required: [], rules: [], hasComments: false };
  let copied = root.getStart();
  const replace = (start: number, end: number, text: string) => {
    snippet.text += source.slice(copied, start) + text;
    copied = end;
  };

  function use(node: ts.Identifier): void {
    const { parent, text } = node;
    const members = snippet.names.has(text) ? snippet.names.get(text) : new Set<string>();
    snippet.names.set(text, ts.isPropertyAccessExpression(parent) ? members?.add(parent.name.text) : undefined);
  }

  const insert = (at: number, text: string) => replace(at, at, text);

  function wrap(node: ts.Node, opening: string, visitInside = visit, closing = ")"): void {
    insert(node.getStart(), opening);
    visitInside(node);
    insert(node.end, closing);
  }

  const visitDeferred = (node: ts.Node) => wrap(node, "__deferred(");

  function visitChildren(node: ts.Node): void {
    const lazy = lazyValueOf(node, root);
    const key = ts.isShorthandPropertyAssignment(node) ? `${node.name.text}: ` : "";
    ts.forEachChild(node, (child) => {
      if (child === lazy) wrap(child, `${key}__lazy(() => (`, visit, "))");
      else if (isTupleDefault(child)) visitDeferred(child);
      else visit(child);
    });
  }

  /** The members of a holder are worked out only when they are read. */
  function visitHolder(node: ts.Node): void {
    if (ts.isObjectLiteralExpression(node) && isHolder(node, root)) wrap(node, "__holder(", visitChildren);
    else {
      // The compiler reads only an exported variable from its namespace.
      const isLocal = ts.isVariableStatement(node) && !hasModifier(node, ts.SyntaxKind.ExportKeyword);
      if (isLocal && ts.isModuleBlock(node.parent)) insert(node.getStart(), "export ");
      visitChildren(node);
      if (node === root && ts.isClassLike(node)) insert(node.end - 1, "; static { __holder(this); }");
      if (ts.isModuleBlock(node)) insert(node.end - 1, `; __holder(${node.parent.name.text});`);
    }
  }

  function visitCall(call: ts.CallExpression): void {
    const name = calleeName(call);
    const { expression: callee } = call;
    const required = requiredBy(call);
    if (required) snippet.required.push(required.text);
    if (name === "openapi" && ts.isPropertyAccessExpression(callee)) {
      wrap(callee.expression, "__openapi(");
      replace(callee.expression.end, callee.end, "");
    } else visit(callee);
    for (const [index, argument] of call.arguments.entries()) {
      const isRefinement = index === 0 && REFINING.test(name) && !ts.isSpreadElement(argument);
      if (isRefinement || (RULING.test(name) && (ts.isFunctionLike(argument) || rules.namesFunction(argument))))
        snippet.rules.push(rules.textOf(argument));
      const defers = DEFAULTING.test(name) && !ts.isLiteralExpression(argument) && !ts.isSpreadElement(argument);
      if (isRefinement) replace(argument.getStart(), argument.end, "() => true");
      else if (defers) visitDeferred(argument);
      else visit(argument);
    }
  }

  function visit(node: ts.Node): void {
    if (ts.isTypeNode(node) && !ts.isExpressionWithTypeArguments(node)) return;
    if (ts.isPropertyAssignment(node) || ts.isShorthandPropertyAssignment(node))
      snippet.hasComments ||= /\/\*\*|@/.test(source.slice(node.pos, node.getStart()));
    if (ts.isObjectLiteralExpression(node))
      snippet.hasComments ||= /\/\*\*|@/.test(source.slice(node.properties.at(-1)?.end ?? node.end, node.end));
    const isExporting = node.kind === ts.SyntaxKind.ExportKeyword || node.kind === ts.SyntaxKind.DefaultKeyword;
    if ((isExporting && node.parent === root) || ts.isDecorator(node)) replace(node.getStart(), node.end, "");
    else if (node !== root && isIdleCall(node)) replace(node.getStart(), node.end, ";");
    else if (ts.isMetaProperty(node) && node.name.text === "meta") replace(node.getStart(), node.end, "__meta");
    else if (ts.isAwaitExpression(node) && !ts.findAncestor(node, ts.isFunctionLike))
      replace(node.getStart(), node.end, '(() => { throw new Error("it needs a top-level await"); })()');
    else if (isModuleExports(node)) {
      replace(node.getStart(), node.end, "exports");
      snippet.names.set("exports", undefined);
    } else if (ts.isIdentifier(node)) {
      if (isReferenceName(node)) use(node);
    } else if (ts.isCallExpression(node)) visitCall(node);
    else visitHolder(node);
  }

  // In `z.ZodType<Order>`, the comments are on the properties of `Order`.
  const written = ts.isVariableDeclaration(root) ? root.type : undefined;
  snippet.hasComments = !!written && ts.isTypeReferenceNode(written) && written.typeArguments !== undefined;
  visit(root);
  replace(root.end, root.end, "");
  return snippet;
}

const SEPARATOR = "__separator__;";

/** Each text as JavaScript. They go through the compiler together, as it is slow to start. */
export function withoutTypes(texts: string[], fileName = "units.ts"): string[] {
  if (texts.length === 0) return [];
  const compilerOptions = {
    target: ts.ScriptTarget.ES2022,
    jsx: ts.JsxEmit.React,
    removeComments: true,
  };
  const joined = texts.map((text) => `{\n${text}\n}`).join(`\n${SEPARATOR}\n`);
  return ts.transpileModule(joined, { compilerOptions, fileName }).outputText.split(SEPARATOR);
}
