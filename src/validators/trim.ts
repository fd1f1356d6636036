// The runtime reads only an error's keyword, and ajv's other details are half of its code. Its version is pinned.

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const NEEDLESS = [
  String.raw`, \{instancePath="", parentData, parentDataProperty, rootData=data\}=\{\}`,
  String.raw`(?<=\{)instancePath(?:${STRING}|[^"])*?,schemaPath:${STRING},`,
  String.raw`,params:\{(?:${STRING}|[^"}])*\}`,
  String.raw`else \{\}|if\(errors === \w+\)\{\}`,
];
// Strings are matched too, and kept, so that nothing is looked for inside the user's text.
const NEEDLESS_OR_STRING = new RegExp(`${NEEDLESS.join("|")}|(${STRING})`, "g");
const ERROR_OR_STRING = new RegExp(String.raw`\.errors = \[\{keyword:(${STRING})\}\]|${STRING}`, "g");

/** One of ajv's functions, without what the runtime never reads. It accepts the same values. */
export function trim(code: string): string {
  let trimmed = code.replace(NEEDLESS_OR_STRING, "$1");
  trimmed = trimmed.replace(ERROR_OR_STRING, (text, keyword) => (keyword ? `.broken = ${keyword}` : text));
  if (!trimmed.includes(" of vSchema0")) trimmed = trimmed.replace(UNUSED_ENUM, "$1");
  if (trimmed.includes("errors++")) return trimmed;
  // Each failure returns at once, so the count stays 0, and as a constant a minifier folds it away.
  return trimmed.replace(COUNTERS, "$1const errors = 0;").replace(ENDING, "return true;}");
}

// These come before or after any text of the user's.
const COUNTERS = /^(function \w+\(data\)\{)let vErrors = null;let errors = 0;/;
const UNUSED_ENUM = /(errors;)const vSchema0 = schema0\.enum;/;
const ENDING = /\w+\.errors = vErrors;return errors === 0;\}$/;
