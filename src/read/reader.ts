import type { ts } from "ts-morph";
import { remember } from "../../templates/runtime/values.js";
import type { Config, Naming } from "../config/config.js";
import type { Finding, Place } from "../diagnostics/finding.js";
import { absolutePath, isInside, relativePath } from "../files/paths.js";
import type { Decorators } from "./decorators/index.js";
import { LIB_FOLDER } from "./loading/libs.js";
import type { Depth } from "./loading/program.js";
import type { Schemas } from "./schemas/index.js";

const PLATFORM_TYPES = /\/node_modules\/(@types\/(node|web|deno)|bun-types|@cloudflare\/workers-types)\//;

/** One program, and what reading needs to know about the project around it. */
export interface Reader {
  readonly program: ts.Program;
  readonly checker: ts.TypeChecker;
  /** Take every exported function, not only the tagged ones. */
  readonly all: boolean;
  readonly naming: Naming;
  readonly schemas: Schemas;
  readonly decorators: Decorators;
  /** How much of the project is loaded. */
  readonly depth: Depth;
  /** The user's own settings have `strictNullChecks` on. */
  readonly isStrict: boolean;
  /** Whether this absolute path is in the output's folder. */
  isOutput(path: string): boolean;
  /** The file's path from the project root, with `/`. */
  pathOf(file: ts.SourceFile): string;
  /** Where a node starts, or an offset in a file. */
  placeOf(at: ts.Node, offset?: number): Place;
  /** Declared by the language or the platform: a `lib` file, `@types/node` or the like. */
  isBuiltIn(file: ts.SourceFile): boolean;
  /** Built in, or from an installed package: the user cannot edit its comments. */
  isDependency(file: ts.SourceFile): boolean;
  /** The same declaration in the source that a workspace package's declaration file was built from. */
  sourceNodeOf(node: ts.Node): ts.Node | "ambiguous" | undefined;
  /** The project's files that hold this word. They are not part of the program. */
  filesMentioning(word: string): ts.SourceFile[];
}

/** The reading of one tool. `report` adds the tool's name and drops repeats. */
export interface ToolReader extends Reader {
  report(finding: Finding): void;
}

export function createReader(
  program: ts.Program,
  { root, out, all, naming }: Config,
  beyond: Pick<Reader, "schemas" | "decorators" | "depth" | "isStrict" | "sourceNodeOf" | "filesMentioning">,
): Reader {
  const known = new Map<ts.SourceFile, ReturnType<typeof factsOf>>();
  const about = (file: ts.SourceFile) => remember(known, file, () => factsOf(file, root));

  return {
    program,
    ...beyond,
    checker: program.getTypeChecker(),
    all,
    naming,
    pathOf: (file) => about(file).path,
    isOutput: (path) => isInside(absolutePath(root, out), path),
    placeOf(at, offset) {
      const file = at.getSourceFile();
      const { line, character } = file.getLineAndCharacterOfPosition(offset ?? at.getStart(file));
      return { file: about(file).path, line: line + 1, column: character + 1 };
    },
    isBuiltIn: (file) => about(file).isBuiltIn,
    isDependency: (file) => about(file).isDependency,
  };
}

function factsOf({ fileName }: ts.SourceFile, root: string) {
  const path = relativePath(root, fileName);
  const isBuiltIn = isInside(LIB_FOLDER, fileName) || PLATFORM_TYPES.test(fileName);
  return { path, isBuiltIn, isDependency: isBuiltIn || /(^|\/)node_modules\//.test(path) };
}
