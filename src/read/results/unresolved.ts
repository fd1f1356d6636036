// Why an inferred result has a part with no type. The checker turns whatever touches a missing name into `any`.
import { dirname } from "node:path";
import { ts } from "ts-morph";
import { absolutePath } from "../../files/paths.js";
import { throughImports } from "../compiler.js";
import { resolvedPathOf } from "../internals.js";
import type { Reader } from "../reader.js";
import { walkInferred } from "./walk.js";

interface Origins {
  /** The names in the user's own files that cannot be resolved. */
  missing: ts.Identifier[];
  /** It uses an import that is there but has no types for us: plain JavaScript, or the output itself. */
  usesUntyped: boolean;
  /** It uses a package, whose types may need the platform's. */
  usesPackage: boolean;
}

const KEYWORDS = ["undefined", "globalThis", "arguments"];

/** Where the result that is inferred for the function or variable at `start` comes from. */
export function causesOfAny(reader: Reader, start: ts.Node): Origins {
  const origins: Origins = { missing: [], usesUntyped: false, usesPackage: false };
  walkInferred(reader, start, {
    name(node, local) {
      if (isUntypedImport(reader, local)) origins.usesUntyped = true;
      else if (!throughImports(reader.checker, local) && !KEYWORDS.includes(node.text)) origins.missing.push(node);
    },
    dependency(file) {
      origins.usesPackage ||= !reader.isBuiltIn(file);
    },
  });
  return origins;
}

function isUntypedImport(reader: Reader, local: ts.Symbol | undefined): boolean {
  const specifier = ts.findAncestor(local?.declarations?.[0], ts.isImportDeclaration)?.moduleSpecifier;
  if (!specifier || !ts.isStringLiteral(specifier)) return false;
  const path = resolvedPathOf(reader.program, specifier);
  if (reader.isOutput(path ?? absolutePath(dirname(specifier.getSourceFile().fileName), specifier.text))) return true;
  // A package of plain JavaScript may have its types declared by `@types` or a file that is not loaded yet.
  return path !== undefined && !reader.program.getSourceFile(path) && reader.depth === "whole";
}
