// The findings about definitions that a migration leaves as they are.
import type { Node, SourceFile } from "ts-morph";
import { type Finding, finding, type Place } from "../diagnostics/finding.js";
import { relativePath } from "../files/paths.js";
import type { NotConvertible } from "./not-convertible.js";
import { contains } from "./syntax.js";

export interface LeftAlone {
  source: SourceFile;
  /** It points into the file as it is now. */
  finding: Finding;
  /** The definition's text, and where in it the finding points. These find its place again after the edits. */
  text: string;
  offset: number;
}

function placeAt(file: SourceFile, position: number, root: string): Place {
  const { line, character } = file.compilerNode.getLineAndCharacterOfPosition(position);
  return { file: relativePath(root, file.getFilePath()), line: line + 1, column: character + 1 };
}

export const placeOfNode = (node: Node, root: string): Place => placeAt(node.getSourceFile(), node.getStart(), root);

export function leftAlone(call: Node, name: string | undefined, error: NotConvertible, root: string): LeftAlone {
  const at = contains(call, error.at) ? error.at : call;
  return {
    source: call.getSourceFile(),
    finding: finding("not-migrated", {
      message: `${name ? `The tool ${name}` : "This"} is left as it is, because ${error.message}.`,
      next: error.next,
      ...(name && { tool: name }),
      ...placeOfNode(at, root),
    }),
    text: call.getText(),
    offset: at.getStart() - call.getStart(),
  };
}

/** The finding, pointing into whichever of these edited files now holds the definition. */
export function afterEdits({ finding, text, offset }: LeftAlone, edited: SourceFile[], root: string): Finding {
  const file = edited.find((one) => one.getFullText().includes(text));
  return file ? { ...finding, ...placeAt(file, file.getFullText().indexOf(text) + offset, root) } : finding;
}
