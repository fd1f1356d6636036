import type { Code, CodeKeywordDefinition, Name } from "ajv";
import type * as helpers from "../../templates/runtime/arguments/checks.js";
import type { Path } from "../../templates/runtime/types/call.js";
import { CONSTRAINT_KEYWORDS, CONSTRAINTS, type ConstraintKeyword } from "../model/constraints.js";
import type { Native } from "../model/schema.js";
import { codegen } from "./ajv/parts.js";
import { formatName } from "./names.js";

const { _, getProperty, not } = codegen;

type Helper = keyof typeof helpers;

const NATIVE_CHECKS: Partial<Record<Native, Helper>> = {
  Date: "becomesDate",
  URL: "becomesUrl",
  bigint: "becomesBigint",
};

const call = (name: string, argument: Code) => _`${new codegen.Name(name)}(${argument})`;

function rule<Value>(
  keyword: string,
  type: CodeKeywordDefinition["type"] | undefined,
  holds: (value: Value, data: Name) => Code,
): CodeKeywordDefinition {
  return { keyword, ...(type && { type }), code: (cxt) => cxt.fail(not(holds(cxt.schema, cxt.data))) };
}

/** There is none for a constraint that ajv checks. */
function constraintRule(keyword: ConstraintKeyword): CodeKeywordDefinition | [] {
  const { on, test } = CONSTRAINTS[keyword];
  if (!test) return [];
  const asCode = (text: string) => _(Object.assign([text], { raw: [text] }));
  const definition = rule(keyword, on, (_on, data) => asCode(test(`${data}`, `shape.${keyword}`)));
  // A list's own rules come before its items, so that a broken one is named even when an item is wrong too.
  return on === "array" ? { ...definition, before: "additionalItems" } : definition;
}

/**
 * Our additions to ajv's vocabulary. They run after ajv's own keywords for the type, in this order. The code around
 * them declares `shape`, `hasFields`, `pattern` and `url`.
 */
export const KEYWORDS: CodeKeywordDefinition[] = [
  // Unlike `$ref` and `anyOf`, these two build no path and no error for a child that does not match.
  rule<Path>("passes", undefined, (path, data) => {
    const child = path.reduce<Code>((holder, key) => _`${holder}${getProperty(key)}`, _`shape`);
    return _`${child}.check(${data})`;
  }),
  rule<true>("members", undefined, (_on, data) => _`shape.anyOf.some((member) => member.check(${data}))`),
  rule<true>("listed", undefined, (_on, data) => _`shape.enum.includes(${data})`),
  rule<true>("fields", "object", (_on, data) => _`hasFields(${data})`),
  rule<true>("eachItem", "array", (_on, data) => _`${data}.every(shape.items.check)`),
  rule<true>("safeInteger", "number", (_on, data) => _`Number.isSafeInteger(${data})`),
  rule<true>("noted", "number", (_on, data) => call("noteNumber" satisfies Helper, data)),
  ...CONSTRAINT_KEYWORDS.flatMap(constraintRule),
  rule<string>("format", "string", (format, data) =>
    format === "url" ? _`url.test(${data})` : call(formatName(format), data),
  ),
  rule<Helper>("native", "string", (helper, data) => call(helper, data)),
  rule<true>("distinctKeys", "array", (_on, data) => call("becomesMap" satisfies Helper, data)),
];

/** The helper that tells whether a valid string can become this native value, where that is in doubt. */
export const nativeCheck = (native: Native): Helper | undefined => NATIVE_CHECKS[native];
