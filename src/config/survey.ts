import { type Disk, openDisk } from "../files/disk.js";
import { isGenerated } from "../files/generated.js";
import { absolutePath, isInside } from "../files/paths.js";
import { addTo } from "../model/multimap.js";
import type { BuiltFolder } from "./built.js";
import type { Config, ImportExtension } from "./config.js";
import { AUGMENTS } from "./exported-names.js";
import { DECLARATIONS, findSources, type Project, type Sources } from "./sources.js";

export interface SurveyedProject extends Pick<Project, "tsconfig" | "files"> {
  /** The files that may hold a tool. */
  toolFiles: string[];
  /** The files that may declare something which no import leads to. */
  ambientFiles: string[];
  /** The packages that its files import. */
  packages: string[];
}

/** What can be told about a project without the compiler. */
export interface Survey {
  config: Config;
  disk: Disk;
  /** Every file that was looked in for tools. */
  searched: string[];
  /** The projects that may hold a tool. */
  projects: SurveyedProject[];
  tsconfig: string | undefined;
  importExtension: ImportExtension;
  built: BuiltFolder[];
  /** The tsconfigs that list each file, with references followed. Empty when there is only one. */
  owners: Map<string, (string | undefined)[]>;
}

// These patterns may match a file that turns out to hold no tool, which costs only time.
const MENTIONS_TOOL =
  /@(?:tools?|resource|prompt)\b(?![/-])|@tools?-|@mcp[_-]?(?:tool|resource|prompt)|@(?:resource|prompt)[_-]?template/i;
/** A guard on an override or a re-export of a tool must be reported, though its file has no `@tool`. */
const MENTIONS_GUARD = /@(?:requiresApproval|injected)\b/i;
const PASSES_ON = /\bextends\b|\bexport\s*[{*]/;
const mentionsTool = (text: string) => MENTIONS_TOOL.test(text) || (MENTIONS_GUARD.test(text) && PASSES_ON.test(text));
const IS_MODULE = /^(import\s+[^=\n]*["'{]|export\s)/m;
/** It skips an import that begins a comment, since a bare one of ts-reset would change every type. */
const PACKAGE_IMPORT = /(?:from|(?<!\/[/*] {0,4})import) ?["'](@?\w[\w./-]*)["']/g;

export function survey(config: Config, disk: Disk = openDisk(), sources: Sources = findSources(config)): Survey {
  const { projects, files, tsconfig, importExtension, built } = sources;
  const out = absolutePath(config.root, config.out);
  const text = (file: string) => disk.text(file) ?? "";
  const mayHoldTool = (file: string) => (config.all || mentionsTool(text(file))) && !isGenerated(text(file));
  const isAmbient = (file: string) =>
    DECLARATIONS.test(file) || AUGMENTS.test(text(file)) || !IS_MODULE.test(text(file));
  const packagesIn = (file: string) => Array.from(text(file).matchAll(PACKAGE_IMPORT), ([, name = ""]) => name);

  // The output folder is left out, unless it is where the source is, or all of the tools.
  const outIsApart =
    ![".", "src"].includes(config.out) && files.some((file) => !isInside(out, file) && mayHoldTool(file));
  const isSource = (file: string) => !(outIsApart && isInside(out, file)) && !isGenerated(text(file));
  const toolFiles = withoutLinks(files.filter(isSource).filter(mayHoldTool), disk);

  const surveyed = projects.map((project) => {
    const own = project.files.filter(isSource);
    return {
      tsconfig: project.tsconfig,
      files: own,
      toolFiles: project.candidates.filter((file) => toolFiles.has(file)),
      ambientFiles: own.filter(isAmbient),
      packages: [...new Set(own.flatMap(packagesIn))].sort(),
    };
  });
  return {
    config,
    disk,
    searched: files,
    tsconfig,
    importExtension,
    built,
    owners: ownersOf(projects.length > 1 ? projects : []),
    projects: surveyed.filter((one) => one.toolFiles.length > 0),
  };
}

function ownersOf(projects: Project[]): Survey["owners"] {
  const owners: Survey["owners"] = new Map();
  for (const { tsconfig, files } of projects) {
    for (const file of files) addTo(owners, file, tsconfig);
  }
  return owners;
}

/** A file that is also reached through a link counts once, by its real path where that is listed. */
function withoutLinks(files: string[], disk: Disk): Set<string> {
  const byRealPath = new Map<string, string>();
  for (const file of files) {
    const real = disk.answer("real", file);
    if (real === file || !byRealPath.has(real)) byRealPath.set(real, file);
  }
  return new Set(byRealPath.values());
}
