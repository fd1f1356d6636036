// The types that compute. Each function is a best guess, which its caller aligns with the checker's answer.
import { ts } from "ts-morph";
import { has, isBuiltInSymbol, symbolAt, unionMembers } from "../../compiler.js";
import type { Reader } from "../../reader.js";
import { bareMembers } from "./align.js";
import { elementsOf, indexesOf, propertiesOf } from "./parts.js";
import { withoutSchemas } from "./schema-notes.js";
import { trace } from "./trace.js";
import {
  bindTypeParameter,
  type Member,
  type Note,
  only,
  type Scope,
  type Traced,
  withNote,
  withoutProse,
} from "./traced.js";

const literal = (type: ts.Type): Member => ({ type, sources: [], notes: [] });

/** The scopes in which `node` stands for one member at a time, if it is a type parameter. */
export function distribute(reader: Reader, node: ts.TypeNode, scope: Scope): { scope: Scope; over?: Member }[] {
  const name = ts.isTypeReferenceNode(node) ? symbolAt(reader.checker, node.typeName) : undefined;
  const parameter = name && name.flags & ts.SymbolFlags.TypeParameter && reader.checker.getDeclaredTypeOfSymbol(name);
  const bound = parameter && scope.get(parameter);
  if (!parameter || !bound) return [{ scope }];
  const members = bound.members();
  // A type that is no union stays bound as it was written, since that may name a schema, as `typeof schemas` does.
  return members.map((over) => ({
    scope: members.length === 1 ? scope : bindTypeParameter(scope, parameter, only(over)),
    over,
  }));
}

export function mappedMembers(reader: Reader, node: ts.MappedTypeNode, outer: Scope): Member[] {
  const { checker } = reader;
  const declared = checker.getTypeFromTypeNode(node);
  const keys = node.typeParameter.constraint;
  const cases = keys && ts.isTypeOperatorNode(keys) ? distribute(reader, keys.type, outer) : [{ scope: outer }];
  return cases.flatMap(({ scope, over }) => {
    const { type } = trace(reader, node, scope);
    if (over?.type === type) return [over];
    const isList = checker.isArrayType(type) || checker.isTupleType(type);
    // `Readonly<Set<T>>` is still that set.
    const isNative =
      over && !isList && over.sources.some((one) => !one.node && isBuiltInSymbol(reader, one.declared.symbol));
    const sources = isNative ? over.sources : [{ declared, node, scope }];
    // A mapped object no longer stands for a schema, though the properties that it looks up still do.
    const notes = withoutProse(isList || isNative ? (over?.notes ?? []) : withoutSchemas(over?.notes ?? []));
    return unionMembers(type).map((one) => ({ type: one, sources, notes }));
  });
}

export function indexedMembers(reader: Reader, node: ts.IndexedAccessTypeNode, scope: Scope): Member[] {
  const keys = trace(reader, node.indexType, scope).members();
  const objects = trace(reader, node.objectType, scope).members();
  // Within a generic, the property that is being declared has prose of its own.
  const constraintsOnly = scope.size > 0;
  return objects.flatMap((object) => keys.flatMap((key) => valuesAt(reader, object, key.type, constraintsOnly)));
}

function valuesAt(reader: Reader, object: Member, key: ts.Type, constraintsOnly: boolean): readonly Member[] {
  const { checker } = reader;
  const name = key.isStringLiteral() || key.isNumberLiteral() ? String(key.value) : undefined;
  if (checker.isArrayType(object.type) || checker.isTupleType(object.type)) {
    const elements = elementsOf(reader, object);
    const one = name === undefined ? undefined : elements[Number(name)];
    return one ? one.members() : elements.flatMap((element) => element.members());
  }
  if (!has(object.type, ts.TypeFlags.Object | ts.TypeFlags.Intersection)) return [];
  const property = propertiesOf(reader, object).find((one) => one.name === name);
  if (!property) return indexesOf(reader, object).flatMap(({ value }) => value.members());
  return property.notes.reduce(
    (members, note) => withNote(members, { ...note, constraintsOnly }),
    property.value.members(),
  );
}

export function keyMembers(reader: Reader, object: Traced): Member[] | undefined {
  const { checker } = reader;
  const [member] = object.members();
  if (!member || !has(member.type, ts.TypeFlags.Object | ts.TypeFlags.Intersection)) return undefined;
  const names = propertiesOf(reader, member).flatMap(({ name }) => {
    const numeric = String(Number(name)) === name ? [checker.getNumberLiteralType(Number(name))] : [];
    return [checker.getStringLiteralType(name), ...numeric].map(literal);
  });
  return [...indexesOf(reader, member).flatMap(({ key }) => key.members()), ...names];
}

const CASE_CHANGES: Record<string, (text: string) => string> = {
  Uppercase: (text) => text.toUpperCase(),
  Lowercase: (text) => text.toLowerCase(),
  Capitalize: (text) => text.charAt(0).toUpperCase() + text.slice(1),
  Uncapitalize: (text) => text.charAt(0).toLowerCase() + text.slice(1),
};

/** Undefined unless `name` is `Uppercase` or one of its kin. */
export function recasedMembers({ checker }: Reader, name: string, argument: Traced): Member[] | undefined {
  const change = CASE_CHANGES[name];
  if (!change) return undefined;
  return argument.members().flatMap((member) => {
    if (member.type.isStringLiteral()) return literal(checker.getStringLiteralType(change(member.type.value)));
    const notes = withoutProse(member.notes).map((note): Note => ({ ...note, recased: true }));
    return notes.length > 0 ? { ...member, notes } : [];
  });
}

export function templateMembers(
  reader: Reader,
  node: ts.TemplateLiteralTypeNode,
  scope: Scope,
  type: ts.Type,
): Member[] | undefined {
  const placeholders = node.templateSpans.flatMap((span) => trace(reader, span.type, scope).members());
  const open = placeholders.filter((one) => one.notes.length > 0 && !has(one.type, ts.TypeFlags.Unit));
  if (open.length > 0) {
    const isBare =
      node.head.text === "" && node.templateSpans.length === 1 && node.templateSpans[0]?.literal.text === "";
    if (isBare && placeholders.every((one) => has(one.type, ts.TypeFlags.StringLike))) return placeholders;
    const unfollowed = { by: "template", types: open.map(only) } as const;
    return bareMembers(reader, type).map((one) =>
      has(one.type, ts.TypeFlags.Unit)
        ? one
        : { ...one, notes: [{ declaration: node, type, constraintsOnly: true, unfollowed }] },
    );
  }
  if (!type.isUnion()) return undefined;
  let texts = [node.head.text];
  for (const span of node.templateSpans) {
    const parts = trace(reader, span.type, scope).members();
    const values = parts.flatMap((one) =>
      one.type.isStringLiteral() || one.type.isNumberLiteral() ? one.type.value : [],
    );
    if (values.length < parts.length) return undefined;
    texts = texts.flatMap((text) => values.map((value) => text + value + span.literal.text));
  }
  return texts.map((text) => literal(reader.checker.getStringLiteralType(text)));
}
