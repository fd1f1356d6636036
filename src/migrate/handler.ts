// A handler's parameters and body, as those of a function declaration.
import { Node, type ParameterDeclaration, type Signature, ts } from "ts-morph";
import { type ContextParameters, callContextOf, wholeContext } from "./call-context.js";
import type { Captures } from "./captures.js";
import { type Framework, isMcp } from "./defining-calls.js";
import type { FileContext } from "./file-context.js";
import { BY_HAND, NotConvertible } from "./not-convertible.js";
import type { SchemaType } from "./schema.js";
import { bare, claimName, isWritten, originOf, usesOf } from "./syntax.js";
import { editedText } from "./text.js";

type InputType = Pick<SchemaType, "type" | "defaults">;

interface HandlerParts {
  /** The parameter that takes the arguments. */
  input: string | undefined;
  context: ContextParameters;
  prelude: string[];
  body: Node | string;
  keyword: string;
  returns: string | undefined;
}

/** A pattern stays in the signature, unless toolcast would publish its defaults or the handler has its own view of the type. */
function inputParameter(
  parameter: ParameterDeclaration | undefined,
  { type, defaults }: InputType,
  names: Set<string>,
  prelude: string[],
): string | undefined {
  const pattern = parameter?.getNameNode();
  const isUsed =
    parameter &&
    (Node.isIdentifier(pattern)
      ? usesOf(parameter, parameter.getName()).length > 0
      : /\w/.test(pattern?.getText() ?? ""));
  if (!isUsed || !pattern) return type.startsWith("Record<") ? undefined : `${claimName(names, "_input")}: ${type}`;
  const isAny = parameter.getTypeNode()?.getText() === "any";
  // A property with a default is optional in its type, and an initializer tells the compiler that it is there.
  const initializers = (Node.isObjectBindingPattern(pattern) ? pattern.getElements() : []).flatMap((element) => {
    const value = defaults?.get(element.getPropertyNameNode()?.getText() ?? element.getName());
    const end = element.getEnd();
    return value && !element.hasInitializer() && !element.getDotDotDotToken()
      ? { start: end, end, text: ` = ${value}` }
      : [];
  });
  const binding = editedText(pattern, initializers);
  if (!isAny && !/=|\.\.\./.test(pattern.getText())) return `${binding}: ${type}`;
  const name = claimName(names, "input");
  prelude.push(`${isReassigned(parameter) ? "let" : "const"} ${binding}${isAny ? ": any" : ""} = ${name}`);
  return `${name}: ${type}`;
}

function isReassigned(parameter: ParameterDeclaration): boolean {
  const bindings = [parameter, ...parameter.getDescendantsOfKind(ts.SyntaxKind.BindingElement)];
  return bindings.some((one) => usesOf(one, one.getName()).some(isWritten));
}

const isFunction = (node: Node | undefined) => Node.isArrowFunction(node) || Node.isFunctionExpression(node);

/** Whether this is a call such as `withErrors(async …)` to a function that only returns another, so that it can be made at each call. */
function isStatelessWrapping(handler: Node): boolean {
  if (!Node.isCallExpression(handler)) return false;
  const origin = originOf(handler.getExpression());
  const wrapper = Node.isVariableDeclaration(origin) ? origin.getInitializer() : origin;
  const body = Node.isFunctionDeclaration(wrapper) || Node.isArrowFunction(wrapper) ? wrapper.getBody() : undefined;
  const [only, ...others] = Node.isBlock(body) ? body.getStatements() : [];
  const returned = Node.isReturnStatement(only) && others.length === 0 ? only.getExpression() : body;
  if (!returned || !isFunction(bare(returned))) return false;
  const keepsState = wrapper
    ?.getChildrenOfKind(ts.SyntaxKind.Parameter)
    .some((one) => one.hasInitializer() || isReassigned(one));
  return (
    !keepsState &&
    handler.getArguments().every((one) => isFunction(one) || Node.isLiteralExpression(one) || Node.isIdentifier(one))
  );
}

/** A rest parameter takes all that it is given, unless its type is a tuple. */
function argumentsTaken(signature: Signature, at: Node): number {
  const parameters = signature.getParameters();
  const last = parameters.at(-1);
  if (!last?.getValueDeclaration()?.asKind(ts.SyntaxKind.Parameter)?.isRestParameter()) return parameters.length;
  const rest = last.getTypeAtLocation(at);
  return rest.isTuple() ? parameters.length - 1 + rest.getTupleElements().length : Infinity;
}

export function handlerParts(
  handler: Node,
  functionName: string,
  type: InputType | undefined,
  framework: Framework,
  names: Set<string>,
  captures: Captures,
  file: FileContext,
): HandlerParts {
  const prelude: string[] = [];
  if (Node.isArrowFunction(handler) || Node.isFunctionExpression(handler) || Node.isMethodDeclaration(handler)) {
    const parameters = handler.getParameters();
    const [first, last, ...others] = type === undefined ? [undefined, ...parameters] : parameters;
    if (others.length > 0 || parameters.some((one) => one.isRestParameter() || one.getName() === "this")) {
      throw new NotConvertible(handler, "its handler takes more than the arguments and the call's context", BY_HAND);
    }
    const isGenerator = !Node.isArrowFunction(handler) && handler.isGenerator();
    return {
      input: type === undefined ? undefined : inputParameter(first, type, names, prelude),
      context: callContextOf(last, framework, names, file),
      prelude,
      body: handler.getBody() ?? "",
      keyword: `${handler.isAsync() || isMcp(framework) ? "async " : ""}function${isGenerator ? "*" : ""}`,
      returns: handler.getReturnTypeNode()?.getText(),
    };
  }

  const [signature] = handler.getType().getCallSignatures();
  const isWrapped = isStatelessWrapping(handler);
  if (!signature || !(isWrapped || Node.isIdentifier(handler) || Node.isPropertyAccessExpression(handler))) {
    const next = "Write the handler as a function. A wrapper for every tool can become the registry's middleware.";
    throw new NotConvertible(handler, "its handler is made at run time", next);
  }
  const count = argumentsTaken(signature, handler);
  const takesInput = type !== undefined && count > 0;
  const takesContext = count > Number(type !== undefined);
  const [input, extra] = [claimName(names, "input"), claimName(names, "extra")];
  const args = [...(takesInput ? [input] : []), ...(takesContext ? [extra] : [])];
  let callee = editedText(handler, captures.edits, file.style.indent);
  if (isWrapped && takesInput && !takesContext && isMcp(framework)) {
    // The written type gives a generic wrapper's own handler the type of its arguments, as the SDK did.
    const name = claimName(names, "handler");
    prelude.push(`const ${name}: (${input}: ${type.type}) => ReturnType<typeof ${functionName}> = ${callee}`);
    callee = name;
  }
  return {
    input: takesInput ? `${input}: ${type.type}` : type && inputParameter(undefined, type, names, prelude),
    context: takesContext
      ? wholeContext(handler, extra, undefined, framework, names, file)
      : { parameters: [], edits: [] },
    prelude,
    body: `${callee}(${args.join(", ")})`,
    keyword: isMcp(framework) ? "async function" : "function",
    returns: undefined,
  };
}

export function bodyText(
  { body, prelude, context }: HandlerParts,
  captures: Captures,
  { style: { indent, end } }: FileContext,
): string {
  const edits = [...captures.edits, ...context.edits];
  const opening = [...prelude, ...(context.prelude ? [context.prelude] : [])]
    .map((line) => `\n${indent}${line}${end || ";"}`)
    .join("");
  if (typeof body !== "string" && Node.isBlock(body)) return `{${opening}${editedText(body, edits).slice(1)}`;
  const text =
    typeof body === "string"
      ? body
      : editedText(body, edits, indent).replace(/^\((\{[\s\S]*\})\)$/, (all, inner) =>
          Node.isParenthesizedExpression(body) ? inner : all,
        );
  return `{${opening}\n${indent}return ${text}${end}\n}`;
}
