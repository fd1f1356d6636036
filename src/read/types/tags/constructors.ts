// What a property starts as when its class is constructed with no arguments, in the few forms where that is certain.
import { ts } from "ts-morph";
import { has, intersected } from "../../compiler.js";
import type { ToolReader } from "../../reader.js";
import { hasModifier, isAccess, isUndefined, ownerOf, someNode, unwrap } from "../../syntax.js";
import { asWritten, checkerAt, typeAt } from "./built-classes.js";
import { assignedSources, constructorOf, isWritten, nodesIn, usesOf } from "./constructor-uses.js";

/** Where there is none, the value is certainly `undefined`. */
export interface FirstValue {
  expression: ts.Expression;
  /** If not, the expression only says where the property is given a value that cannot be told. */
  isCertain: boolean;
  /** It is from one of several classes that a bundled one could be. */
  isOfNamesake?: true;
}

interface Construction {
  reader: ToolReader;
  /** The class that is constructed, and then its bases. */
  classes: ts.ClassLikeDeclaration[];
}

const unknown = (expression: ts.Expression): FirstValue => ({ expression, isCertain: false });

function classesOf(instance: ts.Type): ts.ClassLikeDeclaration[] {
  const types = new Set([instance]);
  for (const type of types) {
    const bases = ((type as ts.TypeReference).target ?? type).getBaseTypes() ?? [];
    for (const base of bases.flatMap((one) => intersected(one))) types.add(base);
  }
  return [...types].flatMap((type) => type.getSymbol()?.declarations?.find(ts.isClassLike) ?? []);
}

const isSuperCall = (node: ts.Node): node is ts.CallExpression =>
  ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.SuperKeyword;

const isFallback = (node: ts.Node): node is ts.BinaryExpression =>
  ts.isBinaryExpression(node) && ["??", "||"].includes(node.operatorToken.getText());

/** What the nearest subclass with a constructor passes for a parameter, or else its default. */
function parameterValue(construction: Construction, parameter: ts.ParameterDeclaration): FirstValue | undefined {
  const { classes } = construction;
  const subclasses = classes.slice(0, Math.max(classes.indexOf(ownerOf(parameter) as ts.ClassLikeDeclaration), 0));
  const caller = subclasses.map(constructorOf).findLast(Boolean);
  const [call, another] = caller ? nodesIn(caller).filter(isSuperCall) : [];
  if (another) return unknown(another);
  const index = parameter.parent.parameters.indexOf(parameter);
  const passed = call?.arguments.find((one, at) => at === index || (at < index && ts.isSpreadElement(one)));
  const valueIn = (expression: ts.Expression | undefined) => expression && evaluate(construction, expression);
  return valueIn(passed) ?? valueIn(parameter.initializer);
}

/** The constructor's parameter that a name stands for, or the part of a parameter that it is destructured from. */
function parameterNamed({ reader }: Construction, node: ts.Node) {
  const declaration = ts.isIdentifier(node)
    ? checkerAt(reader, node).getSymbolAtLocation(node)?.valueDeclaration
    : undefined;
  if (!declaration || !(ts.isParameter(declaration) || ts.isBindingElement(declaration))) return undefined;
  return ts.findAncestor(declaration, ts.isConstructorDeclaration) && declaration;
}

/** Each place in its constructor that spells a parameter's name. */
const mentionsOf = (name: ts.Node) =>
  nodesIn(ts.findAncestor(name, ts.isConstructorDeclaration) ?? name).filter(
    (one) => one !== name && ts.isIdentifier(one) && one.text === name.getText(),
  );

/** Whether this use of an object's name cannot give the object a key. */
function onlyReads({ parent }: ts.Node): boolean {
  if (ts.isVariableDeclaration(parent)) return ts.isObjectBindingPattern(parent.name);
  if (ts.isIfStatement(parent) || ts.isPrefixUnaryExpression(parent)) return true;
  return isAccess(parent) || isSuperCall(parent) || !!assignedSources(parent);
}

function isEmpty(value: FirstValue | undefined): boolean {
  const { expression, isCertain } = value ?? {};
  return !expression || (!!isCertain && ts.isObjectLiteralExpression(expression) && !expression.properties.length);
}

/** Whether an expression names a parameter that is `undefined` or `{}`, and stays so. It may fall back on `{}`. */
function hasNoKeys(construction: Construction, expression: ts.Expression): boolean {
  const node = unwrap(expression);
  if (isFallback(node))
    return hasNoKeys(construction, node.left) && isEmpty({ expression: node.right, isCertain: true });
  const parameter = parameterNamed(construction, node);
  const value = parameter && evaluate(construction, expression);
  return !!parameter && (!value || (isEmpty(value) && mentionsOf(parameter.name).every(onlyReads)));
}

function isDestructuredFromNothing(construction: Construction, { parent: pattern }: ts.BindingElement): boolean {
  const source = pattern.parent;
  if (!ts.isObjectBindingPattern(pattern) || ts.isBindingElement(source)) return false;
  if (ts.isParameter(source)) return isEmpty(parameterValue(construction, source));
  return !!source.initializer && hasNoKeys(construction, source.initializer);
}

/** An expression that is not one of these forms is given as it is, and is no constant if it uses a parameter. */
function evaluate(construction: Construction, expression: ts.Expression): FirstValue | undefined {
  const node = unwrap(expression);
  if (isUndefined(node)) return undefined;
  if (ts.isSpreadElement(node)) return unknown(node);
  if (ts.isPropertyAccessExpression(node) && hasNoKeys(construction, node.expression)) return undefined;
  if (isFallback(node)) {
    if (evaluate(construction, node.left)) return unknown(node);
    // A fallback on another parameter has a value in a real call, which no default can stand for.
    return isUndefined(node.right) ? undefined : (evaluate(construction, node.right) ?? unknown(node));
  }
  const declaration = parameterNamed(construction, node);
  if (!declaration) return { expression: node, isCertain: true };
  // A name that is used before its declaration ends could lead back to itself.
  const holder = ts.findAncestor(declaration, (one) => ts.isParameter(one) || ts.isVariableDeclaration(one));
  if (!holder || holder.end > node.pos || declaration.dotDotDotToken || mentionsOf(declaration.name).some(isWritten))
    return unknown(node);
  if (ts.isParameter(declaration)) return parameterValue(construction, declaration);
  if (!isDestructuredFromNothing(construction, declaration)) return unknown(node);
  return declaration.initializer && evaluate(construction, declaration.initializer);
}

/** Whether an assignment is a statement of the constructor's own, with no `return` before it. */
function alwaysRuns({ parent: statement }: ts.Node): boolean {
  const body = statement.parent;
  if (!ts.isExpressionStatement(statement) || !ts.isConstructorDeclaration(body.parent)) return false;
  return !someNode(body, (one) => ts.isReturnStatement(one) && one.pos < statement.pos);
}

function propertiesOf(owner: ts.ClassLikeDeclaration): (ts.PropertyDeclaration | ts.ParameterDeclaration)[] {
  const parameters = constructorOf(owner)?.parameters.filter((one) =>
    ts.isParameterPropertyDeclaration(one, one.parent),
  );
  return [...owner.members.filter(ts.isPropertyDeclaration), ...(parameters ?? [])];
}

/** `declare` leaves a base's value in place, though that may not fit the type or the rules that it gives. */
function valueBehindDeclare({ classes }: Construction, name: string, property: ts.Node): FirstValue | undefined {
  if (!hasModifier(property, ts.SyntaxKind.DeclareKeyword)) return undefined;
  const initializer = classes
    .flatMap(propertiesOf)
    .find((one) => one.name.getText() === name && one.initializer)?.initializer;
  return initializer && unknown(initializer);
}

/** Its initializer or its parameter's value, or else what a constructor assigns, if nothing else writes the property. */
export function firstValueOf(
  reader: ToolReader,
  instance: ts.Type,
  name: string,
  declaration: ts.PropertyDeclaration | ts.ParameterDeclaration,
): FirstValue | undefined {
  const owner = ownerOf(declaration) as ts.ClassLikeDeclaration;
  const written = classesOf(instance).map((one) => asWritten(reader, one) as ts.ClassLikeDeclaration);
  const classes = [...new Set([...written, owner])];
  const construction = { reader, classes };
  const own = classes.slice(0, classes.indexOf(owner) + 1);
  const declared = ts.isParameter(declaration)
    ? parameterValue(construction, declaration)
    : declaration.initializer && evaluate(construction, declaration.initializer);
  // A declared value replaces whatever the constructors of its bases did.
  const uses = usesOf(name, declared ? own : classes);
  const writes = [...uses.writes, ...uses.sources.filter((one) => !hasNoKeys(construction, one))];
  const assigned = writes.map((write) => {
    if (!ts.isBinaryExpression(write) || !uses.writes.includes(write)) return unknown(write);
    const value = evaluate(construction, write.right);
    const isOwn = own.some((one) => one === ts.findAncestor(write, ts.isClassLike));
    return value && (!isOwn || !alwaysRuns(write) ? unknown(write) : value);
  });
  const values = declared ? [declared, ...assigned] : assigned;
  const value = values.find(Boolean);
  if (!value) return valueBehindDeclare(construction, name, declaration);
  const mayBeMutated = uses.isRead && has(typeAt(reader, value.expression), ts.TypeFlags.Object);
  return values.length > 1 || uses.isLent || mayBeMutated ? unknown(value.expression) : value;
}
