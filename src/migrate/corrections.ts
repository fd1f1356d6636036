// From the problems of one attempt to what the next must do differently.
import { Node, type SourceFile } from "ts-morph";
import type { Finding } from "../diagnostics/finding.js";
import type { MigratedFile, MigratedTool } from "./attempt.js";
import type { Adjustments } from "./convert.js";
import { declaredBy, topStatement } from "./syntax.js";

/** The message ends the sentence "… is left as it is, because". */
export type ReasonToLeave = Pick<Finding, "message" | "next">;

export interface Corrections {
  /** By a tool's `key`. One with a `reason` is left as it is. */
  tools: Map<string, Adjustments & { reason?: ReasonToLeave }>;
  /** Why a file keeps its functions, by its path. */
  unsplit: Map<string, string>;
}

export const migrationOf = (file: SourceFile | undefined, files: MigratedFile[]): MigratedFile | undefined =>
  files.find(({ source, home }) => file === source || file === home);

/** The tools whose function, types or binding hold this position. */
export function toolsAt(file: SourceFile, position: number, files: MigratedFile[]): MigratedTool[] {
  const tools = migrationOf(file, files)?.tools ?? [];
  const node = tools.length > 0 && file.getDescendantAtPos(position);
  if (!node) return [];
  const declared = declaredBy(topStatement(node));
  const owners = tools.filter((tool) => tool.declared.some((name) => declared.includes(name)));
  if (owners.length > 0) return owners;
  const statement = node.getFirstAncestor(Node.isStatement)?.getText() ?? "";
  const words = new Set(statement.match(/[\w$]+/g));
  return tools.filter(({ functionName }) => words.has(`${functionName}Tool`));
}

/** One attempt's problems. They are gathered first, so that a tool gets one correction however many it has. */
export interface AttemptProblems {
  ofTools(tools: MigratedTool[], reason: ReasonToLeave): void;
  at(file: SourceFile | undefined, position: number, reason: ReasonToLeave): void;
  exist(): boolean;
  /** A tool first keeps its zod schema, and is then left alone. A file first keeps its functions. */
  correct(corrections: Corrections): void;
}

export function gatherProblems(files: MigratedFile[]): AttemptProblems {
  const owned = new Map<MigratedTool, ReasonToLeave>();
  const unowned: { suspects: MigratedFile[]; reason: ReasonToLeave }[] = [];

  function ofTools(tools: MigratedTool[], reason: ReasonToLeave): void {
    for (const tool of tools) if (!owned.has(tool)) owned.set(tool, reason);
  }

  function at(file: SourceFile | undefined, position: number, reason: ReasonToLeave): void {
    const tools = file ? toolsAt(file, position, files) : [];
    if (tools.length > 0) {
      ofTools(tools, reason);
      return;
    }
    const own = migrationOf(file, files);
    const imported = () => file?.getReferencedSourceFiles().flatMap((one) => migrationOf(one, files) ?? []) ?? [];
    unowned.push({ suspects: own ? [own] : imported(), reason });
  }

  function correct(corrections: Corrections): void {
    // A problem that no tool owns may follow from one that is owned, or that is nearer to a file, so those go first.
    const located = unowned.filter(({ suspects }) => suspects.length > 0);
    const nearest = located.length > 0 ? located : unowned.map(({ reason }) => ({ suspects: files, reason }));
    for (const { suspects, reason } of owned.size > 0 ? [] : nearest) {
      for (const { source, home, tools } of suspects) {
        if (home === source) ofTools(tools, reason);
        else corrections.unsplit.set(source.getFilePath(), `apart from it ${reason.message}`);
      }
    }
    for (const [{ key, hasPlainPart }, reason] of owned) {
      corrections.tools.set(key, hasPlainPart ? { ...corrections.tools.get(key), keepsZod: true } : { reason });
    }
  }

  return { ofTools, at, exist: () => owned.size + unowned.length > 0, correct };
}
