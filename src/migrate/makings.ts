// Where an MCP server is made, found by following it back through variables, parameters, objects and factories.
import { type ClassLikeDeclarationBase, Node, SyntaxKind } from "ts-morph";
import { argumentsAt, callAt } from "./function-uses.js";
import { packageOf } from "./packages.js";
import { bare, contains, functionOf, isWritten, mayReturn, originOf, ownDeclarationsOf } from "./syntax.js";
import type { Wiring } from "./wiring.js";

/** Where a server comes from: the calls of the project's own factories, if any, the place that makes it, and last its own classes. */
export type Making = Node[];

/** The parameter, or the expressions, that a variable or a property gets its value from. */
export function sourcesOf(name: Node, { references }: Wiring): Node[] {
  const declaration = originOf(Node.isPropertyAccessExpression(name) ? name.getNameNode() : name);
  if (!declaration) return [];
  if (Node.isParameterDeclaration(declaration)) return [declaration];
  if (Node.isShorthandPropertyAssignment(declaration)) return [declaration.getNameNode()];
  if (Node.isExportAssignment(declaration)) return [declaration.getExpression()];
  if (Node.isBindingElement(declaration)) return [];
  const first = Node.isInitializerExpressionGetable(declaration) && declaration.getInitializer();
  if (first && !/^(?:null|undefined)$/.test(bare(first).getText())) return [first];
  return references(declaration).flatMap((use) => {
    const target = use.getParentIfKind(SyntaxKind.PropertyAccessExpression) ?? use;
    return (isWritten(target) && target.getParentIfKind(SyntaxKind.BinaryExpression)?.getRight()) || [];
  });
}

function resultsOf(func: Node): Node[] {
  if (Node.isArrowFunction(func) && !Node.isBlock(func.getBody())) return [func.getBody()];
  return func
    .getDescendantsOfKind(SyntaxKind.ReturnStatement)
    .filter((one) => one.getFirstAncestor(Node.isSignaturedDeclaration) === func)
    .flatMap((one) => one.getExpression() ?? []);
}

/** Whether `assignment` is skipped once `variable` has a value. */
function isGuarded(assignment: Node, variable: Node, factory: Node): boolean {
  if (Node.isBinaryExpression(assignment) && assignment.getOperatorToken().getText() !== "=") return true;
  return factory.getDescendantsOfKind(SyntaxKind.IfStatement).some((guard) => {
    const parts = [guard.getExpression(), ...guard.getExpression().getDescendants()];
    return (
      parts.some((one) => one.getText() === variable.getText()) && (contains(guard, assignment) || mayReturn(guard))
    );
  });
}

/** Whether a factory makes a server at `place` only once, and keeps it outside itself for later calls. */
function isCached(place: Node, factory: Node, wiring: Wiring): boolean {
  const holds = (value: Node) => [value, ...sourcesOf(bare(value), wiring)].some((one) => contains(one, place));
  return resultsOf(factory).some((result) => {
    const variable = bare(Node.isNonNullExpression(result) ? result.getExpression() : result);
    const declaration = originOf(variable);
    if (!declaration || contains(factory, declaration)) return false;
    return sourcesOf(variable, wiring).some(
      (value) => holds(value) && isGuarded(value.getParentOrThrow(), variable, factory),
    );
  });
}

/** For a server that cannot be traced: whether the function that sets a variable may keep it, as in a `Map` or a global. */
export function mayBeKept(declaration: Node | undefined): boolean {
  const held = Node.isVariableDeclaration(declaration) ? declaration.getInitializer() : undefined;
  const call = held && bare(Node.isAwaitExpression(held) ? held.getExpression() : held);
  const factory = Node.isCallExpression(call) && functionOf(call.getExpression());
  if (!factory) return false;
  const isOuter = (target: Node) => {
    const root = target.getFirstDescendantByKind(SyntaxKind.Identifier) ?? target;
    return !ownDeclarationsOf(root).some((one) => contains(factory, one));
  };
  const stores = (node: Node) =>
    isWritten(node) ? isOuter(node) : Node.isPropertyAccessExpression(node) && node.getName() === "set";
  const parts = factory.getDescendants();
  return !parts.some(Node.isNewExpression) || parts.some(stores);
}

/** Whether each call of `factory` gives another server. */
const isMadeAnew = ([first]: Making, factory: Node, wiring: Wiring): boolean =>
  !!first && contains(factory, first) && !isCached(first, factory, wiring);

/** A class of the project's own, and then those that it extends. */
function lineageOf(owner: Node | undefined, seen: Node[] = []): Node[] {
  if (!Node.isClassLikeDeclarationBase(owner) || packageOf(owner) !== "" || seen.includes(owner)) return seen;
  const base = owner.getExtends()?.getExpression();
  return lineageOf(base && originOf(base), [...seen, owner]);
}

/** What may make an instance of a class: each `new`, and each place that extends the class or hands it on. */
export const instancesOf = (owner: Node & ClassLikeDeclarationBase, { references }: Wiring): Node[] =>
  references(owner).flatMap((use) => {
    const parent = use.getParentOrThrow();
    if (!Node.isPropertyAccessExpression(parent)) return parent;
    return parent.getNameNode() === use ? parent.getParentOrThrow() : [];
  });

/** The object that `name` is a member of, and its key there, as for `context.server` or `const { server } = context`. */
function memberAt(name: Node): { holder: Node; key: string } | undefined {
  if (Node.isPropertyAccessExpression(name)) return { holder: name.getExpression(), key: name.getName() };
  const element = originOf(name);
  if (!Node.isBindingElement(element)) return undefined;
  const whole = element.getParent().getParent();
  const holder = Node.isVariableDeclaration(whole) ? whole.getInitializer() : whole;
  return holder && { holder, key: element.getPropertyNameNode()?.getText() ?? element.getName() };
}

/** A package that is given a callback, as `createMcpHandler` is, makes the server that it passes. */
function isMadeByPackage(call: Node | undefined): call is Node {
  const callee = Node.isCallExpression(call) && call.getExpression();
  return !!callee && Node.isIdentifier(callee) && packageOf(originOf(callee)) !== "";
}

/** Empty where the server comes from code that is not in the project, or by a way that is not followed. */
export function makingsOf(server: Node, wiring: Wiring): Making[] {
  const known = new Map<Node, Making[]>();

  function fromName(name: Node): Making[] {
    const sources = sourcesOf(name, wiring);
    const member = sources.length === 0 && memberAt(name);
    if (!member) return sources.flatMap(of);
    return of(member.holder).flatMap(([object]) => {
      const property = Node.isObjectLiteralExpression(object) ? object.getProperty(member.key) : undefined;
      if (Node.isShorthandPropertyAssignment(property)) return of(property.getNameNode());
      return Node.isPropertyAssignment(property) ? of(property.getInitializerOrThrow()) : [];
    });
  }

  function find(node: Node): Making[] {
    if (Node.isNewExpression(node)) return [[node, ...lineageOf(originOf(node.getExpression()))]];
    if (Node.isObjectLiteralExpression(node)) return [[node]];
    if (Node.isAwaitExpression(node) || Node.isNonNullExpression(node)) return of(node.getExpression());
    if (Node.isConditionalExpression(node)) return [node.getWhenTrue(), node.getWhenFalse()].flatMap(of);
    if (Node.isIdentifier(node) || Node.isPropertyAccessExpression(node)) return fromName(node);
    if (Node.isThisExpression(node)) {
      const owner = node.getFirstAncestor(Node.isClassLikeDeclarationBase);
      return owner ? [lineageOf(owner)] : [];
    }
    if (Node.isCallExpression(node)) {
      const factory = functionOf(node.getExpression());
      if (!factory) return isMadeByPackage(node) ? [[node]] : [];
      // A function that hands back a server which was made elsewhere gives the same one to each caller.
      const viaCall = (making: Making) => (isMadeAnew(making, factory, wiring) ? [node, ...making] : making);
      return resultsOf(factory).flatMap(of).map(viaCall);
    }
    if (!Node.isParameterDeclaration(node)) return [];
    const func = node.getParent();
    const index = func.getChildrenOfKind(SyntaxKind.Parameter).indexOf(node);
    const uses = wiring.usesOf(func);
    const receivers = [func, ...uses.map((use) => use.node)].map((one) => one.getParent()).filter(isMadeByPackage);
    return [...receivers.map((call) => [call]), ...uses.flatMap((use) => argumentsAt(use)[index] ?? []).flatMap(of)];
  }

  function of(node: Node): Making[] {
    if (!known.has(node)) known.set(node, []).set(node, [...new Set(find(bare(node)))]);
    return known.get(node) ?? [];
  }
  // An object is followed only for the server that it may hold.
  return of(server).filter((making) => !making.some(Node.isObjectLiteralExpression));
}

/** Each call of a function or a class that makes a server gives another, even one that is given no more tools. */
export function withCallers(making: Making, wiring: Wiring): Making[] {
  const [first] = making;
  const factory = first?.getFirstAncestor(Node.isSignaturedDeclaration);
  const uses = factory && isMadeAnew(making, factory, wiring) ? wiring.usesOf(factory) : [];
  const calls = Node.isClassLikeDeclarationBase(first)
    ? instancesOf(first, wiring).filter(Node.isNewExpression)
    : uses.flatMap((use) => callAt(use) ?? []);
  return [making, ...calls.map((call) => [call, ...making])];
}
