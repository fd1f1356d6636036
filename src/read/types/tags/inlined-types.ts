// A build writes out the type that it infers for a mixin or a copy of an instance, and so cuts it off from its class.
import { ts } from "ts-morph";
import { typeArgumentsOf } from "../../compiler.js";
import type { Reader } from "../../reader.js";
import { nodesIn } from "./constructor-uses.js";

/** The declarations in a sibling's source that a property of such a type was made from. */
export function inlinedFrom(reader: Reader, property: ts.PropertySignature): ts.Node[] {
  const { siblings } = reader.decorators;
  if (!ts.isTypeLiteralNode(property.parent) || reader.sourceNodeOf(property)) return [];
  const anchor = ts.findAncestor(property, (one) => !!inferredAt(reader, one));
  const source = anchor && inferredAt(reader, anchor);
  if (!anchor || !source) return [];
  // A second program is slow to load, and only decorators or a class's initializers repay it.
  if (!isOfInstance(property) && !siblings.mayDecorate(source.getSourceFile())) return [];
  // The type may pass through an installed package, which a lean program lacks.
  for (const isLean of [true, false]) {
    const checker = siblings.programOf(source.getSourceFile(), isLean).getTypeChecker();
    const symbols = symbolsIn(checker, checker.getTypeAtLocation(source), anchor, property);
    if (symbols.length > 0) return symbols.flatMap((one) => one.declarations ?? []);
  }
  return [];
}

/** Whether a property is of what a constructor gives, as in the `new () => { … }` of a mixin. */
const isOfInstance = ({ parent: { parent } }: ts.PropertySignature) =>
  ts.isConstructorTypeNode(parent) || ts.isConstructSignatureDeclaration(parent);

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
    if (ts.isIndexSignatureDeclaration(parent))
      return outer.flatMap((type) => checker.getIndexInfosOfType(type)).flatMap((one) => parts(one.type));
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
  if (ts.isClassElement(node)) return sourceOf(node);
  if (!ts.isVariableDeclaration(node) && !ts.isFunctionDeclaration(node)) return undefined;
  const [written, name, file] = [sourceOf(node), node.name?.getText(), node.getSourceFile()];
  if (written) return ts.isVariableDeclaration(written) ? partOf(written, name) : written;
  // `export default value` is built as a declaration and an export of that.
  const defaultOf = (one: ts.Node | undefined) =>
    one && ts.isSourceFile(one) ? one.statements.find(ts.isExportAssignment)?.expression : undefined;
  // `class User extends Mixin(Base)` is built as `class User extends User_base`.
  const baseOf = (one: ts.Node | undefined) =>
    one && ts.isClassLike(one) ? one.heritageClauses?.[0]?.types[0]?.expression : undefined;
  if (name && defaultOf(file)?.getText() === name) return defaultOf(sourceOf(file));
  return name ? baseOf(sourceOf(file.statements.find((one) => baseOf(one)?.getText() === name))) : undefined;
}

/** One compiler declares each name of a destructured variable by itself, and another keeps the pattern. */
function partOf(variable: ts.VariableDeclaration, name: string | undefined): ts.Node | undefined {
  if (ts.isIdentifier(variable.name)) return variable;
  const isNamed = (one: ts.Node) => ts.isBindingElement(one) && one.name.getText() === name;
  return nodesIn(variable.name).find(isNamed) ?? variable.initializer;
}
