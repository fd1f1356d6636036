import type { Config } from "../config/config.js";
import { type Finding, fullMessage } from "../diagnostics/finding.js";
import { githubReport } from "../diagnostics/github.js";
import { markdownReport } from "../diagnostics/markdown.js";
import { plainText } from "../diagnostics/plain.js";
import { textReport } from "../diagnostics/text.js";

export type Format = keyof typeof FORMATS;

const FORMATS = { text: textReport, json: jsonReport, github: githubReport, markdown: markdownReport };

function jsonReport(findings: readonly Finding[]): string {
  const entries = findings.map((one) => {
    const { code, severity, tool, path, file, line, column, detail } = one;
    return { code, severity, message: fullMessage(one), tool, path, file, line, column, detail };
  });
  return `${JSON.stringify({ findings: entries }, null, 2)}\n`;
}

export function printFindings(
  findings: readonly Finding[],
  { root }: Pick<Config, "root">,
  format: Format = "text",
  stream: NodeJS.WritableStream = process.stdout,
): void {
  stream.write(FORMATS[format](findings, root));
}

/** A line for a person, which the formats that programs read leave out. */
export function say(line: string, format: Format = "text"): void {
  if (format === "text") process.stdout.write(`${plainText(line)}\n`);
}
