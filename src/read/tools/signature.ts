// What a candidate takes and gives, however it is declared.
import { ts } from "ts-morph";
import { finding } from "../../diagnostics/finding.js";
import { annotationOf } from "../compiler.js";
import { isErrorType } from "../internals.js";
import type { ToolReader } from "../reader.js";
import { isJavaScript, returnNodeOf, unwrap } from "../syntax.js";
import { type Callable, type Candidate, initializerOf, inlineFunction, type Owner } from "./candidates.js";

/** One parameter, as a caller sees it. */
export interface CallParameter {
  /** Undefined when it is destructured. */
  name: string | undefined;
  pattern: ts.BindingPattern | undefined;
  /** Asked for only when needed, as an injected parameter's type is never loaded. */
  typeOf(): ts.Type;
  node: ts.TypeNode | undefined;
  /** Its type as the declarations that the tool rests on write it, where that may add tags. */
  inheritedNodes?: ts.TypeNode[];
  at: ts.Node;
  /** Where its comments may stand, weakest first. */
  declarations: ts.Node[];
  initializer: ts.Expression | undefined;
  optional: boolean;
  rest: boolean;
}

export interface Signature {
  params: CallParameter[];
  /** The return type. It has no `node` when it is inferred. */
  result: { type: ts.Type; node: ts.TypeNode | undefined };
  /** The function whose `this` and `*` matter. */
  written: ts.SignatureDeclaration | undefined;
  /** The function that the tool is another name for, or wraps. */
  inner?: Callable | undefined;
}

export const isThis = ({ name }: ts.ParameterDeclaration): boolean => ts.isIdentifier(name) && name.text === "this";

/** The type that callers see an object through: that of its export, or of what its factory returns. */
export function publicTypeOf({ declaration, factory }: Owner, checker: ts.TypeChecker): ts.Type {
  const type = checker.getTypeAtLocation(ts.isExportAssignment(declaration) ? declaration.expression : declaration);
  const made = factory && type.getCallSignatures().at(-1)?.getReturnType();
  return made ? checker.getNonNullableType(checker.getAwaitedType(made) ?? made) : type;
}

/** The function itself, when nothing else has a say in its type. */
export function plainFunction({ declaration, owner }: Candidate): Callable | undefined {
  if (owner?.isTyped) return undefined;
  const isAnnotated = isJavaScript(declaration) && ts.getJSDocTypeTag(declaration) !== undefined;
  if (ts.isFunctionLike(declaration)) return isAnnotated ? undefined : declaration;
  if (isAnnotated || ("type" in declaration && declaration.type)) return undefined;
  let inner = initializerOf(declaration);
  while (inner && ts.isParenthesizedExpression(inner)) inner = inner.expression;
  return inner && (ts.isArrowFunction(inner) || ts.isFunctionExpression(inner)) ? inner : undefined;
}

function isMarkedOptional(parameter: ts.ParameterDeclaration): boolean {
  if (parameter.questionToken || parameter.initializer) return true;
  const tags = isJavaScript(parameter) ? ts.getJSDocParameterTags(parameter) : [];
  return tags.some((tag) => tag.isBracketed || (tag.typeExpression && ts.isJSDocOptionalType(tag.typeExpression.type)));
}

function callParameterOf(parameter: ts.ParameterDeclaration, typeOf: () => ts.Type): CallParameter {
  const { name } = parameter;
  return {
    name: ts.isIdentifier(name) ? name.text : undefined,
    pattern: ts.isIdentifier(name) ? undefined : name,
    typeOf,
    node: annotationOf(parameter),
    at: parameter,
    declarations: [parameter],
    initializer: parameter.initializer,
    optional: isMarkedOptional(parameter),
    rest: parameter.dotDotDotToken !== undefined,
  };
}

/** `...args: Parameters<typeof f>`, and a wrapper's `...args: A`, stand for the parameters of another function. */
function spread(
  param: CallParameter,
  checker: ts.TypeChecker,
  wrapped: readonly ts.ParameterDeclaration[] = [],
): CallParameter[] {
  const type = param.rest ? param.typeOf() : undefined;
  if (!type || !checker.isTupleType(type)) return [param];
  const tuple = type as ts.TupleTypeReference;
  const labels = tuple.target.labeledElementDeclarations ?? [];
  const types = checker.getTypeArguments(tuple);
  const params = types.flatMap((item, index) => {
    // A destructured parameter leaves no label, so it is counted from the end of the wrapped function's own.
    const label = labels[index] ?? wrapped[wrapped.length - types.length + index];
    if (!label || !ts.isParameter(label)) return [];
    return callParameterOf(label, () => (label.dotDotDotToken ? checker.getTypeAtLocation(label) : item));
  });
  return params.length === types.length ? params : [param];
}

/** Adds what the function's own parameter knows and the type that it is given does not: its name and initializer. */
function withOwn(
  param: CallParameter,
  own: ts.ParameterDeclaration | undefined,
  checker: ts.TypeChecker,
): CallParameter {
  if (!own || param.declarations.includes(own) || param.rest !== (own.dotDotDotToken !== undefined)) return param;
  const written = callParameterOf(own, param.typeOf);
  const bare = (type: ts.Type) => checker.getNonNullableType(type);
  const isSameType = written.node && bare(checker.getTypeAtLocation(own)) === bare(param.typeOf());
  return {
    ...written,
    name: written.pattern && ts.isArrayBindingPattern(written.pattern) ? param.name : written.name,
    node: isSameType ? written.node : param.node,
    declarations: [...param.declarations, own],
    optional: param.optional || written.optional,
  };
}

/** The function inside `wrap(wrap(f))`, which holds the names, initializers and comments. */
function wrappedFunction(expression: ts.Expression | undefined, checker: ts.TypeChecker): Callable | undefined {
  const inner = expression && unwrap(expression);
  if (!inner) return undefined;
  if (ts.isCallExpression(inner)) {
    const isBound = ts.isPropertyAccessExpression(inner.expression) && inner.expression.name.text === "bind";
    const passed = isBound ? [inner.expression.expression] : inner.arguments;
    const functions = passed.flatMap((argument) => wrappedFunction(argument, checker) ?? []);
    return functions.length === 1 ? functions[0] : undefined;
  }
  const isName = ts.isIdentifier(inner) || ts.isPropertyAccessExpression(inner);
  const declared = isName ? checker.getTypeAtLocation(inner).getSymbol()?.valueDeclaration : inner;
  if (declared && (ts.isFunctionDeclaration(declared) || ts.isMethodDeclaration(declared))) return declared;
  return declared && ts.isExpression(declared) ? inlineFunction(declared) : undefined;
}

function mentionsTypeParameter(node: ts.Node, checker: ts.TypeChecker): boolean {
  const symbol = ts.isTypeReferenceNode(node) ? checker.getSymbolAtLocation(node.typeName) : undefined;
  if (symbol && symbol.flags & ts.SymbolFlags.TypeParameter) return true;
  return ts.forEachChild(node, (child) => mentionsTypeParameter(child, checker)) ?? false;
}

function signatureOfValue(candidate: Candidate, reader: ToolReader): Signature | undefined {
  const { checker } = reader;
  const { declaration, at, implementation, owner } = candidate;
  const holder = owner?.isTyped ? publicTypeOf(owner, checker) : undefined;
  const member = holder?.getProperty(candidate.localName ?? "");
  const ownType = () =>
    checker.getTypeAtLocation(ts.isExportAssignment(declaration) ? declaration.expression : declaration);
  const type = member ? checker.getTypeOfSymbol(member) : (holder ?? ownType());
  const name = `"${candidate.localName ?? "default"}"`;
  const refuse = (code: "not-a-tool" | "unresolved-type", message: string, next: string) =>
    void reader.report(finding(code, { message, next, ...reader.placeOf(at) }));
  if (isErrorType(type)) {
    return refuse("unresolved-type", `The type of ${name} cannot be resolved.`, "Check the imports that it relies on.");
  }
  if (holder && (!member || member.flags & ts.SymbolFlags.Optional)) {
    const message = `Callers see ${name} through the type \`${checker.typeToString(holder)}\`, which may lack that method.`;
    return refuse("not-a-tool", message, "Add the method to that type, without a `?`.");
  }
  const [signature, ...others] = type.getCallSignatures();
  if (!signature) {
    if (!candidate.tagged) return undefined;
    const message = `@tool marks ${name}, which is not a function: its type is ${checker.typeToString(type)}.`;
    return refuse("not-a-tool", message, "Put the tag on a function whose parameters have types.");
  }
  if (others.length > 0) {
    const message = `${name} has ${others.length + 1} signatures, and its comment cannot say which is the tool.`;
    return refuse(
      "not-a-tool",
      message,
      "Declare it with `function` and tag one overload, or give it a type with one signature.",
    );
  }

  const inner = implementation ?? wrappedFunction(initializerOf(declaration), checker);
  const own = inner?.parameters.filter((parameter) => !isThis(parameter)) ?? [];
  let params = signature.parameters.flatMap((symbol): CallParameter[] => {
    const parameter = symbol.valueDeclaration;
    const typeOf = () => checker.getTypeOfSymbol(symbol);
    if (parameter && ts.isParameter(parameter)) return spread(callParameterOf(parameter, typeOf), checker, own);
    // A `@callback` declares its parameters in tags.
    const tag = parameter && ts.isJSDocParameterTag(parameter) ? parameter : undefined;
    const known = { name: symbol.name, typeOf, node: tag?.typeExpression?.type, declarations: tag ? [tag] : [] };
    return [
      { ...known, at, pattern: undefined, initializer: undefined, optional: tag?.isBracketed ?? false, rest: false },
    ];
  });

  // A wrapper may pass its function other arguments than it takes itself.
  const isPassedOn = (param: CallParameter, parameter: ts.ParameterDeclaration | undefined) =>
    implementation ||
    (parameter && checker.getTypeAtLocation(parameter) === param.typeOf() && own.length === params.length);
  params = params.map((param, index) => (isPassedOn(param, own[index]) ? withOwn(param, own[index], checker) : param));

  const declared = signature.declaration;
  const written = declared && !ts.isJSDocSignature(declared) ? declared : undefined;
  const outerNode = written
    ? returnNodeOf(written)
    : declared?.type && ts.isJSDocReturnTag(declared.type)
      ? declared.type.typeExpression?.type
      : undefined;
  const innerNode = inner && returnNodeOf(inner);
  const isAnnotated = holder !== undefined || annotationOf(declaration) !== undefined;
  const isInferred = !outerNode || (!isAnnotated && mentionsTypeParameter(outerNode, checker));
  const resultType = signature.getReturnType();
  const awaited = (one: ts.Type) => checker.getAwaitedType(one);
  const isInnerType = innerNode && awaited(checker.getTypeFromTypeNode(innerNode)) === awaited(resultType);
  const node = isInnerType ? innerNode : isInferred ? undefined : outerNode;
  return { params, result: { type: resultType, node }, written: implementation ?? written, inner };
}

/** Undefined for what is no function, with a finding unless only `--all` brought it here. */
export function signatureOf(candidate: Candidate, reader: ToolReader): Signature | undefined {
  const { checker } = reader;
  const written = plainFunction(candidate);
  if (!written) return signatureOfValue(candidate, reader);
  const { implementation } = candidate;
  const params = written.parameters.flatMap((parameter, index) => {
    if (isThis(parameter)) return [];
    const param = callParameterOf(parameter, () => checker.getTypeAtLocation(parameter));
    // An overload cannot hold an initializer, so it is taken from the same parameter of the implementation.
    const implemented = implementation?.parameters[index];
    if (param.optional && implemented && ts.isIdentifier(implemented.name) && implemented.name.text === param.name)
      param.initializer = implemented.initializer;
    return spread(param, checker);
  });
  const node = returnNodeOf(written);
  const type = checker.getSignatureFromDeclaration(written)?.getReturnType() ?? checker.getAnyType();
  return { params, result: { type, node }, written };
}
