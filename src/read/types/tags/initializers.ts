// An argument arrives as a plain object, so its class's initializers never run and a default must stand in for each.
import { ts } from "ts-morph";
import { finding } from "../../../diagnostics/finding.js";
import { constantJson } from "../../arguments/constants.js";
import type { Docs } from "../../comments/docs.js";
import { intersected } from "../../compiler.js";
import { isUndefined, ownerOf, someNode, unwrap } from "../../syntax.js";
import type { Session } from "../session.js";

const constructorOf = (owner: ts.ClassLikeDeclaration) =>
  owner.members.filter(ts.isConstructorDeclaration).find(({ body }) => body);

const expressionsIn = ({ body }: ts.ConstructorDeclaration) =>
  body?.statements.filter(ts.isExpressionStatement).map(({ expression }) => expression) ?? [];

/** The default of a constructor's parameter, unless a class between `instance` and that one passes it something else. */
function defaultOf(instance: ts.Type, parameter: ts.ParameterDeclaration): ts.Expression | undefined {
  if (!parameter.initializer) return undefined;
  const types = new Set([instance]);
  let caller: ts.ConstructorDeclaration | undefined;
  for (const type of types) {
    const owner = type.getSymbol()?.declarations?.find(ts.isClassLike);
    if (owner === ownerOf(parameter)) break;
    caller = (owner && constructorOf(owner)) ?? caller;
    for (const base of ((type as ts.TypeReference).target ?? type).getBaseTypes() ?? []) types.add(base);
  }
  const calls = caller ? expressionsIn(caller).filter(ts.isCallExpression) : [];
  const given = calls.find(({ expression }) => expression.kind === ts.SyntaxKind.SuperKeyword)?.arguments;
  const index = parameter.parent.parameters.indexOf(parameter);
  const passed = given?.find((one, at) => at === index || (at < index && ts.isSpreadElement(one)));
  return (passed && !isUndefined(passed) && valueWithoutArguments(instance, passed)) || parameter.initializer;
}

type Local = ts.ParameterDeclaration | ts.VariableDeclaration | ts.BindingElement;

/** A constructor's parameters and top-level variables, by name. */
function localsOf(constructing: ts.ConstructorDeclaration | undefined): Map<string, Local> {
  const statements = constructing?.body?.statements.filter(ts.isVariableStatement) ?? [];
  const all: Local[] = [
    ...(constructing?.parameters ?? []),
    ...statements.flatMap((one) => one.declarationList.declarations),
  ];
  for (const { name } of all) if (!ts.isIdentifier(name)) all.push(...[...name.elements].filter(ts.isBindingElement));
  return new Map(all.map((one) => [one.name.getText(), one]));
}

/** What an expression in a constructor gives when the constructor is given nothing. */
function valueWithoutArguments(instance: ts.Type, expression: ts.Expression): ts.Expression | undefined {
  const node = unwrap(expression);
  const locals = localsOf(ts.findAncestor(node, ts.isConstructorDeclaration));
  const local = ts.isIdentifier(node) ? locals.get(node.text) : undefined;
  if (local && ts.isParameter(local)) return defaultOf(instance, local);
  if (local)
    return local.initializer && local.end <= node.pos ? valueWithoutArguments(instance, local.initializer) : undefined;
  if (!someNode(node, (one) => ts.isIdentifier(one) && locals.has(one.text))) return node;
  if (!ts.isBinaryExpression(node) || !["??", "||"].includes(node.operatorToken.getText())) return undefined;
  return valueWithoutArguments(instance, node.left) ?? valueWithoutArguments(instance, node.right);
}

/** The first value of a property: its initializer, its parameter's default, or what its class's constructor assigns. */
function firstValueOf(instance: ts.Type, declaration: ts.Declaration): ts.Expression | undefined {
  if (ts.isParameter(declaration)) return defaultOf(instance, declaration);
  if (!ts.isPropertyDeclaration(declaration)) return undefined;
  if (declaration.initializer) return declaration.initializer;
  const constructing = constructorOf(declaration.parent);
  const assignment = (constructing ? expressionsIn(constructing) : [])
    .filter(ts.isBinaryExpression)
    .filter(({ operatorToken }) => ["=", "??="].includes(operatorToken.getText()))
    .find(({ left }) => left.getText() === `this.${declaration.name.getText()}`);
  return assignment && valueWithoutArguments(instance, assignment.right);
}

/** Only an instance has it. `Partial<Dto>` describes an update, in which a missing property must stay missing. */
export function initializerOf(owner: ts.Type, { name, declarations }: ts.Symbol): ts.Expression | undefined {
  const instance = intersected(owner).find(
    (part) => part.getSymbol()?.declarations?.some(ts.isClassLike) && part.getProperty(name),
  );
  const declaration = declarations?.find((one) => ts.isPropertyDeclaration(one) || ts.isParameter(one));
  const initializer = instance && declaration && firstValueOf(instance, declaration);
  return initializer && !isUndefined(initializer) ? initializer : undefined;
}

/** The default that an initializer gives. One that is computed is reported, unless `others` supply the value. */
export function docsFromInitializer(
  { reader }: Session,
  name: string,
  initializer: ts.Expression,
  others: Docs[],
): Docs[] {
  const [value, place] = [constantJson(initializer, reader), reader.placeOf(initializer)];
  // Without `strictNullChecks`, any property may start as `null`, though its schema refuses that.
  if (value !== undefined)
    return [{ default: { readings: [value], apply: true, place }, constraints: [], lenient: value === null }];
  if (ts.isFunctionLike(initializer) || others.some((docs) => docs.default?.apply || docs.injected)) return [];
  const message = `The initializer of \`${name}\` is not a constant, so the function gets \`undefined\` when a call leaves it out.`;
  const next = "Make it a constant, add a @default, or work the value out in the function.";
  reader.report(finding("type-left-out", { message, next, ...place }));
  return [];
}
