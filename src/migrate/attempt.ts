// One try at a migration, made in a ts-morph project. Nothing reaches the disk.
import { existsSync } from "node:fs";
import { basename } from "node:path";
import { Node, type Project, type SourceFile } from "ts-morph";
import { type Finding, finding, type Place } from "../diagnostics/finding.js";
import { importPath } from "../emit/imports.js";
import { WRAPPERS_FOLDER, wrapperNames } from "../emit/names.js";
import { relativePath } from "../files/paths.js";
import { refuseConditional } from "./conditions.js";
import type { Inlined } from "./constants.js";
import { asFunction, type Converted } from "./convert.js";
import type { Corrections } from "./corrections.js";
import { definingCallsIn, type Framework, isMcp } from "./defining-calls.js";
import { oldDefinitionOf } from "./definition.js";
import { fileContext, type OutputLocation } from "./file-context.js";
import { afterEdits, type LeftAlone, leftAlone, placeOfNode } from "./left-alone.js";
import { BY_HAND, NotConvertible } from "./not-convertible.js";
import { rewriteEdits, WRAPPER_PLACEHOLDER } from "./rewrite.js";
import { serverKeys } from "./servers.js";
import { type Split, split, worksOnLoad } from "./split.js";
import { applyEdits, type Edit, type Style } from "./text.js";
import { deleteUnused, type Leftovers, leftoversOf } from "./unused.js";
import { type Wiring, wiringOf } from "./wiring.js";

export interface AttemptOptions extends OutputLocation {
  root: string;
  /** In a dry run, findings point into the unedited files. Otherwise they point into the edited ones. */
  isDryRun: boolean;
  /** The project's files without its tests, which make servers that nobody is offered. */
  sources: Set<string>;
  /** Whether the compiler and toolcast would see a new file. */
  sees(path: string): boolean;
}

export interface MigratedTool
  extends Pick<Converted, "functionName" | "declared" | "isPlain" | "hasPlainPart" | "takesExtra"> {
  /** It is the same in every attempt. */
  key: string;
  name: string;
  description: string;
  framework: Framework;
  /** The keys of the MCP servers that it is known to be registered on. */
  servers: string[];
  place: Place;
}

export interface MigratedFile {
  source: SourceFile;
  /** Where the functions are: `source`, or a new module beside it. */
  home: SourceFile;
  tools: MigratedTool[];
}

interface Attempt {
  files: MigratedFile[];
  findings: Finding[];
}

interface FilePlan {
  source: SourceFile;
  tools: MigratedTool[];
  edits: Edit[];
  leftovers: Leftovers;
  style: Style;
}

/** What the files of one attempt share. */
interface Progress {
  corrections: Corrections;
  functionNames: Set<string>;
  wiring: Wiring;
  left: LeftAlone[];
  findings: Finding[];
}

/** Undefined if nothing in the file can be converted. */
function planFile(source: SourceFile, options: AttemptOptions, progress: Progress): FilePlan | undefined {
  const file = fileContext(source, options);
  const converted: Converted[] = [];
  const tools: MigratedTool[] = [];
  for (const { call, framework } of definingCallsIn(source)) {
    const [first] = call.getArguments();
    let name = Node.isStringLiteral(first) ? first.getLiteralText() : undefined;
    try {
      if (framework instanceof NotConvertible) throw framework;
      const inlined: Inlined = new Set();
      const definition = oldDefinitionOf(call, framework, inlined);
      name = definition.name;
      if (!/\.[cm]?tsx?$/.test(source.getFilePath())) {
        throw new NotConvertible(call, "its file is JavaScript", "Rename the file to .ts, and run this again.");
      }
      if (definition.server) refuseConditional(call, definition.server, progress.wiring);
      const key = `${source.getFilePath()}:${call.getStart()}`;
      const { reason, ...adjustments } = progress.corrections.tools.get(key) ?? {};
      if (reason) throw new NotConvertible(call, reason.message, reason.next ?? BY_HAND);
      const one = asFunction(call, framework, definition, inlined, adjustments, progress.functionNames, file);
      converted.push(one);
      const servers = definition.server ? serverKeys(definition.server, progress.wiring, options.sources) : [];
      tools.push({
        ...one,
        key,
        name,
        servers,
        description: definition.description,
        place: placeOfNode(call, options.root),
      });
    } catch (error) {
      if (!(error instanceof NotConvertible)) throw error;
      progress.left.push(leftAlone(call, name, error, options.root));
    }
  }
  if (tools.length === 0) return undefined;
  const constants = converted.flatMap(({ inlined }) => [...inlined]).filter((one) => one.getSourceFile() === source);
  const leftovers = { ...leftoversOf(source), constants: new Set(constants.map((one) => one.getName())) };
  return { source, tools, leftovers, style: file.style, edits: rewriteEdits(source, converted, file) };
}

const homePathOf = (source: SourceFile) => source.getFilePath().replace(/\.(\w+)$/, ".tools.$1");

/** Next.js allows these no exports but its own. */
const hasFixedExports = (file: SourceFile) =>
  /\/app\/(?:.*\/)?(?:route|page|layout)\.tsx?$/.test(file.getFilePath()) ||
  /^["']use server["']/.test(file.getStatements()[0]?.getText() ?? "");

/** Gives the reason if the functions cannot move. */
function trySplit(
  { source, tools, style }: FilePlan,
  options: AttemptOptions,
  { unsplit }: Corrections,
): Split | string {
  const path = homePathOf(source);
  const known = unsplit.get(source.getFilePath());
  if (known) return known;
  if (existsSync(path)) return `${basename(path)} exists`;
  if (!options.sees(path)) return `the tsconfig would not take in ${basename(path)}`;
  const declared = new Set(tools.flatMap((tool) => tool.declared));
  return split(source, declared, importPath(source.getFilePath(), path, options.importExtension), style);
}

/** Undefined if the functions stay in their file. */
function planSplit(plan: FilePlan, options: AttemptOptions, { corrections, findings }: Progress): Split | undefined {
  const { source, tools } = plan;
  const isActive = worksOnLoad(source);
  if (!isActive && !hasFixedExports(source) && tools.every((tool) => isMcp(tool.framework))) return undefined;
  const outcome = trySplit(plan, options, corrections);
  if (typeof outcome !== "string") return outcome;
  if (hasFixedExports(source)) {
    const message = `its file may export nothing more, and ${outcome}`;
    const reason = { message, next: "Move the tool to a module of its own." };
    for (const { key } of tools) corrections.tools.set(key, { reason });
  } else if (isActive) {
    const message = `The functions stay in this file, because ${outcome}. Whatever imports them also runs the file, and must import it before the output.`;
    const next =
      "To use them with `toolcast serve`, `bundle`, `call` or the output's index, move them to a module of their own.";
    const file = relativePath(options.root, source.getFilePath());
    findings.push(finding("migrated-in-place", { message, next, file, line: 1, column: 1 }));
  }
  return undefined;
}

/** Moves the functions, deletes what has lost its use, and imports the wrappers. */
function finishFile(
  { source, tools, leftovers }: FilePlan,
  moved: Split | undefined,
  options: AttemptOptions,
): MigratedFile {
  let home = source;
  if (moved) {
    home = source.getProject().createSourceFile(homePathOf(source), moved.text, { overwrite: true });
    applyEdits(source, moved.edits);
    deleteUnused(home, { idle: new Set(), constants: new Set(), active: leftovers.active });
  }
  deleteUnused(source, leftovers);
  const [name] = wrapperNames([relativePath(options.root, home.getFilePath())]);
  const wrapper = `${options.out}/${WRAPPERS_FOLDER}/${name}.ts`;
  source
    .getImportDeclarationOrThrow(WRAPPER_PLACEHOLDER)
    .setModuleSpecifier(importPath(source.getFilePath(), wrapper, options.importExtension));
  if (!options.isDryRun) {
    const functions = new Map(home.getFunctions().map((one) => [one.getName(), one]));
    for (const tool of tools) tool.place = placeOfNode(functions.get(tool.functionName) ?? home, options.root);
  }
  return { source, home, tools };
}

export function attempt(
  project: Project,
  sources: SourceFile[],
  options: AttemptOptions,
  corrections: Corrections,
): Attempt {
  const progress: Progress = {
    corrections,
    functionNames: new Set(),
    wiring: wiringOf(project),
    left: [],
    findings: [],
  };
  // An edit has the compiler start again, so each step that asks it is made for all files before the edits that follow.
  const plans = sources.flatMap((source) => planFile(source, options, progress) ?? []);
  for (const { source, edits } of plans) applyEdits(source, edits);
  const splits = plans.map((plan) => planSplit(plan, options, progress));
  const files = plans.map((plan, index) => finishFile(plan, splits[index], options));

  const left = progress.left.map((one) => {
    const edited = options.isDryRun ? undefined : files.find(({ source }) => source === one.source);
    return edited ? afterEdits(one, [edited.source, edited.home], options.root) : one.finding;
  });
  return { files, findings: [...progress.findings, ...left] };
}
