// Cuts out of the user's modules the declarations that a schema may need. Which of them run is decided as it is evaluated.
import { ts } from "ts-morph";
import type { Link, Unit } from "../../evaluate/job.js";
import { digest } from "../../files/digest.js";
import { hasTypeSyntax } from "../internals.js";
import { boundNames, outlineOf } from "../loading/outline.js";
import type { Binding, Bindings } from "./bindings.js";
import { requiredElement } from "./commonjs.js";
import { createRuleReader } from "./rules.js";
import { snippetOf } from "./snippet.js";
import { type Statements, statementsOf } from "./statements.js";

/** A unit whose code may still have types in it. */
export interface SourceUnit extends Unit {
  node: ts.Node;
  hasTypes: boolean;
  hasComments: boolean;
}

export interface Slice {
  link: Link;
  units: Map<string, SourceUnit>;
  /** The files that decide it, with the entry files of the packages that it uses. */
  files: Set<string>;
}

/** A package that is imported only for what it does is loaded if it may extend a schema library. */
const EXTENDS_LIBRARY = /zod|valibot|arktype|typebox/;

const accessors = (names: [string, string][]) =>
  names.map(([name, local]) => `get ${name}() { return ${local}; }, set ${name}(__value) { ${local} = __value; }`);

export function createSlicer(bindings: Bindings): (binding: Binding) => Slice {
  const units = new Map<string, SourceUnit>();
  const unread: (() => void)[] = [];
  const filesByLink = new WeakMap<Link, string[]>();
  const statementsByFile = new Map<ts.SourceFile, Statements>();
  const setups = new Map<ts.SourceFile, { units: string[]; files: string[] }>();

  function statementsIn(file: ts.SourceFile): Statements {
    if (!statementsByFile.has(file)) statementsByFile.set(file, statementsOf(file, bindings));
    return statementsByFile.get(file) as Statements;
  }

  function addUnit(id: string, node: ts.Node, fill: (unit: SourceUnit) => void): string {
    if (units.has(id)) return id;
    const file = node.getSourceFile().fileName;
    const unit = { file, code: "", links: {}, effects: [], rules: [], node, hasTypes: false, hasComments: false };
    units.set(id, unit);
    unread.push(() => fill(unit));
    return id;
  }

  function append(unit: SourceUnit, node: ts.Node, opening: string): void {
    const file = node.getSourceFile();
    const ruleFiles = new Set<string>();
    const ruleReader = createRuleReader(bindings, ({ fileName }) => ruleFiles.add(fileName));
    const { text, names, required, rules, hasComments } = snippetOf(node, ruleReader);
    unit.code += `${opening}${text};\n`;
    unit.rules.push(...rules);
    if (ruleFiles.size > 0) {
      // What a rule uses must be watched, even where the rule is left out of the code.
      const link = { members: {} };
      filesByLink.set(link, [...ruleFiles]);
      unit.links[`rules ${unit.code.length}`] = link;
    }
    unit.hasTypes ||= hasTypeSyntax(node);
    unit.hasComments ||= hasComments;
    for (const [name, members] of names) {
      const binding = bindings.local(file, name, "value");
      if (binding) unit.links[name] = linkTo(binding, members);
      else if (name === "exports") unit.links[name] = { unit: exportsUnit(file), name, setup: [] };
    }
    for (const specifier of required) {
      const link = commonJsLink(file, specifier, "*");
      if (link) unit.links[`require ${specifier}`] = link;
    }
  }

  const effectsOn = (file: ts.SourceFile, name: string) =>
    (statementsIn(file).effects.get(name) ?? []).map(({ statement, ...effect }) => ({
      unit: statementUnit(statement),
      name,
      ...effect,
    }));

  /** The `exports` of a CommonJS module are a variable like any other, which its statements change. */
  function exportsUnit(file: ts.SourceFile): string {
    return addUnit(`${file.fileName}#exports`, file, (unit) => {
      unit.code = `let exports = {}; __declare({ ${accessors([["exports", "exports"]])} });`;
      unit.effects = effectsOn(file, "exports");
    });
  }

  /** Undefined for a package, and for a module that is wrapped in a function, which can only be loaded whole. */
  function commonJsLink(from: ts.SourceFile, specifier: string, name: string, setup: string[] = []): Link | undefined {
    const file = bindings.commonJsAt(from, specifier);
    if (!file || !statementsIn(file).effects.has("exports")) return undefined;
    const { units, files } = setupOf(file);
    const link = {
      package: specifier,
      from: from.fileName,
      name,
      unit: exportsUnit(file),
      setup: [...setup, ...units],
    };
    filesByLink.set(link, files);
    return link;
  }

  function statementUnit(statement: ts.Statement): string {
    const file = statement.getSourceFile();
    const text = statement.getText();
    const same = file.statements.filter((one) => one.end - one.getStart() === text.length && one.getText() === text);
    return addUnit(`${file.fileName}#${digest(text)}${same.indexOf(statement)}`, statement, (unit) => {
      append(unit, statement, "");
      unit.code += "__declare({});";
    });
  }

  function declarationUnit({ file, name, nodes }: Extract<Binding, { kind: "local" }>): string {
    const [first = file] = nodes;
    const element = requiredElement(first, name);
    const names = ts.isVariableDeclaration(first) && !element ? boundNames(first.name) : [name];
    return addUnit(`${file.fileName}#${names}`, first, (unit) => {
      if (ts.isSourceFile(first)) {
        const value = `(${first.text})${name === "default" ? "" : `[${JSON.stringify(name)}]`}`;
        unit.code = `__declare({ ${JSON.stringify(name)}: ${value} });`;
        return;
      }
      for (const node of nodes) {
        const opening = name === "default" ? "let __default = " : ts.isVariableDeclaration(node) ? "let " : "";
        if (element)
          append(unit, (node as ts.VariableDeclaration).initializer as ts.Node, `let { ${element.getText()} } = `);
        else append(unit, ts.isExportAssignment(node) ? node.expression : node, opening);
      }
      unit.code += `__declare({ ${accessors(names.map((one) => [one, one === "default" ? "__default" : one]))} });`;
      unit.effects = names.flatMap((one) => effectsOn(file, one));
    });
  }

  /** What a module, and the modules that it imports for their effects, do to a schema library as they load. */
  function setupOf(file: ts.SourceFile): { units: string[]; files: string[] } {
    const known = setups.get(file);
    if (known) return known;
    const setup = { units: [] as string[], files: [file.fileName] };
    setups.set(file, setup);
    const statements = statementsIn(file);
    for (const specifier of statements.bareImports) {
      const target = bindings.imported({ from: file, specifier, name: "*" }, "value");
      if (target?.kind === "module") {
        setup.units.push(...setupOf(target.file).units);
        setup.files.push(...setupOf(target.file).files);
      } else if (EXTENDS_LIBRARY.test(specifier.text)) {
        const code = `require(${JSON.stringify(specifier.text)}); __declare({});`;
        setup.units.push(
          addUnit(`${file.fileName}#${specifier.text}`, specifier, (unit) => Object.assign(unit, { code })),
        );
      }
    }
    setup.units.push(...statements.setup.map(statementUnit));
    return setup;
  }

  function exportedNames(file: ts.SourceFile, seen = new Set([file])): string[] {
    const { exports, stars } = outlineOf(file);
    const targets = stars.map((specifier) => bindings.imported({ from: file, specifier, name: "*" }, "value"));
    const more = targets.flatMap((one) =>
      one?.kind === "module" && !seen.has(one.file) ? exportedNames(one.file, seen.add(one.file)) : [],
    );
    return [...exports.keys(), ...more];
  }

  function linkTo(binding: Binding, wanted?: Iterable<string>, open = new Set<ts.SourceFile>()): Link {
    const modules = [
      ...(binding.kind === "package" ? [] : [binding.file]),
      ...binding.hops.map(({ from }) => from).reverse(),
    ];
    const setup = [...new Set(modules.flatMap((file) => setupOf(file).units))];
    const files = modules.flatMap((file) => setupOf(file).files);
    let link: Link;
    if (binding.kind === "local") link = { unit: declarationUnit(binding), name: binding.name, setup };
    else if (binding.kind === "package") {
      const { specifier, from, name } = binding.hop;
      link = commonJsLink(from, specifier.text, name, setup) ?? {
        package: specifier.text,
        from: from.fileName,
        name,
        setup,
      };
      files.push(...(filesByLink.get(link) ?? []));
      if (binding.path) files.push(binding.path);
    } else {
      const names = open.has(binding.file) ? [] : [...(wanted ?? exportedNames(binding.file))];
      const members = names.flatMap((name) => {
        const found = bindings.exported(binding.file, name, "value");
        const hops = [...binding.hops, ...(found?.hops ?? [])];
        return found ? [[name, linkTo({ ...found, hops }, undefined, new Set(open).add(binding.file))] as const] : [];
      });
      link = { members: Object.fromEntries(members) };
    }
    filesByLink.set(link, files);
    return link;
  }

  return (binding) => {
    const link = linkTo(binding);
    for (let fill = unread.pop(); fill; fill = unread.pop()) fill();
    const slice: Slice = { link, units: new Map(), files: new Set() };
    const links = new Set([link]);
    const addUnitOf = (id: string): void => {
      if (slice.units.has(id)) return;
      const unit = units.get(id) as SourceUnit;
      slice.units.set(id, unit);
      for (const next of Object.values(unit.links)) links.add(next);
      for (const effect of unit.effects) addUnitOf(effect.unit);
    };
    for (const one of links) {
      for (const file of filesByLink.get(one) ?? []) slice.files.add(file);
      if ("members" in one) for (const next of Object.values(one.members)) links.add(next);
      else [...one.setup, ...(one.unit === undefined ? [] : [one.unit])].forEach(addUnitOf);
    }
    return slice;
  };
}
