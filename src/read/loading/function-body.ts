// The parts of a function's body that its inferred return type can depend on, from syntax alone.
import { ts } from "ts-morph";
import { addTo } from "../../model/multimap.js";
import { isAssignment, rootName } from "../syntax.js";
import { boundNames } from "./outline.js";

interface Body {
  /** What it returns or yields. */
  results: ts.Node[];
  /** What decides whether a path goes on: a call that may never return, and a `switch` that may cover every case. */
  exits: ts.Node[];
  /** For each name, its declarations here and what is assigned to it. */
  sources: Map<string, ts.Node[]>;
  /** For each name, the tests and assertions that may narrow its type. */
  guards: Map<string, ts.Node[]>;
}

const bodies = new WeakMap<ts.Node, Body>();

export function bodyOf(owner: ts.SignatureDeclaration): Body {
  const body = bodies.get(owner) ?? scan(owner);
  bodies.set(owner, body);
  return body;
}

function add(table: Map<string, ts.Node[]>, names: Iterable<string>, node: ts.Node): void {
  for (const name of names) addTo(table, name, node);
}

function scan(owner: ts.SignatureDeclaration): Body {
  const found: Body = { results: [], exits: [], sources: new Map(), guards: new Map() };
  const { results, exits, sources } = found;
  const tests: [test: ts.Expression, narrows: ts.Node[]][] = [];

  function visit(node: ts.Node): void {
    if (ts.isDeclarationStatement(node) && node.name) add(sources, [node.name.text], node);
    if (ts.isFunctionLike(node) || ts.isClassLike(node)) return;
    if (ts.isReturnStatement(node) || ts.isYieldExpression(node))
      results.push(...(node.expression ? [node.expression] : []));
    else if (ts.isVariableDeclaration(node)) {
      const loop = node.parent.parent;
      add(sources, boundNames(node.name), node);
      if (ts.isForOfStatement(loop) || ts.isForInStatement(loop)) add(sources, boundNames(node.name), loop.expression);
    } else if (isAssignment(node)) add(sources, assignedBy(node.left), node.right);
    else if (ts.isIfStatement(node) || ts.isWhileStatement(node) || ts.isDoStatement(node)) {
      tests.push([node.expression, [node.expression]]);
    } else if (ts.isConditionalExpression(node)) tests.push([node.condition, [node.condition]]);
    else if (ts.isSwitchStatement(node)) {
      const { clauses } = node.caseBlock;
      const cases = clauses.filter(ts.isCaseClause).map(({ expression }) => expression);
      for (const test of [node.expression, ...cases]) tests.push([test, [node.expression, ...cases]]);
      if (cases.length === clauses.length) exits.push(node.expression, ...cases);
    } else if (ts.isExpressionStatement(node) && ts.isCallExpression(node.expression)) {
      const call = node.expression;
      const callee = call.expression;
      // An array that starts empty gets its type from what is added to it.
      if (ts.isPropertyAccessExpression(callee) && /^(push|unshift)$/.test(callee.name.text)) {
        add(sources, rootNames(callee.expression), call);
      } else tests.push([call, [call]]);
      const { statements } = node.parent as Partial<ts.Block>;
      if (!statements || statements.at(-1) === node) exits.push(callee);
    }
    ts.forEachChild(node, visit);
  }

  for (const parameter of owner.parameters) add(sources, boundNames(parameter.name), parameter);
  const { body } = owner as ts.FunctionLikeDeclaration;
  if (body && !ts.isBlock(body)) results.push(body);
  if (body) visit(body);
  for (const [test, nodes] of tests) for (const node of nodes) add(found.guards, narrowedBy(test, sources), node);
  return found;
}

const rootNames = (node: ts.Expression): string[] => [rootName(node) ?? []].flat();

function assignedBy(target: ts.Node): string[] {
  if (ts.isPropertyAccessExpression(target) || ts.isElementAccessExpression(target) || ts.isIdentifier(target)) {
    return rootNames(target);
  }
  const names: string[] = [];
  ts.forEachChild(target, (child) => void names.push(...assignedBy(child)));
  return names;
}

/** The names whose types a test can narrow, also by way of a constant that holds an earlier test. */
function narrowedBy(test: ts.Expression, sources: Body["sources"]): Set<string> {
  const names = new Set<string>();
  const parts = new Set([test]);
  for (const part of parts) {
    if (ts.isBinaryExpression(part)) parts.add(part.left).add(part.right);
    else if (ts.isPrefixUnaryExpression(part)) parts.add(part.operand);
    else if (ts.isParenthesizedExpression(part) || ts.isTypeOfExpression(part)) parts.add(part.expression);
    else if (ts.isCallExpression(part)) for (const one of [part.expression, ...part.arguments]) parts.add(one);
    else for (const name of rootNames(part)) names.add(name);
    for (const source of (ts.isIdentifier(part) && sources.get(part.text)) || []) {
      if (ts.isVariableDeclaration(source) && source.initializer) parts.add(source.initializer);
    }
  }
  return names;
}
