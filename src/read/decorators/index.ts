// Finds the calls of class-validator and class-transformer behind a decorator, through barrels and the user's wrappers.
import { ts } from "ts-morph";
import { remember } from "../../../templates/runtime/values.js";
import type { Barrels } from "../loading/barrels.js";
import type { Host } from "../loading/host.js";
import { rootName, unwrap } from "../syntax.js";
import { createNames, isName, type Names } from "./names.js";
import { type DecoratorPackage, isDecoratorPackage, NEST, packageExporting } from "./packages.js";
import { appliedBy, argumentsOf, returnedBy, type Scope, substituted } from "./wrappers.js";

export interface DecoratorCall {
  from: DecoratorPackage;
  /** Its name in the package, whatever it is imported as. */
  name: string;
  /** Where they are not known, this is one expression that cannot be read as options. */
  args: readonly ts.Expression[];
  /** False if it only stands somewhere in a wrapper that cannot be read, so that it may or may not apply. */
  isCertain: boolean;
  /** The decorator as it is written on the class. */
  decorator: ts.Decorator;
}

export interface Expansion extends Pick<Names, "imports" | "files"> {
  calls: DecoratorCall[];
}

export interface Decorators {
  expand(decorator: ts.Decorator): Expansion;
  /** Makes every reading depend on a file that no loaded import leads to. */
  watch(file: ts.SourceFile): void;
}

/** Wrappers that nest deeper than this are not read, which also ends a cycle. */
const MAX_DEPTH = 20;

const NO_SCOPE: Scope = new Map();

export function createDecorators(host: Host, barrels: Barrels): Decorators {
  const known = new Map<ts.Decorator, Expansion>();
  return {
    expand: (decorator) => remember(known, decorator, () => expand(decorator, createNames(host, barrels))),
    watch: (file) => void host.files.readFile(file.fileName),
  };
}

function expand(decorator: ts.Decorator, { resolve, imports, files }: Names): Expansion {
  const calls: DecoratorCall[] = [];
  const searched = new Set<ts.Node>();

  /** `node` gives a decorator. */
  function read(node: ts.Node, scope: Scope, depth: number): void {
    const applied = appliedBy(node);
    if (depth > MAX_DEPTH) search(node, scope);
    else if (applied) for (const one of applied) read(unwrap(one), scope, depth + 1);
    else if (ts.isCallExpression(node)) readCall(node, unwrap(node.expression), scope, depth);
    else if (ts.isIdentifier(node) && scope.has(node.text)) {
      const passed = substituted({ expression: node, scope });
      if (passed) read(unwrap(passed.expression), passed.scope, depth + 1);
    } else if (isName(node)) {
      const named = resolve(node);
      if (named && "code" in named) read(named.code, NO_SCOPE, depth + 1);
    } else search(node, scope);
  }

  /** `callee` is what the call's own callee has been found to stand for. */
  function readCall(call: ts.CallExpression, callee: ts.Node, scope: Scope, depth: number): void {
    const given = call.arguments.map((expression) => ({ expression, scope }));
    const isParameter = callee === unwrap(call.expression) && scope.has(callee.getText());
    const named = isName(callee) && !isParameter ? resolve(callee) : undefined;
    const returned = returnedBy(callee, given);
    if (returned) read(unwrap(returned.expression), returned.scope, depth + 1);
    else if (!named || depth > MAX_DEPTH) search(call, scope);
    else if ("code" in named) readCall(call, named.code, scope, depth + 1);
    else if (isDecoratorPackage(named.from)) {
      calls.push({ from: named.from, name: named.name, ...argumentsOf(given), decorator });
    } else if (named.from === NEST && named.name === "applyDecorators") {
      for (const one of call.arguments) read(unwrap(one), scope, depth + 1);
    } else {
      // Another package's function may combine the decorators that it is given. Its options hold none.
      for (const one of call.arguments.filter(mayHoldDecorators)) search(one, scope);
    }
  }

  /** Finds each decorator that this code names, itself or through the user's functions and variables. */
  function search(start: ts.Node, scope: Scope): void {
    const pending = [start];
    for (const node of pending) {
      // The decorators in a class are on that class.
      if (searched.has(node) || ts.isClassLike(node) || ts.isTypeNode(node)) continue;
      if (scope.size === 0) searched.add(node);
      if (!isName(node)) {
        const { name } = node as ts.NamedDeclaration;
        const isLabel = (child: ts.Node) => child === name && !ts.isShorthandPropertyAssignment(node);
        ts.forEachChild(node, (child) => void (isLabel(child) || pending.push(child)));
        continue;
      }
      const root = rootName(node) ?? "";
      const passed = scope.get(root);
      if (passed) search(passed.expression, passed.scope);
      const named = scope.has(root) ? undefined : resolve(node);
      if (!named) continue;
      if ("code" in named) search(named.code, NO_SCOPE);
      else if (isDecoratorPackage(named.from) && packageExporting(named.name) === named.from) {
        const { parent } = node;
        const args = ts.isCallExpression(parent) && parent.expression === node ? parent.arguments : [node];
        calls.push({ from: named.from, name: named.name, args, isCertain: false, decorator });
      }
    }
  }

  read(unwrap(decorator.expression), NO_SCOPE, 0);
  return { calls, imports, files };
}

const mayHoldDecorators = (node: ts.Node) =>
  ts.isCallExpression(node) || ts.isSpreadElement(node) || ts.isArrayLiteralExpression(node);
