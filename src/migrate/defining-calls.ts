// Finding the calls that define a tool.
import { type CallExpression, type NewExpression, Node, type SourceFile } from "ts-morph";
import { ancestors } from "../files/paths.js";
import { readText } from "../files/text.js";
import { NotConvertible } from "./not-convertible.js";
import { packageOf, versionAt } from "./packages.js";
import { originOf, ownDeclarationsOf } from "./syntax.js";

/** Named after the target that takes the tool's place. */
export type Framework = "ai" | "ai-v5" | "langchain" | "mcp" | "mcp-v1";

export interface DefiningCall {
  call: CallExpression | NewExpression;
  /** Or why the call is not one that can be converted. */
  framework: Framework | NotConvertible;
}

export const isAiSdk = (framework: Framework): boolean => framework === "ai" || framework === "ai-v5";
export const isMcp = (framework: Framework): boolean => framework === "mcp" || framework === "mcp-v1";

/** A file without these defines no tool. */
export const MAY_DEFINE_TOOLS = /\btool\b|registerTool|DynamicStructuredTool|CallToolRequestSchema|["']tools\/call["']/;

const KNOWN_IMPORT =
  /from\s*["'](?:ai|langchain(?:\/tools)?|@langchain\/core\/tools|@modelcontextprotocol\/[^"']+)["']/;

/** The target imports "ai", so what counts is the version that this name gives. */
function aiTarget(file: SourceFile): Framework {
  const manifests = ancestors(file.getDirectoryPath()).map((folder) => `${folder}/node_modules/ai/package.json`);
  const installed = manifests.find((path) => readText(path) !== undefined);
  return installed && versionAt(installed)[0] < 6 ? "ai-v5" : "ai";
}

function frameworkOf(call: DefiningCall["call"]): DefiningCall["framework"] | undefined {
  const callee = call.getExpression();
  const name = Node.isPropertyAccessExpression(callee) ? callee.getNameNode() : callee;
  if (!Node.isIdentifier(name)) return undefined;
  if (name.getText() === "setRequestHandler") {
    if (!/^(?:CallToolRequestSchema|["']tools\/call["'])$/.test(call.getArguments()[0]?.getText() ?? ""))
      return undefined;
    const next = "Move each branch into an exported function with @tool, and serve those with `toolcast serve`.";
    return new NotConvertible(call, "it answers `tools/call` itself, with no definition for each tool", next);
  }
  const isNamed = (text: string | undefined) => /^(?:tool|registerTool|DynamicStructuredTool)$/.test(text ?? "");
  if (!isNamed(name.getText())) {
    const [imported] = name === callee ? ownDeclarationsOf(name) : [];
    if (!Node.isImportSpecifier(imported) || !isNamed(imported.getName())) return undefined;
  }
  const origin = originOf(name);
  const from = packageOf(origin);
  if (from === "@modelcontextprotocol/sdk") return "mcp-v1";
  if (from === "@modelcontextprotocol/server") return "mcp";
  if (from === "@langchain/core") return "langchain";
  if (from === "ai" || from === "@ai-sdk/provider-utils") return aiTarget(call.getSourceFile());
  if (origin || !KNOWN_IMPORT.test(call.getSourceFile().getFullText())) return undefined;
  const next = "Install the project's dependencies, and give a server the type McpServer.";
  return new NotConvertible(call, `the type of \`${name.getText()}\` is not known here`, next);
}

const isToolFunction = (node: Node) =>
  Node.isFunctionDeclaration(node) && node.getJsDocs().some((doc) => /@tool\b/.test(doc.getText()));

/** In written order. A tool that is defined within another is part of that one's code. */
export function definingCallsIn(file: SourceFile): DefiningCall[] {
  const sites: DefiningCall[] = [];
  file.forEachDescendant((node, traversal) => {
    if (isToolFunction(node)) return traversal.skip();
    if (!Node.isCallExpression(node) && !Node.isNewExpression(node)) return;
    const framework = frameworkOf(node);
    if (!framework) return;
    sites.push({ call: node, framework });
    traversal.skip();
  });
  return sites;
}
