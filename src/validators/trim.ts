// The runtime reads only which keyword was broken, and ajv's other details are half of its code. Its version is pinned.

const NEEDLESS = [
  /, \{instancePath="", parentData, parentDataProperty, rootData=data\}=\{\}/g,
  /(?<=\{)instancePath.*?,schemaPath:"[^"]*",/g,
  /,params:\{[^}]*\}/g,
  /else \{\}|if\(errors === \w+\)\{\}/g,
];

/** One of ajv's functions, without what the runtime never reads. It accepts the same values. */
export function trim(code: string): string {
  let trimmed = NEEDLESS.reduce((text, part) => text.replace(part, ""), code);
  trimmed = trimmed.replace(/\.errors = \[\{keyword:("\w+")\}\]/g, ".broken = $1");
  if (!trimmed.includes(" of vSchema0")) trimmed = trimmed.replace("const vSchema0 = schema0.enum;", "");
  if (trimmed.includes("errors++")) return trimmed;
  // Each failure returns at once, so the count stays 0, and as a constant a minifier folds it away.
  return trimmed
    .replace("let vErrors = null;let errors = 0;", "const errors = 0;")
    .replace(/\w+\.errors = vErrors;return errors === 0;\}$/, "return true;}");
}
