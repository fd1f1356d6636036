// The compiler recurses on syntax, so source that nests thousands of levels deep runs it out of stack.
import { ts } from "ts-morph";
import type { Survey } from "../../config/survey.js";
import { CannotRun, isStackOverflow } from "../../diagnostics/cannot-run.js";
import { relativePath } from "../../files/paths.js";
import { bindSourceFile } from "../internals.js";

/** No code that a person writes nests this deep. */
const DEEP = 300;

const parse = (path: string, text: string) => ts.createSourceFile(path, text, ts.ScriptTarget.Latest);

/** What `read` gives. If it runs out of stack, the error names the file among `suspects` that nests deepest. */
export async function withinStack<Result>(
  { config, disk }: Survey,
  suspects: string[],
  read: () => Promise<Result>,
): Promise<Result> {
  try {
    return await read();
  } catch (error) {
    if (!isStackOverflow(error)) throw error;
    // An overflow leaves the binder with stale state, which would spoil the next run in watch mode. Binding a file clears it.
    bindSourceFile(parse("_.ts", ""));
    let [where, most] = ["A type or an expression that the tools depend on", DEEP];
    for (const path of new Set(suspects)) {
      const depth = depthOf(path, disk.text(path) ?? "");
      if (depth > most) [where, most] = [relativePath(config.root, path), depth];
    }
    throw new CannotRun(
      `${where} nests too deeply for the TypeScript compiler to read.`,
      "Split the deepest expression or type into named parts, or load such data from a file at run time.",
    );
  }
}

function depthOf(path: string, text: string): number {
  let depth = 0;
  try {
    for (let level: ts.Node[] = [parse(path, text)]; level.length > 0; depth++) {
      const below: ts.Node[] = [];
      for (const node of level) ts.forEachChild(node, (child) => void below.push(child));
      level = below;
    }
    return depth;
  } catch (error) {
    if (isStackOverflow(error)) return Infinity;
    throw error;
  }
}
