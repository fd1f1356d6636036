import type { SchemaObject } from "ajv";
import { fullFormats } from "ajv-formats/dist/formats.js";
import { BASE64 } from "../model/base64.js";
import { AJV_KEYWORDS, Core, codegen, standaloneCode } from "./ajv-parts.js";
import { automatonOf, conjunctsOf, isPlain } from "./automaton.js";
import { formOf } from "./form.js";
import { KEYWORDS } from "./keywords.js";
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
  // A keyword that ajv is not given must not pass unchecked.
  strictSchema: true,
  strictNumbers: true,
  ownProperties: true,
  loopEnum: 32,
});

const REQUIRED_HELPERS = { ucs2length: "codePoints", equal: "same" };

/** A function, and the declarations that it needs around it. */
interface Compiled {
  constants: string;
  validator: string;
}

const byForm = new Map<string, Compiled>();

/**
 * An expression for the validator of one node. It refers to its children's validators by `checkName`, to formats
 * by `formatName`, and to the exports of the runtime's `checks` module.
 */
export function checkCode(node: ShapeNode): string {
  if (node.target !== undefined) {
    const lazy = `(data) => ${checkName(node.target)}(data)`;
    return node.remembers ? `/* @__PURE__ */ remembering(${lazy})` : lazy;
  }
  const { schema, fill } = formOf(node);
  const key = JSON.stringify(schema);
  const compiled = byForm.get(key) ?? compile(schema);
  byForm.set(key, compiled);
  const [scope, validator] = [matchersCode(node) + fill(compiled.constants), fill(compiled.validator)];
  return scope ? `/* @__PURE__ */ (() => {${scope}return ${validator};})()` : validator;
}

function compile(schema: SchemaObject): Compiled {
  // ajv numbers its variables as it goes. Starting afresh keeps this code the same whatever was compiled before.
  Object.assign(ajv, { scope: new codegen.ValueScope({ ...ajv.scope.opts, scope: {} }) });
  const validate = ajv.compile(schema);
  const source = validate.source as NonNullable<typeof validate.source>;
  const validator = trim(source.validateCode);
  // ajv would print a copy of the schema even where its code never reads it.
  if (!validator.includes("schema0")) delete source.scopeValues.schema;
  const code = standaloneCode(ajv, validate);
  const constants = code
    .slice(code.indexOf(";", code.indexOf("export default")) + 1, -source.validateCode.length)
    .replace(/require\("ajv\/dist\/runtime\/(\w+)"\)\.default/g, (_call, helper: "equal") => REQUIRED_HELPERS[helper]);
  return { constants, validator };
}

function matcherCode(source: string, flags = "u"): string {
  const native = `new RegExp(${JSON.stringify(source)}, "${flags}")`;
  if (source === BASE64 || isPlain(source)) return native;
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
