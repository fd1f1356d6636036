// The places that call a function or hand it on, found by following it through variables, objects, lists and classes.
import {
  type BindingElement,
  type CallExpression,
  type ElementAccessExpression,
  type ForOfStatement,
  type NewExpression,
  Node,
  type ParameterDeclaration,
  SyntaxKind,
  type VariableDeclaration,
} from "ts-morph";
import { remember } from "../../templates/runtime/values.js";
import { loopOverKeys, runsInFull } from "./loops.js";
import type { References } from "./references.js";
import { bare, contains, functionOf, isWritten, originOf } from "./syntax.js";

export interface Use {
  /** What is called or handed on. */
  node: Node;
  /** Whether it is picked out of a table at run time. */
  isPicked?: boolean;
  /** The loops that go through a list which holds the function, and so never skip it. */
  loops?: Node[];
}

/** Steps that are no property's name. */
const ITEM = "[]";
const NEW = "new ()";

/** A value that is stored inside itself would have ever longer routes. */
const MAX_STEPS = 6;

/** How the function is got from a value. With no steps, the value is the function. */
interface Route {
  steps: string[];
  loops: Node[];
  search: { func: Node; references: References; followed: Map<Node, Set<string>> };
}

const WRAPPERS = [
  SyntaxKind.ParenthesizedExpression,
  SyntaxKind.AsExpression,
  SyntaxKind.SatisfiesExpression,
  SyntaxKind.NonNullExpression,
  SyntaxKind.AwaitExpression,
];

/** The steps from what each of these gives to a value of the object that it was given. */
const LISTINGS = new Map([
  ["Object.values", [ITEM]],
  ["Object.entries", [ITEM, "1"]],
]);

/** Functions that look at a value, and neither call nor keep what it holds. */
const INSPECTS = /^(?:console\.\w+|JSON\.stringify|Object\.keys)$/;

const keyOf = (member: { getName(): string }): string => member.getName().replace(/^["']|["']$/g, "");
const inside = (route: Route, ...steps: string[]): Route => ({ ...route, steps: [...steps, ...route.steps] });
const onward = (route: Route): Route => ({ ...route, steps: route.steps.slice(1) });
const leadsBy = ({ steps: [step] }: Route, key: string) => step === key || (step === ITEM && /^\d+$/.test(key));
const isPush = (node: Node) => Node.isCallExpression(node) && node.getExpression().getText().endsWith(".push");

function fromDeclaration(declaration: Node | undefined, route: Route): Use[] {
  if (!declaration || route.steps.length > MAX_STEPS) return [];
  const followed = remember(route.search.followed, declaration, () => new Set<string>());
  if (followed.has(route.steps.join())) return [];
  followed.add(route.steps.join());
  return route.search.references(declaration).flatMap((use) => {
    const parent = use.getParentOrThrow();
    if (Node.isBindingElement(parent) && parent.getInitializer() !== use) return fromBinding(parent, route);
    return fromValue(Node.isPropertyAccessExpression(parent) && parent.getNameNode() === use ? parent : use, route);
  });
}

function fromBinding(
  binding: VariableDeclaration | ParameterDeclaration | BindingElement | undefined,
  route: Route,
): Use[] {
  const name = binding?.getNameNode();
  if (!name || Node.isIdentifier(name)) return fromDeclaration(binding, route);
  return name.getElements().flatMap((element, index) => {
    if (!Node.isBindingElement(element)) return [];
    if (element.getDotDotDotToken()) return fromBinding(element, route);
    const key = Node.isArrayBindingPattern(name)
      ? `${index}`
      : (element.getPropertyNameNode()?.getText() ?? element.getName());
    return leadsBy(route, key) ? fromBinding(element, onward(route)) : [];
  });
}

/** From a function or a class, which may be a declaration or an expression. */
const fromDefinition = (node: Node, route: Route): Use[] =>
  Node.isExpression(node) ? fromValue(node, route) : fromDeclaration(node, route);

function fromSubclass(subclass: Node, route: Route): Use[] {
  const own = subclass.getLastChildByKind(SyntaxKind.Constructor);
  if (!own || route.steps.length > 1) return fromDefinition(subclass, route);
  const calls = own
    .getDescendantsOfKind(SyntaxKind.SuperKeyword)
    .filter((one) => Node.isCallExpression(one.getParent()));
  return calls.map((node) => ({ node }));
}

/** Whether `node` is only tested, or read for a property that does not lead to the function. */
function isOnlyRead(node: Node, route: Route): boolean {
  const parent = node.getParentOrThrow();
  if (WRAPPERS.includes(parent.getKind())) return isOnlyRead(parent, route);
  if (Node.isIfStatement(parent) || Node.isPrefixUnaryExpression(parent)) return true;
  if (Node.isPropertyAccessExpression(parent))
    return parent.getExpression() === node && !leadsBy(route, parent.getName()) && !callAt({ node: parent });
  // One variable is followed and no more, since variables can name each other in a circle.
  if (!Node.isVariableDeclaration(parent) || Node.isIdentifier(bare(node))) return false;
  const uses = route.search.references(parent);
  return uses.length > 0 && uses.every((use) => isOnlyRead(use, route));
}

/** `picked` is chosen at run time, and `route` leads from it to the function. */
const fromPick = (picked: Node, route: Route): Use[] =>
  isOnlyRead(picked, route) ? [] : [{ node: picked, isPicked: true }];

/** The uses in the callback of a list's method, which is given each item. */
const fromCallback = (call: CallExpression, route: Route): Use[] =>
  fromBinding(functionOf(call.getArguments()[0])?.getParameters()[0], onward(route));

/** `access` takes a member of the function or of what holds it. `key` is undefined if it is known only at run time. */
function fromMember(access: Node, key: string | undefined, route: Route): Use[] {
  const [step] = route.steps;
  const call = access.getParentIfKind(SyntaxKind.CallExpression);
  if (step === undefined) {
    if (key === "bind" && call) return fromValue(call, route);
    return key === "call" || key === "apply" ? [{ node: access, loops: route.loops }] : [];
  }
  if (key === undefined) return step === NEW ? [] : fromPick(access, onward(route));
  if (leadsBy(route, key)) return fromValue(access, onward(route));
  if (step !== ITEM || !call) return [];
  if (/^(?:filter|find|slice)$/.test(key)) {
    const inTest = fromCallback(call, route).map((use) => ({ ...use, isPicked: true }));
    return [...inTest, ...fromPick(call, key === "find" ? onward(route) : route)];
  }
  if (key === "concat") return fromValue(call, route);
  return /^(?:forEach|map)$/.test(key) ? fromCallback(call, route) : [];
}

function fromElement(access: ElementAccessExpression, route: Route): Use[] {
  const loop = route.steps.length > 0 && route.steps[0] !== NEW && loopOverKeys(access);
  if (loop && runsInFull(loop)) return fromValue(access, { ...onward(route), loops: [...route.loops, loop] });
  return fromMember(access, access.getArgumentExpression()?.getType().getLiteralValue()?.toString(), route);
}

function fromLoop(loop: ForOfStatement, route: Route): Use[] {
  const loops = runsInFull(loop) ? [...route.loops, loop] : route.loops;
  const item = loop.getInitializer().getFirstDescendantByKind(SyntaxKind.VariableDeclaration);
  return fromBinding(item, { ...onward(route), loops });
}

function fromArgument(call: CallExpression, argument: Node, route: Route): Use[] {
  if (INSPECTS.test(call.getExpression().getText())) return [];
  const listing = LISTINGS.get(call.getExpression().getText());
  if (listing) return fromValue(call, inside(onward(route), ...listing));
  const parameter = functionOf(call.getExpression())?.getParameters()[call.getArguments().indexOf(argument)];
  // A callback that is written in place is mostly given a server of its own, as by `createMcpHandler`.
  const isCallback = bare(argument) === route.search.func && !isPush(call);
  return [...fromBinding(parameter, route), ...(isCallback ? [] : endsAt(argument, route))];
}

/** The use at which a value is called, or goes where it cannot be followed. */
function endsAt(node: Node, { steps, loops, search: { func } }: Route): Use[] {
  if (steps.length > 0 && Node.isMethodDeclaration(func) && !Node.isObjectLiteralExpression(func.getParent())) {
    // An instance is handed on for many reasons. It counts only when it is one of several that could be given a server.
    const parent = node.getParentOrThrow();
    if (func.getParameters().length === 0 || !(Node.isConditionalExpression(parent) || isPush(parent))) return [];
  }
  return [{ node, loops }];
}

function fromValue(node: Node, route: Route): Use[] {
  const parent = node.getParentOrThrow();
  if (WRAPPERS.includes(parent.getKind())) return fromValue(parent, route);
  if (Node.isVariableDeclaration(parent)) return fromBinding(parent, route);
  if (Node.isExportAssignment(parent) || Node.isPropertyDeclaration(parent)) return fromDeclaration(parent, route);
  if (Node.isPropertyAssignment(parent) || Node.isShorthandPropertyAssignment(parent))
    return [...fromDeclaration(parent, route), ...fromValue(parent.getParent(), inside(route, keyOf(parent)))];
  if (Node.isArrayLiteralExpression(parent)) return fromValue(parent, inside(route, ITEM));
  if (Node.isSpreadElement(parent) || Node.isSpreadAssignment(parent)) {
    const whole = parent.getParentOrThrow();
    return Node.isCallExpression(whole) ? endsAt(node, route) : fromValue(whole, route);
  }
  if (Node.isPropertyAccessExpression(parent)) return fromMember(parent, parent.getName(), route);
  if (Node.isElementAccessExpression(parent) && parent.getExpression() === node) return fromElement(parent, route);
  if (Node.isForOfStatement(parent) && route.steps[0] === ITEM) return fromLoop(parent, route);
  if (Node.isExpressionWithTypeArguments(parent)) {
    const clause = parent.getParentIfKind(SyntaxKind.HeritageClause);
    return clause?.getToken() === SyntaxKind.ExtendsKeyword ? fromSubclass(clause.getParentOrThrow(), route) : [];
  }
  if (Node.isNewExpression(parent) && parent.getExpression() === node && route.steps.length > 1)
    return fromValue(parent, onward(route));
  if (Node.isCallExpression(parent) && parent.getExpression() !== node) return fromArgument(parent, node, route);
  if (Node.isBinaryExpression(parent)) {
    if (isWritten(node) || parent.getOperatorToken().isKind(SyntaxKind.InstanceOfKeyword)) return [];
    if (isWritten(parent.getLeft()))
      return [...endsAt(node, route), ...fromDeclaration(originOf(parent.getLeft()), route)];
  }
  return endsAt(node, route);
}

export function usesOfFunction(func: Node, references: References): Use[] {
  const route: Route = { steps: [], loops: [], search: { func, references, followed: new Map() } };
  const owner = func.getParentOrThrow();
  const uses = Node.isConstructorDeclaration(func)
    ? fromDefinition(owner, inside(route, NEW))
    : fromDefinition(func, route);
  // A call through an interface names the interface's method, so it is found only from the object that has this one.
  if (Node.isMethodDeclaration(func) && !func.isStatic()) {
    const steps = Node.isObjectLiteralExpression(owner) ? [keyOf(func)] : [NEW, keyOf(func)];
    uses.push(...fromDefinition(owner, inside(route, ...steps)));
  }
  // A use that is found both by its name and through a list is kept as the latter, which comes later and has the loops.
  const distinct = new Map(uses.map((use) => [use.node, use]));
  return [...distinct.values()].filter(({ node }) => node === func || !contains(func, node));
}

/** The call that is made at a use, if one is. */
export function callAt({ node }: Use): CallExpression | NewExpression | undefined {
  const call = node.getParent();
  return (Node.isCallExpression(call) || Node.isNewExpression(call)) && call.getExpression() === node
    ? call
    : undefined;
}

/** What the function is given at a use. */
export function argumentsAt(use: Use): Node[] {
  const takesThis = Node.isPropertyAccessExpression(use.node) && use.node.getName() === "call";
  return (
    callAt(use)
      ?.getArguments()
      .slice(takesThis ? 1 : 0) ?? []
  );
}
