// A build writes out the type that it infers for a mixin or a copy of an instance, and so cuts it off from its class.
import { ts } from "ts-morph";
import { typeArgumentsOf } from "../../compiler.js";
import type { Reader } from "../../reader.js";

/** The declarations in a sibling's source that a property of such a type was made from. */
export function inlinedFrom(reader: Reader, property: ts.PropertySignature): ts.Node[] {
  const { siblings } = reader.decorators;
  if (!ts.isTypeLiteralNode(property.parent) || reader.sourceNodeOf(property)) return [];
  if (!siblings.mayDecorate(property.getSourceFile())) return [];
  const anchor = ts.findAncestor(property, (one) => !!inferredAt(reader, one));
  const source = anchor && inferredAt(reader, anchor);
  if (!anchor || !source) return [];
  // The type may pass through an installed package, which a lean program lacks.
  for (const isLean of [true, false]) {
    const checker = siblings.programOf(source.getSourceFile(), isLean).getTypeChecker();
    const symbols = symbolsIn(checker, checker.getTypeAtLocation(source), anchor, property);
    if (symbols.length > 0) return symbols.flatMap((one) => one.declarations ?? []);
  }
  return [];
}

/** Goes down from `root`, the type of `anchor` in the source, by the way that leads from `anchor` to the property. */
function symbolsIn(
  checker: ts.TypeChecker,
  root: ts.Type,
  anchor: ts.Node,
  property: ts.PropertySignature,
): ts.Symbol[] {
  const parts = (type: ts.Type): ts.Type[] => (type.isUnionOrIntersection() ? type.types.flatMap(parts) : [type]);
  const symbolsOf = ({ parent, name }: ts.PropertySignature | ts.MethodSignature) =>
    typesOf(parent).flatMap((type) => type.getProperty((name as { text?: string }).text ?? "") ?? []);

  /** The types in the source that a node below the anchor stands for. */
  function typesOf(node: ts.Node): ts.Type[] {
    if (node === anchor) return parts(root);
    if (ts.isPropertySignature(node) || ts.isMethodSignature(node))
      return symbolsOf(node).flatMap((one) => parts(checker.getTypeOfSymbol(one)));
    const { parent } = node;
    const outer = typesOf(parent);
    if (ts.isFunctionLike(parent) && !ts.isAccessor(parent)) {
      const signatures = outer.flatMap((type) => [...type.getCallSignatures(), ...type.getConstructSignatures()]);
      return node === parent.type ? signatures.flatMap((one) => parts(one.getReturnType())) : [];
    }
    const isHolder = [ts.isArrayTypeNode, ts.isTupleTypeNode, ts.isTypeReferenceNode, ts.isImportTypeNode].some((is) =>
      is(parent),
    );
    const held = (type: ts.Type) => type.aliasTypeArguments ?? typeArgumentsOf(checker, type);
    return isHolder ? outer.flatMap(held).flatMap(parts) : outer;
  }
  return symbolsOf(property);
}

/** The node of the source whose type the build inferred for this declaration. */
function inferredAt(reader: Reader, node: ts.Node): ts.Node | undefined {
  const sourceOf = (built: ts.Node | undefined) => {
    const found = built && reader.sourceNodeOf(built);
    return found === "ambiguous" ? undefined : found;
  };
  if (!ts.isVariableDeclaration(node))
    return ts.isFunctionDeclaration(node) || ts.isClassElement(node) ? sourceOf(node) : undefined;
  // `class User extends Mixin(Base)` is built as `class User extends User_base`.
  const baseOf = (one: ts.Node | undefined) =>
    one && ts.isClassLike(one) ? one.heritageClauses?.[0]?.types[0]?.expression : undefined;
  const name = node.name.getText();
  const { statements } = node.getSourceFile();
  return sourceOf(node) ?? baseOf(sourceOf(statements.find((one) => baseOf(one)?.getText() === name)));
}
