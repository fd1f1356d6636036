// The values that can be known without running the project.
import { Node, SyntaxKind, type VariableDeclaration } from "ts-morph";
import type { Json } from "../model/schema.js";
import { bare, isWritten, originOf, usesOf } from "./syntax.js";

/** The constants whose values were written out. Those that nothing uses afterwards are deleted. */
export type Inlined = Set<VariableDeclaration>;

const MUTATORS = /^(?:push|pop|shift|unshift|splice|sort|reverse|fill)$/;

/** Whether a use of a constant changes what is in it. */
function changesContents(use: Node): boolean {
  const parent = use.getParentOrThrow();
  if (Node.isCallExpression(parent)) return parent.getExpression().getText() === "Object.assign";
  const isAccess = Node.isPropertyAccessExpression(parent) || Node.isElementAccessExpression(parent);
  if (!isAccess || parent.getExpression() !== use) return false;
  if (Node.isPropertyAccessExpression(parent) && MUTATORS.test(parent.getName())) return true;
  return isWritten(parent) || Node.isDeleteExpression(parent.getParent()) || changesContents(parent);
}

/** The `const` that a name stands for, unless its file changes what is in it. */
export function constantOf(name: Node): VariableDeclaration | undefined {
  const declaration = Node.isIdentifier(name) ? originOf(name) : undefined;
  if (!Node.isVariableDeclaration(declaration) || !declaration.hasInitializer()) return undefined;
  if (declaration.getVariableStatement()?.getDeclarationKind() !== "const") return undefined;
  return usesOf(declaration, declaration.getName()).some(changesContents) ? undefined : declaration;
}

/** The expression behind constants and their properties. */
export function resolved(given: Node, inlined: Inlined, depth = 0): Node {
  const node = bare(given);
  if (depth > 32) return node;
  if (Node.isPropertyAccessExpression(node)) {
    const found = literalMembersOf(resolved(node.getExpression(), inlined, depth + 1), inlined)?.get(node.getName());
    return found ? resolved(found, inlined, depth + 1) : node;
  }
  const constant = constantOf(node);
  if (!constant) return node;
  inlined.add(constant);
  return resolved(constant.getInitializerOrThrow(), inlined, depth + 1);
}

/** An object literal's values by key, where a method is its own value. Undefined if a key cannot be known. */
export function literalMembersOf(node: Node, inlined: Inlined): Map<string, Node> | undefined {
  if (!Node.isObjectLiteralExpression(node)) return undefined;
  const members = new Map<string, Node>();
  for (const property of node.getProperties()) {
    if (Node.isSpreadAssignment(property)) {
      const spread = literalMembersOf(resolved(property.getExpression(), inlined), inlined);
      if (!spread) return undefined;
      for (const [key, value] of spread) members.set(key, value);
      continue;
    }
    const name = property.getNameNode();
    const key = Node.isIdentifier(name) ? name.getText() : Node.isStringLiteral(name) && name.getLiteralText();
    if (key === false || Node.isGetAccessorDeclaration(property) || Node.isSetAccessorDeclaration(property)) {
      return undefined;
    }
    const isShorthand = Node.isShorthandPropertyAssignment(property);
    members.set(
      key,
      Node.isPropertyAssignment(property) ? property.getInitializerOrThrow() : isShorthand ? name : property,
    );
  }
  return members;
}

const isScalar = (value: Json | undefined): value is string | number =>
  typeof value === "string" || typeof value === "number";

function valuesOf(nodes: Node[], inlined: Inlined): Json[] | undefined {
  const values = nodes.map((node) => constantValue(node, inlined));
  return values.includes(undefined) ? undefined : (values as Json[]);
}

function resultOfCall(callee: Node, args: Node[], inlined: Inlined): Json | undefined {
  if (!Node.isPropertyAccessExpression(callee) || !/^(?:trim|join)$/.test(callee.getName())) return undefined;
  const [receiver, separator = ","] = valuesOf([callee.getExpression(), ...args], inlined) ?? [];
  if (callee.getName() === "trim") return typeof receiver === "string" ? receiver.trim() : undefined;
  return Array.isArray(receiver) && receiver.every(isScalar) ? receiver.join(String(separator)) : undefined;
}

/** The JSON value of literals, constants, and texts joined from those. */
export function constantValue(given: Node, inlined: Inlined): Json | undefined {
  const node = resolved(given, inlined);
  if (Node.isStringLiteral(node) || Node.isNoSubstitutionTemplateLiteral(node)) return node.getLiteralText();
  if (Node.isNumericLiteral(node) || Node.isTrueLiteral(node) || Node.isFalseLiteral(node))
    return node.getLiteralValue();
  if (Node.isNullLiteral(node)) return null;
  if (Node.isArrayLiteralExpression(node)) return valuesOf(node.getElements(), inlined);
  if (Node.isCallExpression(node)) return resultOfCall(node.getExpression(), node.getArguments(), inlined);
  if (Node.isPrefixUnaryExpression(node) && node.getOperatorToken() === SyntaxKind.MinusToken) {
    const operand = constantValue(node.getOperand(), inlined);
    return typeof operand === "number" ? -operand : undefined;
  }
  if (Node.isBinaryExpression(node) && node.getOperatorToken().isKind(SyntaxKind.PlusToken)) {
    const [left, right] = valuesOf([node.getLeft(), node.getRight()], inlined) ?? [];
    if (!isScalar(left) || !isScalar(right)) return undefined;
    return typeof left === "number" && typeof right === "number" ? left + right : `${left}${right}`;
  }
  if (Node.isTemplateExpression(node)) {
    const spans = node.getTemplateSpans();
    const values = valuesOf(
      spans.map((span) => span.getExpression()),
      inlined,
    );
    if (!values?.every(isScalar)) return undefined;
    const rest = spans.map((span, index) => values[index] + span.getLiteral().getLiteralText());
    return node.getHead().getLiteralText() + rest.join("");
  }
  if (Node.isPropertyAccessExpression(node)) {
    const member = originOf(node.getNameNode());
    return Node.isEnumMember(member) ? member.getValue() : undefined;
  }
  const members = literalMembersOf(node, inlined);
  const values = members && valuesOf([...members.values()], inlined);
  return values && Object.fromEntries([...members.keys()].map((key, index) => [key, values[index] as Json]));
}
