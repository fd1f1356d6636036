// Which branch a conditional type takes. It is a best guess, which is aligned with the checker's answer.
import { ts } from "ts-morph";
import { has, parameterType } from "../../compiler.js";
import { instantiate } from "../../internals.js";
import type { Reader } from "../../reader.js";
import { bareMembers } from "./align.js";
import { infer, restElements } from "./infer.js";
import { distribute } from "./operators.js";
import { branchMembers } from "./recursion.js";
import { trace } from "./trace.js";
import { type Member, type Scope, withNote } from "./traced.js";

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
    const isUnknown = (parameter: ts.Type) => !matched.has(parameter) && mentions(node.trueType, parameter.symbol.name);
    if (inferred.some(isUnknown)) {
      const types = restElements(reader, node.extendsType, checked);
      const members = bareMembers(reader, type);
      const unfollowed = { by: "rest", types } as const;
      return types.length > 0
        ? withNote(members, { declaration: node, type, constraintsOnly: true, unfollowed })
        : members;
    }
    return branchMembers(reader, node.trueType, matched, type);
  });
}

function inferredIn(node: ts.Node, found: ts.InferTypeNode[] = []): ts.InferTypeNode[] {
  if (ts.isInferTypeNode(node)) found.push(node);
  else ts.forEachChild(node, (child) => void inferredIn(child, found));
  return found;
}

const mentions = (node: ts.Node, name: string): boolean =>
  ts.isIdentifier(node) ? node.text === name : (ts.forEachChild(node, (child) => mentions(child, name)) ?? false);
