// An argument arrives as a plain object, so its class's initializers never run and a default must stand in for each.
import { ts } from "ts-morph";
import { finding } from "../../../diagnostics/finding.js";
import { constantJson } from "../../arguments/constants.js";
import type { Docs } from "../../comments/docs.js";
import { intersected } from "../../compiler.js";
import { unwrap } from "../../syntax.js";
import type { Session } from "../session.js";

/** Only an instance has it. `Partial<Dto>` describes an update, in which a missing property must stay missing. */
export function initializerOf(owner: ts.Type, { name, declarations }: ts.Symbol): ts.Expression | undefined {
  const initializer = declarations?.find(ts.isPropertyDeclaration)?.initializer;
  if (!initializer || unwrap(initializer).getText() === "undefined") return undefined;
  const isInstance = intersected(owner).some(
    (part) => part.getSymbol()?.declarations?.some(ts.isClassLike) && part.getProperty(name),
  );
  return isInstance ? initializer : undefined;
}

/** The default that an initializer gives. One that is computed is reported, unless `others` supply the value. */
export function docsFromInitializer(
  { reader }: Session,
  name: string,
  initializer: ts.Expression,
  others: Docs[],
): Docs[] {
  const [value, place] = [constantJson(initializer, reader), reader.placeOf(initializer)];
  // Without `strictNullChecks`, any property may start as `null`, though its schema refuses that.
  if (value !== undefined)
    return [{ default: { readings: [value], apply: true, place }, constraints: [], lenient: value === null }];
  if (ts.isFunctionLike(initializer) || others.some((docs) => docs.default?.apply || docs.injected)) return [];
  const message = `The initializer of \`${name}\` is not a constant, so the function gets \`undefined\` when a call leaves it out.`;
  const next = "Make it a constant, add a @default, or work the value out in the function.";
  reader.report(finding("type-left-out", { message, next, ...place }));
  return [];
}
