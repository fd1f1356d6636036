// What a call says about its tool, in one form for every framework.
import { Node, SyntaxKind } from "ts-morph";
import { isRecord } from "../model/json.js";
import type { Json } from "../model/schema.js";
import { constantValue, type Inlined, literalMembersOf, resolved } from "./constants.js";
import type { DefiningCall, Framework } from "./defining-calls.js";
import { BY_HAND, NotConvertible } from "./not-convertible.js";
import { aiName } from "./tool-keys.js";

export interface OldDefinition {
  name: string;
  description: string;
  /** Whole lines for the comment, such as `@readOnly`. */
  tags: string[];
  input: Node | undefined;
  output?: Node | undefined;
  handler: Node;
  /** For MCP, the expression that gives the server. */
  server?: Node;
}

type Members = Map<string, Node>;

const HINTS = new Map([
  ["readOnlyHint", "readOnly"],
  ["destructiveHint", "destructive"],
  ["idempotentHint", "idempotent"],
  ["openWorldHint", "openWorld"],
]);

function known(node: Node, what: string, inlined: Inlined): Json {
  const value = constantValue(node, inlined);
  if (value !== undefined) return value;
  const next = "Write it as a literal or a constant. For values known only at run time, see `defineTool`.";
  throw new NotConvertible(node, `its ${what} is known only at run time`, next);
}

const textOf = (node: Node | undefined, what: string, inlined: Inlined) =>
  node ? String(known(node, what, inlined)) : "";

function options(node: Node | undefined, call: Node, allowed: string[], inlined: Inlined): Members {
  const members = node && literalMembersOf(resolved(node, inlined), inlined);
  if (!members) {
    throw new NotConvertible(
      node ?? call,
      "its options are known only at run time",
      "Write them as an object literal.",
    );
  }
  for (const [key, value] of members) {
    if (!allowed.includes(key)) throw new NotConvertible(value, `toolcast has nothing that means \`${key}\``, BY_HAND);
  }
  return members;
}

function flag(members: Members, key: string, tag: string, inlined: Inlined): string[] {
  const node = members.get(key);
  const value = node && constantValue(node, inlined);
  if (!node || typeof value === "boolean") return value ? [tag] : [];
  const next = `Set it to true to get ${tag}. A condition for approval belongs in the registry's \`approve\`.`;
  throw new NotConvertible(node, `its \`${key}\` is decided at run time`, next);
}

function required(members: Members, key: string, call: Node): Node {
  const node = members.get(key);
  if (node) return node;
  throw new NotConvertible(call, `it has no \`${key}\``, "Keep it as it is: it works beside toolcast's tools.");
}

const titleTag = (title: string) => (title ? [`@title ${title}`] : []);

function aiDefinition(call: DefiningCall["call"], inlined: Inlined): OldDefinition {
  const allowed = ["description", "title", "inputSchema", "parameters", "execute", "needsApproval"];
  const members = options(call.getArguments()[0], call, allowed, inlined);
  return {
    name: aiName(call) ?? "",
    description: textOf(members.get("description"), "description", inlined),
    tags: [
      ...titleTag(textOf(members.get("title"), "title", inlined)),
      ...flag(members, "needsApproval", "@requiresApproval", inlined),
    ],
    input: members.get("inputSchema") ?? members.get("parameters"),
    handler: required(members, "execute", call),
  };
}

function langChainDefinition(call: DefiningCall["call"], inlined: Inlined): OldDefinition {
  const [first, second] = call.getArguments();
  const isClass = Node.isNewExpression(call);
  const allowed = ["name", "description", "schema", "returnDirect", ...(isClass ? ["func"] : [])];
  const members = options(isClass ? first : second, call, allowed, inlined);
  const name = textOf(required(members, "name", call), "name", inlined);
  return {
    name,
    description: textOf(members.get("description"), "description", inlined) || `${name} tool`,
    tags: flag(members, "returnDirect", "@returnDirect", inlined),
    input: required(members, "schema", call),
    handler: isClass || !first ? required(members, "func", call) : first,
  };
}

function hasStringType(node: Node): boolean {
  if (Node.isObjectLiteralExpression(node)) return false;
  const type = node.getType();
  return type.isString() || type.isStringLiteral() || type.isTemplateLiteral();
}

/** `tool(name, description?, shape?, annotations?, handler)`, whose middle the SDK tells apart by the values. */
function positionalOptions(middle: Node[], inlined: Inlined): Members {
  const members: Members = new Map();
  for (const node of middle) {
    const value = constantValue(node, inlined);
    const isText = typeof value === "string" || hasStringType(node);
    const isHints = members.has("inputSchema") || (isRecord(value) && Object.keys(value).length > 0);
    members.set(isText ? "description" : isHints ? "annotations" : "inputSchema", node);
  }
  return members;
}

function annotationTags(members: Members, inlined: Inlined): string[] {
  const node = members.get("annotations");
  const hints = node ? options(node, node, ["title", ...HINTS.keys()], inlined) : new Map<string, Node>();
  const meta = members.get("_meta");
  return [
    // Clients show `title`, and the one in the annotations only where there is none.
    ...titleTag(textOf(members.get("title") ?? hints.get("title"), "title", inlined)),
    ...[...hints].flatMap(([key, value]) =>
      HINTS.has(key) ? `@${HINTS.get(key)}${known(value, key, inlined) ? "" : " false"}` : [],
    ),
    ...(meta ? [`@meta ${JSON.stringify(known(meta, "`_meta`", inlined))}`] : []),
  ];
}

function mcpDefinition(call: DefiningCall["call"], inlined: Inlined): OldDefinition {
  const callee = call.getExpression();
  const [name, ...middle] = call.getArguments();
  const handler = middle.pop();
  if (!Node.isPropertyAccessExpression(callee) || !handler || call.getArguments().some(Node.isSpreadElement)) {
    throw new NotConvertible(call, "its arguments are known only at run time", "Write them out in the call.");
  }
  if (!call.getParent()?.isKind(SyntaxKind.ExpressionStatement) || callee.hasQuestionDotToken()) {
    const next = "Make the call a statement of its own. To turn tools on and off, bind a registry for each request.";
    throw new NotConvertible(call, "the code uses what the call returns", next);
  }
  const allowed = ["title", "description", "inputSchema", "outputSchema", "annotations", "_meta"];
  const members =
    callee.getName() === "tool" ? positionalOptions(middle, inlined) : options(middle[0], call, allowed, inlined);
  return {
    name: textOf(name, "name", inlined),
    description: textOf(members.get("description"), "description", inlined),
    tags: annotationTags(members, inlined),
    input: members.get("inputSchema"),
    output: members.get("outputSchema"),
    handler,
    server: callee.getExpression(),
  };
}

const READERS = {
  ai: aiDefinition,
  "ai-v5": aiDefinition,
  langchain: langChainDefinition,
  mcp: mcpDefinition,
  "mcp-v1": mcpDefinition,
};

export const oldDefinitionOf = (call: DefiningCall["call"], framework: Framework, inlined: Inlined): OldDefinition =>
  READERS[framework](call, inlined);
