// The declarations of shapes and their validators, for the file that all tools share.
import { mapChildren } from "../../templates/runtime/schema/walk.js";
import { remember } from "../../templates/runtime/values.js";
import { type Checker, checkerOf } from "../validators/compile.js";
import { expectedOf } from "../validators/expected.js";
import { shapeName } from "../validators/names.js";
import type { ShapeNode } from "../validators/nodes.js";
import { isPlainlyLinear } from "../validators/patterns/automaton.js";
import { matcherCode } from "../validators/patterns/matchers.js";
import { literal, RawCode } from "./text.js";
import { hasWriter, helpersIn, writerCode, writerName } from "./writers.js";

export interface Declaration {
  /** Its place in the file's order: higher than every declaration that it reads as the module loads. */
  height: number;
  code: string;
  format?: string;
  /** The functions of the runtime that a writer calls. */
  calls?: string[];
}

/** Each declaration by the name that it declares. */
export type Declarations = Record<string, Declaration>;

export const shapeReference = (id: string): RawCode => new RawCode(shapeName(id));

/** Every output part gets the same object for a declaration, so that the cache stores it only once. */
const emitted = new Map<string, Declaration>();

function declare(into: Declarations, name: string, emit: () => Declaration): void {
  into[name] = remember(emitted, name, emit);
}

/** An expression for a shape of arguments. The function that gives it its validator is added to `into`. */
export function inputShape(node: ShapeNode, into: Declarations): string {
  const checker = declareChecker(node, into);
  return checked(checker, node, { decodes: node.decodes || undefined, expected: expectedOf(node) });
}

export function declareInput(node: ShapeNode, into: Declarations): void {
  declareChecker(node, into);
  declareShape(node, into, () => ({ code: constant(node, inputShape(node, into)) }));
}

export function declareOutput(node: ShapeNode, nodes: ReadonlyMap<string, ShapeNode>, into: Declarations): void {
  const { pattern } = node.keywords;
  // A result may echo a model's text, so its pattern is matched in linear time, as an argument's is.
  const checker =
    pattern !== undefined &&
    !isPlainlyLinear(pattern) &&
    declareChecker({ ...node, keywords: { type: "string", pattern } }, into);
  declareShape(node, into, () => {
    if (!hasWriter(node)) return { code: constant(node, checker ? checked(checker, node) : shapeLiteral(node)) };
    const writer = writerCode(node, nodes);
    const shape = shapeLiteral(node, { write: new RawCode(writerName(node.id)) });
    return { code: writer + constant(node, shape), calls: helpersIn(writer) };
  });
}

function declareShape({ id, height }: ShapeNode, into: Declarations, emit: () => Omit<Declaration, "height">): void {
  declare(into, shapeName(id), () => ({ height, ...emit() }));
}

function declareChecker(node: ShapeNode, into: Declarations): Checker {
  const checker = checkerOf(node);
  const { name, code } = checker;
  const { format } = node.keywords;
  declare(into, name, () => ({
    height: -1,
    code: `const ${name} = ${code};\n`,
    ...(format !== undefined && { format }),
  }));
  return checker;
}

const constant = ({ id }: ShapeNode, expression: string) => `const ${shapeName(id)} = ${expression};\n`;

function checked({ name }: Checker, node: ShapeNode, extras?: object): string {
  const { pattern } = node.keywords;
  return `/* @__PURE__ */ ${name}(${shapeLiteral(node, extras)}${pattern === undefined ? "" : `, ${matcherCode(pattern)}`})`;
}

function shapeLiteral({ keywords, target }: ShapeNode, extras?: object): string {
  const ref = target && new RawCode(`() => ${shapeName(target)}`);
  return literal(Object.assign({}, mapChildren(keywords, shapeReference), { ref }, extras));
}
