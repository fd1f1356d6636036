// What the decorators of class-transformer say about a property: whether it is left out, or changed on its way.
import { ts } from "ts-morph";
import { finding, type Place } from "../../../diagnostics/finding.js";
import { intersected } from "../../compiler.js";
import type { Given } from "../../decorators/arguments.js";
import { onlyConverts } from "../../decorators/conversions.js";
import type { DecoratorCall } from "../../decorators/index.js";
import { madeFrom } from "../../internals.js";
import { ownerOf, unwrap } from "../../syntax.js";
import type { Session } from "../session.js";
import { asWritten } from "./built-classes.js";
import { decoratorsOn, isOff, isTrueKeyword, optionsIn, PLAIN_WRAPPER } from "./decorator-calls.js";

function callsOf({ reader }: Session, name: string, declarations: readonly ts.Node[]): DecoratorCall[] {
  return declarations
    .flatMap((one) => decoratorsOn(reader, one, "class-transformer"))
    .filter((one) => one.name === name);
}

/**
 * Whether a decorator holds in the direction being read. With both of the options, it holds in both.
 * It is undefined where an option that cannot be read decides.
 */
function holds({ direction }: Session, argument: Given | undefined): boolean | undefined {
  const options = optionsIn(argument);
  const [own, other] = direction === "output" ? ["toPlainOnly", "toClassOnly"] : ["toClassOnly", "toPlainOnly"];
  if (isTrueKeyword(options?.get(own)) || isOff(options?.get(other))) return true;
  return isOff(options?.get(own)) && isTrueKeyword(options?.get(other)) ? false : undefined;
}

/** A tool belongs to no group. Options that cannot be read may name one. */
function needsGroup({ args: [argument] }: DecoratorCall): boolean {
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
  const applies = (call: DecoratorCall) => holds(session, call.args[0]);
  const mayApply = (call: DecoratorCall) => applies(call) !== false;
  const isCertain = (call: DecoratorCall) => call.isCertain;
  function byClass(): DecoratorCall | undefined {
    if (exposes.filter(isCertain).some(applies)) return undefined;
    const written = declarations.map((one) => asWritten(session.reader, one));
    for (const one of classesWith(owner, name, written)) {
      if (callsOf(session, "Expose", [one]).some(isCertain)) return undefined;
      const [exclude] = callsOf(session, "Exclude", [one]);
      if (exclude) return exposes.find(mayApply) ?? exclude;
    }
    return undefined;
  }
  const excludes = callsOf(session, "Exclude", declarations).filter(mayApply);
  // The nearest `@Expose` wins, but one that may not apply cannot be relied on to.
  const deciding = exposes.slice(Math.max(exposes.findLastIndex(isCertain), 0));
  const cause = excludes.find(isCertain) ?? excludes[0] ?? deciding.find(needsGroup) ?? byClass();
  if (!cause) return undefined;
  const place = session.reader.placeOf(cause.decorator);
  if (!cause.isCertain || applies(cause) === undefined) {
    const message = `${cause.decorator.getText()} uses class-transformer's \`${cause.name}\` in a way that cannot be read, so \`${name}\` is hidden.`;
    session.reader.report(finding("type-left-out", { message, next: PLAIN_WRAPPER, ...place }));
  }
  return place;
}

const UNTRANSFORMED = {
  input: [
    "the function gets the value as the model sent it",
    "If the function relies on it, do the same there, or call `plainToInstance` on the argument.",
  ],
  output: ["the value is sent as it is", "If the transform is only for input, add `toClassOnly: true`."],
  hidden: [
    "the value, which it may mask, is not sent",
    "To send it, return a plain object that holds the value as the model may see it. If the transform is only for input, give it `toClassOnly: true` alone.",
  ],
} as const;

/** Whether a `@Transform` that runs on results may be there to hide some of the value. */
function isLikeMask({ args, callback }: DecoratorCall, options: Given | undefined, name: string): boolean {
  const known = optionsIn(options);
  const code = callback ?? (args[0] && unwrap(args[0].expression));
  return !(known && isOff(known.get("toPlainOnly")) && code && onlyConverts(code, name));
}

/** Reports each `@Transform` that would have run. Gives the place of one that may mask a result. */
export function reportTransforms(session: Session, name: string, declarations: readonly ts.Node[]): Place | undefined {
  const { direction, reader } = session;
  let mask: Place | undefined;
  for (const call of callsOf(session, "Transform", declarations)) {
    const options = call.args.find((one, index) => index === 1 || one?.isRest);
    if (holds(session, options) === false) continue;
    const mayMask = direction === "output" && isLikeMask(call, options, name);
    const place = reader.placeOf(call.decorator);
    if (mayMask) mask = place;
    const [effect, next] = UNTRANSFORMED[mayMask ? "hidden" : direction];
    const message = `The @Transform of \`${name}\` is not run, so ${effect}.`;
    reader.report(finding("type-left-out", { message, next, ...place }));
  }
  return mask;
}
