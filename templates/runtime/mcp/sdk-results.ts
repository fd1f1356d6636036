// Results of the MCP SDK's own types. MCP clients get them as they are, and other targets their text, images and status.
import type { Run, Runnable } from "../calls/runnable.js";
import { budgetOf, CUT_LINE, setText } from "../results/budget.js";
import { encodeResult } from "../results/encode.js";
import { encodeToolResult } from "../results/encode-tool-result.js";
import { unsendable } from "../results/message.js";
import { ANYTHING } from "../results/prune.js";
import { addAttachment } from "../results/untyped.js";
import { membersOf } from "../schema/members.js";
import type { Shape } from "../schema/shape.js";
import type { ToolMessage } from "../types/call.js";
import type { Attachment } from "../types/platform.js";
import { bytesOf, type Fields, read, without } from "../values.js";
import { asSentJson, copiesOf, replaceCopies } from "./copies.js";
import { CALL_RESULT_KEYS, hasContentBlocks, isOnlyCallResult } from "./lookalikes.js";

declare const Blob: new (parts: Uint8Array[], options: { type: string }) => Attachment;

interface Block {
  type: string;
  text?: string;
  data?: string;
  mimeType?: string;
  name?: string;
  uri?: string;
  resource?: { uri: string; mimeType?: string; text?: string; blob?: string };
}

function blobIn({ data, mimeType, resource }: Block): Attachment | undefined {
  const base64 = data ?? resource?.blob;
  if (base64 === undefined) return undefined;
  return new Blob([bytesOf(base64)], { type: mimeType ?? resource?.mimeType ?? "" });
}

const textHolders = (blocks: Block[]) =>
  blocks.map((block) => block.resource ?? block).filter(({ text }) => typeof text === "string") as { text: string }[];

/** Cuts the blocks' texts in place, in their order, to one budget for all. Gives the line that says so, if it did. */
function fitTexts(blocks: Block[], message: ToolMessage, budget: number): string | undefined {
  const holders = textHolders(blocks);
  const whole: ToolMessage = { ...message };
  let room = setText(whole, holders.map(({ text }) => text).join("\n"), budget).length;
  if (!whole.cut) return undefined;
  for (const holder of holders) {
    holder.text = holder.text.slice(0, Math.max(0, room));
    room -= holder.text.length + 1;
  }
  message.cut = whole.cut;
  return CUT_LINE.exec(whole.content)?.[0].slice(1);
}

const uncutRun = (run: Run): Run => ({ ...run, call: { name: run.name, uncut: true } });

/** Makes each copy of `given` or of a part of it, in the blocks' texts, say no more than the `structured` message does. */
function pruneTexts(spec: Runnable, run: Run, blocks: Block[], given: unknown, structured: ToolMessage): void {
  const holders = textHolders(blocks).filter(({ text }) => /[[{]|"\s*:/.test(text));
  if (holders.length === 0) return;
  let copies = copiesOf(given, structured.data);
  if (structured.cut) {
    // A text may hold the rows that the structure had no room for. Mismatches have been reported already.
    const whole: ToolMessage = { ...structured };
    encodeResult(spec, { ...uncutRun(run), options: { ...run.options, onError() {} } }, whole);
    copies = new Map([...copiesOf(given, whole.data), ...copies]);
  }
  if ([...copies].every(([from, to]) => from === to)) return;
  replaceCopies(holders, copies);
}

/** A failure, or a result that declares no structure, may hold another one. That has none of the type's required fields. */
function shapeOfStructure({ structure, output = ANYTHING }: Runnable, value: unknown, isFailure: boolean): Shape {
  const shape = structure ?? output;
  const lacksAll = ({ required = [] }: Shape) =>
    required.length > 0 && required.every((key) => read(value, key) === undefined);
  return (structure || isFailure) && membersOf(shape).every(lacksAll) ? ANYTHING : shape;
}

/** `blobs` are those that `value` names, if it has been pruned already. */
function sendCallResult(
  spec: Runnable,
  run: Run,
  message: ToolMessage,
  value = message.value,
  blobs?: Attachment[],
): object {
  const { structuredContent, ...rest } = value as Fields;
  const { content: given = [], ...result } = JSON.parse(asSentJson(rest)) as Fields & { content?: Block[] };
  if (!Array.isArray(given)) unsendable(["content"], "not a list of content blocks");
  const structured: ToolMessage = { ...message, value: structuredContent };
  if (structuredContent !== undefined) {
    const pruning = { ...spec, output: shapeOfStructure(spec, structuredContent, result["isError"] === true) };
    encodeResult(pruning, run, structured);
    const sent = JSON.stringify(structured.data);
    pruneTexts(pruning, run, given, read(message.value, "structuredContent"), structured);
    result["structuredContent"] = structured.data;
    if (!given.some(({ type }) => type === "text")) given.push({ type: "text", text: sent });
  }
  const line =
    fitTexts(given, message, budgetOf(run, spec)) ??
    (structured.cut && CUT_LINE.exec(structured.content)?.[0].slice(1));
  message.cut ??= structured.cut;
  const content = line ? [...given.filter(({ text }) => text !== ""), { type: "text", text: line }] : given;

  const attachments = [...(blobs ?? structured.attachments ?? [])];
  const lines = content.map((block: Block) => {
    const blob = blobIn(block);
    if (blob) return addAttachment(attachments, blob);
    return block.text ?? block.resource?.text ?? `${block.name}: ${block.uri}`;
  });
  const text = lines.join("\n");
  if (attachments.length > 0) message.attachments = attachments;
  if (result["isError"] === true) markFailed(message, `The tool ${run.name} failed.`);
  if (text.trim()) message.content = text;
  // A model is told in words that there is nothing, which a program must not take for the text.
  else if (!message.error) message.data = text;
  // The tool's `outputSchema` promises this to code mode and to interfaces.
  if (spec.outputSchema && structuredContent !== undefined && !message.error) message.data = structured.data;
  return { ...result, content };
}

function markFailed(message: ToolMessage, content: string): void {
  Object.assign(message, { status: "error", content, returnDirect: false, error: { kind: "tool_error" } });
}

/** Keys that MCP has no place for may hold the reason, so they become one more text, which the budget covers. */
function asFailure(data: Fields): Fields {
  const others = without(data, CALL_RESULT_KEYS);
  const keys = Object.keys(others);
  const reason = keys.length > 0 ? [{ type: "text", text: JSON.stringify(others) }] : [];
  return { ...without(data, keys), content: [...(data["content"] as Block[]), ...reason], isError: true };
}

/** Sends a value that has the form of a `CallToolResult` but not its type, after pruning it to the type that it has. */
function sendLookalike(spec: Runnable, run: Run, message: ToolMessage): object | undefined {
  const { value } = message;
  const { envelope, output, reveal = [], ...rest } = spec;
  if (!hasContentBlocks(value)) return undefined;
  const isFailure = read(value, "isError") === true;
  // Where the type is data, a success keeps to it. So does an empty list that nothing else marks.
  const isMarked = Object.keys(value as Fields).length > 1 || (read(value, "content") as Block[]).length > 0;
  const mayBeResult = envelope ? spec.mcpResults?.includes("CallToolResult") : !output;
  if (!isFailure && !(mayBeResult && isMarked)) return undefined;
  const pruned: ToolMessage = { ...message };
  encodeResult({ ...spec, output: envelope ?? output ?? ANYTHING }, uncutRun(run), pruned);
  const data = pruned.data as Fields;
  if (!hasContentBlocks(data) || !(isFailure || (isOnlyCallResult(data) && !pruned.attachments))) return undefined;
  const inStructure = reveal.map((path) => path.replace(/^structuredContent\./, ""));
  const sent = isFailure ? asFailure(data) : data;
  const result = sendCallResult({ ...rest, reveal: inStructure }, run, message, sent, pruned.attachments);
  if (pruned.mismatches) message.mismatches = pruned.mismatches;
  return result;
}

/** `encodeResult`, for a function that may return one of the SDK's results, or what looks like one. */
export function encodeMcpResult(spec: Runnable, run: Run, message: ToolMessage): void {
  const { value } = message;
  const names = typeof value === "object" && value !== null ? (spec.mcpResults ?? []) : [];
  const answer = names.find((name) => name !== "InputRequiredResult");
  let result: object | undefined;
  if (names.includes("InputRequiredResult") && read(value, "resultType") === "input_required") {
    markFailed(message, "The tool needs an answer that only an MCP client can give, so it did not finish.");
    result = value as object;
  } else if (spec.envelope || !spec.mcpResults) {
    result = sendLookalike(spec, run, message);
  } else if (answer === "CallToolResult") {
    result = sendCallResult(spec, run, message);
  } else if (answer) {
    message.content = asSentJson(value);
    result = JSON.parse(message.content) as object;
  }
  if (!result) {
    encodeToolResult(spec.envelope ? { ...spec, output: spec.envelope } : spec, run, message);
    return;
  }
  const { status, content, data, attachments } = message;
  message["~mcp"] = { result, status, content, data, ...(attachments && { attachments }) };
}

/** The SDK's result that a message was made from, unless middleware has changed the message, which may be a redaction. */
export function sdkResultOf({ "~mcp": made, status, content, data, attachments }: ToolMessage): object | undefined {
  const isUnchanged =
    made?.content === content && made.status === status && made.data === data && made.attachments === attachments;
  return isUnchanged ? made.result : undefined;
}
