// What the decorators of class-transformer say about a property: whether it is left out, or changed on its way.
import { ts } from "ts-morph";
import { finding, type Place } from "../../../diagnostics/finding.js";
import { intersected } from "../../compiler.js";
import { madeFrom } from "../../internals.js";
import { ownerOf } from "../../syntax.js";
import type { Session } from "../session.js";
import { decoratorsOn, isTrueKeyword, optionsIn } from "./decorator-calls.js";

function callsOf({ reader }: Session, name: string, declarations: readonly ts.Node[]): ts.CallExpression[] {
  const all = declarations.flatMap((one) => decoratorsOn(reader.checker, one, "class-transformer"));
  return all.flatMap((one) => (one.name === name ? one.call : []));
}

/** Whether a decorator holds in the direction being read. With both of the options, it holds in both. */
function holds({ direction }: Session, argument: ts.Expression | undefined): boolean {
  const options = optionsIn(argument);
  const [own, other] = direction === "output" ? ["toPlainOnly", "toClassOnly"] : ["toClassOnly", "toPlainOnly"];
  return isTrueKeyword(options?.get(own)) || !isTrueKeyword(options?.get(other));
}

/** A tool belongs to no group. Options that cannot be read may name one. */
function needsGroup({ arguments: [argument] }: ts.CallExpression): boolean {
  const options = optionsIn(argument);
  const groups = options?.get("groups");
  return !options || (!!groups && !(ts.isArrayLiteralExpression(groups) && groups.elements.length === 0));
}

/** The classes that an object has this property from, nearest first: its own, its bases, and those it is mapped from. */
function classesWith(owner: ts.Type | undefined, name: string, declarations: readonly ts.Node[]): ts.Node[] {
  const types = new Set(owner && [owner]);
  const classes: ts.Node[] = [];
  for (const type of types) {
    const symbol = type.getProperty(name);
    if (!symbol) continue;
    classes.push(...(type.getSymbol()?.declarations?.filter(ts.isClassLike) ?? []));
    const bases = ((type as ts.TypeReference).target ?? type).getBaseTypes() ?? [];
    for (const next of [...intersected(type), ...bases, ...madeFrom(symbol).types]) types.add(next);
  }
  const declaring = declarations.map(ownerOf).filter(ts.isClassLike);
  return [...classes, ...declaring.reverse()];
}

/**
 * Where the decorator stands that leaves a property out, if one does. `declarations` are its own and those in its bases,
 * farthest first. An `@Exclude()` on a class also holds for what a subclass inherits from it, which is stricter than
 * class-transformer, so that extending a view cannot reveal what the view hides.
 */
export function exclusionOf(
  session: Session,
  owner: ts.Type | undefined,
  name: string,
  declarations: readonly ts.Node[],
): Place | undefined {
  const exposes = callsOf(session, "Expose", declarations);
  function byClass(): ts.CallExpression | undefined {
    if (exposes.some((call) => holds(session, call.arguments[0]))) return undefined;
    for (const one of classesWith(owner, name, declarations)) {
      if (callsOf(session, "Expose", [one]).length > 0) return undefined;
      const [exclude] = callsOf(session, "Exclude", [one]);
      if (exclude) return exclude;
    }
    return undefined;
  }
  const cause =
    callsOf(session, "Exclude", declarations).find((call) => holds(session, call.arguments[0])) ??
    exposes.slice(-1).find(needsGroup) ??
    byClass();
  return cause && session.reader.placeOf(cause.parent);
}

const UNTRANSFORMED = {
  input: [
    "the function gets the value as the model sent it",
    "If the function relies on it, do the same there, or call `plainToInstance` on the argument.",
  ],
  output: [
    "the value is sent as it is",
    "If it masks the value, add `toPlainOnly: true`. Otherwise add `toClassOnly: true`.",
  ],
  hidden: [
    "the value, which it may mask, is not sent",
    "To send it, return a plain object that holds the value as the model may see it.",
  ],
} as const;

/** Reports each `@Transform` that would have run. Gives the place of one that is only for results, and so may be a mask. */
export function reportTransforms(session: Session, name: string, declarations: readonly ts.Node[]): Place | undefined {
  const { direction, reader } = session;
  let mask: Place | undefined;
  for (const {
    arguments: [, options],
    parent,
  } of callsOf(session, "Transform", declarations)) {
    if (!holds(session, options)) continue;
    const [place, mayMask] = [
      reader.placeOf(parent),
      direction === "output" && isTrueKeyword(optionsIn(options)?.get("toPlainOnly")),
    ];
    if (mayMask) mask = place;
    const [effect, next] = UNTRANSFORMED[mayMask ? "hidden" : direction];
    const message = `The @Transform of \`${name}\` is not run, so ${effect}.`;
    reader.report(finding("type-left-out", { message, next, ...place }));
  }
  return mask;
}
