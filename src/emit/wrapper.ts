import type { ImportExtension } from "../config/config.js";
import { absolutePath } from "../files/paths.js";
import type { ManifestTool } from "../model/manifest.js";
import type { Tool } from "../model/tool.js";
import { header } from "./header.js";
import { importLine, importPath, type ModuleText, withExtension } from "./imports.js";
import { compiledName, namespaceName, qualifiedName, RUNTIME_FILE, VALIDATORS_FILE, WRAPPERS_FOLDER } from "./names.js";
import { specOf, type WrapperImports } from "./spec.js";
import { block, docComment, member, membersCode, schemaLiteral } from "./text.js";
import { SOURCE, toolType } from "./tool-type.js";

/** Where the output goes, and how it spells imports. */
export interface Destination {
  root: string;
  out: string;
  importExtension: ImportExtension;
}

export interface WrappedTool {
  tool: Tool;
  published: ManifestTool;
  /** The name of its constant in the wrapper file. */
  constant: string;
}

/** The module that holds the tools of one source file. */
export function wrapperFile(
  file: string,
  tools: WrappedTool[],
  { root, out, importExtension }: Destination,
): ModuleText {
  const here = absolutePath(root, `${out}/${WRAPPERS_FOLDER}/wrapper.ts`);
  const userModule = (path: string) => importPath(here, absolutePath(root, path), importExtension);
  const ownModule = (path: string) => withExtension(`../${path}`, importExtension);

  const [values, types] = [new Set<string>(), new Set<string>()];
  const namespaces = new Map([
    [ownModule(VALIDATORS_FILE), "validators"],
    [userModule(file), SOURCE],
  ]);
  const addingTo = (names: Set<string>) => (name: string) => {
    names.add(name);
    return name;
  };
  const imports: WrapperImports = {
    exported(exported) {
      const specifier = "file" in exported ? userModule(exported.file) : exported.package;
      const namespace = namespaces.get(specifier) ?? namespaceName(specifier, [...namespaces.values()]);
      namespaces.set(specifier, namespace);
      return member(namespace, exported.name);
    },
    runtime: addingTo(values),
    runtimeType: addingTo(types),
  };

  const declarations = tools.map((wrapped) => declarationOf(wrapped, imports));
  const text = [
    header(file),
    importLine(`type ${block("{", [...types].sort(), "}")}`, ownModule(RUNTIME_FILE)),
    importLine(block("{", [...values].sort(), "}"), ownModule(RUNTIME_FILE)),
    ...[...namespaces].map(([specifier, namespace]) => importLine(`* as ${namespace}`, specifier)),
    ...declarations,
  ].join("");
  return { text, imports: [...values, ...types] };
}

function declarationOf({ tool, published, constant }: WrappedTool, imports: WrapperImports): string {
  const { type, helpers } = toolType(tool);
  for (const helper of ["Tool", ...helpers]) imports.runtimeType(helper);
  const members = membersCode(specOf(tool, published, imports), "  ").map((one) => `  ${one},\n`);
  const spec = `{\n${members.join("")}${schemaComments(published)}}`;
  const value = `/* @__PURE__ */ ${imports.runtime("wrapFunction")}(validators.${compiledName(qualifiedName(tool))}, ${spec})`;
  return `\n${docComment(tool.description)}export const ${constant}: ${type} = ${value};\n`;
}

/** The schemas are here to be read and reviewed. As code they would be most of what an engine and a compiler read. */
function schemaComments({ inputSchema, outputSchema }: ManifestTool): string {
  const comment = (key: string, schema: object | undefined) =>
    schema ? `  // ${key}: ${schemaLiteral(schema, "  // ")}\n` : "";
  return comment("inputSchema", inputSchema) + comment("outputSchema", outputSchema);
}
