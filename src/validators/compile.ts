import type { SchemaObject } from "ajv";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { AJV_KEYWORDS, Core, codegen, standaloneCode } from "./ajv-parts.js";
import { automatonOf, conjunctsOf, isPlain } from "./automaton.js";
import { KEYWORDS, nativeCheck } from "./keywords.js";
import { checkName } from "./names.js";
import type { ShapeNode } from "./nodes.js";
import { trim } from "./trim.js";

const ajv = new Core({
  // Only the text is wanted, so ajv is given next to nothing to evaluate.
  code: { source: true, esm: true, optimize: false, process: () => "return () => true" },
  keywords: [...AJV_KEYWORDS, ...KEYWORDS, "properties"],
  // The model is valid by construction, and the runtime words its own messages.
  meta: false,
  validateSchema: false,
  addUsedSchema: false,
  messages: false,
  strict: false,
  // A keyword that the model gains and ajv is not given must not pass unchecked.
  strictSchema: true,
  strictNumbers: true,
  ownProperties: true,
  loopEnum: 32,
});

/** Up to this many, comparing a key with each name is faster than looking it up. */
const FEW_KEYS = 16;

const REQUIRED_HELPERS = { ucs2length: "codePoints", equal: "same" };

const compiled = new Map<string, string>();

/**
 * An expression for the validator of one node. It refers to its children's validators by `checkName`, to formats
 * by `formatName`, and to the exports of the runtime's `checks` module.
 */
export function checkCode(node: ShapeNode): string {
  const code = compiled.get(node.id) ?? compile(node);
  compiled.set(node.id, code);
  return code;
}

function compile(node: ShapeNode): string {
  if (node.target !== undefined) {
    const lazy = `(data) => ${checkName(node.target)}(data)`;
    return node.remembers ? `/* @__PURE__ */ remembering(${lazy})` : lazy;
  }
  // ajv numbers its variables as it goes. Starting afresh keeps this code the same whatever was compiled before.
  Object.assign(ajv, { scope: new codegen.ValueScope({ ...ajv.scope.opts, scope: {} }) });
  const schema = privateSchema(node);
  const validate = ajv.compile(schema);
  ajv.removeSchema(schema);
  const source = validate.source as NonNullable<typeof validate.source>;
  source.validateCode = trim(source.validateCode);
  // ajv would print a copy of the schema even where its code never reads it.
  if (!source.validateCode.includes("schema0")) delete source.scopeValues.schema;
  const code = standaloneCode(ajv, validate);
  // The user's text cannot be taken for a `require`, since its quotes are escaped.
  const constants = code
    .slice(code.indexOf(";", code.indexOf("export default")) + 1, -source.validateCode.length)
    .replace(/require\("ajv\/dist\/runtime\/(\w+)"\)\.default/g, (_call, helper: "equal") => REQUIRED_HELPERS[helper]);
  const scope = matchersCode(node) + constants;
  return scope ? `/* @__PURE__ */ (() => {${scope}return ${source.validateCode};})()` : source.validateCode;
}

function matcherCode(source: string, flags = "u"): string {
  const native = `new RegExp(${JSON.stringify(source)}, "${flags}")`;
  if (isPlain(source)) return native;
  const automaton = automatonOf(source, flags);
  if (automaton) return `linearPattern(${JSON.stringify(automaton)})`;
  // One of two joined patterns may have no automaton, while the other is safe only with its own.
  const parts = conjunctsOf(source);
  if (parts.length === 1) return native;
  return `{parts: [${parts.map((part) => matcherCode(part, flags))}], test(text) {return this.parts.every((part) => part.test(text));}}`;
}

function matchersCode({ keywords: { pattern, format } }: ShapeNode): string {
  const forPattern = pattern === undefined ? "" : `const pattern = ${matcherCode(pattern)};`;
  const { source, flags } = fullFormats.url as RegExp;
  // Of the formats, only this one backtracks.
  return forPattern + (format === "url" ? `const url = ${matcherCode(source, flags)};` : "");
}

/** What ajv compiles for a node: draft 7 with our keywords, accepting the same values as the published schema. */
function privateSchema({ keywords }: ShapeNode): SchemaObject {
  const { anyOf, properties, additionalProperties, propertyNames, prefixItems, items, native, ...rest } = keywords;
  const { default: _default, required: names, uniqueItems, ...schema }: SchemaObject = rest;
  const child = (id: string | false) => id && { passes: [id] };
  if (anyOf) schema.passes = anyOf;
  if (keywords.type === "integer") schema.safeInteger = true;
  if (uniqueItems) schema.uniqueItems = true;
  if (propertyNames) schema.propertyNames = child(propertyNames);
  const fields = Object.entries(properties ?? {});
  if (additionalProperties === false && fields.length <= FEW_KEYS) schema.onlyKeys = fields.map(([name]) => name);
  else if (additionalProperties !== undefined) schema.additionalProperties = child(additionalProperties);
  if (fields.length > 0) {
    const required = new Set(names);
    schema.properties = Object.fromEntries(fields.map(([name]) => [name, true]));
    schema.fields = fields.map(([name, id]) => ({ name, id, required: required.has(name) }));
  }
  if (prefixItems?.length)
    Object.assign(schema, { items: prefixItems.map(child), additionalItems: child(items ?? false) });
  else if (items !== undefined) schema.items = child(items);
  const helper = native && keywords.type !== "object" && nativeCheck(native);
  if (helper) schema.native = helper;
  return schema;
}
