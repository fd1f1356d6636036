// The user's code that an inferred result rests on, followed through its names.
import { ts } from "ts-morph";
import { symbolAt, throughImports } from "../compiler.js";
import { inferenceWalker } from "../loading/inference.js";
import type { Reader } from "../reader.js";

interface Visitor {
  /** Sees each node but functions. */
  node?(node: ts.Node): void;
  /** Sees each name with what it means in its file, which may be an import. */
  name?(node: ts.Identifier, local: ts.Symbol | undefined): void;
  /** Sees the declaration file of a package or of the language, where the walk ends. */
  dependency?(file: ts.SourceFile): void;
}

/** Walks from the function or variable at `start`. */
export function walkInferred(reader: Reader, start: ts.Node, visitor: Visitor): void {
  const { checker } = reader;
  function follow(symbol: ts.Symbol | undefined): void {
    for (const declaration of symbol?.declarations ?? []) {
      const file = declaration.getSourceFile();
      if (reader.isDependency(file)) visitor.dependency?.(file);
      else if (!ts.isSourceFile(declaration) && !ts.isModuleDeclaration(declaration)) walk(declaration);
    }
  }
  const walk = inferenceWalker({
    narrows: false,
    name(node) {
      const { parent } = node;
      const isShorthand = ts.isShorthandPropertyAssignment(parent);
      const local = isShorthand ? checker.getShorthandAssignmentValueSymbol(parent) : checker.getSymbolAtLocation(node);
      visitor.node?.(node);
      visitor.name?.(node, local);
      follow(throughImports(checker, local));
    },
    node(node) {
      visitor.node?.(node);
      if (ts.isPropertyAccessExpression(node) || ts.isQualifiedName(node)) follow(symbolAt(checker, node));
      return false;
    },
  });
  walk(start);
}
