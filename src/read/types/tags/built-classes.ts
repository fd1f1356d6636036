// A declaration file has no decorators and no initializers, so those of a built sibling are read from its source.
import { ts } from "ts-morph";
import { finding } from "../../../diagnostics/finding.js";
import { sourceFor } from "../../comments/built.js";
import type { Reader, ToolReader } from "../../reader.js";
import { ownerOf } from "../../syntax.js";
import { inlinedFrom } from "./inlined-types.js";

/** The program whose checker can be asked about a node. */
export function programAt({ program, decorators: { siblings }, depth }: Reader, node: ts.Node): ts.Program {
  const file = node.getSourceFile();
  const isOutside = siblings.isSource(file) && program.getSourceFile(file.fileName) !== file;
  return isOutside ? siblings.programOf(file, depth === "lean") : program;
}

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
  const source = sourceFor(declaration, reader, reader.report);
  if (source) return source;
  if (reader.sourceNodeOf(declaration) === undefined && reader.decorators.siblings.isDecorated(file)) {
    const message =
      "This was built from source that cannot be found, so the decorators that the build dropped are unknown.";
    const next = "Build the package again, or add it to your tsconfig's `references`.";
    const lost = reader.sourceNodeOf(owner) ? declaration : owner;
    reader.report(finding("unknown-tags", { message, next, ...reader.placeOf(lost) }));
  }
  return declaration;
}
