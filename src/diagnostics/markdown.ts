import { type Finding, fullMessage, summaryOf } from "./finding.js";
import { plainText } from "./plain.js";

/** Text that stays text on one line of Markdown, in a table too. It mentions no one and links to nothing. */
function markdownText(text: string): string {
  return plainText(text)
    .replace(/[\\`*_[\]|~$!]/g, "\\$&")
    .replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt(0)};`)
    .replace(/[@#](?=\w)(?<!&#)|:(?=\/\/)|(?<=www)\./g, "$&&#8203;")
    .replaceAll("\n", "<br>");
}

/** Cells are plain text. */
export function markdownTable(header: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.join(" | ")} |\n`;
  return [header.map(markdownText), header.map(() => "---"), ...rows.map((row) => row.map(markdownText))]
    .map(line)
    .join("");
}

/** A summary for a pull request, with the worst first. */
export function markdownReport(findings: readonly Finding[]): string {
  if (findings.length === 0) return "**toolcast:** no findings.\n";
  const rows = (["error", "warning", "info"] as const)
    .flatMap((severity) => findings.filter((one) => one.severity === severity))
    .map((one) => [
      one.severity,
      one.tool ?? "",
      one.path ?? "",
      fullMessage(one),
      one.file ? `${one.file}:${one.line}` : "",
      one.code,
    ]);
  const header = ["Severity", "Tool", "Field", "Finding", "Where", "Code"];
  return `**toolcast:** ${summaryOf(findings)}.\n\n${markdownTable(header, rows)}`;
}
