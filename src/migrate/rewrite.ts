// The edits that put the new functions into a file, and a binding of each where its definition stood.
import { Node, type SourceFile } from "ts-morph";
import { member } from "../emit/text.js";
import { SHARED } from "./captures.js";
import type { Converted } from "./convert.js";
import { isMcp } from "./defining-calls.js";
import type { FileContext } from "./file-context.js";
import { topStatement } from "./syntax.js";
import { type Edit, marginOf, replacing, startWithComments } from "./text.js";

/** Stands for the path of the file's wrapper, which is known once it is decided where the functions go. */
export const WRAPPER_PLACEHOLDER = "toolcast:wrapper";

type Group = [Converted, ...Converted[]];

/** Registrations that follow each other on one server become one. */
function grouped(tools: Converted[]): Group[] {
  const groups: Group[] = [];
  for (const tool of tools) {
    const group = groups.at(-1);
    const last = group?.at(-1);
    const joins =
      last?.definition.server &&
      last.definition.server.getText() === tool.definition.server?.getText() &&
      last.isStrict === tool.isStrict &&
      last.call.getParent()?.getNextSibling((next) => !Node.isCommentNode(next)) === tool.call.getParent();
    if (joins) group?.push(tool);
    else groups.push([tool]);
  }
  return groups;
}

function registryText(group: Group, margin: string, file: FileContext): string {
  const { indent, quote } = file.style;
  const list = (open: string, items: string[], close: string, gap = "") =>
    items.join(", ").length <= 50
      ? open + gap + items.join(", ") + gap + close
      : `${open}\n${items.map((item) => `${margin}${indent}${item},\n`).join("")}${margin}${close}`;
  const wrappers = file.imported("*", WRAPPER_PLACEHOLDER, false, "generated");
  const tools = list(
    "[",
    group.map(({ functionName }) => `${wrappers}.${functionName}Tool`),
    "]",
  );
  // As before: a wrong value is refused, and zod's objects ignore the keys that they do not know.
  const options = group[0].isStrict ? "{ repair: false }" : `{ repair: false, unknownKeys: ${quote("drop")} }`;
  const shared = [...new Set(group.flatMap((tool) => tool.shared))].map(
    (name) => `get ${name}() { return ${name}; }, set ${name}(next_) { ${name} = next_; }`,
  );
  const bound = [
    ...new Set(group.flatMap((tool) => tool.bound)),
    ...(shared.length > 0 ? [`${SHARED}: { ${shared.join(", ")} }`] : []),
  ];
  const registry = `${file.imported("createRegistry", file.specifier("runtime.ts"))}(${tools}, ${options})`;
  return bound.length > 0 ? `${registry}.with(${list("{", bound, "}", " ")})` : registry;
}

function bindingEdit(group: Group, file: FileContext): Edit {
  const [{ call, framework, definition }] = group;
  const registry = registryText(group, marginOf(call), file);
  const bound = `${file.imported("bindTools", file.specifier(`${framework}.ts`))}(${registry})`;
  if (!isMcp(framework))
    return replacing(call, framework === "langchain" ? `${bound}[0]!` : member(bound, definition.name));
  return {
    start: startWithComments(call.getParentOrThrow()),
    end: (group.at(-1) ?? group[0]).call.getEnd(),
    text: `${bound}.register(${definition.server?.getText()})`,
  };
}

/** A comment after a registration that is joined to the next one would be lost with its line. */
function trailingComments(group: Group, tool: Converted): string {
  const ranges = tool === group.at(-1) ? [] : tool.call.getParentOrThrow().getTrailingCommentRanges();
  return ranges.map((range) => ` ${range.getText()}`).join("");
}

export function rewriteEdits(source: SourceFile, tools: Converted[], file: FileContext): Edit[] {
  const insert = (start: number, text: string): Edit => ({ start, end: start, text });
  const exported = new Set(tools.flatMap((tool) => tool.exports));
  const edits = grouped(tools).flatMap((group) => {
    const texts = group.map((tool) => `${tool.text}${trailingComments(group, tool)}\n\n`);
    return [insert(startWithComments(topStatement(group[0].call)), texts.join("")), bindingEdit(group, file)];
  });
  edits.push(...[...exported].map((statement) => insert(statement.getStart(), "export ")));

  // The wrapper is imported last, so the modules that the file already imports still load first.
  const last = source.getImportDeclarations().at(-1);
  const lines = file.importLines().join("\n");
  const [first] = source.getStatements();
  const imports = last
    ? insert(last.getTrailingCommentRanges().at(-1)?.getEnd() ?? last.getEnd(), `\n${lines}`)
    : insert(first ? startWithComments(first) : 0, `${lines}\n\n`);
  return [imports, ...edits];
}
