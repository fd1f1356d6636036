// A tool's result: its type, written or inferred, as the schema that it is pruned to.
import { ts } from "ts-morph";
import { without } from "../../../templates/runtime/values.js";
import { type Finding, finding, type Place } from "../../diagnostics/finding.js";
import { isUntyped, type Schema } from "../../model/schema.js";
import type { ToolOutput } from "../../model/tool.js";
import type { TagSink } from "../comments/interpret.js";
import type { Tag } from "../comments/scan.js";
import { unionMembers } from "../compiler.js";
import { unionOf } from "../internals.js";
import type { ToolReader } from "../reader.js";
import { isJavaScript } from "../syntax.js";
import { createTypeReader } from "../types/index.js";
import { fallbackFinder } from "./fallbacks.js";
import { changeAll } from "./paths.js";
import { causesOfAny } from "./unresolved.js";
import { createWithholding } from "./withhold.js";

/** A type that a tool gives. */
interface ResultSite {
  type: ts.Type;
  /** The type as written. Without it, the type is inferred. */
  node: ts.TypeNode | undefined;
  /** The function, or the variable that holds it. */
  owner: ts.Node;
}

interface ResultReader {
  /** The schema of one more type, such as a generator's yields, under the tool's rules. None for `void`. */
  read(site: ResultSite): Schema | undefined;
  /** The names of the properties that a tag has hidden in what was read. */
  readonly hidden: string[];
  /** Reads the result itself, and reports on the tags. It must come last. */
  finish(site: ResultSite): ToolOutput;
}

/** Lets a type through only if it is `null`, so any real value is an `invalid_result`. */
const NOTHING_TO_SEND: Schema = { type: "null" };

/** In characters of JSON. */
const MAX_DESCRIBED = 100_000;

export function createResultReader(
  tags: readonly Tag[],
  reader: ToolReader,
  sink: TagSink,
  place: Place,
): ResultReader {
  const withholding = createWithholding(tags, reader, sink, place);
  const hidden: string[] = [];
  const showsErrors = tags.some(({ name }) => name === "expose");

  function read(site: ResultSite, description = ""): Schema | undefined {
    const { type, node, owner } = site;
    const found: Finding[] = [];
    const types = createTypeReader({ ...reader, report: (one) => void found.push(one) }, "output");
    const docs = description ? [{ description, constraints: [], lenient: false }] : [];
    const at = node ?? ts.getNameOfDeclaration(owner as ts.Declaration) ?? owner;
    const fallbackOf = fallbackFinder(reader, owner);
    const part = types.read({ type, node, at, path: "result", optional: false, docs, fallbackOf });
    const isRefused = found.some(({ code, path }) => code === "result-not-described" && path === "result");
    const schema = part ? types.finish(part) : isRefused ? NOTHING_TO_SEND : undefined;
    for (const one of node ? found : inferredFindings(site, schema, found, types.hasErrorType(), reader)) {
      if (!showsErrors || one.code !== "result-holds-error") reader.report(one);
    }
    hidden.push(...types.hidden);
    return schema && withoutLongProse(withholding.apply(schema));
  }

  function finish(site: ResultSite): ToolOutput {
    const description = tags.flatMap((tag) => (tag.name === "returns" && tag.value) || []).join("\n");
    const data = toolResultData(site.type, reader.checker);
    const schema = read(data ? { ...site, type: data } : site, description);
    withholding.finish();
    const { reveal, withheld } = withholding;
    const output = schema && !isUntyped(schema) ? schema : undefined;
    const resultKind = data ? "toolResult" : !schema ? "void" : output ? undefined : "untyped";
    return {
      ...(output && { output }),
      ...(resultKind && { resultKind }),
      ...(reveal.length > 0 && { reveal }),
      ...(withheld.length > 0 && { withheld }),
    };
  }

  return {
    read: (site) => read({ ...site, type: toolResultData(site.type, reader.checker) ?? site.type }),
    hidden,
    finish,
  };
}

/** The type with each `ToolResult` in it replaced by that of its data, if it holds one. */
function toolResultData(type: ts.Type, checker: ts.TypeChecker): ts.Type | undefined {
  const members = unionMembers(checker.getAwaitedType(type) ?? type);
  const data = members.map((member) => member.getProperty("~toolResult") && member.getProperty("data"));
  if (!data.some(Boolean)) return undefined;
  return unionOf(
    checker,
    members.map((member, index) => (data[index] ? checker.getTypeOfSymbol(data[index]) : member)),
  );
}

/**
 * The findings about a type that nobody wrote. Only one that does not resolve is an error, as the author has
 * promised nothing about the rest. An `unresolved-type` also has more of the program loaded, while there is more.
 */
function inferredFindings(
  { owner }: ResultSite,
  schema: Schema | undefined,
  found: Finding[],
  hasErrorType: boolean,
  reader: ToolReader,
): Finding[] {
  const findings = found.map(
    (one): Finding => (one.code === "unresolved-type" ? one : { ...one, severity: "warning" }),
  );
  if (!hasErrorType && !(schema && holdsUntyped(schema))) return findings;

  const { missing, usesUntyped, usesPackage } = causesOfAny(reader, owner);
  const unresolved = (message: string, next: string, at: ts.Node) =>
    finding("unresolved-type", { message, next, path: "result", ...reader.placeOf(at) });
  const names = [...new Map(missing.map((name) => [name.text, name])).values()].slice(0, 5);
  for (const name of names) {
    const message = `The inferred result depends on \`${name.text}\`, which cannot be resolved.`;
    const next =
      "Fix the name or its import, install the package that declares it (for Node's own modules, `@types/node`), or write the return type.";
    findings.push(unresolved(message, next, name));
  }
  // Code that the user's compiler checks loosely, or not at all, may hold what is an error only to ours.
  const isChecked = reader.isStrict && !isJavaScript(owner);
  const isBroken = hasErrorType && !usesUntyped && (isChecked || reader.depth !== "whole");
  if (names.length === 0 && (isBroken || (usesPackage && reader.depth === "lean"))) {
    const message = "The compiler cannot work out the inferred type of the result.";
    findings.push(unresolved(message, "Run `tsc`, and fix what it says there, or write the return type.", owner));
  }
  return findings;
}

/**
 * Drops the descriptions of a very large schema. An SDK's type may reach its whole API, most of which is comments, and
 * clients load every schema that is listed.
 */
function withoutLongProse(root: Schema): Schema {
  if (!root.$defs || JSON.stringify(root).length <= MAX_DESCRIBED) return root;
  return changeAll(root, (schema, path) => (path.length > 1 ? without(schema, ["description"]) : schema));
}

function holdsUntyped(root: Schema): boolean {
  let holds = false;
  changeAll(root, (schema) => {
    holds ||= isUntyped(schema);
    return schema;
  });
  return holds;
}
