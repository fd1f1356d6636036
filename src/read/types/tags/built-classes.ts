// A declaration file has no decorators and no initializers, so those of a built sibling are read from its source.
import { ts } from "ts-morph";
import { finding } from "../../../diagnostics/finding.js";
import { sourceFor } from "../../comments/built.js";
import type { Reader, ToolReader } from "../../reader.js";
import { ownerOf, someNode } from "../../syntax.js";
import { inlinedFrom } from "./inlined-types.js";

/** Any checker knows the type of one. */
const isLiteral = (node: ts.Node) =>
  ts.isLiteralExpression(node) || node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword;

const isOutside = ({ program, decorators }: Reader, file: ts.SourceFile) =>
  decorators.siblings.isSource(file) && program.getSourceFile(file.fileName) !== file;

/** The program whose checker can be asked about a node. */
export function programAt(reader: Reader, node: ts.Node): ts.Program {
  const file = node.getSourceFile();
  if (isLiteral(node) || !isOutside(reader, file)) return reader.program;
  return reader.decorators.siblings.programOf(file, reader.depth === "lean");
}

/**
 * Whether a name here that cannot be resolved is worth a finding, which also starts a deeper reading. A sibling's
 * program never holds that package's globals, such as `process`, so past the lean one such a name is only not a constant.
 */
export const mustResolve = (reader: Reader, node: ts.Node): boolean =>
  reader.depth === "lean" || !isOutside(reader, node.getSourceFile());

export const checkerAt = (reader: Reader, node: ts.Node): ts.TypeChecker => programAt(reader, node).getTypeChecker();

export const typeAt = (reader: Reader, node: ts.Node): ts.Type => checkerAt(reader, node).getTypeAtLocation(node);

export const isInClass = (declaration: ts.Node): boolean =>
  ts.isClassLike(declaration.parent) || ts.isParameter(declaration);

/** A class or a property as its author wrote it. For all but a built sibling's, that is the declaration itself. */
export function asWritten(reader: ToolReader, declaration: ts.Node): ts.Node {
  const file = declaration.getSourceFile();
  if (!file.isDeclarationFile || reader.isDependency(file)) return declaration;
  if (ts.isPropertySignature(declaration)) return inlinedFrom(reader, declaration).find(isInClass) ?? declaration;
  const isData = ts.isPropertyDeclaration(declaration) || ts.isAccessor(declaration);
  const owner = isData ? ownerOf(declaration) : declaration;
  if (!ts.isClassLike(owner)) return declaration;
  const source = reader.sourceNodeOf(declaration);
  if (typeof source === "object") return source;
  const { siblings } = reader.decorators;
  const classes = siblings.candidatesOf(owner);
  if (classes.length > 1) {
    // Which of them it is matters here only if one has decorators. Asking for it reports that.
    if (classes.some((one) => someNode(one, ts.isDecorator))) sourceFor(declaration, reader, reader.report);
  } else if (siblings.isDecorated(owner)) {
    const message =
      "This was built from source that cannot be found, so the decorators that the build dropped are unknown.";
    const next = "Build the package again and keep its source in its folder, or give the tool a type of your own.";
    reader.report(finding("unknown-tags", { message, next, ...reader.placeOf(classes[0] ? declaration : owner) }));
  }
  return declaration;
}
