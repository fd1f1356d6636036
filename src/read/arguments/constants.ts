// The value of an initializer, where it is certain without running anything.
import { ts } from "ts-morph";
import { finding } from "../../diagnostics/finding.js";
import { isRecord } from "../../model/json.js";
import { addTo } from "../../model/multimap.js";
import type { Json } from "../../model/schema.js";
import { throughImports } from "../compiler.js";
import type { ToolReader } from "../reader.js";
import { isAccess, isAssignment, rootName, unwrap } from "../syntax.js";

type Value = Json | undefined;

const MUTATORS = new Set(["push", "pop", "shift", "unshift", "splice", "sort", "reverse", "fill", "copyWithin"]);
/** Constants that name each other further than this are not followed, which also ends a cycle. */
const MAX_STEPS = 1000;

const FIXED = ts.ModifierFlags.Static | ts.ModifierFlags.Readonly;

/** The object that this node changes, if it is an assignment or the like. */
function changedBy(node: ts.Node): ts.Expression | undefined {
  const { PlusPlusToken, MinusMinusToken } = ts.SyntaxKind;
  let target: ts.Expression | undefined;
  if (isAssignment(node)) {
    target = node.left;
  } else if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) {
    if (node.operator === PlusPlusToken || node.operator === MinusMinusToken) target = node.operand;
  } else if (ts.isDeleteExpression(node)) {
    target = node.expression;
  } else if (ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)) {
    const method = node.expression.name.text;
    if (/^(?:assign|definePropert(?:y|ies))$/.test(method)) return node.arguments[0];
    if (MUTATORS.has(method)) target = node.expression;
  }
  return target && isAccess(target) ? target.expression : undefined;
}

type Uses = Record<"changed" | "lent", Set<string>>;

const usesByFile = new WeakMap<ts.SourceFile, Uses>();

const ONLY_READS = /^(?:JSON|console|Math|structuredClone|Set|Map|Array|Object)$/;

/** The names that this node hands to other code, which may change what they hold. */
function lentBy(node: ts.Node): string[] {
  const isCall = ts.isCallExpression(node) || ts.isNewExpression(node);
  if (!isCall || ONLY_READS.test(rootName(node.expression) ?? "")) return [];
  return (node.arguments ?? []).map(unwrap).flatMap((one) => (ts.isIdentifier(one) ? one.text : []));
}

/** Written `as const`, frozen, or given a type that is read-only. */
function isReadOnly({ initializer, type }: ts.VariableDeclaration | ts.PropertyDeclaration): boolean {
  const isFrozen = /^Object\.freeze\b|\bas const(?:\s+satisfies\b.*)?$/s.test(initializer?.getText() ?? "");
  return isFrozen || /^readonly/i.test(type?.getText() ?? "");
}

/** The names that a file lends, and those through which it changes an object or that those were given their value from. */
function usesIn(file: ts.SourceFile): Uses {
  const known = usesByFile.get(file);
  if (known) return known;
  const names = new Set<string>();
  const uses = { changed: names, lent: new Set<string>() };
  const sources = new Map<string, string[]>();
  const visit = (node: ts.Node): void => {
    const changed = changedBy(node);
    if (changed) names.add(rootName(changed) ?? "");
    for (const name of lentBy(node)) uses.lent.add(name);
    if ((ts.isParameter(node) || ts.isVariableDeclaration(node) || ts.isBindingElement(node)) && node.initializer) {
      const [name, source] = [ts.isIdentifier(node.name) && node.name.text, rootName(node.initializer)];
      if (name && source) addTo(sources, name, source);
    }
    ts.forEachChild(node, visit);
  };
  visit(file);
  for (const name of names) for (const source of sources.get(name) ?? []) names.add(source);
  usesByFile.set(file, uses);
  return uses;
}

/** Whether a file imports something under a name that this is exported by, and changes it. */
function isChangedElsewhere(declaration: ts.Declaration, reader: ToolReader): boolean {
  const home = declaration.getSourceFile();
  const module = reader.checker.getSymbolAtLocation(home);
  const exported = (module ? reader.checker.getExportsOfModule(module) : []).filter(
    (one) => throughImports(reader.checker, one)?.valueDeclaration === declaration,
  );
  const changes = (file: ts.SourceFile, known: string) =>
    file.statements.filter(ts.isImportDeclaration).some(({ importClause }) => {
      const bindings = importClause?.namedBindings;
      if (!bindings) return false;
      const locals = ts.isNamespaceImport(bindings)
        ? [bindings]
        : bindings.elements.filter((one) => (one.propertyName ?? one.name).text === known);
      return locals.some((one) => usesIn(file).changed.has(one.name.text));
    });
  return exported.some((one) => reader.filesMentioning(one.name).some((file) => changes(file, one.name)));
}

function calculate(left: Value, operator: ts.SyntaxKind, right: Value): Value {
  const isText = (value: Value) => typeof value === "string" || typeof value === "number";
  if (typeof left !== "number" || typeof right !== "number") {
    return operator === ts.SyntaxKind.PlusToken && isText(left) && isText(right) ? `${left}${right}` : undefined;
  }
  const result = ARITHMETIC.get(operator)?.(left, right);
  return Number.isFinite(result) ? result : undefined;
}

const ARITHMETIC = new Map<ts.SyntaxKind, (a: number, b: number) => number>([
  [ts.SyntaxKind.PlusToken, (a, b) => a + b],
  [ts.SyntaxKind.MinusToken, (a, b) => a - b],
  [ts.SyntaxKind.AsteriskToken, (a, b) => a * b],
  [ts.SyntaxKind.SlashToken, (a, b) => a / b],
  [ts.SyntaxKind.AsteriskAsteriskToken, (a, b) => a ** b],
]);

/** The JSON form of a literal, or of a `const` or an enum member that holds one. Undefined for what is computed. */
export function constantJson(initializer: ts.Expression, reader: ToolReader): Value {
  const { checker } = reader;
  let steps = 0;

  function named(name: ts.Identifier | ts.PropertyAccessExpression, found: ts.Symbol | undefined): Value {
    const symbol = throughImports(checker, found);
    if (!symbol) {
      const message = `"${name.getText()}" cannot be resolved, so the default that it gives is unknown.`;
      reader.report(finding("unresolved-type", { message, next: "Check its import.", ...reader.placeOf(initializer) }));
      return undefined;
    }
    const declaration = symbol.valueDeclaration;
    if (!declaration || ++steps > MAX_STEPS) return undefined;
    if (ts.isEnumMember(declaration)) return checker.getConstantValue(declaration);
    if (ts.isExportAssignment(declaration)) return evaluate(declaration.expression);
    const { Const } = ts.NodeFlags;
    const isConst = ts.isVariableDeclaration(declaration) && (ts.getCombinedNodeFlags(declaration) & Const) !== 0;
    const isFixed =
      ts.isPropertyDeclaration(declaration) && (ts.getCombinedModifierFlags(declaration) & FIXED) === FIXED;
    if (!isConst && !isFixed) return undefined;
    if (!declaration.initializer) {
      const type = checker.getTypeOfSymbol(symbol);
      return type.isStringLiteral() || type.isNumberLiteral() ? type.value : undefined;
    }
    const value = evaluate(declaration.initializer);
    if (typeof value !== "object" || value === null) return value;
    const is = (use: keyof Uses) =>
      usesIn(declaration.getSourceFile())[use].has(symbol.name) ||
      usesIn(name.getSourceFile())[use].has(rootName(name) ?? "");
    if (is("changed")) return undefined;
    if (isReadOnly(declaration)) return value;
    return is("lent") || isChangedElsewhere(declaration, reader) ? undefined : value;
  }

  function member(node: ts.PropertyAccessExpression | ts.ElementAccessExpression): Value {
    const key = ts.isPropertyAccessExpression(node) ? node.name.text : evaluate(node.argumentExpression);
    const holder = evaluate(node.expression);
    if (typeof holder === "object" && holder !== null && (typeof key === "string" || typeof key === "number")) {
      return Object.hasOwn(holder, key) ? (holder as Record<string, Json>)[key] : undefined;
    }
    if (ts.isElementAccessExpression(node)) return checker.getConstantValue(node);
    // A member of an enum, a namespace or a class.
    const symbol = checker.getSymbolAtLocation(node);
    return symbol?.valueDeclaration || (symbol && symbol.flags & ts.SymbolFlags.Alias)
      ? named(node, symbol)
      : undefined;
  }

  function object(node: ts.ObjectLiteralExpression): Value {
    const entries: [string, Value][] = [];
    for (const property of node.properties) {
      if (ts.isSpreadAssignment(property)) {
        const spread = evaluate(property.expression);
        if (!isRecord(spread)) return undefined;
        entries.push(...Object.entries(spread));
      } else if (ts.isShorthandPropertyAssignment(property)) {
        entries.push([property.name.text, named(property.name, checker.getShorthandAssignmentValueSymbol(property))]);
      } else {
        const key = ts.isComputedPropertyName(property.name) ? evaluate(property.name.expression) : property.name.text;
        if (!ts.isPropertyAssignment(property) || key === undefined || key === "__proto__") return undefined;
        entries.push([String(key), evaluate(property.initializer)]);
      }
    }
    return entries.some(([, value]) => value === undefined) ? undefined : (Object.fromEntries(entries) as Json);
  }

  function evaluate(expression: ts.Expression): Value {
    const node = unwrap(expression);
    if (ts.isStringLiteralLike(node)) return node.text;
    if (ts.isNumericLiteral(node)) return calculate(Number(node.text), ts.SyntaxKind.PlusToken, 0);
    if (node.kind === ts.SyntaxKind.TrueKeyword) return true;
    if (node.kind === ts.SyntaxKind.FalseKeyword) return false;
    if (node.kind === ts.SyntaxKind.NullKeyword) return null;
    if (ts.isIdentifier(node))
      return /^(?:undefined|globalThis)$/.test(node.text) ? undefined : named(node, checker.getSymbolAtLocation(node));
    if (isAccess(node)) return member(node);
    if (ts.isObjectLiteralExpression(node)) return object(node);
    if (ts.isArrayLiteralExpression(node)) {
      const items = node.elements.flatMap((item): Value[] => {
        const value = evaluate(ts.isSpreadElement(item) ? item.expression : item);
        return !ts.isSpreadElement(item) ? [value] : Array.isArray(value) ? value : [undefined];
      });
      return items.includes(undefined) ? undefined : (items as Json[]);
    }
    if (ts.isBigIntLiteral(node)) return String(BigInt(node.text.slice(0, -1)));
    if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken) {
      const value = evaluate(node.operand);
      return ts.isBigIntLiteral(node.operand) ? `-${value}` : calculate(0, node.operator, value);
    }
    if (ts.isBinaryExpression(node) && ARITHMETIC.has(node.operatorToken.kind)) {
      const value = calculate(evaluate(node.left), node.operatorToken.kind, evaluate(node.right));
      // A bigint is digits in a string here, so a sum of two would look like joined text.
      return typeof value === "string" && checker.getTypeAtLocation(node).flags & ts.TypeFlags.BigIntLike
        ? undefined
        : value;
    }
    if (ts.isTemplateExpression(node)) {
      const join = (left: Value, right: Value) => calculate(left, ts.SyntaxKind.PlusToken, right);
      return node.templateSpans.reduce<Value>(
        (text, span) => join(join(text, evaluate(span.expression)), span.literal.text),
        node.head.text,
      );
    }
    const frozen =
      ts.isCallExpression(node) && node.expression.getText() === "Object.freeze" ? node.arguments[0] : undefined;
    return frozen && evaluate(frozen);
  }

  return evaluate(initializer);
}
