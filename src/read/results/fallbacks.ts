// To the checker, `user ?? {}` is just `{}`, which would send the whole user unpruned. This finds the types that such
// an empty object stands beside.
import { ts } from "ts-morph";
import { remember } from "../../../templates/runtime/values.js";
import { addTo } from "../../model/multimap.js";
import { has, mappedFrom, symbolAt, unionMembers } from "../compiler.js";
import { instantiate } from "../internals.js";
import type { Reader } from "../reader.js";
import { unwrap } from "../syntax.js";
import type { Fallback } from "../types/type-reader.js";
import { choiceOf, typesOf } from "./choices.js";
import { mayBeFilled } from "./fills.js";
import { walkInferred } from "./walk.js";

/** The `{}` in the code that has this type, perhaps frozen. */
function emptyLiteralOf(checker: ts.TypeChecker, type: ts.Type): ts.Node | undefined {
  if (!has(type, ts.TypeFlags.Object) || type.getProperties().length > 0) return undefined;
  const node = (mappedFrom(checker, type) ?? type).getSymbol()?.valueDeclaration;
  return node && ts.isObjectLiteralExpression(node) && node.properties.length === 0 ? node : undefined;
}

/** One possible value of a choice. */
interface Option {
  node: ts.Node;
  type: ts.Type;
  /** The `{}` that it is, if it is one. */
  literal: ts.Node | undefined;
}

/** As `{ ...out, total }` does, whose type lacks whatever `out` holds. */
function spreadsEmpty(checker: ts.TypeChecker, type: ts.Type): boolean {
  const node = type.getSymbol()?.valueDeclaration;
  if (!node || !ts.isObjectLiteralExpression(node) || type.getProperties().length === 0) return false;
  return node.properties.some(
    (one) => ts.isSpreadAssignment(one) && emptyLiteralOf(checker, checker.getTypeAtLocation(one.expression)),
  );
}

const genericAround = (node: ts.Node) =>
  ts.findAncestor(node.parent, (one) => (ts.isFunctionLike(one) || ts.isClassLike(one)) && !!one.typeParameters);

/** What an option's type is for each caller of the generic function that it is in. Undefined if not all are known. */
function instancesOf(checker: ts.TypeChecker, { node, type }: Option, walked: Set<ts.Node>): ts.Type[] | undefined {
  const generic = genericAround(node);
  if (!generic) return [type];
  if (!ts.isFunctionLike(generic) || genericAround(generic)) return undefined;
  const parameters = [...(checker.getSignatureFromDeclaration(generic)?.typeParameters ?? [])];
  const declaration = ts.isVariableDeclaration(generic.parent) ? generic.parent : generic;
  const uses = [...walked].filter(
    (one) =>
      (ts.isIdentifier(one) || ts.isPropertyAccessExpression(one)) &&
      symbolAt(checker, one)?.valueDeclaration === declaration,
  );
  const instances: ts.Type[] = [];
  for (const use of uses) {
    const call = use.parent;
    const isCalled = ts.isCallExpression(call) && call.expression === use && !genericAround(call);
    const signature = isCalled ? checker.getResolvedSignature(call) : undefined;
    const given = signature?.declaration === generic && checker.getTypeArgumentsForResolvedSignature(signature);
    if (!given) return undefined;
    instances.push(...unionMembers(checker.getNonNullableType(instantiate(checker, type, parameters, [...given]))));
  }
  return uses.length > 0 ? instances : undefined;
}

const UNKNOWN: Fallback = { beside: [], staysEmpty: false };

/** Gives a function that knows each `{}` in the result of the function or variable at `owner`, and no other type. */
export function fallbackFinder(reader: Reader, owner: ts.Node): (type: ts.Type) => Fallback | undefined {
  const { checker } = reader;
  const walked = new Set<ts.Node>();
  /** For each `{}`, the choices in which it is an option. */
  const choices = new Map<ts.Node, Option[][]>();
  const found = new Map<ts.Node, Fallback>();

  function findChoices(): void {
    walkInferred(reader, owner, { node: (node) => walked.add(node) });
    const values = new Map<ts.Node, ts.Node[]>();
    for (const node of walked) {
      const choice = choiceOf(checker, node);
      if (choice) addTo(values, choice, node);
    }
    for (const [choice, nodes] of values) {
      // Most properties have one value, which stands beside nothing.
      if (ts.isPropertyAssignment(choice) && nodes.length === 1) continue;
      const options = nodes.flatMap((node) =>
        typesOf(checker, node).map((type) => ({ node, type, literal: emptyLiteralOf(checker, type) })),
      );
      for (const { literal } of options) if (literal) addTo(choices, literal, options);
    }
  }

  function fallbackAt(start: ts.Node): Fallback {
    if (walked.size === 0) findChoices();
    const literals = new Set([start]);
    const options = new Set<Option>();
    for (const literal of literals) {
      for (const option of choices.get(literal)?.flat() ?? []) {
        options.add(option);
        if (option.literal) literals.add(option.literal);
      }
    }
    const others = [...options].filter(({ literal }) => !literal);
    const types = new Set(others.flatMap((option) => instancesOf(checker, option, walked)));
    const beside = [...types].filter((type) => type !== undefined);
    if (beside.length < types.size || beside.some((type) => spreadsEmpty(checker, type))) return UNKNOWN;
    const fills = (node: ts.Node, isFresh: boolean) => mayBeFilled(checker, node, { isFresh, walked, owner });
    const isFilled =
      [...literals].some((node) => fills(node, true)) ||
      [...options].some(({ node, literal }) => literal && fills(node, isAlone(literal)));
    return { beside, staysEmpty: !isFilled };
  }

  /** Whether it has no alternative where it is written, as in a function that makes an object to fill. */
  const isAlone = (start: ts.Node) =>
    !choices
      .get(start)
      ?.some((options) => options.length > 1 && options.some(({ node }) => unwrap(node as ts.Expression) === start));

  return (type) => {
    const start = emptyLiteralOf(checker, type);
    return start && remember(found, start, () => fallbackAt(start));
  };
}
