// The runtime reads only which keyword was broken, so the other details of ajv's errors are cut from its code.
import { assume } from "./assume.js";

const CONTEXT_PARAMETER = ', {instancePath="", parentData, parentDataProperty, rootData=data}={}';
const ERROR_DETAILS = /(?<=\{)instancePath.*?,schemaPath:"[^"]*",|,params:\{[^}]*\}/g;
const EMPTY_BLOCKS = /else \{\}|if\(errors === \w+\)\{\}/g;

/** One of ajv's functions, without what the runtime never reads. It accepts the same values. */
export function trim(code: string): string {
  assume(code.includes(CONTEXT_PARAMETER), "ajv's validators take a context as their second parameter");
  let trimmed = code.replace(CONTEXT_PARAMETER, "").replace(ERROR_DETAILS, "").replace(EMPTY_BLOCKS, "");
  assume(!/instancePath|parentData|rootData|schemaPath|params:/.test(trimmed), "only ajv's errors use that context");

  trimmed = trimmed.replace(/\.errors = \[\{keyword:("[\w ]+")\}\]/g, ".broken = $1");
  // The check of the type has already refused NaN, so ajv's test for it is cut.
  trimmed = trimmed.replace(/ \|\| isNaN\(\w+\)/g, "");
  // A check of property names collects its errors, and needs their count.
  if (trimmed.includes("errors++")) return trimmed;

  // Each failure returns at once, so the count stays 0, and as a constant a minifier folds it away.
  trimmed = trimmed
    .replace("let vErrors = null;let errors = 0;", "const errors = 0;")
    .replace(/\w+\.errors = vErrors;return errors === 0;\}$/, "return true;}");
  trimmed = trimmed.replace(/const (_errs\d+) = errors;(?!.*\b\1\b)/g, "");
  assume(!/vErrors|\.errors = \[/.test(trimmed), "an ajv validator that counts no errors returns at its first");
  return trimmed;
}
