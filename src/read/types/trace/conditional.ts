// Which branch a conditional type takes. It is a best guess, which is aligned with the checker's answer.
import { ts } from "ts-morph";
import type { Reader } from "../../reader.js";
import { has, instantiate, isReference, nameIn, parameterType, symbolAt, unionMembers } from "../compiler.js";
import { LIMITS } from "../limits.js";
import { align, aligned, bareMembers } from "./align.js";
import { distribute } from "./operators.js";
import { elementsOf, propertiesOf } from "./parts.js";
import { trace } from "./trace.js";
import { bind, type Member, noted, type Scope, type Traced } from "./traced.js";

const following: ts.Node[] = [];

/** For each turn followed, the checker runs the rest of the loop again. A counter is long, and has nothing to tell. */
const isCounter = (type: ts.Type) => unionMembers(type).every((one) => one.isNumberLiteral());

function branchMembers(reader: Reader, branch: ts.TypeNode, scope: Scope, type: ts.Type): readonly Member[] {
  const turns = following.filter((one) => one === branch).length;
  if (turns >= 4 && isCounter(type)) return bareMembers(reader, type);
  if (turns >= LIMITS.turns)
    return noted(bareMembers(reader, type), { declaration: branch, type, constraintsOnly: true, unfollowed: scope });
  following.push(branch);
  try {
    return align(reader, type, [trace(reader, branch, scope).members()]);
  } finally {
    following.pop();
  }
}

export function conditionalMembers(
  reader: Reader,
  node: ts.ConditionalTypeNode,
  outer: Scope,
  whole: ts.Type,
): Member[] {
  const { checker } = reader;
  const inferred = inferredIn(node.extendsType).map((one) => parameterType(checker, one.typeParameter));
  const anything = inferred.map(() => checker.getAnyType());
  const cases = distribute(reader, node.checkType, outer);
  return cases.flatMap(({ scope }) => {
    const type = cases.length === 1 ? whole : trace(reader, node, scope).type;
    if (has(type, ts.TypeFlags.Never)) return [];
    const checked = trace(reader, node.checkType, scope);
    const pattern = instantiate(checker, trace(reader, node.extendsType, scope).type, inferred, anything);
    if (!checker.isTypeAssignableTo(checked.type, pattern)) {
      return branchMembers(reader, node.falseType, scope, type);
    }
    const matched = inferred.length > 0 ? infer(reader, node.extendsType, checked, scope) : scope;
    if (!inferred.every((parameter) => matched.has(parameter))) return bareMembers(reader, type);
    return branchMembers(reader, node.trueType, matched, type);
  });
}

function inferredIn(node: ts.Node, found: ts.InferTypeNode[] = []): ts.InferTypeNode[] {
  if (ts.isInferTypeNode(node)) found.push(node);
  else ts.forEachChild(node, (child) => void inferredIn(child, found));
  return found;
}

/** Binds the `infer` parameters that stand for an element, a type argument or a property of `from`. */
function infer(reader: Reader, pattern: ts.TypeNode, from: Traced | undefined, scope: Scope): Scope {
  if (!from) return scope;
  if (ts.isInferTypeNode(pattern)) return bind(scope, parameterType(reader.checker, pattern.typeParameter), from);
  if (ts.isParenthesizedTypeNode(pattern) || ts.isTypeOperatorNode(pattern))
    return infer(reader, pattern.type, from, scope);
  if (ts.isFunctionTypeNode(pattern)) {
    const signature = from.type.getCallSignatures().at(-1);
    const node = signature?.declaration?.type;
    const written = () => (node && ts.isTypeNode(node) ? [trace(reader, node)] : []);
    return infer(reader, pattern.type, signature && aligned(reader, signature.getReturnType(), written), scope);
  }
  const [member, another] = from.members();
  if (!member || another) return scope;
  const isArray = reader.checker.isArrayType(member.type);
  if (ts.isArrayTypeNode(pattern) && isArray)
    return infer(reader, pattern.elementType, elementsOf(reader, member)[0], scope);
  if (ts.isTypeLiteralNode(pattern)) {
    const properties = propertiesOf(reader, member);
    return pattern.members.filter(ts.isPropertySignature).reduce((inner, { name, type }) => {
      const value = properties.find((one) => one.name === name.getText())?.value;
      return type ? infer(reader, type, value, inner) : inner;
    }, scope);
  }
  if (!isReference(pattern)) return scope;
  const symbol = symbolAt(reader.checker, nameIn(pattern));
  const isSame = symbol === member.type.getSymbol() || (symbol?.name === "ReadonlyArray" && isArray);
  const given = isSame ? elementsOf(reader, member) : [];
  return (pattern.typeArguments ?? []).reduce<Scope>(
    (inner, one, index) => infer(reader, one, given[index], inner),
    scope,
  );
}
