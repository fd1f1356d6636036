import { mapChildren } from "../../templates/runtime/walk.js";
import { manifestTool } from "../model/manifest.js";
import type { Tool } from "../model/tool.js";
import { isPlain } from "../validators/automaton.js";
import { checkCode } from "../validators/compile.js";
import { expectedOf } from "../validators/expected.js";
import { checkName, shapeName } from "../validators/names.js";
import { collectNodes, type Direction, type ShapeNode } from "../validators/nodes.js";
import { withRestLimit } from "../validators/rest.js";
import { constantNames } from "./names.js";
import { Code, literal } from "./text.js";
import { type Layout, wrapperFile } from "./wrapper.js";

/** The declarations of one node, for the files that all tools share. */
export interface Unit {
  height: number;
  isOutput?: true;
  shape: string;
  check?: string;
  format?: string;
}

/** What one source file gives to the output. It depends on no other, so it can be kept between runs. */
export interface Part {
  file: string;
  wrapper: string;
  tools: { name: string; functionName: string; constant: string; manifestEntry: string }[];
  units: Record<string, Unit>;
}

export function emitPart(file: string, tools: Tool[], layout: Layout): Part {
  const nodes: Record<Direction, Map<string, ShapeNode>> = { input: new Map(), output: new Map() };
  const constants = constantNames(tools.map(({ name, origin }) => ({ name, functionName: origin.functionName })));
  const wrapped = tools.map((tool, index) => ({
    tool,
    published: manifestTool(tool),
    constant: constants[index] as string,
    inputId: collectNodes(withRestLimit(tool), "input", nodes.input),
    outputId: tool.output && collectNodes(tool.output, "output", nodes.output),
  }));

  const units: Part["units"] = {};
  for (const node of nodes.input.values()) units[node.id] = once(node, inputUnit);
  for (const node of nodes.output.values()) units[node.id] = once(node, outputUnit);
  return {
    file,
    wrapper: wrapperFile(file, wrapped, layout),
    tools: wrapped.map(({ tool, constant, published }) => ({
      name: tool.name,
      functionName: tool.origin.functionName,
      constant,
      manifestEntry: JSON.stringify(published, null, 2).replaceAll("\n", "\n    "),
    })),
    units,
  };
}

/** Parts share the very same object, so that the cache stores it once too. */
const emitted = new Map<string, Unit>();

function once(node: ShapeNode, emit: (node: ShapeNode) => Unit): Unit {
  const unit = emitted.get(node.id) ?? emit(node);
  emitted.set(node.id, unit);
  return unit;
}

const checkDeclaration = (node: ShapeNode) => `export const ${checkName(node.id)}: Check = ${checkCode(node)};\n`;

function outputUnit(node: ShapeNode): Unit {
  const { id, height, keywords } = node;
  const { pattern } = keywords;
  if (pattern === undefined || isPlain(pattern))
    return { height, isOutput: true, shape: shapeDeclaration(node, "Shape") };
  // A result may echo a model's text, so it is matched as arguments are.
  return {
    height,
    isOutput: true,
    shape: shapeDeclaration(node, "Shape", { check: new Code(`validators.${checkName(id)}`) }),
    check: checkDeclaration({ ...node, keywords: { type: "string", pattern } }),
  };
}

function inputUnit(node: ShapeNode): Unit {
  const { format } = node.keywords;
  const extras = {
    decodes: node.decodes || undefined,
    expected: expectedOf(node),
    check: new Code(`validators.${checkName(node.id)}`),
  };
  return {
    height: node.height,
    shape: shapeDeclaration(node, "InputShape", extras),
    check: checkDeclaration(node),
    ...(format !== undefined && { format }),
  };
}

function shapeDeclaration({ id, keywords, target }: ShapeNode, type: string, extras?: object): string {
  const ref = target && new Code(`() => ${shapeName(target)}`);
  const shape = { ...mapChildren(keywords, (child) => new Code(shapeName(child))), ref, ...extras };
  return `export const ${shapeName(id)}: ${type} = ${literal(shape)};\n`;
}
