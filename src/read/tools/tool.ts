import { type Finding, finding, hasError } from "../../diagnostics/finding.js";
import type { Tool } from "../../model/tool.js";
import { readArguments } from "../arguments/index.js";
import { notesOf } from "../arguments/notes.js";
import { sinkFor, soundTags } from "../comments/interpret.js";
import { descriptionOf, inherit, isDescribed } from "../inheritance/index.js";
import { reportGuesses } from "../mcp/guesses.js";
import { kindOfTags } from "../mcp/kind.js";
import { listingTraits, reportUncut } from "../mcp/listing.js";
import { withEnvelope } from "../mcp/lookalikes.js";
import { pauseTraits } from "../mcp/pauses.js";
import { splitResult } from "../mcp/results.js";
import type { Reader, ToolReader } from "../reader.js";
import { streamTypesOf } from "../results/generators.js";
import { createResultReader } from "../results/index.js";
import type { Candidate } from "./candidates.js";
import { examplesOf } from "./examples.js";
import { exposesOf } from "./exposes.js";
import { reportMisplacedGuards } from "./misplaced.js";
import { checkName, toolNameOf } from "./names.js";
import { functionOrigin } from "./origin.js";
import { signatureOf } from "./signature.js";
import { silencedBy, traitsOf } from "./traits.js";

function read(candidate: Candidate, name: string, reader: ToolReader, failed: () => boolean): Tool | undefined {
  const signature = signatureOf(candidate, reader);
  if (!signature) return undefined;
  const file = candidate.declaration.getSourceFile();
  const sink = sinkFor(file, reader, reader.report);
  const own = soundTags(candidate.comment.tags, sink);
  const inheritance = inherit(candidate, own, signature.params, reader);
  const { tags } = inheritance;
  const place = reader.placeOf(candidate.at);

  checkName(candidate, tags, reader, sink);
  const origin = functionOrigin(candidate, signature, name, reader);
  reportMisplacedGuards(candidate, sink);
  if (!isDescribed(inheritance)) {
    const message = `"${name}" has no description, so a model cannot tell when to call it.`;
    const next = `Say what it does and when to use it in its doc comment${candidate.tagged ? "" : ", or mark it @internal"}.`;
    reader.report(finding("missing-description", { message, next, ...place }));
  }
  const taken = readArguments(signature.params, [...inheritance.notes, ...notesOf(own, sink)], reader, sink);
  const examples = examplesOf(tags, failed() ? undefined : taken.input, sink);
  if (candidate.tagged) reportGuesses(candidate.comment.tags, [name, candidate.localName], sink);
  const kind = kindOfTags(own);
  const listed = listingTraits(tags, failed() ? undefined : taken.input, sink);
  const stream = streamTypesOf(
    signature.result,
    candidate.implementation ?? signature.inner ?? signature.written,
    reader,
  );
  const results = createResultReader(tags, reader, sink, place);
  const owner = candidate.declaration;
  const partial = stream && results.read({ ...stream.partial, owner });
  const split = splitResult(stream?.final ?? signature.result, candidate.implementation, kind, reader);
  const { mcpResults, rest } = split;
  const structure = split.structure && results.read({ ...split.structure, owner });
  const output = results.finish({ owner, ...rest });
  const tool: Tool = {
    name,
    ...(kind && { kind }),
    description: descriptionOf(candidate, inheritance),
    origin,
    ...taken,
    ...(inheritance.isRestricted && { inheritsTags: true }),
    ...output,
    ...(partial && { partial }),
    ...(structure && { structure }),
    hidden: [...new Set([...taken.hidden, ...results.hidden])],
    examples,
    exposes: exposesOf(tags, file, reader, sink),
    traits: { ...traitsOf(tags, sink), ...(stream && { streams: true }), ...listed, ...(mcpResults && { mcpResults }) },
    place,
    silenced: silencedBy(tags, sink),
  };
  reportUncut(tool, tags, sink);
  Object.assign(tool.traits, pauseTraits(tool, candidate.implementation ?? candidate.declaration, reader));
  return withEnvelope(tool);
}

/** The tool, unless it has an error or is no function, and every finding about it. */
export function readTool(candidate: Candidate, reader: Reader): { tool: Tool | undefined; findings: Finding[] } {
  const name = toolNameOf(candidate, reader) ?? "default";
  const found = new Map<string, Finding>();
  const report = (one: Finding) => {
    const key = JSON.stringify([one.code, one.message, one.file, one.line, one.column]);
    found.set(key, { ...(one.file === undefined && reader.placeOf(candidate.at)), ...one, tool: name });
  };
  const failed = () => hasError([...found.values()]);
  const tool = read(candidate, name, { ...reader, report }, failed);
  return { tool: failed() ? undefined : tool, findings: [...found.values()] };
}
