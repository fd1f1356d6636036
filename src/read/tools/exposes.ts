import { ts } from "ts-morph";
import { EVERY_ERROR, type Tool } from "../../model/tool.js";
import { refuseTag, type TagSink } from "../comments/interpret.js";
import type { TagProblem } from "../comments/pattern.js";
import type { Tag } from "../comments/scan.js";
import { isProblem, malformed } from "../comments/values.js";
import { throughImports } from "../compiler.js";
import type { Reader } from "../reader.js";
import { isOwnSource } from "../types/string-classes.js";
import { exportNameOf, laterExportsOf } from "./exports.js";

type Exposed = Tool["exposes"][number];

/** The classes in `{A} {B}`, `{A | B}` or `A, B`. Words after them are for people. */
export function exposedNames({ value }: Tag): string[] {
  const list = /^(?:\{[^{}]*\}[\s,]*)+|^[^\s,|]+(?:\s*[,|]\s*[^\s,|]+)*/.exec(value)?.[0];
  return list?.match(/[^\s,|{}`]+/g) ?? [];
}

/** The import that declares a local name, and the export that it takes. `member` is what follows a namespace. */
function importOf(local: ts.Declaration, member: string | undefined) {
  const from = ts.findAncestor(local, ts.isImportDeclaration)?.moduleSpecifier;
  if (!from || !ts.isStringLiteral(from) || ts.isNamespaceImport(local) !== (member !== undefined)) return undefined;
  return { from, name: member ?? (ts.isImportSpecifier(local) ? (local.propertyName ?? local.name).text : "default") };
}

function locate(written: string, file: ts.SourceFile, reader: Reader): Exposed | TagProblem | undefined {
  const { checker } = reader;
  const invalid = (why: string, next: string): TagProblem => ({
    code: "invalid-expose",
    message: `@expose names ${written}, ${why}.`,
    next,
  });
  const unresolved: TagProblem = {
    code: "unresolved-type",
    message: `@expose names ${written}, which cannot be resolved in this file.`,
    next: "Declare or import the class here, and check its spelling.",
  };
  const [name = "", member, ...deeper] = written.split(".");
  const local = checker.resolveName(
    name,
    file,
    ts.SymbolFlags.Value | ts.SymbolFlags.Type | ts.SymbolFlags.Alias,
    false,
  );
  const declaration = local?.valueDeclaration ?? local?.declarations?.[0];
  // The message of a `ToolError` is always shown, so that class needs no import.
  if (!local || !declaration) return written === "ToolError" ? undefined : unresolved;

  const imported = importOf(declaration, member);
  if (deeper.length > 0 || (!imported && (member !== undefined || local.flags & ts.SymbolFlags.Alias))) {
    return invalid("which no module exports by a name", `Add \`export const Exposed = ${written}\`, and name that.`);
  }
  const module = imported && checker.getSymbolAtLocation(imported.from);
  const exported = imported ? module && checker.tryGetMemberInModuleExports(imported.name, module) : local;
  const symbol = throughImports(checker, member === undefined ? local : exported);
  if (!symbol) return unresolved;
  const isClass =
    symbol.flags & ts.SymbolFlags.Class || checker.getTypeOfSymbol(symbol).getConstructSignatures().length > 0;
  if (!isClass) return invalid("which is not a class", "Name a class that extends Error.");

  if (imported) {
    const source = module?.declarations?.find(ts.isSourceFile);
    const isPath = source && (isOwnSource(reader, source) || ts.isExternalModuleNameRelative(imported.from.text));
    return isPath
      ? { file: reader.pathOf(source), name: imported.name }
      : { package: imported.from.text, name: imported.name };
  }
  if (declaration.getSourceFile() !== file) {
    if (written === EVERY_ERROR.name) return EVERY_ERROR;
    const why = "a global class that any code may throw, so its messages are not safe to show";
    return invalid(
      why,
      "Throw ToolError, name an exported class of your own, or write `@expose {Error}` to show every error.",
    );
  }
  const statement = ts.isVariableDeclaration(declaration) ? declaration.parent.parent : declaration;
  const exportName = exportNameOf(statement, name, laterExportsOf(file));
  return exportName === undefined
    ? invalid("which is not exported", "Add `export` before the class.")
    : { file: reader.pathOf(file), name: exportName };
}

/** Where the output can import each class that `@expose` names. */
export function exposesOf(tags: readonly Tag[], file: ts.SourceFile, reader: Reader, sink: TagSink): Exposed[] {
  const found = new Map<string, Exposed>();
  for (const tag of tags.filter(({ name }) => name === "expose")) {
    const names = exposedNames(tag);
    if (names.length === 0) refuseTag(sink, tag, malformed(tag, "the name of a class", "{NotFoundError}"));
    for (const name of names) {
      const exposed = locate(name, tag.file ?? file, reader);
      if (isProblem(exposed)) refuseTag(sink, tag, exposed);
      else if (exposed) found.set(name, exposed);
    }
  }
  return [...found.values()];
}
