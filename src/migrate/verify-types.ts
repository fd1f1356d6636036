// Checking that an attempt adds no type error to the project.
import { type SourceFile, ts } from "ts-morph";
import type { MigratedFile } from "./attempt.js";
import { type AttemptProblems, migrationOf } from "./corrections.js";
import { packageAt } from "./packages.js";

function errorsIn(program: ts.Program, path: string): ts.DiagnosticWithLocation[] {
  const file = program.getSourceFile(path);
  return (file ? ts.getPreEmitDiagnostics(program, file) : []).filter(
    (one): one is ts.DiagnosticWithLocation => one.category === ts.DiagnosticCategory.Error && one.file === file,
  );
}

/** Code that has moved keeps its lines, so an error is known by its code and its line. */
function identityOf({ code, file, start }: ts.DiagnosticWithLocation): string {
  const line = file.text.slice(file.text.lastIndexOf("\n", start) + 1, file.getLineEndOfPosition(start));
  return `${code} ${line.trim().replace(/^export /, "")}`;
}

/**
 * The runtime takes longer to check than most projects. It imports nothing, and toolcast's own tests compile it with the
 * standard libraries and Node's types. So only an older target can break it, or a change to those globals, as by ts-reset.
 */
function mayBreakRuntime(program: ts.Program, runtime: ts.SourceFile): boolean {
  if ((program.getCompilerOptions().target ?? ts.ScriptTarget.Latest) < ts.ScriptTarget.ES2022) return true;
  const isStandard = (node: ts.Node) => {
    const file = node.getSourceFile();
    return file === runtime || /^(?:typescript|@types\/node)$/.test(packageAt(file.fileName)?.name ?? "");
  };
  const words = new Set(runtime.text.match(/\w+/g));
  return program
    .getTypeChecker()
    .getSymbolsInScope(runtime, ts.SymbolFlags.Type | ts.SymbolFlags.Value)
    .filter(({ declarations = [] }) => !declarations.every(isStandard))
    .some(({ name, declarations = [] }) => words.has(name) || declarations.some(isStandard));
}

/** Gathers each error that the project did not have `before`, in the edited files, those that use them and the output. */
export function verifyTypes(
  files: MigratedFile[],
  output: SourceFile[],
  before: ts.Program,
  problems: AttemptProblems,
): void {
  const affected = new Set(files.flatMap(({ source, home }) => [source, home]));
  for (const file of affected) for (const user of file.getReferencingSourceFiles()) affected.add(user);
  for (const file of new Set([...affected, ...output])) {
    const program = file.getProject().getProgram().compilerObject;
    if (!affected.has(file)) {
      // The rest of the output takes long to check, and this attempt has failed already.
      if (problems.exist()) return;
      if (file.getBaseName() === "runtime.ts" && !mayBreakRuntime(program, file.compilerNode)) continue;
    }
    const errors = errorsIn(program, file.getFilePath());
    if (errors.length === 0) continue;
    const original = migrationOf(file, files)?.source ?? file;
    const known = new Set(errorsIn(before, original.getFilePath()).map(identityOf));
    for (const error of errors.filter((one) => !known.has(identityOf(one)))) {
      const [text = ""] = ts.flattenDiagnosticMessageText(error.messageText, "\n").split("\n");
      const message = `${file.getBaseName()} would no longer compile: ${text.slice(0, 300).replace(/\.$/, "")}`;
      problems.at(file, error.start, { message });
    }
  }
}
