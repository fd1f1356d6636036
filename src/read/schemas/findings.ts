import { ts } from "ts-morph";
import { finding } from "../../diagnostics/finding.js";
import { firstFew } from "../../diagnostics/list.js";
import type { Evaluation, Instability, RawSchema } from "../../evaluate/job.js";
import { refuseTag, sinkFor } from "../comments/interpret.js";
import { commentsAbove, scanAll } from "../comments/locate.js";
import type { Tag } from "../comments/scan.js";
import { isSafetyTag, TAGS } from "../comments/tags.js";
import type { ToolReader } from "../reader.js";
import type { Binding } from "./bindings.js";
import type { ValuePath } from "./references.js";
import type { SourceUnit } from "./slice.js";

const nameNodeOf = (node: ts.Node) => (node as ts.NamedDeclaration).name ?? node;

export function reportUnexported(reader: ToolReader, { root }: ValuePath, binding: Binding | undefined): void {
  const declaration = binding?.kind === "local" ? binding.nodes[0] : undefined;
  const name = root.getText();
  const isInScope = declaration || reader.checker.getSymbolAtLocation(root)?.valueDeclaration;
  const facts = isInScope
    ? finding("schema-not-exported", {
        message: `The schema \`${name}\` is not exported, so the tool cannot import it to check its calls.`,
        next: declaration ? "Add `export` before it." : "Declare it at the top of a module, and export it.",
      })
    : finding("unresolved-type", {
        message: `The schema \`${name}\` cannot be resolved.`,
        next: "Fix the name or its import.",
      });
  reader.report({ ...facts, ...reader.placeOf(declaration ? nameNodeOf(declaration) : root) });
}

/** Whether some part of this schema says what the tag does. */
function hasRule(json: unknown, tag: Tag): boolean {
  const [keyword, value] = tag.name === "integer" ? ["type", "integer"] : [tag.name, tag.value || "true"];
  const entries = typeof json === "object" && json !== null ? Object.entries(json) : [];
  return entries.some(([key, one]) => (key === keyword && String(one) === value) || hasRule(one, tag));
}

/** Only the value of a schema is evaluated, so a constraint or a guard in its variable's comment would be lost. */
function reportTagsOn(reader: ToolReader, declaration: ts.Node | undefined, json: RawSchema): void {
  const statement = ts.findAncestor(declaration, ts.isVariableStatement);
  if (!statement || reader.isDependency(statement.getSourceFile())) return;
  const file = statement.getSourceFile();
  for (const tag of scanAll(file.text, commentsAbove(statement, file.text)).tags) {
    const isConstraint = tag.name && tag.name !== "default" && TAGS[tag.name].about === "value";
    if (!isConstraint && !isSafetyTag(tag.name)) continue;
    // A generated schema often keeps the tag beside the rule that was made from it, and then nothing is lost.
    if (isConstraint && hasRule(json, tag)) continue;
    refuseTag(sinkFor(file, reader, reader.report), tag, {
      code: "misplaced-tag",
      message: `@${tag.written} has no effect on the variable that holds a schema.`,
      next: isConstraint
        ? "Make it a rule of the schema, or write it on the type that is inferred from it."
        : "Write it in the tool's comment.",
    });
  }
}

interface Evaluated {
  name: string;
  /** Its declaration, or else where it is used. */
  at: ts.Node;
  units: Map<string, SourceUnit>;
}

/** Words to follow "it" in the warning. One declaration often checks every variable, and any may be the cause. */
function environmentReadIn(instabilities: Instability[]): string | undefined {
  const readings = instabilities.map(({ did }) => did).filter((did) => /environment|\.env/.test(did));
  const variables = new Set(readings.flatMap((did) => /variable (.+)/.exec(did)?.[1] ?? []));
  return variables.size > 1 ? `reads the environment variables ${firstFew([...variables], 5)}` : readings.at(-1);
}

/** Says why an evaluation failed, or why what it gave may not hold when the tool runs. */
export function reportEvaluation(reader: ToolReader, evaluation: Evaluation, { name, at, units }: Evaluated): void {
  const placeOf = (unit: string | undefined) => reader.placeOf(nameNodeOf(units.get(unit ?? "")?.node ?? at));
  if ("unfinished" in evaluation) {
    const isStuck = evaluation.unfinished === "stuck";
    const message = isStuck
      ? `The schema \`${name}\` was not ready within the time limit of ${evaluation.seconds} seconds.`
      : `The schema \`${name}\` was not evaluated, as one before it never finished.`;
    const next = isStuck
      ? "Look for an endless loop or a wait in its declaration, or in what that uses."
      : "Fix the error in that schema.";
    reader.report(finding("schema-failed", { message, next, ...placeOf(undefined) }));
  } else if ("error" in evaluation) {
    const reading = environmentReadIn(evaluation.instabilities);
    const why = reading ? ` It ${reading}, and the environment is empty while schemas are read.` : "";
    const message = `The schema \`${name}\` cannot be evaluated: ${evaluation.error.replace(/\.$/, "")}.${why}`;
    const next = reading
      ? "Give each variable that it reads a fallback, or use a constant. A refinement may read any, as it runs only when the tool is called."
      : "Fix its declaration, or move what needs the running program into a refinement.";
    reader.report(finding("schema-failed", { message, next, ...placeOf(evaluation.unit) }));
  } else if ("json" in evaluation) {
    for (const unit of evaluation.declarations) reportTagsOn(reader, units.get(unit)?.node, evaluation.json);
    for (const { unit, did } of evaluation.instabilities) {
      const node = units.get(unit)?.node;
      const subject = node && ts.isExpressionStatement(node) ? "a call that it needs" : "it";
      const message = `What is published for \`${name}\` may differ from what judges each call, as ${subject} ${did}.`;
      const next = "Use a constant, or move the rule into a refinement or a default that a function computes.";
      reader.report(finding("schema-may-differ", { message, next, ...placeOf(unit) }));
    }
  }
}
