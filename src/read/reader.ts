import type { ts } from "ts-morph";
import type { Naming } from "../config/config.js";
import type { Finding, Place } from "../diagnostics/finding.js";

/** One program, and what reading needs to know about the project around it. */
export interface Reader {
  readonly program: ts.Program;
  readonly checker: ts.TypeChecker;
  /** Take every exported function, not only the tagged ones. */
  readonly all: boolean;
  readonly naming: Naming;
  /** The file's path from the project root, with `/`. */
  pathOf(file: ts.SourceFile): string;
  /** Where a node starts, or an offset in a file. */
  placeOf(at: ts.Node, offset?: number): Place;
  /** Declared by the language or the platform: a `lib` file or `@types/node`. */
  isBuiltIn(file: ts.SourceFile): boolean;
  /** Built in, or from an installed package: the user cannot edit its comments. */
  isDependency(file: ts.SourceFile): boolean;
}

/** The reading of one tool. `report` adds the tool's name and drops repeats. */
export interface ToolReader extends Reader {
  report(finding: Finding): void;
}
