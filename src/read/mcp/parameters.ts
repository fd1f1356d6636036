// The parameter types that the runtime supplies without a tag: `Elicit<Form>` and `McpContext`.
import { ts } from "ts-morph";
import { finding } from "../../diagnostics/finding.js";
import { formField } from "../../model/form.js";
import type { Form, Injection } from "../../model/tool.js";
import { has, soleMember } from "../compiler.js";
import type { ToolReader } from "../reader.js";
import { createTypeReader } from "../types/index.js";
import type { Site } from "../types/type-reader.js";

type Written = Pick<Site, "node" | "at">;

/** An `@injected` parameter's type is not loaded, so this is all that can be known before asking for it. */
export const namesMcpType = (node: ts.TypeNode | undefined): boolean =>
  node !== undefined && /\b(?:Elicit|McpContext)\b/.test(node.getText());

/** The brand is a function that gives `Form`. */
function formTypeOf(brand: ts.Symbol, checker: ts.TypeChecker): ts.Type | undefined {
  const [signature] = checker.getNonNullableType(checker.getTypeOfSymbol(brand)).getCallSignatures();
  return signature?.getReturnType();
}

function readForm(type: ts.Type, path: string, { node, at }: Written, reader: ToolReader): Form | undefined {
  const argument = node && ts.isTypeReferenceNode(node) ? node.typeArguments?.[0] : undefined;
  const written = argument && reader.checker.getTypeFromTypeNode(argument) === type ? argument : undefined;
  const types = createTypeReader(reader, "input");
  const root = types.read({ type, node: written, at, path, optional: false, docs: [], isComputed: true });
  if (!root) return undefined;
  const read = types.finishArguments(root);
  const form = read.input;
  const refuse = (where: string, problem: string, next: string) =>
    void reader.report(
      finding("invalid-form", { message: `\`${where}\` ${problem}.`, next, path: where, ...reader.placeOf(at) }),
    );
  if (form.type !== "object" || form.additionalProperties) {
    return refuse(path, "asks for a form that is no object with fixed fields", "Write `Elicit<{ name: string }>`.");
  }
  for (const [name, field] of Object.entries(form.properties ?? {})) {
    if (formField(field, form)) continue;
    const next =
      "Use a string, a number, a boolean, a date, a union of strings or a list of such a union, without null.";
    refuse(`${path}.${name}`, "is a field that MCP clients cannot show in a form", next);
  }
  return { ...read, ...(types.classes.size > 0 && { classes: Object.fromEntries(types.classes) }) };
}

/** How the runtime supplies a parameter or property of one of these types. Undefined for any other type. */
export function mcpInjection(
  name: string,
  declared: ts.Type,
  written: Written,
  reader: ToolReader,
): { injection: Injection; form?: Form | undefined } | undefined {
  const { checker } = reader;
  const type = soleMember(declared);
  if (!type || !has(type, ts.TypeFlags.Object | ts.TypeFlags.Intersection)) return undefined;
  if (type.getProperty("~mcpContext")) return { injection: { from: "mcpContext", supplied: name } };
  const brand = type.getProperty("~form");
  const form = brand && formTypeOf(brand, checker);
  return form && { injection: { from: "elicit", supplied: name }, form: readForm(form, name, written, reader) };
}
