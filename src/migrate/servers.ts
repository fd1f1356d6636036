// Which MCP servers a tool is registered on. `serve` has one list, so tools that were kept apart would be offered together.
import { Node, SyntaxKind } from "ts-morph";
import { type Finding, finding } from "../diagnostics/finding.js";
import { listSome } from "../drift/schemas/describe.js";
import type { MigratedTool } from "./attempt.js";
import { argumentsAt, callAt } from "./function-uses.js";
import { packageOf } from "./packages.js";
import { bare, functionOf, isWritten, originOf } from "./syntax.js";
import type { Wiring } from "./wiring.js";

/** Where a server comes from: the calls of the project's own factories, if any, and last the place that makes it. */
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
  if (first) return [first];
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

/** A package that is given a callback, as `createMcpHandler` is, makes the server that it passes. */
function isMadeByPackage(call: Node | undefined): call is Node {
  const callee = Node.isCallExpression(call) && call.getExpression();
  return !!callee && Node.isIdentifier(callee) && packageOf(originOf(callee)) !== "";
}

/** Empty where the server comes from code that is not in the project, or by a way that is not followed. */
export function makingsOf(server: Node, wiring: Wiring): Making[] {
  const known = new Map<Node, Making[]>();

  function find(node: Node): Making[] {
    if (Node.isNewExpression(node)) return [[node]];
    if (Node.isAwaitExpression(node) || Node.isNonNullExpression(node)) return of(node.getExpression());
    if (Node.isConditionalExpression(node)) return [node.getWhenTrue(), node.getWhenFalse()].flatMap(of);
    if (Node.isIdentifier(node) || Node.isPropertyAccessExpression(node)) return sourcesOf(node, wiring).flatMap(of);
    if (Node.isThisExpression(node)) {
      const owner = node.getFirstAncestor(Node.isClassLikeDeclarationBase);
      return owner ? [[owner]] : [];
    }
    if (Node.isCallExpression(node)) {
      const factory = functionOf(node.getExpression());
      if (!factory) return isMadeByPackage(node) ? [[node]] : [];
      // A function that hands back a server which was made elsewhere gives the same one to each caller.
      const viaCall = (making: Making) => (making[0]?.getAncestors().includes(factory) ? [node, ...making] : making);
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
  return of(server);
}

/** Each call of a function that makes a server gives another, even one that is given no more tools. */
function withCallers(making: Making, wiring: Wiring): Making[] {
  const factory = making[0]?.getFirstAncestor(Node.isSignaturedDeclaration);
  const calls = (factory ? wiring.usesOf(factory) : []).flatMap((use) => callAt(use) ?? []);
  return [making, ...calls.map((call) => [call, ...making])];
}

const pathOf = (node: Node) => node.getSourceFile().getFilePath();

/** The makings in `sources`, as text. The key of a factory's server ends with that of the server inside the factory. */
export const serverKeys = (server: Node, wiring: Wiring, sources: Set<string>): string[] =>
  makingsOf(server, wiring)
    .flatMap((making) => withCallers(making, wiring))
    .filter(([first]) => first && sources.has(pathOf(first)))
    .map((making) => making.map((node) => `\n${pathOf(node)}:${node.getStart()}`).join(""));

/** Nothing is said when every server has all of the tools, as with one for each transport. */
export function mergedServers(tools: MigratedTool[]): Finding[] {
  const keys = [...new Set(tools.flatMap((tool) => tool.servers))];
  const servers = keys.filter((key) => !keys.some((other) => other !== key && other.endsWith(key)));
  const isOn = (tool: MigratedTool, server: string) => tool.servers.some((key) => server.endsWith(key));
  const partial = tools.filter((tool) => tool.servers.length > 0 && !servers.every((server) => isOn(tool, server)));
  const last = partial.at(-1);
  if (!last) return [];
  const names = listSome(partial.map(({ name }) => name));
  const message = `The migrated tools come from ${servers.length} MCP servers, and not every server has ${names}. Your servers keep their own tools, but the output's \`registry\`, \`serve\` and \`bundle\` offer all of them as one list.`;
  const next =
    "Before you use those, keep the tools apart with the `filter` of the context module, or `registry.filter`.";
  return [finding("migrated-servers", { message, next, ...last.place })];
}
