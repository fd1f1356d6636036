// The result types of the MCP SDK, which are sent as they are.
import { ts } from "ts-morph";
import type { McpResultName } from "../../../templates/runtime/tools/spec.js";
import { finding } from "../../diagnostics/finding.js";
import type { DocumentKind } from "../../model/tool.js";
import { isAbsent, isTrue, unionMembers } from "../compiler.js";
import { madeFrom, unionOf } from "../internals.js";
import type { ToolReader } from "../reader.js";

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

function isResult(name: McpResultName, type: ts.Type): boolean {
  if (!(type.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection))) return false;
  if (PROPERTIES[name].every((key) => isFromSdk(type.getProperty(key)))) return true;
  // A spread such as `{ ...result, isError }` replaces those properties, and keeps the SDK's structure.
  return (
    name === "CallToolResult" && !!type.getProperty("content") && !!isFromSdk(type.getProperty("structuredContent"))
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
  if (!whole || !own || !ts.isPropertySignature(own) || !own.type) return undefined;
  const node = own.type;
  const parts = new Set([whole]);
  for (const part of parts) {
    if (part.declarations?.includes(own) && !isFromSdk(part)) return { type: checker.getTypeOfSymbol(part), node };
    const { properties, types } = madeFrom(part);
    for (const one of [...properties, ...types.flatMap((type) => type.getProperty(part.name) ?? [])]) parts.add(one);
  }
  return { type: checker.getTypeFromTypeNode(node), node };
}

/** A written type and its type arguments, at any depth. */
function withArguments(node: ts.TypeNode | undefined): ts.TypeNode[] {
  return node ? [node, ...(ts.isTypeReferenceNode(node) ? (node.typeArguments ?? []) : []).flatMap(withArguments)] : [];
}

/** The `T` of `CallToolResult & { structuredContent?: T }`, if each result has one or is a failure. */
function structureOf(
  results: ts.Type[],
  written: ts.TypeNode | undefined,
  checker: ts.TypeChecker,
): ReturnSite | undefined {
  const isFailure = (result: ts.Type) => {
    const flag = result.getProperty("isError");
    return !!flag && isTrue(checker, checker.getTypeOfSymbol(flag));
  };
  const sites = results.flatMap((one) => {
    const site = ownStructureOf(one, checker);
    return site && !unionMembers(site.type).every(isAbsent) ? site : isFailure(one) ? [] : [undefined];
  });
  if (sites.length === 0 || !sites.every((site) => site !== undefined)) return undefined;
  const present = (types: ts.Type[]) =>
    unionOf(
      checker,
      types.flatMap(unionMembers).filter((one) => !isAbsent(one)),
    );
  const type = present(sites.map((site) => site.type));
  // A generic's own syntax says only `T`. What that stands for is written among the return type's arguments, if anywhere.
  const nodes = [...sites.flatMap((site) => site.node ?? []), ...withArguments(written)];
  const node = nodes.find((one) => present([checker.getTypeFromTypeNode(one)]) === type);
  return { type: node ? checker.getTypeFromTypeNode(node) : type, node };
}

/** Takes the SDK's result types out of a function's return type. */
export function splitResult(result: ReturnSite, kind: DocumentKind | undefined, reader: ToolReader): SplitResult {
  const { checker } = reader;
  const members = unionMembers(checker.getAwaitedType(result.type) ?? result.type);
  const is = (name: McpResultName) => (member: ts.Type) => isResult(name, member);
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
    const rest = structureOf(members.filter(is(answer)), result.node, checker);
    return rest && others.length === 0 ? { mcpResults, rest } : untyped;
  }
  if (others.every(isAbsent)) return untyped;
  const type = unionOf(checker, others);
  const node = writtenMembers(result.node).find((member) => checker.getTypeFromTypeNode(member) === type);
  return { mcpResults, rest: { type, node } };
}
