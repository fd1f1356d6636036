// Source files that cannot be read as they were meant.
import { ts } from "ts-morph";
import { type Finding, finding } from "../../diagnostics/finding.js";
import type { Tool } from "../../model/tool.js";
import type { Reader } from "../reader.js";

/** What decoding leaves in place of bytes that are not UTF-8. */
const REPLACEMENT = "\uFFFD";

/** Only the first of a file, since the rest often follow from it. */
export function syntaxErrors(reader: Reader, file: ts.SourceFile): Finding[] {
  return reader.program
    .getSyntacticDiagnostics(file)
    .slice(0, 1)
    .map(({ messageText, start }) =>
      finding("syntax-error", {
        message: `${reader.pathOf(file)} does not parse: ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
        next: "Fix the syntax there.",
        ...reader.placeOf(file, start),
      }),
    );
}

/** A file's legacy encoding cannot be guessed, so it is refused, but only if a misread character ends up in a tool. */
export function misencoded(reader: Reader, file: ts.SourceFile, tools: Tool[]): Finding[] {
  const offset = file.text.indexOf(REPLACEMENT);
  if (offset < 0 || !JSON.stringify(tools).includes(REPLACEMENT)) return [];
  const message = `${reader.pathOf(file)} holds text that is not UTF-8, which would reach the model garbled.`;
  const next = "Save the file as UTF-8, and type any letter that was lost again.";
  return [finding("wrong-encoding", { message, next, ...reader.placeOf(file, offset) })];
}
