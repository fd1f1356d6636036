// Cuts the declarations that a first reading needs out of the compiler's libraries. A name is kept with all of its
// declarations or with none, so one that is missing is unresolved, and the reading starts again with the real ones.
import { getLibFiles, ts } from "@ts-morph/common";

const LANGUAGE = /^lib\.(es5|es20\d\d\..+|esnext\..+)\.d\.ts$/;
const RARE = /^((?!Uint8Array)\w+\d(Clamped)?Array|Intl|Temporal|Atomics|DataView|Reflect|Proxy|\w*DisposableStack)/;
const WEB = /^(AbortSignal|Blob|URL)$/;

const nameOf = (statement) => (statement.name ?? statement.declarationList?.declarations[0].name)?.text ?? "";

export function leanLib() {
  const printer = ts.createPrinter({ removeComments: true });
  const declarations = getLibFiles().flatMap(({ fileName, text }) => {
    if (!LANGUAGE.test(fileName) && fileName !== "lib.dom.d.ts") return [];
    const file = ts.createSourceFile(fileName, text, ts.ScriptTarget.Latest);
    const isKept = LANGUAGE.test(fileName)
      ? (statement) => !RARE.test(nameOf(statement))
      : (statement) => ts.isInterfaceDeclaration(statement) && WEB.test(nameOf(statement));
    // The one library that is a module only adds the iterator helpers, which no data has.
    if (ts.isExternalModule(file)) return [];
    return file.statements
      .filter(isKept)
      .map((statement) => printer.printNode(ts.EmitHint.Unspecified, statement, file));
  });
  return `// From TypeScript. Copyright (c) Microsoft Corporation, under the Apache License 2.0.\n${declarations.join("\n")}\n`;
}
