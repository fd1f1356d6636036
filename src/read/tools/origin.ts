import { ts } from "ts-morph";
import { CONTEXT_MEMBERS } from "../../../templates/runtime/calls/context.js";
import type { Code } from "../../diagnostics/catalogue.js";
import { finding } from "../../diagnostics/finding.js";
import { type Origin, SUPPLIED } from "../../model/tool.js";
import { isErrorType } from "../internals.js";
import type { ToolReader } from "../reader.js";
import { hasModifier } from "../syntax.js";
import { isBuiltInType } from "../types/index.js";
import type { Candidate } from "./candidates.js";
import { functionNameOf, lowerCamelCase } from "./names.js";
import { isThis, type Signature } from "./signature.js";

const { AbstractKeyword, DeclareKeyword, PrivateKeyword, ProtectedKeyword, StaticKeyword } = ts.SyntaxKind;
const UNUSED_THIS = ts.TypeFlags.Void | ts.TypeFlags.Undefined | ts.TypeFlags.Unknown | ts.TypeFlags.Any;
/** The context's own members, which an instance cannot share a key with. */
const RESERVED_KEYS = [...SUPPLIED, ...CONTEXT_MEMBERS];
/** `createBilling`, `make_billing` and `buildBilling` all make a `billing`. */
const FACTORY_VERB = /^(?:create|make|build)(?:_(?=\p{L})|(?=\p{Lu}))/u;

/** How the output reaches the function. Reports whatever would keep the output from calling it. */
export function functionOrigin(
  candidate: Candidate,
  { written, inner, result }: Signature,
  toolName: string,
  reader: ToolReader,
): Origin {
  const { declaration, owner, overloads, implementation, exportName, at } = candidate;
  const functionName = functionNameOf(candidate) ?? toolName;
  const refuse = (code: Code, problem: string, next: string) =>
    reader.report(finding(code, { message: `"${functionName}" ${problem}.`, next, ...reader.placeOf(at) }));
  const origin: Origin = {
    file: reader.pathOf(candidate.exportedFrom ?? declaration.getSourceFile()),
    exportName: exportName ?? "",
    functionName,
  };

  const kind = owner?.factory ? "factory" : owner && ts.isClassLike(owner.node) ? "class" : "object";
  if (exportName === undefined) {
    const what = owner ? `its ${kind}, ${owner.name}, is not exported` : "it is not exported";
    refuse("not-exported", `is tagged @tool, but ${what}`, `Add \`export\` before the ${owner ? kind : "function"}.`);
  }
  if (exportName === "default" && origin.file.endsWith(".cts")) {
    const problem = "is the default export of a .cts file, which ES modules and bundlers each import differently";
    refuse("not-exported", problem, "Export it by name.");
  }
  const code = implementation ?? written;
  const isSyncGenerator =
    code && "asteriskToken" in code && code.asteriskToken && !hasModifier(code, ts.SyntaxKind.AsyncKeyword);
  if (isSyncGenerator || (result.node && isBuiltInType(reader, result.type, "Generator"))) {
    const problem =
      "is a generator that is not async, so it is unclear whether its yields are a list or partial results";
    refuse("generator-tool", problem, "Write `async function*` to give partial results, or return an array.");
  }
  const isAmbient = ts.findAncestor(declaration, (node) => hasModifier(node, DeclareKeyword)) !== undefined;
  if (isAmbient || hasModifier(declaration, AbstractKeyword) || (ts.isFunctionLike(declaration) && !implementation)) {
    refuse("not-a-tool", "is only declared, so there is no code to run", "Put @tool on the implementation.");
  }
  if (overloads.length > 0 && declaration === implementation) {
    const problem = "has @tool on the implementation of its overloads, whose signature nobody can call";
    refuse("not-a-tool", problem, "Move the comment to the overload that the model should call.");
  } else if (overloads.length > 1) {
    origin.overload = { index: (overloads as ts.Node[]).indexOf(declaration), count: overloads.length };
  }

  if (!owner) {
    // A wrapper's `this: This` only passes on whatever the function inside it needs.
    const receivers = [written, inner].flatMap((one) => one?.parameters.find(isThis)?.type ?? []);
    const types = receivers.map((node) => reader.checker.getTypeFromTypeNode(node));
    const needed = types.map((type) => (type.isTypeParameter() ? type.getConstraint() : type));
    if (needed.some((type) => type && (isErrorType(type) || !(type.flags & UNUSED_THIS)))) {
      refuse("not-a-tool", "needs a `this`, which a call cannot supply", "Make it a parameter and mark it @injected.");
    }
    return origin;
  }

  if (
    hasModifier(declaration, PrivateKeyword) ||
    hasModifier(declaration, ProtectedKeyword) ||
    ts.isPrivateIdentifier(at)
  ) {
    refuse("not-a-tool", "is private or protected, so the output cannot call it", "Make the method public.");
  } else if (candidate.localName === undefined) {
    refuse("not-a-tool", "is a method with a computed name", "Give the method a plain name.");
  } else if ((declaration as ts.MethodDeclaration).questionToken) {
    refuse("not-a-tool", "is an optional method, so an instance may lack it", "Remove the `?`.");
  }
  if (kind === "object" || hasModifier(declaration, StaticKeyword)) return { ...origin, method: {} };
  const className = exportName === undefined || exportName === "default" ? owner.name : exportName;
  const instanceKey = lowerCamelCase((owner.factory ? className?.replace(FACTORY_VERB, "") : className) ?? "");
  if (className === undefined || RESERVED_KEYS.includes(instanceKey)) {
    const why = className === undefined ? `its ${kind} has no name` : `context.${instanceKey} has a meaning of its own`;
    refuse(
      "not-a-tool",
      `takes its instance from the context by its ${kind}'s name, but ${why}`,
      `Give the ${kind} another name.`,
    );
  }
  return { ...origin, method: { instanceKey, ...(owner.factory && { factory: true }) } };
}
