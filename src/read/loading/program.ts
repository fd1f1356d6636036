import { ts } from "ts-morph";
import { remember } from "../../../templates/runtime/values.js";
import type { SurveyedProject } from "../../config/survey.js";
import { createDecorators, type Decorators } from "../decorators/index.js";
import { type GlobalReferences, setGlobalReferences } from "../internals.js";
import { findAugmentations, findResets } from "./augmentations.js";
import type { Barrels } from "./barrels.js";
import { compilerHostOf, type Host } from "./host.js";
import { LEAN_LIB, LIB_FOLDER } from "./libs.js";
import { findReach, type Reach, type Roots } from "./reach.js";

/**
 * How much is loaded. Each is tried only for the files in which the one before left a name unresolved, or
 * perhaps declared only in part.
 * - `lean`: what signatures reach, the project's ambient files without their imports, and no DOM or `@types`.
 * - `ambient`: also those imports, and the libraries and `@types` that the tsconfig asks for.
 * - `whole`: all that `tsc` would load.
 */
export const DEPTHS = ["lean", "ambient", "whole"] as const;
export type Depth = (typeof DEPTHS)[number];

export interface LoadedProgram {
  program: ts.Program;
  /** Each file's loaded imports, with the files that they lead to. */
  edges: Map<string, { specifier: ts.StringLiteralLike; path: string }[]>;
  reach: Reach;
  decorators: Decorators;
}

const UNFOLLOWED = { resolvedModule: undefined };

export function loadProgram(
  host: Host,
  barrels: Barrels,
  project: SurveyedProject,
  starts: Map<ts.SourceFile, Roots>,
  depth: Depth,
): LoadedProgram {
  const decorators = createDecorators(host, barrels);
  const reach: Reach = depth === "whole" ? new Map() : findReach(host, barrels, decorators, starts);
  const ambient = new Set(project.ambientFiles);
  const edges: LoadedProgram["edges"] = new Map();

  function follows(specifier: ts.StringLiteralLike, file: ts.SourceFile): boolean {
    if (depth === "whole" || /\.[cm]?jsx?$/.test(file.fileName) || reach.get(file)?.specifiers.has(specifier.text))
      return true;
    return ambient.has(file.fileName) ? depth === "ambient" : !reach.has(file);
  }

  const compilerHost: ts.CompilerHost = {
    ...compilerHostOf(host),
    getSourceFile(path) {
      const file = host.parse(path);
      return file && withReferences(file, depth);
    },
    resolveModuleNameLiterals: (specifiers, path, _redirect, _options, file) =>
      specifiers.map((specifier) => {
        // The compiler loads nothing for the name in `declare module`, but needs it resolved to merge the two.
        const augments = specifier.parent && ts.isModuleDeclaration(specifier.parent);
        if (!augments && !follows(specifier, file)) return UNFOLLOWED;
        const resolution = host.resolve(specifier, file);
        const target = resolution.resolvedModule?.resolvedFileName;
        if (target) remember(edges, path, () => []).push({ specifier, path: target });
        return resolution;
      }),
  };

  const { options } = host;
  const started = [...starts.keys()].map((file) => file.fileName);
  const program = ts.createProgram({
    host: compilerHost,
    rootNames: [
      ...findResets(host, project),
      ...started,
      ...(depth === "whole" ? project.files : project.ambientFiles),
      ...findAugmentations(host, project, reach),
    ],
    // Before TypeScript 6, no `types` meant all of them.
    options: depth === "lean" ? { ...options, lib: [LEAN_LIB], types: [] } : { types: ["*"], ...options },
  });
  return { program, edges, reach, decorators };
}

const NO_REFERENCES: GlobalReferences = { typeReferenceDirectives: [], libReferenceDirectives: [] };
const writtenReferences = new WeakMap<ts.SourceFile, GlobalReferences>();

/** `/// <reference types>` and `lib` bring in globals by the megabyte, so a lean program does not see them. */
function withReferences(file: ts.SourceFile, depth: Depth): ts.SourceFile {
  const { typeReferenceDirectives, libReferenceDirectives } = file;
  const written = remember(writtenReferences, file, () => ({ typeReferenceDirectives, libReferenceDirectives }));
  return setGlobalReferences(file, depth === "lean" && !file.fileName.startsWith(LIB_FOLDER) ? NO_REFERENCES : written);
}
