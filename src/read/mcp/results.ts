// The result types of the MCP SDK, which are sent as they are.
import { ts } from "ts-morph";
import type { McpResultName } from "../../../templates/runtime/tools/spec.js";
import { finding } from "../../diagnostics/finding.js";
import type { DocumentKind } from "../../model/tool.js";
import { isAbsent, unionMembers } from "../compiler.js";
import { unionOf } from "../internals.js";
import type { ToolReader } from "../reader.js";

/** The compiler forgets the aliases of these types, so each is known by properties that the SDK declares. */
const PROPERTIES: Record<McpResultName, string[]> = {
  CallToolResult: ["content", "isError"],
  ReadResourceResult: ["contents", "_meta"],
  GetPromptResult: ["messages", "description"],
  InputRequiredResult: ["resultType", "inputRequests"],
};

const ANSWERS = { tool: "CallToolResult", resource: "ReadResourceResult", prompt: "GetPromptResult" } as const;

const isFromSdk = (property: ts.Symbol | undefined) =>
  property?.declarations?.some((node) => node.getSourceFile().fileName.includes("/@modelcontextprotocol/"));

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

/** The `T` of `CallToolResult & { structuredContent?: T }`, if every result says the same. */
function structureOf(results: ts.Type[], checker: ts.TypeChecker): ReturnSite | undefined {
  const written = results.map((result) => {
    const declarations = result.getProperty("structuredContent")?.declarations ?? [];
    const own = declarations.find((one) => !one.getSourceFile().fileName.includes("/@modelcontextprotocol/"));
    return own && ts.isPropertySignature(own) ? own.type : undefined;
  });
  const [node] = written;
  return node && written.every((one) => one === node) ? { type: checker.getTypeFromTypeNode(node), node } : undefined;
}

/** Takes the SDK's result types out of a function's return type. */
export function splitResult(result: ReturnSite, kind: DocumentKind | undefined, reader: ToolReader): SplitResult {
  const { checker } = reader;
  const members = unionMembers(checker.getAwaitedType(result.type) ?? result.type);
  const is = (name: McpResultName) => (member: ts.Type) =>
    member.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection) &&
    PROPERTIES[name].every((key) => isFromSdk(member.getProperty(key)));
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
    const rest = structureOf(members.filter(is(answer)), checker);
    return rest && others.length === 0 ? { mcpResults, rest } : untyped;
  }
  if (others.every(isAbsent)) return untyped;
  const type = unionOf(checker, others);
  const node = writtenMembers(result.node).find((member) => checker.getTypeFromTypeNode(member) === type);
  return { mcpResults, rest: { type, node } };
}
