// A handler's last parameter, in which each framework passes what it knows of the call.
import { Node, type ParameterDeclaration } from "ts-morph";
import type { SuppliedParameter } from "./captures.js";
import { type Framework, isAiSdk } from "./defining-calls.js";
import type { FileContext } from "./file-context.js";
import { NotConvertible } from "./not-convertible.js";
import { claimName, usesOf } from "./syntax.js";
import { type Edit, replacing } from "./text.js";

export interface ContextParameters {
  parameters: SuppliedParameter[];
  edits: Edit[];
  /** A statement for the top of the function, without its semicolon. */
  prelude?: string;
}

const SIGNAL = { type: "AbortSignal" };

/** The member as a parameter of its own, where toolcast supplies one. */
function suppliedMember(
  framework: Framework,
  member: string,
  file: FileContext,
): Omit<SuppliedParameter, "name"> | undefined {
  if (!isAiSdk(framework)) return member === "signal" && framework !== "mcp" ? SIGNAL : undefined;
  if (member === "abortSignal") return SIGNAL;
  if (member === "toolCallId") return { type: "string", from: "toolCallId" };
  if (member === "experimental_context") return { type: "unknown", optional: true, from: "context" };
  if (member !== "messages") return undefined;
  return {
    type: framework === "ai" ? `${file.imported("ModelMessage", "ai", true)}[]` : "unknown[]",
    from: "messages",
  };
}

/** Undefined if the parameter is used as a whole, or for a member that is not supplied. */
function byMembers(parameter: ParameterDeclaration, framework: Framework, names: Set<string>, file: FileContext) {
  const pattern = parameter.getNameNode();
  const parameters = new Map<string, SuppliedParameter>();
  const edits: Edit[] = [];
  if (Node.isObjectBindingPattern(pattern)) {
    for (const element of pattern.getElements()) {
      const member = element.getPropertyNameNode()?.getText() ?? element.getName();
      const supplied = suppliedMember(framework, member, file);
      const isPlain =
        Node.isIdentifier(element.getNameNode()) && !element.hasInitializer() && !element.getDotDotDotToken();
      if (!supplied || !isPlain) return undefined;
      parameters.set(member, { name: element.getName(), ...supplied });
    }
    return { parameters: [...parameters.values()], edits };
  }
  for (const use of usesOf(parameter, parameter.getName())) {
    const access = use.getParent();
    if (!Node.isPropertyAccessExpression(access)) return undefined;
    const supplied = suppliedMember(framework, access.getName(), file);
    if (!supplied) return undefined;
    const own = parameters.get(access.getName()) ?? { name: claimName(names, access.getName()), ...supplied };
    parameters.set(access.getName(), own);
    edits.push(replacing(access, own.name));
  }
  return { parameters: [...parameters.values()], edits };
}

/** The framework's own object under `binding`, which is a name or a pattern. */
export function wholeContext(
  at: Node,
  binding: string,
  written: string | undefined,
  framework: Framework,
  names: Set<string>,
  file: FileContext,
): ContextParameters {
  const sdk = (name: string, path: string) => file.imported(name, `@modelcontextprotocol/${path}`, true);
  if (framework === "mcp") {
    const [name, request] = [claimName(names, "mcp"), sdk("ServerContext", "server")];
    const type = `${file.imported("McpContext", file.specifier("index.ts"), true)}<${request}>`;
    return {
      parameters: [{ name, type }],
      edits: [],
      prelude: `const ${binding} = ${name}.request as ${written ?? request}`,
    };
  }
  if (isAiSdk(framework)) {
    const next = "Take only `toolCallId`, `abortSignal`, `messages` or `experimental_context` from them.";
    throw new NotConvertible(at, "its handler uses the call's options in a way that injection cannot serve", next);
  }
  const from = framework === "langchain" ? "config" : "extra";
  const type =
    written ??
    (framework === "langchain"
      ? file.imported("ToolRunnableConfig", "@langchain/core/tools", true)
      : `${sdk("RequestHandlerExtra", "sdk/shared/protocol.js")}<${sdk("ServerRequest", "sdk/types.js")}, ${sdk("ServerNotification", "sdk/types.js")}>`);
  if (!binding.startsWith("{")) return { parameters: [{ name: binding, type, from }], edits: [] };
  const name = claimName(names, from);
  return { parameters: [{ name, type, from }], edits: [], prelude: `const ${binding} = ${name}` };
}

export function callContextOf(
  parameter: ParameterDeclaration | undefined,
  framework: Framework,
  names: Set<string>,
  file: FileContext,
): ContextParameters {
  if (!parameter) return { parameters: [], edits: [] };
  const [binding, written] = [parameter.getNameNode().getText(), parameter.getTypeNode()?.getText()];
  return (
    byMembers(parameter, framework, names, file) ?? wholeContext(parameter, binding, written, framework, names, file)
  );
}
