import { digest } from "../files/digest.js";
import { sourceWriter } from "./ajv/source.js";
import { withWords } from "./broken.js";
import { formOf, withLimits } from "./form.js";
import { KEYWORDS } from "./keywords.js";
import type { ShapeNode } from "./nodes.js";
import { urlMatcherCode } from "./patterns/matchers.js";

/** A function that gives a shape its `check`, and gives the shape back. All nodes of one form share it. */
export interface Checker {
  name: string;
  /**
   * The function, whose second parameter is the matcher of the node's `pattern`. It refers to formats by
   * `formatName`, and to `HELPERS`.
   */
  code: string;
}

const compile = sourceWriter(KEYWORDS);

const byForm = new Map<string, Checker>();

/** A reference is followed only when a value is checked, because types recurse. */
const FOLLOW = "(data) => shape.ref().check(data)";

function checker(constants: string, validator: string): Checker {
  const parameters = validator.includes("pattern.") ? "shape, pattern" : "shape";
  const code = `(${parameters}) => {${constants}shape.check = ${validator};return shape;}`;
  return { name: `checked_${digest(code).slice(0, 8)}`, code };
}

/** Most objects have no rule but their fields, which leaves nothing for ajv to add. */
const PLAIN_OBJECT = JSON.stringify({ type: "object", fields: true });
const OBJECT_CHECKER = checker("", "fieldsCheck(shape)");

export function checkerOf(node: ShapeNode): Checker {
  if (node.target !== undefined) return checker("", node.remembers ? `remembering(${FOLLOW})` : FOLLOW);
  const form = formOf(node);
  const key = JSON.stringify(form);
  if (key === PLAIN_OBJECT) return OBJECT_CHECKER;
  let known = byForm.get(key);
  if (!known) {
    const fields = form.fields ? "const hasFields = fieldsCheck(shape);" : "";
    const url = form.format === "url" ? `const url = ${urlMatcherCode()};` : "";
    known = checker(fields + url, withWords(withLimits(form, compile(form))));
    byForm.set(key, known);
  }
  return known;
}
