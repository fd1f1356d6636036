// Moving a user's code and words into new declarations, in the style of their file.
import { Node, type SourceFile, SyntaxKind, type TextChange, ts } from "ts-morph";
import { scan } from "../read/comments/scan.js";

export interface Style {
  indent: string;
  /** A semicolon, or nothing. */
  end: string;
  quote(text: string): string;
}

export function styleOf(file: SourceFile): Style {
  const [first] = file.getImportDeclarations();
  const isSingle = first?.getModuleSpecifier().getText().startsWith("'");
  return {
    indent: /[{(]\n(\t| {2,4})\S/.exec(file.getFullText())?.[1] ?? "  ",
    end: first && !first.getText().endsWith(";") ? "" : ";",
    quote: (text) =>
      isSingle && !text.includes("'") ? `'${JSON.stringify(text).slice(1, -1)}'` : JSON.stringify(text),
  };
}

export interface Edit {
  start: number;
  end: number;
  text: string;
}

export const replacing = (node: Node, text: string): Edit => ({ start: node.getStart(), end: node.getEnd(), text });

/** Makes all of a file's edits in one step, after which its nodes are gone. */
export function applyEdits(file: SourceFile, edits: Edit[]): void {
  const changes = edits
    .toSorted((left, right) => left.start - right.start || left.end - right.end)
    .reduce<Edit[]>((joined, edit) => {
      // Edits that touch become one, which keeps their order.
      const last = joined.at(-1);
      if (last && last.end >= edit.start)
        Object.assign(last, { end: Math.max(last.end, edit.end), text: last.text + edit.text });
      else joined.push({ ...edit });
      return joined;
    }, [])
    .map(({ start, end, text }) => ({ span: { start, length: end - start }, newText: text }));
  // ts-morph takes the compiler's own form of a change too, though its types name only its wrapper.
  file.applyTextChanges(changes as unknown as TextChange[]);
}

/** The white space that the line of a node starts with. */
export function marginOf(node: Node): string {
  const text = node.getSourceFile().getFullText();
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", node.getStart() - 1) + 1, node.getStart()))?.[0] ?? "";
}

const KEEPS_SPACES = [
  SyntaxKind.StringLiteral,
  SyntaxKind.NoSubstitutionTemplateLiteral,
  SyntaxKind.TemplateHead,
  SyntaxKind.TemplateMiddle,
  SyntaxKind.TemplateTail,
];

/** A node's text with these edits, and with `margin` in place of its own. Text in literals stays as it is. */
export function editedText(node: Node, edits: Edit[] = [], margin = ""): string {
  const [start, text, own] = [node.getStart(), node.getText(), marginOf(node)];
  const literals = [node, ...node.forEachDescendantAsArray()].filter((one) => KEEPS_SPACES.includes(one.getKind()));
  const moves = [...text.matchAll(new RegExp(`(?<=\\n)${own}(?![\\r\\n])`, "g"))]
    .map(({ index }) => ({ start: start + index, end: start + index + own.length, text: margin }))
    .filter((move) => !literals.some((one) => one.getStart() < move.start && move.start < one.getEnd()))
    .filter((move) => !edits.some((edit) => edit.start < move.start && move.start < edit.end));
  return [...moves, ...edits.filter((edit) => edit.start >= start && edit.end <= node.getEnd())]
    .sort((left, right) => right.start - left.start || right.end - left.end)
    .reduce((result, edit) => result.slice(0, edit.start - start) + edit.text + result.slice(edit.end - start), text);
}

/** The comments before and in a node, by position, less those inside the parts that are `copied` whole. */
export function commentsIn(node: Node, copied: Node[] = []): Map<number, string> {
  const file = node.getSourceFile();
  const text = file.getFullText();
  const found = new Map<number, string>();
  const whole = new Set(copied.map((one) => one.compilerNode));
  function visit(part: ts.Node): void {
    if (ts.isJSDoc(part)) return;
    const ranges = [ts.getTrailingCommentRanges(text, part.pos), ts.getLeadingCommentRanges(text, part.pos)];
    for (const { pos, end } of ranges.flatMap((list) => list ?? [])) found.set(pos, text.slice(pos, end));
    if (!whole.has(part)) for (const child of part.getChildren(file.compilerNode)) visit(child);
  }
  visit(node.compilerNode);
  return new Map([...found].sort(([left], [right]) => left - right));
}

/** A comment as `//` lines, so that toolcast does not read it as a description. */
export const asLineComments = (comment: string): string[] =>
  comment.startsWith("//")
    ? [comment]
    : comment
        .replace(/^\/\*+\s*|\s*\*\/$/g, "")
        .split("\n")
        .map((line) => `// ${line.replace(/^\s*(?:\* ?)?/, "")}`.trimEnd());

export const capitalised = (name: string): string => name.charAt(0).toUpperCase() + name.slice(1);

export const sameWords = (left: string, right: string): boolean =>
  left.trim().replace(/\s+/g, " ") === right.trim().replace(/\s+/g, " ");

/** The lines of a doc comment that toolcast reads back as this prose, and these tags. Undefined if there is none. */
export function exactDocComment(prose: string, tags: string[]): string[] | undefined {
  // `{@code …}` gives its text as it is. A word in backticks is no tag to begin with.
  const escaped = prose.replace(/(`+)[^`]*\1|(?<!\w)@[A-Za-z]\w*/g, (word, ticks) =>
    ticks ? word : `{@code ${word}}`,
  );
  for (const text of [prose, escaped]) {
    const described = text.trim() ? text.trim().split(/\r\n?|\n/) : [];
    const lines = [...described, ...(described.length > 0 && tags.length > 0 ? [""] : []), ...tags].map((line) =>
      line.replaceAll("*/", "*\\/"),
    );
    const comment =
      lines.length === 1 ? [`/** ${lines[0]} */`] : ["/**", ...lines.map((line) => ` * ${line}`.trimEnd()), " */"];
    const source = comment.join("\n");
    const read = scan(source, { pos: 0, end: source.length });
    if (sameWords(read.prose, prose) && read.tags.length === tags.length) return lines.length > 0 ? comment : [];
  }
  return undefined;
}

/** Where a statement's own comments begin: the first that is not on the line of the statement before. */
export function startWithComments(statement: Node): number {
  const [first] = statement.getLeadingCommentRanges();
  return first && statement.getPos() > 0 ? first.getPos() : statement.getStart(Node.isJSDocable(statement));
}

/** The edit that takes a statement out from `start`, with the line that it leaves empty and a second blank line. */
export function removing(statement: Node, start = statement.getStart(), end = statement.getEnd()): Edit {
  const text = statement.getSourceFile().getFullText();
  const from = text.lastIndexOf("\n", start - 1) + 1;
  const followsBlank = from === 0 || /(?:\n\r?|\{\r?)\n$/.test(text.slice(Math.max(0, from - 3), from));
  const after = (followsBlank ? /^[ \t]*(?:\r?\n){1,2}/ : /^[ \t]*\r?\n/).exec(text.slice(end, end + 200))?.[0];
  const isAlone = after !== undefined && text.slice(from, start).trim() === "";
  return isAlone ? { start: from, end: end + after.length, text: "" } : { start, end, text: "" };
}
