// What the decorators of class-validator say about a property, as if its comment said it.
import { ts } from "ts-morph";
import { finding } from "../../../diagnostics/finding.js";
import type { ConstraintTag, Docs } from "../../comments/docs.js";
import { readPattern } from "../../comments/pattern.js";
import { has, typeArgumentsOf, unionMembers } from "../../compiler.js";
import type { Given } from "../../decorators/arguments.js";
import { isErrorType } from "../../internals.js";
import type { Reader } from "../../reader.js";
import { someNode } from "../../syntax.js";
import { docsAt, presentMembers } from "../alternatives.js";
import { escapePattern } from "../patterns.js";
import type { Session } from "../session.js";
import { elementsOf } from "../trace/parts.js";
import type { Traced } from "../trace/traced.js";
import { checkerAt, mustResolve, typeAt } from "./built-classes.js";
import {
  argumentNodes,
  decoratorsOn,
  isOff,
  isTrueKeyword,
  type LoadedCall,
  optionsIn,
  PLAIN_WRAPPER,
} from "./decorator-calls.js";

type Keyword = ConstraintTag["keyword"];
type Rule = [Keyword, ConstraintTag["value"]];

/** The keyword that each of its arguments gives a value to. */
const BOUNDS: Record<string, Keyword[]> = {
  Min: ["minimum"],
  Max: ["maximum"],
  IsDivisibleBy: ["multipleOf"],
  MinLength: ["minLength"],
  MaxLength: ["maxLength"],
  Length: ["minLength", "maxLength"],
  ArrayMinSize: ["minItems"],
  ArrayMaxSize: ["maxItems"],
};

const FIXED: Record<string, Rule> = {
  IsInt: ["integer", true],
  IsPositive: ["exclusiveMinimum", 0],
  IsNegative: ["exclusiveMaximum", 0],
  IsEmail: ["format", "email"],
  IsUrl: ["format", "url"],
  IsNotEmpty: ["minLength", 1],
  ArrayNotEmpty: ["minItems", 1],
  ArrayUnique: ["uniqueItems", true],
};

/** These ask for no more than the property's type does. */
const SAID_BY_TYPE = /^(?:Allow|IsArray|IsBoolean|IsDate|IsDefined|IsObject|IsOptional|IsString|ValidateNested)$/;

/** A day, with or without a time. `@format date-time` would refuse a day, and take a leap second or a small `t`. */
const ISO_DATE = String.raw`^\d{4}-(0[1-9]|1[0-2])-(0[1-9]|[12]\d|3[01])(T([01]\d|2[0-3]):[0-5]\d(:[0-5]\d(\.\d+)?)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)?)?$`;

/** Past this, JavaScript writes the smallest steps with an exponent, on which class-validator's count fails. */
const MAX_DECIMAL_PLACES = 6;

/** Whether an argument is an object of no other options than these, and those that only word a message. */
function hasOnly(argument: Given | undefined, ...allowed: string[]): boolean {
  const options = optionsIn(argument);
  return !!options && [...options.keys()].every((key) => ["message", "context", ...allowed].includes(key));
}

const isForEach = (argument: Given | undefined) => isTrueKeyword(argument?.options?.get("each"));

/** The arguments that decide what is valid. An option such as `groups` stays among them, since it changes when. */
function decisiveArguments(args: readonly (Given | undefined)[]): (Given | undefined)[] {
  const isIdle = (one: Given) => hasOnly(one, "each") && (isForEach(one) || isOff(one.options?.get("each")));
  const given = args.filter((one) => !one || !isIdle(one));
  return given.slice(0, given.findLastIndex(Boolean) + 1);
}

/** These options of `@IsNumber` allow only what JSON cannot hold. */
const NON_FINITE = ["allowNaN", "allowInfinity"];

/** Whether a literal is assignable to a type. It compares values, as a checker cannot compare types of two programs. */
const takes = (type: ts.Type, literal: ts.Type) =>
  literal.isLiteral() &&
  unionMembers(type).some((one) =>
    one.isLiteral()
      ? one.value === literal.value
      : has(one, literal.isStringLiteral() ? ts.TypeFlags.String : ts.TypeFlags.Number),
  );

/** For `@IsEnum` and `@IsIn`, on a value whose type has these members. */
function choiceRules(
  reader: Reader,
  name: string,
  list: ts.Expression,
  members: readonly ts.Type[],
): Rule[] | undefined {
  const checker = checkerAt(reader, list);
  const type = checker.getTypeAtLocation(list);
  let values: readonly ts.Type[] | undefined;
  if (ts.isArrayLiteralExpression(list)) values = list.elements.map((one) => checker.getTypeAtLocation(one));
  else if (name === "IsEnum") values = type.getProperties().map((one) => checker.getTypeOfSymbol(one));
  else if (checker.isTupleType(type)) values = typeArgumentsOf(checker, type);
  const allowed = values ?? [type.getNumberIndexType() ?? checker.getNeverType()];
  const isListed = (one: ts.Type) =>
    has(one, ts.TypeFlags.Unit) &&
    allowed.some((value) => (checker === reader.checker ? checker.isTypeAssignableTo(one, value) : takes(value, one)));
  if (members.every(isListed)) return [];
  if (!members.every((one) => has(one, ts.TypeFlags.String))) return undefined;
  if (!values?.length || !values.every((one) => one.isStringLiteral())) return undefined;
  return [["pattern", `^(?:${values.map(({ value }) => escapePattern(value)).join("|")})$`]];
}

/** `@format uuid` alone takes any version and variant, and a `urn:uuid:` before them. */
function uuidRules(reader: Reader, given: ts.Expression | undefined): Rule[] | undefined {
  const type = given && typeAt(reader, given);
  const version = type ? type.isLiteral() && `${type.value}` : "all";
  if (!version || !/^(?:[1-8]|all)$/.test(version)) return undefined;
  return [
    ["format", "uuid"],
    ["pattern", `^.{8}-.{4}-${version === "all" ? "[1-8]" : version}.{3}-[89abAB]`],
  ];
}

function numberRules(reader: Reader, given: Given | undefined): Rule[] | undefined {
  if (!hasOnly(given, "maxDecimalPlaces", ...NON_FINITE)) return undefined;
  const option = optionsIn(given)?.get("maxDecimalPlaces");
  if (!option) return [];
  const places = typeAt(reader, option);
  if (!places.isNumberLiteral() || places.value > MAX_DECIMAL_PLACES) return undefined;
  const step = Number(`1e-${places.value}`);
  return step > 0 ? [["multipleOf", step]] : undefined;
}

/** The constraints that accept no value of these `members` that a validator refuses, or undefined if none can. */
function rulesFor(
  reader: Reader,
  name: string,
  given: (Given | undefined)[],
  members: readonly ts.Type[],
): Rule[] | undefined {
  const first = given[0]?.expression;
  const isText = members.some((one) => has(one, ts.TypeFlags.StringLike));
  if (SAID_BY_TYPE.test(name)) return given.every((one) => hasOnly(one, "each")) ? [] : undefined;
  if (name === "IsEnum" || name === "IsIn") return first && choiceRules(reader, name, first, members);
  if (name === "IsUUID") return given.length <= 1 ? uuidRules(reader, first) : undefined;
  if (name === "IsNumber") return given.length <= 1 ? numberRules(reader, given[0]) : undefined;
  if (name === "IsDateString" || name === "IsISO8601") {
    if (!given.every((one) => hasOnly(one, "strictSeparator"))) return undefined;
    if (isText) return [["pattern", ISO_DATE]];
    return members.every((one) => one.getSymbol()?.name === "Date") ? [] : undefined;
  }
  if (name === "Matches") {
    const pattern = given.length === 1 && first && ts.isRegularExpressionLiteral(first) && first.getText();
    const source = pattern && /\/u?$/.test(pattern) && readPattern(pattern.replace(/^\/|\/u?$/g, ""));
    return typeof source === "string" ? [["pattern", source]] : undefined;
  }
  if (name === "IsNotEmpty" && !isText) return given.length === 0 ? [] : undefined;
  if (Object.hasOwn(FIXED, name)) return given.length === 0 ? [FIXED[name] as Rule] : undefined;
  const keywords = Object.hasOwn(BOUNDS, name) ? BOUNDS[name] : undefined;
  const limits = given.map((one) => (one ? typeAt(reader, one.expression) : reader.checker.getUndefinedType()));
  if (!keywords || limits.length > keywords.length || !limits.every((one) => one.isNumberLiteral())) return undefined;
  return limits.map(({ value }, index) => [keywords[index] as Keyword, value]);
}

/** A property's constraints cannot reach its items, so a validator of each item must be repeated on their alias. */
function itemsHave(session: Session, list: Traced, rules: Rule[]): boolean {
  const { reader } = session;
  const present = (traced: Traced) =>
    presentMembers(session, traced).filter(({ type }) => !has(type, ts.TypeFlags.Null));
  const lists = present(list);
  if (!lists.every(({ type }) => reader.checker.isArrayType(type))) return false;
  const items = lists.flatMap((one) => elementsOf(reader, one)).flatMap(present);
  return items.every(({ notes }) => {
    const tags = notes.flatMap(({ declaration }) => docsAt(session, declaration)?.constraints ?? []);
    return rules.every(([keyword, value]) => tags.some((tag) => tag.keyword === keyword && tag.value === value));
  });
}

const REPLACE_PROPERTY =
  'Give the tool a type that replaces the property, such as `Omit<Dto, "key"> & { key: string }`, and check it with tags or in the function.';

/** `ofItems` are the constraints that each item lacks. */
function nextStep(name: string, ofItems: Rule[] | undefined): string {
  if (name === "IsEnum" || name === "IsIn") return "Make its type a union of the listed values, or of some of them.";
  const tags = ofItems?.map(([keyword, value]) => (value === true ? `@${keyword}` : `@${keyword} ${value}`));
  return tags
    ? `Keep the decorator, and make it an array of a type alias that has the comment \`/** ${tags.join(" ")} */\`.`
    : REPLACE_PROPERTY;
}

export const hasIsOptional = ({ reader }: Session, declaration: ts.Node): boolean =>
  decoratorsOn(reader, declaration, "class-validator").some(
    ({ name, isCertain }) => isCertain && name === "IsOptional",
  );

/** Reports a validator in a wrapper that cannot be read, unless it asks for no more than the type does. */
function reportUnread({ reader }: Session, { name, args, isCertain, decorator }: LoadedCall): void {
  // Options that cannot be read can only make such a check apply less often.
  if (SAID_BY_TYPE.test(name) || (name === "IsNumber" && hasOnly(args[0], ...NON_FINITE))) return;
  const mayBeLoadedLater = isCertain && reader.depth !== "whole";
  const message = `${decorator.getText()} uses class-validator's \`${name}\` in a way that cannot be read, so a tool would run without this check.`;
  const next = name === "registerDecorator" ? REPLACE_PROPERTY : PLAIN_WRAPPER;
  reader.report(
    finding(mayBeLoadedLater ? "unresolved-type" : "unsupported-type", { message, next, ...reader.placeOf(decorator) }),
  );
}

/** A validator that no constraint can stand for is an error in an argument, as the call would go unchecked. */
export function docsFromDecorators(session: Session, declaration: ts.Node, value: Traced): Docs[] {
  const { reader, direction } = session;
  const { checker } = reader;
  if (direction === "output") return [];
  return decoratorsOn(reader, declaration, "class-validator").flatMap((call): Docs[] => {
    const { name, args, decorator } = call;
    if (!call.isCertain || !call.isLoaded) {
      reportUnread(session, call);
      return [];
    }
    const place = reader.placeOf(decorator);
    const members = unionMembers(checker.getNonNullableType(checker.getTypeAtLocation(declaration)));
    // On anything but a collection, `each` judges the value itself.
    const isOfItems = args.some(isForEach) && members.some((one) => has(one, ts.TypeFlags.Object));
    const itemsOf = (one: ts.Type) => (checker.isArrayType(one) ? unionMembers(one.getNumberIndexType() ?? one) : one);
    const rules = rulesFor(reader, name, decisiveArguments(args), isOfItems ? members.flatMap(itemsOf) : members);
    if (rules && !isOfItems) {
      const constraints = rules.map(([keyword, value]) => ({ keyword, value, place }) as ConstraintTag);
      return [{ constraints, lenient: false }];
    }
    if (rules && (rules.length === 0 || itemsHave(session, value, rules))) return [];
    // An imported constant is loaded only once something reports that it is missing.
    const isMissing = (node: ts.Node) =>
      ts.isIdentifier(node) && mustResolve(reader, node) && isErrorType(typeAt(reader, node));
    const code = argumentNodes(call).some((one) => someNode(one, isMissing)) ? "unresolved-type" : "unsupported-type";
    const written = decorator.getText();
    const subject = written.includes(`${name}(`) ? written : `The @${name} in ${written}`;
    const message = `${subject} cannot be written as a constraint, so a tool would run without this check.`;
    reader.report(finding(code, { message, next: nextStep(name, rules), ...place }));
    return [];
  });
}
