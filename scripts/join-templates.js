// Prepares templates/ to be joined into few files: the runtime, one for each target, and one for what targets share.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { globSync } from "tinyglobby";
import { embedScripts } from "./embed-scripts.js";
import { parseTemplate, TemplateError } from "./parse-template.js";

const RUNTIME = "runtime.ts";
const SHARED = "targets-shared.ts";
const PUBLIC_SURFACE = "runtime/index.ts";

const isTarget = (path) => /^targets\/[^/]+$/.test(path);

/** The data that `src/emit/templates.ts` describes, for the templates in this folder. */
export function joinTemplates(folder) {
  const paths = globSync(["runtime/**/*.ts", "targets/**/*.ts"], { cwd: folder, ignore: "**/*.script.ts" }).sort();
  const modules = new Map(paths.map((path) => [path, parseTemplate(path, readFileSync(`${folder}/${path}`, "utf8"))]));
  for (const module of modules.values()) {
    const missing = needsOf(module).find((path) => !modules.has(path));
    if (missing) throw new TemplateError(module.path, `imports ${missing}, which is neither runtime nor target`);
  }
  const fileOf = assignFiles(modules);
  const placed = inLoadOrder(modules).filter(({ path }) => fileOf.has(path));
  const joined = placed.map((module) => {
    const neighbours = placed.filter(({ path }) => fileOf.get(path) === fileOf.get(module.path));
    return { ...linkModule(module, fileOf), neighbours, module };
  });
  refuseClashes(joined);
  return {
    publicNames: modules.get(PUBLIC_SURFACE).reexports.map(({ name, isType }) => ({ name, isType })),
    modules: joined.map(({ module, neighbours, repeated = [], ...linked }) => ({
      ...linked,
      names: linked.file === RUNTIME ? module.declarations.map(({ name }) => name) : [],
      body: embedScripts(`${folder}/${module.path}`, module.textWithout(repeated, unexported(module, neighbours))),
    })),
  };
}

const needsOf = ({ imports, reexports }) => [
  ...new Set([...imports, ...reexports].flatMap(({ from, isPackage }) => (isPackage ? [] : [from]))),
];

/** The output file of each module. One that no target reaches has none. */
function assignFiles(modules) {
  const fileOf = new Map(
    [...modules.keys()].filter((path) => path.startsWith("runtime/")).map((path) => [path, RUNTIME]),
  );
  for (const target of [...modules.keys()].filter(isTarget)) {
    const reached = new Set([target]);
    for (const path of reached) {
      fileOf.set(path, fileOf.has(path) ? SHARED : posix.basename(target));
      for (const need of needsOf(modules.get(path))) {
        if (need.startsWith("targets/") && !isTarget(need)) reached.add(need);
      }
    }
  }
  return fileOf;
}

/** Each module comes after those whose values it imports, as it would be loaded. A target's own module ends its file. */
function inLoadOrder(modules) {
  const [seen, ordered] = [new Set(), []];
  function visit(path) {
    if (seen.has(path)) return;
    seen.add(path);
    const { imports, reexports } = modules.get(path);
    for (const { from, isType, isPackage } of [...imports, ...reexports]) if (!isType && !isPackage) visit(from);
    ordered.push(modules.get(path));
  }
  for (const path of modules.keys()) visit(path);
  return ordered.sort((left, right) => isTarget(left.path) - isTarget(right.path));
}

/** Keeps the imports and re-exports that leave the module's output file. */
function linkModule(module, fileOf) {
  const { path } = module;
  const file = fileOf.get(path);
  function outward({ from, isPackage, name, local, isType }) {
    const source = isPackage ? from : `./${fileOf.get(from)}`;
    if (source !== `./${file}`) {
      if (file === RUNTIME) throw new TemplateError(path, `imports ${from}, but the runtime may import only itself`);
      return [{ from: source, name, local, isType }];
    }
    if (name !== local) throw new TemplateError(path, `must name ${name} plainly, as ${from} is joined with it`);
    return [];
  }
  const reexports = module.reexports.flatMap(outward);
  if (reexports.length > 0 && !isTarget(path)) {
    throw new TemplateError(
      path,
      `re-exports ${reexports[0].name} from another output file. Import it where it is used`,
    );
  }
  return { path, file, needs: needsOf(module), imports: module.imports.flatMap(outward), reexports };
}

/** A target's file exports only what its own module does. A name that nothing there uses stays exported, to compile. */
function unexported({ path }, neighbours) {
  const target = neighbours.find((neighbour) => isTarget(neighbour.path));
  if (!target || target.path === path) return [];
  const used = neighbours.flatMap(({ imports }) => imports.filter(({ from }) => from === path).map(({ name }) => name));
  return used.filter((name) => !target.reexports.some((reexport) => reexport.name === name));
}

/** Modules of the runtime may declare a global in the same words. Each later one drops it, and so needs the first. */
function refuseClashes(joined) {
  const owners = new Map();
  const clashes = [];
  for (const one of joined) {
    const { path, file, imports, module } = one;
    const imported = imports.map(({ from, name, local }) => ({ name: local, meaning: `${name} from ${from}` }));
    const declared = module.declarations.map(({ name, ambient }) => ({
      name,
      meaning: (file === RUNTIME && ambient) || path,
    }));
    for (const { name, meaning } of [...imported, ...declared]) {
      const owner = owners.get(`${file} ${name}`) ?? { path, meaning };
      owners.set(`${file} ${name}`, owner);
      if (owner.meaning !== meaning)
        clashes.push(`  ${name}, in ${owner.path} and ${path}, which are joined into ${file}`);
      else if (owner.path !== path) {
        one.repeated = [...(one.repeated ?? []), name];
        if (file === RUNTIME) one.needs.push(owner.path);
      }
    }
  }
  if (clashes.length > 0) {
    throw new Error(`These top-level names clash in templates/. Rename one of each pair.\n${clashes.join("\n")}`);
  }
}
