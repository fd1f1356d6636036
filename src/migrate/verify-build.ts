// Checking that toolcast reads each new function as the tool that it was.
import type { Project } from "ts-morph";
import { CannotRun } from "../diagnostics/cannot-run.js";
import { type Finding, fullMessage, WITHHELD_FIELDS } from "../diagnostics/finding.js";
import { absolutePath } from "../files/paths.js";
import type { Build } from "../pipeline/index.js";
import type { MigratedFile, MigratedTool } from "./attempt.js";
import { type AttemptProblems, type Corrections, migrationOf, toolsAt } from "./corrections.js";
import { sameWords } from "./text.js";

/** Warnings that mean that a model would see or could send something else than before. */
const CHANGES_MEANING = ["schema-may-differ", "type-left-out", "result-not-described"];

/** Has these tools show the fields that a finding says are withheld. False if there is none that is new. */
function reveal({ [WITHHELD_FIELDS]: fields = [] }: Finding, tools: MigratedTool[], corrections: Corrections): boolean {
  let isNew = false;
  for (const { key } of tools) {
    const { reveal: shown = [], ...others } = corrections.tools.get(key) ?? {};
    const added = fields.filter((field) => !shown.includes(field));
    if (added.length > 0) corrections.tools.set(key, { ...others, reveal: [...shown, ...added] });
    isNew ||= added.length > 0;
  }
  return isNew;
}

/** True if a tool is to be tried again with `@reveal`. */
export function verifyBuild(
  built: Build,
  files: MigratedFile[],
  { project, root }: { project: Project; root: string },
  problems: AttemptProblems,
  corrections: Corrections,
): boolean {
  const tools = files.flatMap((file) => file.tools);
  let reveals = false;
  for (const one of built.findings) {
    const file = one.file === undefined ? undefined : project.getSourceFile(absolutePath(root, one.file));
    const position = (file?.compilerNode.getLineStarts()[(one.line ?? 1) - 1] ?? 0) + (one.column ?? 1) - 1;
    const here = file ? toolsAt(file, position, files) : [];
    const owners = here.length > 0 ? here : tools.filter(({ name }) => name === one.tool);
    if (reveal(one, owners, corrections)) {
      reveals = true;
    } else if (one.severity === "error" || (owners.length > 0 && CHANGES_MEANING.includes(one.code))) {
      const reason = {
        message: `toolcast could not read it as a function: ${one.message.replace(/\.$/, "")}`,
        ...(one.next && { next: one.next }),
      };
      if (owners.length > 0) problems.ofTools(owners, reason);
      else if (migrationOf(file, files) || one.tool === undefined) problems.at(file, position, reason);
      else throw new CannotRun(`The project's tool ${one.tool} has an error: ${fullMessage(one)}`, "Fix that first.");
    }
  }

  const descriptions = new Map(built.tools.map(({ name, description }) => [name, description]));
  for (const tool of built.files.size > 0 ? tools : []) {
    const description = descriptions.get(tool.name);
    if (description === undefined || !sameWords(description, tool.description))
      problems.ofTools([tool], { message: "toolcast would not find it under the same name and description" });
  }
  return reveals;
}
