// Safety tags that stand downstream of a tool, on an override or a re-export, where the tool cannot know of them.
import { ts } from "ts-morph";
import { injectedName } from "../arguments/notes.js";
import { refuseTag, sinkFor, type TagSink } from "../comments/interpret.js";
import { commentsAbove, scanAll } from "../comments/locate.js";
import type { Tag } from "../comments/scan.js";
import { isSafetyTag } from "../comments/tags.js";
import { isKindTag } from "../mcp/kind.js";
import type { Reader } from "../reader.js";
import { specifiersOf } from "../tools/exports.js";
import { allBasesOf, membersNamed } from "./heritage.js";

function tagsOn(node: ts.Node): Tag[] {
  const { text } = node.getSourceFile();
  return scanAll(text, commentsAbove(node, text)).tags;
}

const guardsOn = (node: ts.Node) => tagsOn(node).filter(({ name }) => isSafetyTag(name));

/** The methods at the top of a file that carry a safety tag and may override a tool. */
export function guardedOverrides(file: ts.SourceFile): ts.ClassElement[] {
  const heirs = file.statements.filter(ts.isClassDeclaration).filter(({ heritageClauses }) => heritageClauses);
  return heirs.flatMap(({ members }) => members.filter((member) => guardsOn(member).length > 0));
}

/** A tool runs its instance's own method, so an override would run without the guard that it asks for. */
function reportOverride(member: ts.ClassElement, { checker }: Reader, sink: TagSink): void {
  const name = member.name && ts.isIdentifier(member.name) ? member.name.text : "";
  const above = membersNamed(checker, allBasesOf(checker, member.parent as ts.ClassDeclaration), name);
  for (const tool of above.filter((one) => ts.isClassLike(one.parent) && tagsOn(one).some(isKindTag))) {
    const held = [tool, ...membersNamed(checker, allBasesOf(checker, tool.parent as ts.ClassDeclaration), name)];
    const { parameters = [] } = tool as Partial<ts.MethodDeclaration>;
    const isHeld = (tag: Tag) =>
      held.flatMap(guardsOn).some((one) => one.name === tag.name && injectedName(one) === injectedName(tag)) ||
      parameters.some((one) => one.name.getText() === injectedName(tag) && guardsOn(one).length > 0);
    for (const tag of guardsOn(member).filter((one) => !isHeld(one))) {
      refuseTag(sink, tag, {
        code: "misplaced-tag",
        message: `"${name}" overrides a tool that lacks @${tag.name}, and a call of that tool would run it all the same.`,
        next: `Write the tag on the method that holds @tool too, or move @tool to this one.`,
      });
    }
  }
}

export function reportLostGuards(file: ts.SourceFile, reader: Reader, report: TagSink["report"]): void {
  const sink = sinkFor(file, reader, report);
  for (const member of guardedOverrides(file)) reportOverride(member, reader, sink);
  const reexports = file.statements.filter(ts.isExportDeclaration).filter(({ moduleSpecifier }) => moduleSpecifier);
  for (const tag of reexports.flatMap((one) => [one, ...specifiersOf(one)]).flatMap(guardsOn)) {
    const message = `@${tag.written} has no effect on a re-export.`;
    refuseTag(sink, tag, {
      code: "misplaced-tag",
      message,
      next: "Write it in the comment of the function's own declaration.",
    });
  }
}
