// The state of reading one schema, and the ways in which reading a part of it can go wrong.
import { ts } from "ts-morph";
import { type Finding, finding } from "../../diagnostics/finding.js";
import type { Direction, Schema } from "../../model/schema.js";
import type { DefaultTag } from "../comments/docs.js";
import { annotationOf, isReference, nameIn } from "../compiler.js";
import type { ToolReader } from "../reader.js";
import type { NamedType } from "./definitions.js";
import type { JudgeEntry } from "./libraries/judges.js";
import type { ClassImport } from "./string-classes.js";
import type { Site } from "./type-reader.js";
import { isDrizzleAdapter, unresolvedIn } from "./unresolved.js";

export interface Session {
  readonly reader: ToolReader;
  readonly direction: Direction;
  /** Every object, list and union met so far, in that order. Until `finish`, a `$ref` is an index here. */
  readonly definitions: NamedType[];
  readonly byKey: Map<string, NamedType>;
  /** The definitions being read, outermost first. */
  readonly open: NamedType[];
  /** Held back, because the part that they are about may yet be left out as a whole. */
  readonly warnings: Finding[];
  /** Checked once the types that they belong to are complete. */
  readonly defaults: { schema: Schema; tag: DefaultTag; lenient: boolean; path: string }[];
  /** The schemas of other libraries met so far, by the names that its schemas give them. */
  readonly judges: Map<string, JudgeEntry>;
  /** The names of the properties that a tag has hidden. */
  readonly hidden: Set<string>;
  /** The classes met so far that arrive as instances, each under the key that its schema names. */
  readonly classes: Map<string, ClassImport>;
  /** A union has lost a member, such as the `Date` of `Date | string`, that looks like another in JSON. */
  hasShadowedMembers?: true;
  /** The result that is being read has no written type. */
  isInferred?: boolean;
  fallbackOf?: Site["fallbackOf"];
  /** The types of each `{}` that only stands in for another value, and so has no fields to send. */
  readonly emptyTypes: Set<ts.Type>;
  /** The checker gave up on a part of that result. The caller finds out why. */
  hasErrorType?: true;
  /** Grows whenever reading does something for this tool besides giving a schema, such as reporting. */
  effects: number;
}

/** The field whose type is being read, which is where a finding points. */
export interface Spot {
  path: string;
  /** The nearest declaration that the user can edit. */
  at: ts.Node;
  /** Inside a written type, where an `any` is meant. */
  annotated: boolean;
}

export interface TypeProblem {
  spot: Spot;
  /** Completes a sentence that starts with the field's path. */
  says: string;
  next: string;
  /** Past a limit, which is an error even where the field is optional. */
  tooLarge?: true;
  /** No value has this type, so leaving it out loses nothing. */
  empty?: true;
}

/** A part that has no schema. The nearest optional property or union leaves it out; without one it is an error. */
export interface Unsupported {
  problems: TypeProblem[];
}

export type Conversion = Schema | Unsupported;

export const isUnsupported = (outcome: Conversion): outcome is Unsupported => "problems" in outcome;

export const isEmpty = (outcome: Conversion): boolean =>
  isUnsupported(outcome) && outcome.problems.some(({ empty }) => empty);

export const step = (spot: Spot, suffix: string): Spot => ({ ...spot, path: spot.path + suffix });

export const named = (path: string): string => (path === "" ? "The result" : `\`${path}\``);

export function about({ reader }: Session, { path, at }: Spot): Pick<Finding, "path" | "file" | "line" | "column"> {
  return { ...(path !== "" && { path }), ...reader.placeOf(at) };
}

/** A problem with `type`, where `is` completes "which is". */
export function problemWith({ reader }: Session, spot: Spot, type: ts.Type, is: string, next: string): TypeProblem {
  return { spot, says: `has the type \`${reader.checker.typeToString(type)}\`, which is ${is}`, next };
}

export const refuse = (problem: TypeProblem): Conversion => ({ problems: [problem] });

export function reportUnsupported(session: Session, { problems }: Unsupported): void {
  // Every member of a union may be refused, and the first reason is enough.
  const firsts = problems.filter(
    (one, index) => problems.findIndex(({ spot }) => spot.path === one.spot.path) === index,
  );
  for (const { spot, says, next, tooLarge } of firsts) {
    const facts = { message: `${named(spot.path)} ${says}.`, next, ...about(session, spot) };
    session.reader.report(finding(tooLarge ? "type-too-large" : "unsupported-type", facts));
  }
}

/** Does without the refused part at `spot`: an optional property, or the union member of this type. */
export function leaveOut(session: Session, unsupported: Unsupported, spot: Spot, member?: ts.Type): void {
  const [problem] = unsupported.problems;
  if (!problem || isEmpty(unsupported)) return;
  const subject = problem.spot.path === spot.path ? "it" : named(problem.spot.path);
  if (session.direction === "output") {
    const isWhole = member !== undefined || spot.path === "result";
    const effect = isWhole ? "cannot be sent, so a call that returns one fails" : "is not sent";
    const what = member
      ? `The \`${session.reader.checker.typeToString(member)}\` in ${named(spot.path)}`
      : named(spot.path);
    const message = `${what} ${effect}: ${subject} ${problem.says}.`;
    const next = problem.tooLarge
      ? problem.next
      : "Return plain data there: await a promise, and read a stream to its end.";
    session.warnings.push(finding("result-not-described", { message, next, ...about(session, spot) }));
    return;
  }
  const tooLarge = unsupported.problems.filter((one) => one.tooLarge);
  reportUnsupported(session, { problems: tooLarge });
  if (tooLarge.length > 0) return;
  const what = member
    ? `The member \`${session.reader.checker.typeToString(member)}\` of ${named(spot.path)}`
    : named(spot.path);
  const message = `${what} is not offered to the model: ${subject} ${problem.says}.`;
  session.warnings.push(finding("type-left-out", { message, next: problem.next, ...about(session, spot) }));
}

/** For a type on which the checker gave up without saying why. */
export function reportUnknown(session: Session, spot: Spot): void {
  if (session.isInferred) {
    session.hasErrorType = true;
    session.effects++;
    return;
  }
  const written = annotationOf(spot.at);
  const name = written && isReference(written) ? `, \`${nameIn(written).getText()}\`` : "";
  const message = `The compiler cannot work out the type of ${named(spot.path)}${name}: it is unresolved, circular, short of type arguments, or past the compiler's own limit on size.`;
  const next = "Run `tsc`, and fix what it says there.";
  session.reader.report(finding("unresolved-type", { message, next, ...about(session, spot) }));
}

/** Reports each unresolved name that the type at `node` depends on, and says whether there was one. */
export function reportUnresolved(session: Session, node: ts.Node, spot: Spot): boolean {
  const { reader } = session;
  // An argument's schema judges it whatever its type has become, so a project can do without Node's types.
  const matters = (name: ts.Node) =>
    session.direction === "input" ? reader.depth === "lean" || !isDrizzleAdapter(name) : !ts.isTypeQueryNode(name);
  const names = unresolvedIn(reader, node).filter(matters);
  for (const name of names) {
    const file = name.getSourceFile();
    const isOwn = !reader.isDependency(file);
    if (ts.isTypeQueryNode(name)) {
      const message = `${named(spot.path)} depends on \`${name.getText()}\`, but that variable has no type, so it is implicitly \`any\`.`;
      const next = "Write the variable's type, or `unknown` to accept any JSON.";
      reader.report(
        finding("implicit-any", { message, next, ...about(session, isOwn ? { ...spot, at: name } : spot) }),
      );
      continue;
    }
    const where = isOwn ? "" : ` in ${reader.pathOf(file)}`;
    const message = `${named(spot.path)} depends on \`${name.getText()}\`${where}, which cannot be resolved.`;
    const next = "Fix the name or its import, or install the package that declares it.";
    reader.report(
      finding("unresolved-type", { message, next, ...about(session, isOwn ? { ...spot, at: name } : spot) }),
    );
  }
  return names.length > 0;
}
