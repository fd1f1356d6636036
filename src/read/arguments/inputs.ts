// Each parameter and each flattened property, with all that comments and initializers say about it.
import { ts } from "ts-morph";
import { nearest } from "../../../templates/runtime/nearest.js";
import { isRecord } from "../../model/json.js";
import type { Form, Injection } from "../../model/tool.js";
import type { Docs } from "../comments/docs.js";
import { docsOf } from "../comments/index.js";
import { has, isAbsent, soleMember, unionMembers } from "../compiler.js";
import { mcpInjection, namesMcpType } from "../mcp/parameters.js";
import type { ToolReader } from "../reader.js";
import { isJavaScript } from "../syntax.js";
import type { CallParameter } from "../tools/signature.js";
import { isBuiltInType } from "../types/index.js";
import type { FlattenedField, Site, TypeReader } from "../types/type-reader.js";
import { constantJson } from "./constants.js";
import { isAt, isInherited, type ParameterTag, paramKey, use } from "./notes.js";

/** A value that the model sends. */
export interface Input extends FlattenedField {
  /** The notes on the properties inside it, with paths from here. */
  inner: { note: ParameterTag; path: string[] }[];
  /** Its initializer is computed, so no `@default` holds. */
  computed: boolean;
  /** How the function takes it apart, where that gives some property an initializer. */
  pattern?: ts.ObjectBindingPattern;
}

/** A value that the context supplies. */
export interface Injected {
  name: string;
  injection: Injection;
  form?: Form | undefined;
  at: ts.Node;
  node: ts.TypeNode | undefined;
  typeOf(): ts.Type;
}

export interface ArgumentSources {
  reader: ToolReader;
  types: TypeReader;
  notes: ParameterTag[];
}

export const isInjected = (value: Input | Injected): value is Injected => "injection" in value;

/** How these comments inject the value, if they do. A path wins over none. */
function injectionBy(docs: readonly Docs[], name: string, optional: boolean): Injection | undefined {
  if (!docs.some(({ injected }) => injected)) return undefined;
  const from =
    docs.findLast(({ injected }) => injected?.from)?.injected?.from ??
    docs.findLast(({ injected }) => injected)?.injected?.key ??
    name;
  return optional ? { from, optional } : { from };
}

function signalBy(site: Site, reader: ToolReader): Injection | undefined {
  const only = soleMember(site.type);
  const isSignal = only && isBuiltInType(reader, only, "AbortSignal");
  return isSignal ? { from: "signal", ...(site.optional && { optional: true }) } : undefined;
}

/** An initializer wins over any `@default`, and JavaScript applies it, so it is only shown. */
function initialize(input: Input, initializer: ts.Expression, reader: ToolReader): void {
  const value = constantJson(initializer, reader);
  input.optional = true;
  input.computed = value === undefined;
  input.docs = input.docs.map(({ default: _, ...docs }) => docs);
  if (value === undefined) return;
  const shown = { readings: [value], apply: false, place: reader.placeOf(initializer) };
  input.docs.push({ constraints: [], lenient: false, default: shown });
}

function notesBelow(notes: readonly ParameterTag[], ...prefixes: (string | undefined)[][]): Input["inner"] {
  return notes.flatMap((note) => {
    const prefix = prefixes.find(
      (one) => note.path.length > one.length && one.every((part, index) => part === note.path[index]),
    );
    return prefix && !note.used ? { note, path: note.path.slice(prefix.length) } : [];
  });
}

const writesUndefined = (node: ts.TypeNode | undefined) =>
  node !== undefined &&
  ts.isUnionTypeNode(node) &&
  node.types.some(({ kind }) => kind === ts.SyntaxKind.UndefinedKeyword);

/** The comments on a parameter itself and the notes that name it. */
export function docsOfParam(
  param: CallParameter,
  name: string | undefined,
  { reader, notes }: ArgumentSources,
): Docs[] {
  const own = param.declarations.flatMap((declaration) => docsOf(declaration, reader) ?? []);
  const inherited = use(notes.filter((note) => isAt(note, paramKey(param))));
  return [...inherited, ...own, ...use(notes.filter((note) => isAt(note, name)))];
}

export function siteOf(param: CallParameter, path: string, docs: Docs[]): Site {
  const type = param.typeOf();
  const mayBeUndefined = unionMembers(type).some(isAbsent);
  const { inheritedNodes: others = [] } = param;
  // A method of an object takes its parameters' types from the object's, but one of a class does not.
  const node = param.node ?? (has(type, ts.TypeFlags.Any) ? undefined : others[0]);
  const alsoWritten = others.filter((one) => one !== node);
  return { type, node, alsoWritten, at: param.at, path, optional: param.optional || mayBeUndefined, docs };
}

/** A whole parameter. The type of an injected one is never asked for. */
export function parameterOf(
  param: CallParameter,
  name: string,
  docs: Docs[],
  sources: ArgumentSources,
): Input | Injected {
  const { reader, notes } = sources;
  const marked = injectionBy(docs, name, param.optional || writesUndefined(param.node));
  const mcp = marked && !namesMcpType(param.node) ? undefined : mcpInjection(name, param.typeOf(), param, reader);
  const supplied = mcp ?? (marked && { injection: marked });
  if (supplied) return { name, ...supplied, at: param.at, node: param.node, typeOf: param.typeOf };
  const site = siteOf(param, name, docs);
  const signal = signalBy(site, reader);
  if (signal) return { name, injection: signal, at: param.at, node: param.node, typeOf: param.typeOf };
  const input: Input = { name, inner: notesBelow(notes, [paramKey(param)], [name]), computed: false, ...site };
  if (param.initializer) initialize(input, param.initializer, reader);
  return input;
}

export function destructuredKey({ propertyName, name, dotDotDotToken }: ts.BindingElement): string | undefined {
  const key = propertyName ?? name;
  const written = ts.isComputedPropertyName(key) ? key.expression : key;
  const isPlain = ts.isLiteralExpression(written) || (ts.isIdentifier(written) && written === key);
  return isPlain && !dotDotDotToken ? written.text : undefined;
}

export const elementFor = (pattern: ts.BindingPattern | undefined, name: string): ts.BindingElement | undefined =>
  pattern && ts.isObjectBindingPattern(pattern)
    ? pattern.elements.find((one) => destructuredKey(one) === name)
    : undefined;

const hasInitializers = (name: ts.BindingName): name is ts.ObjectBindingPattern =>
  ts.isObjectBindingPattern(name) && name.elements.some((one) => one.initializer || hasInitializers(one.name));

/** Adds what a destructuring says of a property: its initializer, and those of the properties inside it. */
export function addDestructuring(input: Input, element: ts.BindingElement | undefined, reader: ToolReader): Input {
  if (element?.initializer) initialize(input, element.initializer, reader);
  if (element && hasInitializers(element.name)) input.pattern = element.name;
  return input;
}

/** The properties of a flattened parameter. A note may name one with or without the parameter's own name. */
export function flattenedProperties(
  param: CallParameter,
  name: string | undefined,
  fields: FlattenedField[],
  sources: ArgumentSources,
): (Input | Injected)[] {
  const { reader, notes } = sources;

  const whole = param.initializer && constantJson(param.initializer, reader);
  return fields.map((field) => {
    const element = elementFor(param.pattern, field.name);
    const names = (note: ParameterTag) =>
      isAt(note, name, field.name) || (!note.used && isAt(note, ...field.name.split(".")));
    const inherited = use(notes.filter((note) => isAt(note, paramKey(param), field.name)));
    const commented = element && docsOf(element, reader);
    const docs = [...field.docs, ...inherited, ...(commented ? [commented] : []), ...use(notes.filter(names))];
    const optional = field.optional || element?.initializer !== undefined;
    const injection = injectionBy(docs, field.name, optional) ?? signalBy({ ...field, optional }, reader);
    const supplied = mcpInjection(field.name, field.type, field, reader) ?? (injection && { injection });
    if (supplied) return { name: field.name, ...supplied, at: field.at, node: field.node, typeOf: () => field.type };

    const inner = notesBelow(notes, [paramKey(param), field.name], [name, field.name], [field.name]);
    const input = addDestructuring({ inner, computed: false, ...field, docs }, element, reader);
    if (!element?.initializer && param.initializer && isRecord(whole) && Object.hasOwn(whole, field.name)) {
      // The function always gets an object, so its own initializer never runs and the runtime must stand in for it.
      const applied = { readings: [whole[field.name] ?? null], apply: true, place: reader.placeOf(param.initializer) };
      input.docs.push({ constraints: [], lenient: false, default: applied });
      input.optional = true;
    }
    return input;
  });
}

const WHOLE =
  /^_|(?:arg|argument|body|config|context|ctx|data|deps|detail|field|filter|info|input|obj|object|opt|option|param|parameter|payload|prop|properties|query|req|request|root|setting)s?\d*$|^(?:criteria|[a-z])$/i;

/** Whether a `@param` of this name speaks of the whole of a flattened parameter, and not of a property that is gone. */
export function namesWhole(name: string, param: CallParameter, notes: readonly ParameterTag[]): boolean {
  const typeName = param.node && ts.isTypeReferenceNode(param.node) ? param.node.typeName.getText() : "";
  return (
    // In JavaScript, the `@param` is what gives the parameter its type.
    isJavaScript(param.at) ||
    WHOLE.test(name) ||
    typeName.toLowerCase().includes(name.toLowerCase()) ||
    notes.some(({ path, docs }) => path[0] === name && (path.length > 1 || docs.injected))
  );
}

/**
 * A destructured parameter has no name, so JSDoc makes one up. It is the first that names nothing else,
 * unless it looks like a slip for something that does.
 */
export function inventedName(
  notes: readonly ParameterTag[],
  taken: readonly string[],
  fits: (name: string) => boolean,
): string | undefined {
  const free = notes.filter((note) => {
    const [first = ""] = note.path;
    return !note.used && !isInherited(note) && !taken.includes(first) && fits(first);
  });
  const isInvented = ({ path, tag }: ParameterTag) =>
    tag?.name === "param" && (path.length > 1 || nearest(path[0] ?? "", taken).length === 0);
  const roots = new Set(free.flatMap(({ path }) => (path.length > 1 ? path[0] : [])));
  return free.find((note) => roots.has(note.path[0]) || isInvented(note))?.path[0];
}
