// Finds the calls of class-validator and class-transformer behind a decorator, through barrels and the user's wrappers.
import { ts } from "ts-morph";
import { remember } from "../../../templates/runtime/values.js";
import type { Barrels } from "../loading/barrels.js";
import { siblingSources } from "../loading/declaration-source.js";
import type { Host } from "../loading/host.js";
import { unwrap } from "../syntax.js";
import { argumentsOf, NO_SCOPE, type Scope, substituted } from "./arguments.js";
import { createNames, isName, type Names, type Trail } from "./names.js";
import { isDecoratorPackage, NEST } from "./packages.js";
import { createSearch, type Mention, type Search, scan } from "./search.js";
import { createSiblings, type Siblings } from "./siblings.js";
import { appliedBy, returnedBy } from "./wrappers.js";

export interface DecoratorCall extends Mention {
  /** False if it only stands somewhere in a wrapper that cannot be read, so that it may or may not apply. */
  isCertain: boolean;
  /** The decorator as it is written on the class. */
  decorator: ts.Decorator;
  /** For a `Transform` that is given the name of one of the user's functions, that function. */
  callback?: ts.Node | undefined;
}

export interface Expansion {
  calls: DecoratorCall[];
  /** All but the first are shared with other decorators and may be long, so work on one is worth remembering. */
  trails: Trail[];
  unresolved: Names["unresolved"];
}

export interface Decorators {
  expand(decorator: ts.Decorator): Expansion;
  /** Makes every reading depend on a trail's files, for when the loaded imports do not lead to them all. */
  watch(trail: Trail): void;
  siblings: Siblings;
}

/** Wrappers that nest deeper than this are not read, which also ends a cycle. */
const MAX_DEPTH = 20;

export function createDecorators(host: Host, barrels: Barrels): Decorators {
  const known = new Map<ts.Decorator, Expansion>();
  const watched = new Set<Trail>();
  const resolutions = new Map<ts.Node, ReturnType<Host["resolve"]>>();
  const sources = siblingSources(host);
  const resolve: Host["resolve"] = (specifier, from) =>
    remember(resolutions, specifier, () => sources.resolve(specifier, from));
  const newNames = () => createNames({ ...host, resolve }, barrels, sources.has);
  const searchOf = createSearch(newNames);
  return {
    expand: (decorator) => remember(known, decorator, () => expand(decorator, newNames(), searchOf)),
    siblings: createSiblings(host),
    watch(trail) {
      if (!watched.has(trail)) for (const file of trail.files) host.files.readFile(file.fileName);
      watched.add(trail);
    },
  };
}

function expand(decorator: ts.Decorator, names: Names, searchOf: (declaration: ts.Node) => Search): Expansion {
  const { resolve } = names;
  const calls: DecoratorCall[] = [];
  const trails = new Set([names.trail]);

  function codeBehind(node: ts.Node): ts.Node | undefined {
    const named = isName(node) ? resolve(node) : undefined;
    return named && "code" in named ? named.code : undefined;
  }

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
      const code = codeBehind(node);
      if (code) read(code, NO_SCOPE, depth + 1);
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
      const { args, isCertain } = argumentsOf(call, scope);
      const callback = named.name === "Transform" && args[0] ? codeBehind(unwrap(args[0].expression)) : undefined;
      calls.push({ from: named.from, name: named.name, args, isCertain, decorator, callback });
    } else if (named.from === NEST && named.name === "applyDecorators") {
      for (const one of call.arguments) read(unwrap(one), scope, depth + 1);
    } else {
      // Another package's function may combine the decorators that it is given. Its options hold none.
      for (const one of call.arguments.filter(mayHoldDecorators)) search(one, scope);
    }
  }

  function search(start: ts.Node, scope: Scope): void {
    const { mentions, declarations } = scan(start, scope, names);
    const searches = [...declarations].map(searchOf);
    for (const { trail } of searches) trails.add(trail);
    for (const mention of new Set([...mentions, ...searches.flatMap((one) => one.mentions)]))
      calls.push({ ...mention, isCertain: false, decorator });
  }

  read(unwrap(decorator.expression), NO_SCOPE, 0);
  return { calls, trails: [...trails], unresolved: names.unresolved };
}

const mayHoldDecorators = (node: ts.Node) =>
  ts.isCallExpression(node) || ts.isSpreadElement(node) || ts.isArrayLiteralExpression(node);
