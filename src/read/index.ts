import { ts } from "ts-morph";
import type { Survey, SurveyedProject } from "../config/survey.js";
import type { Finding } from "../diagnostics/finding.js";
import type { Evaluation } from "../evaluate/job.js";
import { type Observations, observe } from "../files/disk.js";
import { isInside } from "../files/paths.js";
import { type PackedTool, pack } from "../model/packed.js";
import { announce } from "../progress.js";
import { needsNoType } from "./arguments/whole-schema.js";
import { isResetFile } from "./loading/augmentations.js";
import { createBarrels, EVERYTHING } from "./loading/barrels.js";
import { siblingSources } from "./loading/declaration-source.js";
import { dependencyFinder } from "./loading/dependencies.js";
import { createHost } from "./loading/host.js";
import { LIB_FOLDER } from "./loading/libs.js";
import { withinStack } from "./loading/overflow.js";
import { DEPTHS, type Depth, type LoadedProgram, loadProgram } from "./loading/program.js";
import { type Routes, routeFinder } from "./loading/routes.js";
import { misencoded, syntaxErrors } from "./loading/unreadable.js";
import { wordSearch } from "./loading/word-search.js";
import { createReader, type Reader } from "./reader.js";
import { createSchemas, type Evaluations } from "./schemas/index.js";
import { readTools, rootsOf } from "./tools/index.js";

export interface FileReading {
  tools: PackedTool[];
  findings: Finding[];
  /** The texts that this file's signatures can reach. */
  observations: Observations;
  /** What its schemas were found to be. Each still holds after an edit that leaves its own code alone. */
  evaluations: Evaluations;
  /** The names that its imports look for in barrels. It must be read again if another module comes to export one. */
  barrelNames: string[];
  /** Where the names that it takes through barrels lead. */
  routes: Routes;
  /** Files read in the same program may have affected this one through globals, so it is not to be read again alone. */
  sharesGlobals: boolean;
}

export interface ProjectReading {
  files: Map<string, FileReading>;
  /** What any of the files may depend on: tsconfigs, module lookups, ambient files and packages. */
  shared: Observations;
  /** The texts of the modules behind each `export *` that a name was looked for in. */
  barrelMembers: Observations;
  /** An import brought in globals, which a file that was not among these would have seen if it had been. */
  leaksGlobals: boolean;
}

/** Reads the tools of these files of one project, loading as little as will resolve every name. */
export function readFiles(
  survey: Survey,
  project: SurveyedProject,
  paths: string[],
  known: Evaluations = {},
): Promise<ProjectReading> {
  const evaluated = new Map<string, Evaluation>(Object.entries(known));
  const reading: ProjectReading = { files: new Map(), shared: {}, barrelMembers: {}, leaksGlobals: false };
  let pending = paths;
  return withinStack(survey, [...paths, ...project.files], async () => {
    for (const depth of DEPTHS)
      if (pending.length > 0) pending = await readAtDepth(survey, project, pending, depth, reading, evaluated);
    return reading;
  });
}

/** The same for only those files that the least loading is enough for. */
export async function readLean(survey: Survey, project: SurveyedProject, paths: string[]): Promise<ProjectReading> {
  const reading: ProjectReading = { files: new Map(), shared: {}, barrelMembers: {}, leaksGlobals: false };
  for (const path of await readAtDepth(survey, project, paths, "lean", reading, new Map())) reading.files.delete(path);
  return reading;
}

/** The earlier readings, with each edit to a barrel accepted for those whose names still lead where they did. */
export function acceptBarrelEdits<Earlier extends Omit<ProjectReading, "leaksGlobals">>(
  survey: Survey,
  project: SurveyedProject,
  earlier: Earlier,
): Earlier {
  const host = createHost(survey, project.tsconfig);
  const barrels = createBarrels(host, survey.disk);
  const routeOf = routeFinder(host, barrels);
  const files = new Map(earlier.files);
  for (const [path, reading] of files) {
    const observations = { ...reading.observations };
    for (const [barrel, routes] of Object.entries(reading.routes)) {
      const file = host.parse(barrel);
      if (file && routes.every(([name, route]) => routeOf(file, name) === route))
        observe(survey.disk, observations, "text", barrel);
    }
    files.set(path, { ...reading, observations });
  }
  // The earlier texts of a barrel's modules stay, so that an edit to one of them is still seen.
  const barrelMembers = { ...barrels.members, ...earlier.barrelMembers };
  return { ...earlier, files, shared: { ...earlier.shared, ...host.lookups }, barrelMembers };
}

/** Gives the paths for which this depth was not enough. */
async function readAtDepth(
  survey: Survey,
  project: SurveyedProject,
  paths: string[],
  depth: Depth,
  into: ProjectReading,
  evaluated: Map<string, Evaluation>,
): Promise<string[]> {
  const { config, disk } = survey;
  const host = createHost(survey, project.tsconfig);
  const files = paths.flatMap((path) => host.parse(path) ?? []);
  const barrels = createBarrels(host, disk);
  const schemas = createSchemas(host, barrels, evaluated);
  const rootsIn = (file: ts.SourceFile) => {
    const all = rootsOf(file, config.all);
    return { ...all, nodes: all.nodes.filter((node) => !needsNoType(schemas, node)) };
  };
  const roots = new Map(files.map((file) => [file, rootsIn(file)]));
  // The schemas that syntax alone has found are evaluated while the program loads.
  const evaluating = schemas.evaluateWholes();
  const loaded = loadProgram(host, barrels, project, roots, depth);
  const reader = createReader(loaded.program, config, {
    depth,
    isStrict: host.isStrict,
    schemas,
    decorators: loaded.decorators,
    sourceNodeOf: siblingSources(host).nodeOf,
    filesMentioning: wordSearch(host, project.files),
  });

  const ambient = new Set(project.ambientFiles);
  const onDisk = loaded.program.getSourceFiles().filter(({ fileName }) => !isInside(LIB_FOLDER, fileName));
  // Any file may use a global, and so depend on what its declaration imports.
  const global = onDisk.filter((file) => ambient.has(file.fileName) && declaresGlobally(file));
  const dependenciesOf = dependencyFinder(loaded, barrels);
  const ofGlobals = dependenciesOf(global);
  const behindGlobals = new Set(ofGlobals.files);
  const isShared = (file: ts.SourceFile) =>
    ambient.has(file.fileName) || behindGlobals.has(file) || reader.isDependency(file);
  const isAlwaysLoaded = ({ fileName }: ts.SourceFile) => ambient.has(fileName) || isResetFile(fileName);
  if (depth === "lean") into.leaksGlobals = onDisk.some((file) => !isAlwaysLoaded(file) && declaresGlobally(file));
  const sharesGlobals = depth !== "lean" || into.leaksGlobals;
  const observeAll = (observations: Observations, some: ts.SourceFile[]) => {
    for (const { fileName } of some) if (fileName !== host.outputIndex) observe(disk, observations, "text", fileName);
    return observations;
  };
  Object.assign(into.shared, observeAll({}, onDisk.filter(isShared)));
  // Files that share globals are read again together, so it is enough that one of them watches the whole program.
  const unclaimed = sharesGlobals ? onDisk.filter((file) => !isShared(file)) : [];

  const routeOf = routeFinder(host, barrels);
  const pending: string[] = [];
  /** False if it must be read again, once the schemas that it met are evaluated. */
  function readFile(file: ts.SourceFile, index: number, all: ts.SourceFile[]): boolean {
    announce(`Reading tools in file ${index + 1} of ${all.length}`);
    const dependencies = dependenciesOf([file]);
    const reached = dependencies.files.filter((one) => !reader.isDependency(one));
    const broken = reached.flatMap((one) => syntaxErrors(reader, one));
    const [{ tools, findings }, used] = schemas.tracking(() =>
      broken.length > 0 ? { tools: [], findings: broken } : readTools(reader, file),
    );
    if (used.isIncomplete) return false;
    findings.push(...reached.flatMap((one) => misencoded(reader, one, tools)));
    const earlier = into.files.get(file.fileName)?.observations ?? {};
    const observations = observeAll(earlier, [...reached, ...unclaimed.splice(0)]);
    const barrelNames = [...dependencies.barrelNames, ...ofGlobals.barrelNames];
    // A schema timed out. The disk can never give this answer, so the cache will not reuse the reading.
    if (used.isLate) observations[`kind:${file.fileName}`] = "";
    for (const path of used.files) if (path !== host.outputIndex) observe(disk, observations, "text", path);
    const routes: Routes = {};
    const evaluatedFrom = new Set(used.files);
    for (const [one, names] of dependencies.asked) {
      // A schema's code is evaluated from the whole text of each file on its way.
      if (names.has(EVERYTHING) || !loaded.reach.has(one) || evaluatedFrom.has(one.fileName)) continue;
      const found = [...names].map((name) => [name, routeOf(one, name)]);
      if (found.every(([, route]) => route)) routes[one.fileName] = found as Routes[string];
    }
    into.files.set(file.fileName, {
      barrelNames,
      routes,
      tools: tools.map(pack),
      findings,
      observations,
      evaluations: used.evaluations,
      sharesGlobals,
    });
    const isPartial = depth === "lean" && reached.some((one) => usesOpenGlobal(reader, loaded, one));
    if (isPartial || findings.some(({ code }) => code === "unresolved-type")) pending.push(file.fileName);
    return true;
  }
  await evaluating;
  for (let unread = files; unread.length > 0; ) {
    await schemas.evaluatePending();
    unread = unread.filter((file, index, all) => !readFile(file, index, all));
  }
  Object.assign(into.shared, host.lookups);
  Object.assign(into.barrelMembers, barrels.members);
  return pending;
}

/** A library that was not loaded may declare more of a global interface, as the DOM does of `Window`. */
function usesOpenGlobal({ checker, isBuiltIn }: Reader, { reach }: LoadedProgram, file: ts.SourceFile): boolean {
  return [...(reach.get(file)?.freeNames ?? [])].some((name) => {
    const symbol = checker.resolveName(name, undefined, ts.SymbolFlags.Interface | ts.SymbolFlags.Module, false);
    return symbol?.declarations?.every((declaration) => !isBuiltIn(declaration.getSourceFile()));
  });
}

function declaresGlobally(file: ts.SourceFile): boolean {
  if (file.fileName.endsWith(".json")) return false;
  const augments = (node: ts.Node) =>
    ts.isModuleDeclaration(node) && (ts.isStringLiteral(node.name) || node.flags & ts.NodeFlags.GlobalAugmentation);
  return !ts.isExternalModule(file) || file.statements.some(augments);
}
