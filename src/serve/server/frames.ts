// The SDK's stdio transport ends the session on a frame that is too long, and does not answer one that is malformed.
import type { Readable } from "node:stream";
import {
  deserializeMessage,
  INVALID_REQUEST,
  type JSONRPCMessage,
  PARSE_ERROR,
  STDIO_DEFAULT_MAX_BUFFER_SIZE,
} from "@modelcontextprotocol/server";

/** A line of input: its message, or the error to answer it with. */
type Frame = { message: JSONRPCMessage } | { id: string | number | null; code: number; problem: string };

const MAX_BYTES = STDIO_DEFAULT_MAX_BUFFER_SIZE;
/** How much is kept of each end of a frame that is too long. */
const END_BYTES = 512;
const NEWLINE = 10;

const ID = String.raw`"id"\s*:\s*(-?\d{1,15}|"[^"\\\p{Cc}]*")\s*`;
const OTHER = String.raw`"(?:jsonrpc|method)"\s*:\s*"[^"]*"\s*`;
const ID_AT_START = new RegExp(String.raw`^\s*\{\s*(?:${OTHER},\s*)*${ID}[,}]`, "u");
const ID_AT_END = new RegExp(String.raw`[{,]\s*${ID}(?:,\s*${OTHER})*\}\s*$`, "u");

/** Clients write a request's id before or after its parameters. With it, the client fails that call and not by a timeout. */
function requestId(start: string, end: string): string | number | null {
  const [, id] = ID_AT_START.exec(start) ?? ID_AT_END.exec(end) ?? [];
  // A response has an id too, but one of ours, which may also be that of a request of the client's.
  return id !== undefined && (start + end).includes('"method"') ? JSON.parse(id) : null;
}

function parse(line: string): Frame {
  try {
    return { message: deserializeMessage(line) };
  } catch (error) {
    // Where the JSON is broken, an id at the end may be that of an inner object.
    const isJson = !(error instanceof SyntaxError);
    const id = requestId(line.slice(0, END_BYTES), isJson ? line.slice(-END_BYTES) : "");
    return isJson
      ? { id, code: INVALID_REQUEST, problem: "Invalid Request: the line is not a JSON-RPC message." }
      : { id, code: PARSE_ERROR, problem: "Parse error: the line is not valid JSON." };
  }
}

/** Reads one frame for each line that is not blank, holding no more than the longest frame that is allowed. */
export function readFrames(input: Readable, onFrame: (frame: Frame) => void): void {
  let pieces: Buffer[] = [];
  let length = 0;
  let start: string | undefined;

  function add(piece: Buffer): void {
    pieces.push(piece);
    length += piece.length;
    if (length <= MAX_BYTES) return;
    const held = Buffer.concat(pieces);
    start ??= held.toString("utf8", 0, END_BYTES);
    pieces = [held.subarray(-END_BYTES)];
  }

  function endLine(): void {
    // This also takes off a byte-order mark and a carriage return.
    const line = Buffer.concat(pieces).toString().trim();
    if (start !== undefined) {
      const problem = `Invalid Request: the message has ${length} bytes, and the limit is ${MAX_BYTES}. Send less.`;
      onFrame({ id: requestId(start, line), code: INVALID_REQUEST, problem });
    } else if (line) onFrame(parse(line));
    [pieces, length, start] = [[], 0, undefined];
  }

  input.on("end", endLine).on("data", (chunk: Buffer) => {
    let from = 0;
    for (let end = chunk.indexOf(NEWLINE); end !== -1; end = chunk.indexOf(NEWLINE, from)) {
      add(chunk.subarray(from, end));
      endLine();
      from = end + 1;
    }
    add(chunk.subarray(from));
  });
}
