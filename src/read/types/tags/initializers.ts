// An argument arrives as a plain object, so its class's initializers never run and a default must stand in for each.
import { ts } from "ts-morph";
import { finding } from "../../../diagnostics/finding.js";
import type { Json } from "../../../model/schema.js";
import { constantJson } from "../../arguments/constants.js";
import type { Docs } from "../../comments/docs.js";
import { intersected } from "../../compiler.js";
import type { Session } from "../session.js";
import { asWritten, mustResolve, programAt } from "./built-classes.js";
import { type FirstValue, firstValueOf } from "./constructors.js";

const isProperty = (node: ts.Node) => ts.isPropertyDeclaration(node) || ts.isParameter(node);

/** Only an instance has it. `Partial<Dto>` describes an update, in which a missing property must stay missing. */
export function initializerOf(
  { reader }: Session,
  owner: ts.Type,
  { name, declarations }: ts.Symbol,
): FirstValue | undefined {
  const instance = intersected(owner).find(
    (part) => part.getSymbol()?.declarations?.some(ts.isClassLike) && part.getProperty(name),
  );
  const declaration = declarations?.map((one) => asWritten(reader, one)).find(isProperty);
  if (!instance || !declaration) return undefined;
  const file = declaration.getSourceFile();
  const isBuilt = file.isDeclarationFile && !reader.isDependency(file);
  const namesakes = isBuilt ? reader.decorators.siblings.candidatesOf(declaration).filter(isProperty) : [];
  if (namesakes.length === 0) return firstValueOf(reader, instance, name, declaration);
  const value = namesakes.map((one) => firstValueOf(reader, instance, name, one)).find(Boolean);
  return value && { ...value, isCertain: false, isOfNamesake: true };
}

export function constantOf({ reader }: Session, { expression, isCertain }: FirstValue): Json | undefined {
  if (!isCertain) return undefined;
  const program = programAt(reader, expression);
  if (program === reader.program) return constantJson(expression, reader);
  // A sibling's constant may be changed in its own files as well as in the project's.
  const filesMentioning = (word: string) => [
    ...reader.filesMentioning(word),
    ...reader.decorators.siblings.filesMentioning(expression.getSourceFile(), word),
    ...program.getSourceFiles().filter((file) => !file.isDeclarationFile && file.text.includes(word)),
  ];
  const report = mustResolve(reader, expression) ? reader.report : () => {};
  return constantJson(expression, { ...reader, program, checker: program.getTypeChecker(), filesMentioning, report });
}

/** Why a first value gives no default, and the way to one. */
function obstacleTo(name: string, { isCertain, isOfNamesake }: FirstValue): [cause: string, cure: string] {
  if (isOfNamesake)
    return [`\`${name}\` was bundled from one of several classes with one name`, "Give the classes different names,"];
  return isCertain
    ? [`The initializer of \`${name}\` is not a constant`, "Make it a constant, add a @default,"]
    : [`What \`${name}\` starts as depends on a constructor or a base class`, "Add a @default,"];
}

/** The default that an initializer gives. One that is computed is reported, unless `others` supply the value. */
export function docsFromInitializer(session: Session, name: string, initializer: FirstValue, others: Docs[]): Docs[] {
  const { reader } = session;
  const [value, place] = [constantOf(session, initializer), reader.placeOf(initializer.expression)];
  // Without `strictNullChecks`, any property may start as `null`, though its schema refuses that.
  if (value !== undefined)
    return [{ default: { readings: [value], apply: true, place }, constraints: [], lenient: value === null }];
  if (ts.isFunctionLike(initializer.expression) || others.some((docs) => docs.default?.apply || docs.injected))
    return [];
  const [cause, cure] = obstacleTo(name, initializer);
  const message = `${cause}, so the function gets \`undefined\` when a call leaves it out.`;
  const next = `${cure} or work the value out in the function.`;
  reader.report(finding("type-left-out", { message, next, ...place }));
  return [];
}
