import type { Codes } from "../../diagnostics/finding.js";
import { manifestTool } from "../../model/manifest.js";
import { estimateTokens } from "../../model/tokens.js";
import type { Tool } from "../../model/tool.js";
import type { Linter, Remark } from "../rule.js";

export const RULES = {
  "oversized-schema": {
    severity: "warning",
    meaning: "One tool of more than about 2,000 tokens. `toolcast list` shows the estimates.",
  },
  "oversized-tool-list": { severity: "warning", meaning: "More than 128 tools, or about 20,000 tokens in all." },
} satisfies Codes;

const MAX_TOKENS_EACH = 2000;
const MAX_TOKENS = 20_000;
const MAX_TOOLS = 128;

export const isLongList = (tools: number, tokens: number): boolean =>
  tools > 1 && (tools > MAX_TOOLS || tokens > MAX_TOKENS);

export const LONG_LIST_ADVICE =
  "Let the model search them (--target search) or call them from code (--target code), or give each request only the tools that it needs.";

function oversized(tool: Tool, tokens: number): Remark {
  const parts = Object.entries(tool.input.properties ?? {}).map(([name, schema]) => {
    const text = JSON.stringify(schema);
    return { name, size: text.length + (text.includes('"$ref"') ? JSON.stringify(tool.input.$defs ?? {}).length : 0) };
  });
  const [largest] = parts.sort((a, b) => b.size - a.size);
  const message = `${tool.name} takes about ${tokens} tokens of every request, where ${MAX_TOKENS_EACH} is plenty.`;
  const remark = { rule: "oversized-schema", tool } as const;
  if (!largest || largest.size < tool.description.length) {
    const next = "Shorten the description, and let another tool give the reference material on request.";
    return {
      ...remark,
      message,
      next,
      detail: "/** <What it does>. Use when <…>. For the full syntax, call <a help tool>. */",
    };
  }
  return {
    ...remark,
    message: `${message} Its largest parameter is ${largest.name}.`,
    next: "Take only the fields that the model needs, or split the tool.",
    detail: `${largest.name}: Pick<Full, "<field>" | "<other>">`,
  };
}

export const check: Linter = (tools) => {
  const sizes = tools.map((tool) => ({ tool, tokens: estimateTokens(manifestTool(tool)) }));
  const remarks = sizes
    .filter(({ tokens }) => tokens > MAX_TOKENS_EACH)
    .map(({ tool, tokens }) => oversized(tool, tokens));
  const total = sizes.reduce((sum, { tokens }) => sum + tokens, 0);
  if (!isLongList(tools.length, total)) return remarks;
  const some = tools.slice(0, 2).map((tool) => JSON.stringify(tool.name));
  const list: Remark = {
    rule: "oversized-tool-list",
    message: `The ${tools.length} tools take about ${total} tokens together, which is a lot to send and to choose from.`,
    next: `${LONG_LIST_ADVICE} Then turn this rule off.`,
    detail: `bindTools(searchable(registry))\nbindTools(codeMode(registry))\nbindTools(registry.pick(${some.join(", ")}))`,
  };
  return [list, ...remarks];
};
