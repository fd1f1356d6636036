import { mapChildren, mapValues } from "../../templates/runtime/schema/walk.js";
import { manifestTool } from "../model/manifest.js";
import type { Schema } from "../model/schema.js";
import type { DocumentKind, Tool } from "../model/tool.js";
import { collectNodes, type ShapeNode } from "../validators/nodes.js";
import { withRestLimit } from "../validators/rest.js";
import { featureMember, featuresOf } from "./features.js";
import type { ModuleText } from "./imports.js";
import { compiledName, constantNames, qualifiedName } from "./names.js";
import { parsedSchema, rebuiltSchema } from "./schemas.js";
import { type Declarations, declareInput, declareOutput, inputShape, shapeReference } from "./shapes.js";
import { block, literal, RawCode } from "./text.js";
import { type Destination, type WrappedTool, wrapperFile } from "./wrapper.js";

/** What one source file gives to the output. It depends on no other, so it can be kept between runs. */
export interface OutputPart {
  file: string;
  wrapper: ModuleText;
  tools: { kind?: DocumentKind; name: string; functionName: string; constant: string; manifestEntry: string }[];
  declarations: Declarations;
  /** What the file of validators exports for these tools. */
  compiled: string;
  /** The runtime's features that `compiled` names, and the functions that `declarations` call. */
  features: string[];
}

/** What the tools of one file need declared. */
interface Found {
  inputs: Map<string, ShapeNode>;
  outputs: Map<string, ShapeNode>;
  /** The inputs that other code refers to. */
  named: Set<string>;
  declarations: Declarations;
}

export function emitPart(file: string, tools: Tool[], destination: Destination): OutputPart {
  const constants = constantNames(
    tools.map((tool) => ({ name: qualifiedName(tool), functionName: tool.origin.functionName })),
  );
  const wrapped = tools.map((tool, index) => ({
    tool,
    published: manifestTool(tool),
    constant: constants[index] as string,
    features: featuresOf(tool),
  }));
  const found: Found = { inputs: new Map(), outputs: new Map(), named: new Set(), declarations: {} };
  const compiled = wrapped.map((one) => compiledExport(one, one.features, found));

  const { inputs, outputs, named, declarations } = found;
  for (const { keywords, target } of inputs.values()) {
    if (target) named.add(target);
    mapChildren(keywords, (child) => named.add(child));
  }
  for (const id of named) declareInput(inputs.get(id) as ShapeNode, declarations);
  for (const node of outputs.values()) declareOutput(node, outputs, declarations);
  return {
    file,
    wrapper: wrapperFile(file, wrapped, destination),
    tools: wrapped.map(({ tool, constant, published }) => ({
      name: tool.name,
      ...(tool.kind && { kind: tool.kind }),
      functionName: tool.origin.functionName,
      constant,
      manifestEntry: JSON.stringify(published, null, 2).replaceAll("\n", "\n    "),
    })),
    declarations,
    compiled: compiled.join(""),
    features: [
      ...new Set([
        ...wrapped.flatMap(({ features }) => features),
        ...Object.values(declarations).flatMap(({ calls }) => calls ?? []),
      ]),
    ],
  };
}

/**
 * The export is a function, because an engine does not fully parse or run one until it is called. The tool's own shape
 * is built inside it for the same reason.
 */
function compiledExport({ tool, published }: WrappedTool, features: string[], found: Found): string {
  const { inputs, outputs, named, declarations } = found;
  const root = collectNodes(withRestLimit(tool), "input", inputs);
  const node = inputs.get(root) as ShapeNode;
  const input = inputShape(node, declarations);
  const formShapes = mapValues(tool.forms ?? {}, (form) => {
    const id = collectNodes(form.input, "input", inputs);
    named.add(id);
    return shapeReference(id);
  });
  const resultShape = (schema?: Schema) => schema && shapeReference(collectNodes(schema, "output", outputs));
  const compiled = {
    input: new RawCode("input"),
    depth: node.depth < Infinity ? node.depth : undefined,
    output: resultShape(tool.output),
    partial: resultShape(tool.partial),
    envelope: resultShape(tool.envelope),
    structure: resultShape(tool.structure),
    formShapes: tool.forms && formShapes,
    inputSchema: rebuiltSchema(published.inputSchema, root, inputs) ?? parsedSchema(published.inputSchema),
    outputSchema: published.outputSchema && parsedSchema(published.outputSchema),
    parameters: tool.parameters,
    uses: new RawCode(block("{", features.map(featureMember), "}")),
  };
  // A tool's name may be a reserved word, which an export can have and a constant cannot.
  const name = compiledName(qualifiedName(tool));
  const body = `  const input = ${input};\n  return ${literal(compiled, "  ")};\n`;
  return `const tool_${name} = (): Compiled => {\n${body}};\nexport { tool_${name} as ${name} };\n`;
}
