// To the checker, `user ?? {}` is just `{}`, which would send the whole user unpruned. This finds the types that such
// an empty object stands beside.
import { ts } from "ts-morph";
import { remember } from "../../../templates/runtime/values.js";
import { addTo } from "../../model/multimap.js";
import { has, mappedFrom, unionMembers } from "../compiler.js";
import { instantiate } from "../internals.js";
import type { Reader } from "../reader.js";
import { someNode, unwrap } from "../syntax.js";
import type { Fallback } from "../types/type-reader.js";
import { choiceOf, holderOf, typesOf } from "./choices.js";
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

/** As in `out = { ...out, total }`, whose type lacks the fields of the earlier steps. */
function extendsItsHolder({ node, type }: Option): boolean {
  const name = type.getProperties().length > 0 && holderOf(node)?.getText();
  return !!name && someNode(node, (one) => ts.isSpreadAssignment(one) && one.expression.getText() === name);
}

const isGeneric = (type: ts.Type): boolean =>
  has(type, ts.TypeFlags.Instantiable) || (type.isIntersection() && type.types.some(isGeneric));

/** What a type parameter is in each of these calls that gives it a type. If none does, it stays as it is. */
function instancesOf(checker: ts.TypeChecker, type: ts.Type, nodes: Iterable<ts.Node>): ts.Type[] {
  const instances = [...nodes].filter(ts.isCallOrNewExpression).flatMap((call) => {
    const signature = checker.getResolvedSignature(call);
    const declaration = signature?.getDeclaration();
    const parameters = declaration && checker.getSignatureFromDeclaration(declaration)?.typeParameters;
    const given = signature && checker.getTypeArgumentsForResolvedSignature(signature);
    const instance = parameters && given ? instantiate(checker, type, [...parameters], [...given]) : type;
    return instance === type ? [] : checker.getNonNullableType(instance);
  });
  return instances.length > 0 ? instances.flatMap((one) => unionMembers(one)) : [type];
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
    if (others.some(extendsItsHolder)) return UNKNOWN;
    const types = [...new Set(others.map(({ type }) => type))];
    const beside = types.flatMap((type) => (isGeneric(type) ? instancesOf(checker, type, walked) : type));
    if (beside.some(isGeneric)) return UNKNOWN;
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
