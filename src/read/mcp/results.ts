// The result types of the MCP SDK, which are sent as they are.
import { ts } from "ts-morph";
import type { McpResultName } from "../../../templates/runtime/tools/spec.js";
import { finding } from "../../diagnostics/finding.js";
import type { DocumentKind } from "../../model/tool.js";
import { isAbsent, isTrue, unionMembers } from "../compiler.js";
import { madeFrom, unionOf } from "../internals.js";
import type { ToolReader } from "../reader.js";
import { returnsOf, unwrap } from "../syntax.js";

/** The compiler forgets the aliases of these types, so each is known by properties that the SDK declares. */
const PROPERTIES: Record<McpResultName, string[]> = {
  CallToolResult: ["content", "isError"],
  ReadResourceResult: ["contents", "_meta"],
  GetPromptResult: ["messages", "description"],
  InputRequiredResult: ["resultType", "inputRequests"],
};

const ANSWERS = { tool: "CallToolResult", resource: "ReadResourceResult", prompt: "GetPromptResult" } as const;

const isInSdk = (node: ts.Node) => node.getSourceFile().fileName.includes("/@modelcontextprotocol/");

const isFromSdk = (property: ts.Symbol | undefined) => property?.declarations?.some(isInSdk);

function isResult(name: McpResultName, type: ts.Type, checker: ts.TypeChecker): boolean {
  if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return false;
  if (PROPERTIES[name].every((key) => isFromSdk(type.getProperty(key)))) return true;
  // A spread such as `{ ...result, isError }` replaces those properties, and keeps the SDK's structure. With any other
  // key or content of the user's, it is a lookalike, which is pruned whole.
  const content = type.getProperty("content");
  return (
    name === "CallToolResult" &&
    !!content &&
    checker.isArrayLikeType(checker.getTypeOfSymbol(content)) &&
    !!isFromSdk(type.getProperty("structuredContent")) &&
    type.getProperties().every((one) => isFromSdk(one) || PROPERTIES[name].includes(one.name))
  );
}

interface ReturnSite {
  type: ts.Type;
  node: ts.TypeNode | undefined;
}

interface SplitResult {
  /** The SDK's types among the members of the result. */
  mcpResults?: McpResultName[];
  /** The other members, which are pruned and published as usual. It is `unknown` when they are only text. */
  rest: ReturnSite;
  /** The type of `structuredContent`, where only some results declare one. It prunes, and is not published. */
  structure?: ReturnSite;
}

/** The members of the union in `A | B` or `Promise<A | B>`. */
function writtenMembers(node: ts.TypeNode | undefined): readonly ts.TypeNode[] {
  if (node && ts.isUnionTypeNode(node)) return node.types;
  return node && ts.isTypeReferenceNode(node) ? writtenMembers(node.typeArguments?.[0]) : [];
}

/** The user's own `structuredContent` in a result. The whole property also has the SDK's type, which takes any key. */
function ownStructureOf(result: ts.Type, checker: ts.TypeChecker): ReturnSite | undefined {
  const whole = result.getProperty("structuredContent");
  const own = whole?.declarations?.find((one) => !isInSdk(one));
  if (!whole || !own) return undefined;
  const node = ts.isPropertySignature(own) ? own.type : undefined;
  const parts = new Set([whole]);
  for (const part of parts) {
    if (part.declarations?.includes(own) && !isFromSdk(part)) return { type: checker.getTypeOfSymbol(part), node };
    const { properties, types } = madeFrom(part);
    for (const one of [...properties, ...types.flatMap((type) => type.getProperty(part.name) ?? [])]) parts.add(one);
  }
  return node && { type: checker.getTypeFromTypeNode(node), node };
}

/** A written type and its type arguments, at any depth. */
function withArguments(node: ts.TypeNode | undefined): ts.TypeNode[] {
  return node ? [node, ...(ts.isTypeReferenceNode(node) ? (node.typeArguments ?? []) : []).flatMap(withArguments)] : [];
}

/** The `T` of each `CallToolResult & { structuredContent?: T }`. It `isPromised` if every other result is a failure. */
function structureOf(
  results: ts.Type[],
  written: ts.TypeNode | undefined,
  checker: ts.TypeChecker,
): { site: ReturnSite; isPromised: boolean } | undefined {
  const isFailure = (result: ts.Type) => {
    const flag = result.getProperty("isError");
    return !!flag && isTrue(checker, checker.getTypeOfSymbol(flag));
  };
  const found = results.flatMap((one) => {
    const site = ownStructureOf(one, checker);
    return site && !unionMembers(site.type).every(isAbsent) ? site : isFailure(one) ? [] : [undefined];
  });
  const sites = found.filter((site) => site !== undefined);
  if (sites.length === 0) return undefined;
  const present = (types: ts.Type[]) =>
    unionOf(
      checker,
      types.flatMap(unionMembers).filter((one) => !isAbsent(one)),
    );
  const type = present(sites.map((site) => site.type));
  // A generic's own syntax says only `T`. What that stands for is written among the return type's arguments, if anywhere.
  const nodes = [...sites.flatMap((site) => site.node ?? []), ...withArguments(written)];
  const node = nodes.find((one) => present([checker.getTypeFromTypeNode(one)]) === type);
  const site = { type: node ? checker.getTypeFromTypeNode(node) : type, node };
  return { site, isPromised: sites.length === found.length };
}

/** The type of each way out of an expression. The compiler would reduce their union to the widest `CallToolResult`. */
function branchTypesOf(expression: ts.Expression, checker: ts.TypeChecker): readonly ts.Type[] {
  const node = unwrap(expression);
  if (ts.isConditionalExpression(node))
    return [node.whenTrue, node.whenFalse].flatMap((one) => branchTypesOf(one, checker));
  const type = checker.getTypeAtLocation(expression);
  return unionMembers(checker.getAwaitedType(type) ?? type);
}

/** Takes the SDK's result types out of a function's return type. `code` is the function, if it can be seen. */
export function splitResult(
  result: ReturnSite,
  code: ts.FunctionLikeDeclaration | undefined,
  kind: DocumentKind | undefined,
  reader: ToolReader,
): SplitResult {
  const { checker } = reader;
  const members = unionMembers(checker.getAwaitedType(result.type) ?? result.type);
  const is = (name: McpResultName) => (member: ts.Type) => isResult(name, member, checker);
  const answer = ANSWERS[kind ?? "tool"];
  const mcpResults = [answer, "InputRequiredResult" as const].filter((name) => members.some(is(name)));
  if (mcpResults.length === 0) return { rest: result };

  const untyped = { mcpResults, rest: { type: checker.getUnknownType(), node: undefined } };
  const others = members.filter((member) => !mcpResults.some((name) => is(name)(member)));
  if (mcpResults.includes(answer)) {
    const other = others.find(
      (member) => !isAbsent(member) && !checker.isTypeAssignableTo(member, checker.getStringType()),
    );
    if (other) {
      const message = `The result is a ${answer} or ${checker.typeToString(other)}, and only one of them can be pruned.`;
      const next = `Return a ${answer} or a string in every case.`;
      reader.report(finding("ambiguous-result", { message, next }));
    }
    const declared = structureOf(members.filter(is(answer)), result.node, checker);
    if (declared?.isPromised && others.length === 0) return { mcpResults, rest: declared.site };
    const returns = code && !result.node ? returnsOf(code) : [];
    const returned = returns.flatMap((one) => (one ? branchTypesOf(one, checker) : []));
    const structure = structureOf([...members, ...returned].filter(is(answer)), result.node, checker)?.site;
    return { ...untyped, ...(structure && { structure }) };
  }
  if (others.every(isAbsent)) return untyped;
  const type = unionOf(checker, others);
  const node = writtenMembers(result.node).find((member) => checker.getTypeFromTypeNode(member) === type);
  return { mcpResults, rest: { type, node } };
}
