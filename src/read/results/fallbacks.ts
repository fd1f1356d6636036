// To the checker, `user ?? {}` is just `{}`, which would send the whole user unpruned. This finds the types that such
// an empty object stands beside.
import { ts } from "ts-morph";
import { addTo } from "../../model/multimap.js";
import { has, isAbsent, symbolAt, unionMembers } from "../compiler.js";
import type { Reader } from "../reader.js";
import { isAccess, isAssignment, someNode, unwrap } from "../syntax.js";
import type { Fallback } from "../types/type-reader.js";
import { walkInferred } from "./walk.js";

/** The `{}` in the code that has this type. */
function emptyLiteralOf(type: ts.Type): ts.ObjectLiteralExpression | undefined {
  const node = type.getSymbol()?.valueDeclaration;
  const isEmpty =
    node && ts.isObjectLiteralExpression(node) && node.properties.length + type.getProperties().length === 0;
  return isEmpty ? node : undefined;
}

/** Whether its parent, a `??`, a `||` or a `?:`, may have its value. */
function isBranch(node: ts.Node): boolean {
  const { parent } = node;
  if (ts.isConditionalExpression(parent)) return node !== parent.condition;
  return (
    ts.isBinaryExpression(parent) && ts.isExpression(node) && /^(?:\?\?|\|\|)$/.test(parent.operatorToken.getText())
  );
}

const isReturned = ({ parent }: ts.Node) => ts.isReturnStatement(parent) || ts.isArrowFunction(parent);

/** The variable that is given this value. */
function holderOf(node: ts.Node): ts.Identifier | undefined {
  const { parent } = node;
  const isInitial = (ts.isVariableDeclaration(parent) || ts.isBindingElement(parent)) && parent.initializer === node;
  const name = isInitial ? parent.name : isAssignment(parent) && parent.right === node ? parent.left : undefined;
  return name && ts.isIdentifier(name) ? name : undefined;
}

/** What `node` is one possible value of: an expression, a function's result, a list's item or a variable. */
function choiceOf(checker: ts.TypeChecker, node: ts.Node): object | undefined {
  if (!ts.isExpression(node)) return undefined;
  if (isBranch(node) || ts.isArrayLiteralExpression(node.parent)) return node.parent;
  if (isReturned(node)) return ts.findAncestor(node.parent, ts.isFunctionLike);
  const holder = holderOf(node);
  return holder && symbolAt(checker, holder);
}

function typesOf(checker: ts.TypeChecker, node: ts.Node): ts.Type[] {
  const { parent } = node;
  const own = checker.getTypeAtLocation(node);
  // A default in a pattern stands beside the property that is taken.
  const taken =
    ts.isBindingElement(parent) &&
    checker.getTypeAtLocation(parent.parent).getProperty((parent.propertyName ?? parent.name).getText());
  return [(isReturned(node) && checker.getAwaitedType(own)) || own, ...(taken ? [checker.getTypeOfSymbol(taken)] : [])]
    .flatMap((type) => unionMembers(type))
    .filter((type) => !isAbsent(type) && !has(type, ts.TypeFlags.Null));
}

/** Whether this use of a variable may add to its object. Any function that is handed a `fresh` object may do so. */
function fills(use: ts.Node, isFresh: boolean): boolean {
  let whole = use;
  const continues = (parent: ts.Node) =>
    isAccess(parent) ? parent.expression === whole : ts.isExpression(parent) && unwrap(parent) !== parent;
  while (continues(whole.parent)) whole = whole.parent;
  const { parent } = whole;
  if (isAssignment(parent)) return parent.left === whole && whole !== use;
  if (!ts.isCallExpression(parent) || parent.expression === whole) return false;
  return isFresh || (parent.arguments[0] === whole && /(?:assign|merge|extend|set)$/.test(parent.expression.getText()));
}

function mayBeFilled(checker: ts.TypeChecker, literal: ts.Node): boolean {
  let value = literal;
  while (ts.isParenthesizedExpression(value.parent) || isBranch(value)) value = value.parent;
  const { parent } = value;
  if (isReturned(value) || ts.isArrayLiteralExpression(parent)) return false;
  const isFresh = unwrap(value as ts.Expression) === literal && !ts.isBindingElement(parent);
  const holder = holderOf(value);
  const variable = holder && symbolAt(checker, holder)?.valueDeclaration;
  if (!holder || !variable) return isFresh || ts.isCallExpression(parent);
  const scope = ts.findAncestor(variable, ts.isFunctionLike);
  // Any function may assign to a module's variable, and the walk does not meet those assignments.
  if (!scope && !(ts.getCombinedNodeFlags(variable) & ts.NodeFlags.Const)) return true;
  const isFilling = (node: ts.Node) => ts.isIdentifier(node) && node.text === holder.text && fills(node, isFresh);
  return someNode(scope ?? variable.getSourceFile(), isFilling);
}

/** Gives a function that knows each `{}` in the result of the function or variable at `owner`, and no other type. */
export function fallbackFinder(reader: Reader, owner: ts.Node): (type: ts.Type) => Fallback | undefined {
  const { checker } = reader;
  let choices: ts.Type[][] | undefined;

  function findChoices(): ts.Type[][] {
    const values = new Map<object, ts.Node[]>();
    walkInferred(reader, owner, {
      node(node) {
        const choice = choiceOf(checker, node);
        if (choice) addTo(values, choice, node);
      },
    });
    return [...values.values()].map((nodes) => nodes.flatMap((node) => typesOf(checker, node)));
  }

  return (type) => {
    const start = emptyLiteralOf(type);
    if (!start) return undefined;
    choices ??= findChoices();
    const literals = new Set([start]);
    const beside = new Set<ts.Type>();
    for (const literal of literals) {
      for (const one of choices.filter((types) => types.some((each) => emptyLiteralOf(each) === literal)).flat()) {
        const other = emptyLiteralOf(one);
        if (other) literals.add(other);
        else beside.add(one);
      }
    }
    return { beside: [...beside], staysEmpty: ![...literals].some((one) => mayBeFilled(checker, one)) };
  };
}
