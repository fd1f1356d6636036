// Code that writes an ordinary result of one shape as JSON. It reads each declared field by name and joins the keys
// to their neighbours, which is what makes it faster than `JSON.stringify`. It applies no rule itself: on anything
// unusual it throws, and the runtime walks the result instead.
import { wellFormed } from "../../templates/runtime/results/budget.js";
import { isStringClass } from "../model/schema.js";
import type { ShapeNode } from "../validators/nodes.js";
import { member, quote, RawCode } from "./text.js";

/** Text to be written as it is, an expression for text, or a choice. Each piece costs the engine one more string. */
type Piece = string | RawCode | Choice;

/** The pieces of the first case whose test holds. A value is unusual if none does, unless the last has no test. */
type Choice = { test?: string; pieces: Piece[] }[];

type Nodes = ReadonlyMap<string, ShapeNode>;

/** Past this many choices, the tests would be more code than they are worth. */
const MAX_CHOICES = 24;
/** Engines do not optimise a function that is much longer than one for this many fields. */
const MAX_FIELDS = 200;

const UNUSUAL = "unusual()";
/** In a writer, `text` is what it has written so far. */
const ROOM_LEFT = "room - text.length";

export const writerName = (id: string): string => `write_${id}`;

/** The runtime's functions that this code calls. */
export const helpersIn = (code: string): string[] => [
  ...new Set(code.match(/\b(unusual|write(Text|Number|Date|Instance|Untyped|Record|Recursive))(?=\()/g)),
];

/** `isReferred` says that a `$ref` led to the node, so it may hold itself. */
type Resolved = ShapeNode & { isReferred?: true };

function nodeAt(nodes: Nodes, id: string): Resolved {
  const node = nodes.get(id) as ShapeNode;
  return node.target === undefined ? node : { ...nodeAt(nodes, node.target), isReferred: true };
}

const isNull = ({ keywords }: ShapeNode) => keywords.type === "null";

/** Whether a node has a function of its own. */
export function hasWriter(node: ShapeNode): boolean {
  const { type, anyOf, properties = {}, additionalProperties, propertyNames, prefixItems, items } = node.keywords;
  const { usesToJson, masksMessage, omitted } = node.keywords;
  if (usesToJson || masksMessage || omitted || propertyNames || prefixItems) return false;
  if (anyOf) return anyOf.length <= MAX_CHOICES;
  if (type === "array") return !!items;
  const keys = Object.keys(properties);
  if (additionalProperties) return keys.length === 0;
  // What every object inherits, and an error's stack, have rules of their own.
  return (
    type === "object" && keys.length <= MAX_FIELDS && !keys.some((key) => key in Object.prototype || key === "stack")
  );
}

/** The fewest pieces that give the same text: fixed text joins its neighbour, or each case of a choice beside it. */
function merged(pieces: Piece[]): Piece[] {
  const result: Piece[] = [];
  for (const piece of pieces) {
    const last = result.pop();
    if (typeof last === "string" && typeof piece === "string") result.push(last + piece);
    else if (typeof last === "string" && Array.isArray(piece))
      result.push(piece.map((one) => ({ ...one, pieces: [last, ...one.pieces] })));
    else if (Array.isArray(last) && typeof piece === "string")
      result.push(last.map((one) => ({ ...one, pieces: [...one.pieces, piece] })));
    else result.push(...(last === undefined ? [] : [last]), piece);
  }
  return result;
}

function joined(pieces: Piece[]): string {
  const print = (piece: Piece): string => {
    if (!Array.isArray(piece)) return typeof piece === "string" ? quote(piece) : piece.text;
    const cases = piece.map(({ test, pieces }) => (test ? `${test} ? ${joined(pieces)} : ` : joined(pieces)));
    return `(${cases.join("")}${piece.at(-1)?.test ? UNUSUAL : ""})`;
  };
  return merged(pieces).map(print).join(" + ");
}

const valueCode = (value: unknown) => (typeof value === "string" ? quote(value) : String(value));

/** The JSON of the variable `name`. */
function piecesFor(node: Resolved, name: string, room: string, nodes: Nodes): Piece[] {
  const { type, anyOf, enum: listed, native, format, omitted } = node.keywords;
  const quoted = (expression: string) => ['"', new RawCode(expression), '"'];
  if (node.isReferred && hasWriter(node))
    return [new RawCode(`writeRecursive(${name}, ${room}, ${writerName(node.id)})`)];
  const [present, another] = anyOf?.map((id) => nodeAt(nodes, id)).filter((one) => !isNull(one)) ?? [];
  if (present && !another)
    return [[{ test: `${name} === null`, pieces: ["null"] }, { pieces: piecesFor(present, name, room, nodes) }]];
  if (hasWriter(node)) return [new RawCode(`${writerName(node.id)}(${name}, ${room})`)];
  if (!type && !anyOf && !omitted) return [new RawCode(`writeUntyped(${name}, ${room})`)];
  const literals = listed ?? (type === "boolean" ? [true, false] : type === "null" ? [null] : undefined);
  if (literals && (literals.length > MAX_CHOICES || native)) return [new RawCode(UNUSUAL)];
  if (literals) {
    const json = (one: unknown) => JSON.stringify(typeof one === "string" ? wellFormed(one) : one);
    return [literals.map((one) => ({ test: `${name} === ${valueCode(one)}`, pieces: [json(one)] }))];
  }
  if (type === "integer") return ["", new RawCode(`(Number.isInteger(${name}) ? ${name} : ${UNUSUAL})`)];
  if (type === "number") return ["", new RawCode(`writeNumber(${name})`)];
  if (native === "Date" && format !== "date") return quoted(`writeDate(${name})`);
  if (native === "bigint") return quoted(`(typeof ${name} === "bigint" ? ${name} : ${UNUSUAL})`);
  if (native && isStringClass({ native })) return quoted(`writeInstance(${name}, ${room})`);
  return type === "string" && !native ? quoted(`writeText(${name}, ${room})`) : [new RawCode(UNUSUAL)];
}

const comma = (test: string): Choice => [{ test, pieces: [","] }, { pieces: [""] }];

const isFields = (node: ShapeNode) =>
  hasWriter(node) && node.keywords.type === "object" && !node.keywords.additionalProperties;

/** In a list, an object's writer is told whether it `follows` another item, and joins the comma to its first key. */
function objectLines({ keywords }: ShapeNode, nodes: Nodes): string[] {
  const { properties = {}, required = [] } = keywords;
  const entries = Object.entries(properties);
  const startsSurely = required.includes(entries[0]?.[0] as string);
  const guard = `typeof value !== "object" || Array.isArray(value) || room < 0${required.length > 0 ? "" : " || value.then"}`;
  const lines = [`if (${guard}) ${UNUSUAL};`, 'let text = "";'];
  let pending: Piece[] = startsSurely ? [comma("follows")] : [];
  const flush = () => {
    if (pending.length > 0) lines.push(`text += ${joined(pending)};`);
    pending = [];
  };
  for (const [index, [key, id]] of entries.entries()) {
    const node = nodeAt(nodes, id);
    const name = `field${index}`;
    const label = `${index === 0 && startsSurely ? "{" : ","}${JSON.stringify(wellFormed(key))}:`;
    const pieces = piecesFor(node, name, ROOM_LEFT, nodes);
    lines.push(`const ${name} = ${member("value", key)};`);
    if (required.includes(key)) {
      pending.push(label);
      // The text written so far is taken off the room that is passed down, or each level could use the whole budget.
      if (mayNest(node, nodes)) flush();
      pending.push(...pieces);
    } else {
      flush();
      lines.push(
        `if (${name} ${takesNull(node, nodes) ? "!== undefined" : "!= null"}) text += ${joined([label, ...pieces])};`,
      );
    }
  }
  if (startsSurely) return [...lines, `return text + (${joined([...pending, "}"])});`];
  flush();
  return [...lines, `return ${joined([comma("follows"), "{", new RawCode("text.slice(1)"), "}"])};`];
}

function mayNest({ keywords: { anyOf, type } }: ShapeNode, nodes: Nodes): boolean {
  return anyOf ? anyOf.some((id) => mayNest(nodeAt(nodes, id), nodes)) : type === "object" || type === "array";
}

function takesNull(node: ShapeNode, nodes: Nodes): boolean {
  const { anyOf, type } = node.keywords;
  return anyOf ? anyOf.some((id) => takesNull(nodeAt(nodes, id), nodes)) : !type || type === "null";
}

function listLines(item: Resolved, nodes: Nodes): string[] {
  const next =
    isFields(item) && !item.isReferred
      ? `${writerName(item.id)}(item, ${ROOM_LEFT}, index > 0)`
      : joined([comma("index > 0"), ...piecesFor(item, "item", ROOM_LEFT, nodes)]);
  return [
    `if (!Array.isArray(value)) ${UNUSUAL};`,
    'let text = "[";',
    "for (let index = 0; index < value.length; index++) {",
    `  if (text.length > room) ${UNUSUAL};`,
    "  const item = value[index];",
    `  text += ${next};`,
    "}",
    'return text + "]";',
  ];
}

/** Each member that can be told from the others at a glance: by its `typeof`, or by a tag. */
function unionLines(members: ShapeNode[], nodes: Nodes): string[] {
  const others = members.filter((one) => !isNull(one));
  const result = (node: ShapeNode) => `return ${joined(piecesFor(node, "value", "room", nodes))};`;
  const lines = others.length < members.length ? ['if (value === null) return "null";'] : [];
  if (others.length === 1) return [...lines, result(others[0] as ShapeNode)];
  // Which member such a value belongs to is for the runtime to judge.
  if (others.some(({ keywords }) => !keywords.type || keywords.usesToJson)) return [...lines, `return ${UNUSUAL};`];
  const ofType = (type: string) => others.filter(({ keywords }) => keywords.type === type && !keywords.native);
  for (const type of ["string", "number", "boolean"]) {
    const [only, another] = ofType(type);
    if (only && !another) lines.push(`if (typeof value === "${type}") ${result(only)}`);
  }
  const objects = others.filter(({ keywords }) => keywords.type === "object");
  const tagOf = ({ keywords: { properties = {}, required } }: ShapeNode, key: string) => {
    const literals = required?.includes(key) ? nodeAt(nodes, properties[key] as string).keywords.enum : undefined;
    return literals?.length === 1 ? literals[0] : undefined;
  };
  const tag = objects[0]?.keywords.required?.find((key) => {
    const values = new Set(objects.map((one) => tagOf(one, key)));
    return values.size === objects.length && !values.has(undefined);
  });
  for (const one of tag === undefined ? [] : objects) {
    const value = tagOf(one, tag as string);
    const test = `${member("value", tag as string)} === ${valueCode(value)}`;
    lines.push(`if (${test}) ${result(one)}`);
  }
  return [...lines, `return ${UNUSUAL};`];
}

/** The declaration of a node's function. It is hoisted, so that types can recurse. */
export function writerCode(node: ShapeNode, nodes: Nodes): string {
  const { anyOf, items, additionalProperties: others } = node.keywords;
  const recordLines = (item: ShapeNode) => [
    `return writeRecord(value, room, (item, room) => ${joined(piecesFor(item, "item", "room", nodes))});`,
  ];
  const members = anyOf?.map((id) => nodeAt(nodes, id));
  const lines = members
    ? unionLines(members, nodes)
    : items
      ? listLines(nodeAt(nodes, items), nodes)
      : others
        ? recordLines(nodeAt(nodes, others))
        : objectLines(node, nodes);
  return `function ${writerName(node.id)}(value, room${isFields(node) ? ", follows" : ""}) {\n  ${lines.join("\n  ")}\n}\n`;
}
