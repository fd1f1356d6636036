import type { Config, ImportExtension } from "../config/config.js";
import { FORMAT_VERSION, MANIFEST_FILE, type Selection } from "../model/manifest.js";
import { byName, compareText } from "../model/order.js";
import { type ByKind, byKind } from "../model/tool.js";
import { HASH_HEADER, header } from "./header.js";
import { bindingLines, importLine, withExtension } from "./imports.js";
import { withJsonTypes } from "./json-types.js";
import {
  ATTRIBUTES_FILE,
  constantNames,
  INDEX_FILE,
  qualifiedName,
  RUNTIME_FILE,
  VALIDATORS_FILE,
  WRAPPERS_FOLDER,
  wrapperNames,
} from "./names.js";
import type { OutputPart } from "./part.js";
import { templateFiles, templates } from "./templates.js";
import { block } from "./text.js";
import { validatorsFile } from "./validators-file.js";

type ListedTool = OutputPart["tools"][number] & { wrapper: string };

/**
 * The whole output, by path within its folder. The manifest comes last: it has no header, so it is recognised as ours
 * only when the index is already beside it.
 */
export function assembleOutput(parts: OutputPart[], config: Config, extension: ImportExtension): Map<string, string> {
  const wrappers = wrapperNames(parts.map((part) => part.file)).map((name) => `${WRAPPERS_FOLDER}/${name}.ts`);
  const listed = byKind(
    parts
      .flatMap((part, index) => part.tools.map((tool) => ({ ...tool, wrapper: wrappers[index] as string })))
      .sort(byName),
  );
  const published = () => listed.tools.map((tool) => JSON.parse(tool.manifestEntry));
  const validators = validatorsFile(parts, extension);
  const imported = [...indexImports(listed), ...validators.imports, ...parts.flatMap(({ wrapper }) => wrapper.imports)];
  const folded = new Map([
    ...[...templateFiles(config.targets, imported, extension)].map(
      ([path, text]) => [path, withJsonTypes(text, published)] as const,
    ),
    [VALIDATORS_FILE, validators.text],
  ]);
  return new Map([
    ...folded,
    [ATTRIBUTES_FILE, attributesFile([ATTRIBUTES_FILE, ...folded.keys()])],
    ...parts.map((part, index) => [wrappers[index] as string, part.wrapper.text] as const),
    [INDEX_FILE, indexFile(listed, extension)],
    [MANIFEST_FILE, manifestFile(listed, { paths: config.include, all: config.all, targets: config.targets })],
  ]);
}

/** Has GitHub and GitLab fold these files away in a review. Each is named, since the folder may hold the user's too. */
function attributesFile(paths: string[]): string {
  return (
    HASH_HEADER +
    paths
      .sort()
      .map((path) => `/${path} linguist-generated=true gitlab-generated=true\n`)
      .join("")
  );
}

/** The values that the index takes from the runtime. */
const indexImports = ({ resources, prompts }: ByKind<ListedTool>) =>
  resources.length + prompts.length > 0 ? ["createRegistry", "withResourcesAndPrompts"] : ["createRegistry"];

function indexFile(listed: ByKind<ListedTool>, extension: ImportExtension): string {
  const { tools, resources, prompts } = listed;
  const runtime = withExtension(`./${RUNTIME_FILE}`, extension);
  const exported = templates().publicNames.map(({ name, isType }) => ({ from: runtime, name, local: name, isType }));
  const names = constantNames(
    tools,
    exported.map(({ name }) => name),
  );
  // These are named last, so that one of them never renames a tool's export.
  const others = [...resources, ...prompts];
  const otherNames = constantNames(
    others.map((one) => ({ ...one, name: qualifiedName(one) })),
    [...exported.map(({ name }) => name), ...names],
  );
  const [all, locals] = [
    [...tools, ...others],
    [...names, ...otherNames],
  ];
  const imports = new Map(all.map(({ wrapper }) => [wrapper, [] as string[]]));
  for (const [index, { wrapper, constant }] of all.entries()) {
    imports.get(wrapper)?.push(constant === locals[index] ? constant : `${constant} as ${locals[index]}`);
  }
  let registry = `/* @__PURE__ */ createRegistry<Tools>(${block("[", names, "]")})`;
  if (others.length > 0) {
    const lists = { resources: otherNames.slice(0, resources.length), prompts: otherNames.slice(resources.length) };
    const members = Object.entries(lists).map(([key, list]) => `  ${key}: ${block("[", list, "]", "  ")},\n`);
    registry = `/* @__PURE__ */ withResourcesAndPrompts(${registry}, {\n${members.join("")}})`;
  }
  const values = block("{", indexImports(listed), "}");
  const runtimeImports = [importLine("type { NeedsOf, Registry }", runtime), importLine(values, runtime)];
  const wrapperImports = [...imports]
    .sort(([left], [right]) => compareText(left, right))
    .map(([wrapper, list]) => importLine(block("{", list, "}"), withExtension(`./${wrapper}`, extension)));

  // The runtime's exports come first: under CommonJS, a tool file that extends `ToolError` needs them as it loads.
  // The library is named for projects like the one that `tsc --init` wrote until 5.8, whose target is ES2016.
  return `${header()}/// <reference lib="es2020" />

${bindingLines("export", exported)}
${[...runtimeImports, ...wrapperImports].join("")}
export ${block("{", names, "}")};

/** Any one of this project's tools. */
export type Tools =${names.map((name) => `\n  | typeof ${name}`).join("") || " never"};

/** Every tool, to be called by name. */
export const registry: Registry<Tools, NeedsOf<Tools>> = ${registry};
`;
}

function manifestFile(listed: ByKind<ListedTool>, selection: Selection): string {
  const opening = JSON.stringify({ formatVersion: FORMAT_VERSION, selection }, null, 2).slice(0, -"\n}".length);
  const lists = Object.entries(listed).map(([key, list]) => {
    const entries = list.map((tool) => tool.manifestEntry).join(",\n    ");
    return entries ? `,\n  "${key}": [\n    ${entries}\n  ]` : key === "tools" ? ',\n  "tools": []' : "";
  });
  return `${opening}${lists.join("")}\n}\n`;
}
