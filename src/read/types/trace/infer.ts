// What the `infer` parameters of a conditional type stand for, as far as the syntax shows.
import { ts } from "ts-morph";
import {
  aliasDeclarationOf,
  isBuiltInSymbol,
  isReference,
  nameIn,
  parameterType,
  type Reference,
  symbolAt,
} from "../../compiler.js";
import { unionOf } from "../../internals.js";
import type { Reader } from "../../reader.js";
import { aligned } from "./align.js";
import { elementsOf, indexesOf, propertiesOf } from "./parts.js";
import { trace } from "./trace.js";
import { bindTypeParameter, type Member, type Scope, type Traced } from "./traced.js";

/** A part of a pattern, and what stands in its place. */
type Pair = [pattern: ts.TypeNode | undefined, from: Traced | undefined];

/** Binds the parameters in `pattern` to the parts of `from` that they match. */
export function infer(reader: Reader, pattern: ts.TypeNode, from: Traced, scope: Scope): Scope {
  if (ts.isInferTypeNode(pattern))
    return bindTypeParameter(scope, parameterType(reader.checker, pattern.typeParameter), from);
  return pairsIn(reader, pattern, from).reduce(
    (bound, [part, inside]) => (part && inside ? infer(reader, part, inside, bound) : bound),
    scope,
  );
}

function pairsIn(reader: Reader, pattern: ts.TypeNode, from: Traced): Pair[] {
  if (ts.isParenthesizedTypeNode(pattern) || ts.isTypeOperatorNode(pattern) || ts.isOptionalTypeNode(pattern))
    return [[pattern.type, from]];
  if (ts.isUnionTypeNode(pattern)) return pattern.types.map((one) => [one, from]);
  if (ts.isFunctionTypeNode(pattern)) return signaturePairs(reader, pattern, from);
  const [member, another] = from.members();
  if (!member || another) return [];
  if (ts.isArrayTypeNode(pattern)) return [[pattern.elementType, itemOf(reader, member)]];
  if (ts.isTupleTypeNode(pattern)) return tuplePairs(reader, pattern, member);
  if (ts.isTypeLiteralNode(pattern)) {
    const values = new Map(propertiesOf(reader, member).map(({ name, value }) => [name, value]));
    return pattern.members.flatMap((one): Pair[] => {
      if (ts.isIndexSignatureDeclaration(one)) return [[one.type, valueIn(reader, member)]];
      if (!ts.isPropertySignature(one) || ts.isComputedPropertyName(one.name)) return [];
      return [[one.type, values.get(one.name.text)]];
    });
  }
  if (!isReference(pattern)) return [];
  const given = argumentsFor(reader, pattern, member);
  return (pattern.typeArguments ?? []).map((one, index) => [one, given[index]]);
}

function anyOf(reader: Reader, all: Traced[]): Traced | undefined {
  if (all.length < 2) return all[0];
  const type = unionOf(
    reader.checker,
    all.map((one) => one.type),
  );
  return aligned(reader, type, () => [
    { type: reader.checker.getUnknownType(), members: () => all.flatMap((one) => one.members()) },
  ]);
}

const itemOf = (reader: Reader, list: Member) =>
  reader.checker.isArrayType(list.type) || reader.checker.isTupleType(list.type)
    ? anyOf(reader, elementsOf(reader, list))
    : undefined;

const valueIn = (reader: Reader, object: Member) =>
  anyOf(
    reader,
    [...propertiesOf(reader, object), ...indexesOf(reader, object)].map(({ value }) => value),
  );

function signaturePairs(reader: Reader, pattern: ts.FunctionTypeNode, from: Traced): Pair[] {
  const signature = from.type.getCallSignatures().at(-1);
  if (!signature) return [];
  const written = (type: ts.Type, node: ts.Node | undefined) =>
    aligned(reader, type, () => (node && ts.isTypeNode(node) ? [trace(reader, node)] : []));
  const parameters = pattern.parameters.map(({ type, dotDotDotToken }, index): Pair => {
    const symbol = signature.parameters[index];
    const declaration = symbol?.valueDeclaration;
    if (dotDotDotToken || !declaration || !ts.isParameter(declaration) || declaration.dotDotDotToken)
      return [type, undefined];
    return [type, written(reader.checker.getTypeOfSymbol(symbol), declaration.type)];
  });
  return [...parameters, [pattern.type, written(signature.getReturnType(), signature.declaration?.type)]];
}

const isRest = (element: ts.TypeNode) =>
  ts.isNamedTupleMember(element) ? element.dotDotDotToken !== undefined : ts.isRestTypeNode(element);

/** What the rest of a tuple pattern takes, apart from the elements that a label still leads back to. */
export function restElements(reader: Reader, pattern: ts.TypeNode, from: Traced): Traced[] {
  if (ts.isParenthesizedTypeNode(pattern) || ts.isTypeOperatorNode(pattern))
    return restElements(reader, pattern.type, from);
  if (!ts.isTupleTypeNode(pattern)) {
    return pairsIn(reader, pattern, from).flatMap(([part, inside]) =>
      part && inside ? restElements(reader, part, inside) : [],
    );
  }
  const rest = pattern.elements.findIndex(isRest);
  const tuples = rest < 0 ? [] : from.members().filter(({ type }) => reader.checker.isTupleType(type));
  return tuples.flatMap((tuple) => {
    const { labeledElementDeclarations: labels, fixedLength } = (tuple.type as ts.TupleTypeReference).target;
    const given = elementsOf(reader, tuple);
    const end = given.length - (pattern.elements.length - rest - 1);
    const isLabelled = (element: Traced, index: number) => {
      const written = labels?.[index]?.type;
      return written !== undefined && trace(reader, written).type === element.type;
    };
    return given.filter((element, at) => at >= Math.min(rest, fixedLength) && at < end && !isLabelled(element, at));
  });
}

/** The elements before a rest count from the start, and those after it from the end. */
function tuplePairs(reader: Reader, { elements }: ts.TupleTypeNode, tuple: Member): Pair[] {
  if (!reader.checker.isTupleType(tuple.type)) return [];
  const given = elementsOf(reader, tuple);
  const rest = elements.findIndex(isRest);
  return elements.map((one, index) => [
    ts.isNamedTupleMember(one) ? one.type : one,
    index === rest ? undefined : given.at(rest >= 0 && index > rest ? index - elements.length : index),
  ]);
}

/** The type arguments with which `pattern` would be `member`. */
function argumentsFor(reader: Reader, pattern: Reference, member: Member): (Traced | undefined)[] {
  const symbol = symbolAt(reader.checker, nameIn(pattern));
  if (!symbol) return [];
  const builtIn = isBuiltInSymbol(reader, symbol) && symbol.name;
  if (builtIn === "Array" || builtIn === "ReadonlyArray") return [itemOf(reader, member)];
  if (builtIn === "Record")
    return [
      anyOf(
        reader,
        indexesOf(reader, member).map(({ key }) => key),
      ),
      valueIn(reader, member),
    ];
  const alias = aliasDeclarationOf(symbol);
  if (!alias) return symbol === member.type.getSymbol() ? elementsOf(reader, member) : [];
  return ts
    .getEffectiveTypeParameterDeclarations(alias)
    .map((parameter) => member.sources[0]?.scope.get(parameterType(reader.checker, parameter)));
}
