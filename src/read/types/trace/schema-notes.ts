// The checker knows only the type that a schema infers. A note remembers the schema, and follows each part of the type.
import { ts } from "ts-morph";
import type { SchemaStep } from "../../../../templates/runtime/libraries/judge-spec.js";
import type { JsonPrimitive } from "../../../model/schema.js";
import {
  aliasDeclarationOf,
  annotationOf,
  has,
  intersected,
  isAbsent,
  isBuiltInSymbol,
  isReference,
  isTrue,
  nameIn,
  symbolAt,
  unionMembers,
} from "../../compiler.js";
import type { Reader } from "../../reader.js";
import { isLibraryFile } from "../../schemas/bindings.js";
import {
  dottedNames,
  type Following,
  INFERRING,
  INFERRING_MEMBERS,
  type SchemaReference,
  valuePathOf,
  type WholeSchema,
} from "../../schemas/references.js";
import { trace } from "./trace.js";
import { type Member, NO_SCOPE, type Note, only, type Scope, type Traced, withNote } from "./traced.js";

export type SchemaNote = Note & { schema: SchemaReference };

export const schemaNotesOf = ({ notes }: Member): SchemaNote[] =>
  notes.filter((note): note is SchemaNote => !!note.schema);

export const withoutSchemas = (notes: readonly Note[]): Note[] => notes.filter(({ schema }) => !schema);

/** These members, as what one schema infers and no other. */
export function inferredBy(members: readonly Member[], schema: SchemaReference, type: ts.Type): Member[] {
  const own = members.map((member) => ({ ...member, notes: withoutSchemas(member.notes) }));
  return withNote(own, { declaration: schema.node, type, constraintsOnly: true, schema });
}

/** A type that is wholly one schema, and that the checker was never asked about. `type` stands in for it. */
export function unreadSchema({ reference, aliases }: WholeSchema, type: ts.Type): Traced {
  const notes = aliases.map((declaration) => ({ declaration, type }));
  return only({
    type,
    sources: [],
    notes: [{ declaration: reference.node, type, constraintsOnly: true, schema: reference }, ...notes],
  });
}

const UNSUPPORTED = /\/node_modules\/(yup|superstruct|io-ts|runtypes|effect|@effect\/schema)\//;
/** What those libraries call the generic types and the properties that infer, besides the names that all use. */
const THEIR_INFERRING = /^(InferType|Asserts|Type|Encoded|OutputOf|Parsed|TYPE|__outputType|_A|_O)$/;

const pathOf = (symbol: ts.Symbol | undefined) => symbol?.declarations?.[0]?.getSourceFile().fileName ?? "";

function byChecker(reader: Reader): Following<Scope> {
  const { checker } = reader;
  return {
    expand(node, scope) {
      const symbol = symbolAt(checker, node.typeName);
      if (symbol && symbol.flags & ts.SymbolFlags.TypeParameter) {
        const written = scope.get(checker.getDeclaredTypeOfSymbol(symbol))?.written;
        return written && { node: written.node, context: written.scope };
      }
      const alias = symbol && !node.typeArguments ? aliasDeclarationOf(symbol) : undefined;
      const body = alias && annotationOf(alias);
      return body && { node: ts.isJSDocTypeExpression(body) ? body.type : body, context: NO_SCOPE };
    },
    keyOf(node, scope) {
      const { type } = trace(reader, node, scope);
      return type.isStringLiteral() || type.isNumberLiteral() ? String(type.value) : undefined;
    },
    isCall({ typeName, typeArguments: [called] = [] as never }, scope) {
      const symbol = symbolAt(checker, typeName);
      if (!called || symbol?.name !== "ReturnType" || !isBuiltInSymbol(reader, symbol)) return false;
      return trace(reader, called, scope).type.getCallSignatures()[0]?.parameters.length === 0;
    },
  };
}

/** What `typeof Refund._output` and `(typeof Refund)["infer"]` infer, and the result of `Refund.parse`. */
function inferringMember(
  reader: Reader,
  node: ts.TypeNode,
  scope: Scope,
  isResult = false,
): SchemaReference | undefined {
  const index = ts.isIndexedAccessTypeNode(node) && ts.isLiteralTypeNode(node.indexType) && node.indexType.literal;
  const name = ts.isTypeQueryNode(node)
    ? dottedNames(node.exprName).at(-1)
    : index && ts.isStringLiteral(index) && index.text;
  if (typeof name !== "string") return undefined;
  const side = isResult
    ? /^(parse|parseAsync|assert)$/.test(name) && "output"
    : (INFERRING_MEMBERS.get(name) ?? (THEIR_INFERRING.test(name) && "output"));
  if (!side || isLibraryFile(node.getSourceFile().fileName)) return undefined;
  const property = ts.isIndexedAccessTypeNode(node)
    ? trace(reader, node.objectType, scope).type.getProperty(name)
    : symbolAt(reader.checker, (node as ts.TypeQueryNode).exprName);
  const path = valuePathOf(node, scope, byChecker(reader));
  const members = path?.members.slice(0, -1).filter((member) => !/^(_zod|~standard|~types|types)$/.test(member ?? ""));
  return referenceFor(property, { node, value: path && members && { ...path, members }, side, steps: [] });
}

/** `reference`, if the symbol that infers it is a schema library's. */
function referenceFor(symbol: ts.Symbol | undefined, reference: SchemaReference): SchemaReference | undefined {
  if (isLibraryFile(pathOf(symbol))) return reference;
  const [, library] = UNSUPPORTED.exec(pathOf(symbol)) ?? [];
  return library ? { ...reference, obstacle: `toolcast cannot read the schemas of ${library}` } : undefined;
}

/** What `S extends z.ZodType<infer Output> ? Output : never` infers. */
function inferringCondition(reader: Reader, node: ts.ConditionalTypeNode, scope: Scope): SchemaReference | undefined {
  const { checkType, extendsType, trueType } = node;
  const parameters = ts.isTypeReferenceNode(extendsType) ? (extendsType.typeArguments ?? []) : [];
  const isResult = (one: ts.Node) => ts.isInferTypeNode(one) && one.typeParameter.name.text === trueType.getText();
  if (!parameters[0] || !isResult(parameters[0]) || isLibraryFile(node.getSourceFile().fileName)) return undefined;
  const { checker } = reader;
  const pattern = symbolAt(checker, (extendsType as ts.TypeReferenceNode).typeName);
  const { type } = trace(reader, checkType, scope);
  if (!/^(ZodType|ZodSchema|Schema|ZodMiniType|\$ZodType)$/.test(pattern?.name ?? "")) return undefined;
  const value = valuePathOf(checkType, scope, byChecker(reader));
  return referenceFor(type.getSymbol(), { node, value, side: "output", steps: [] });
}

/** The schema that this type is inferred from, if it is written as such. */
export function inferenceAt(reader: Reader, node: ts.TypeNode, scope: Scope): SchemaReference | undefined {
  if (ts.isConditionalTypeNode(node)) return inferringCondition(reader, node, scope);
  if (!isReference(node)) return inferringMember(reader, node, scope);
  const argument = node.typeArguments?.[0];
  const symbol = argument && symbolAt(reader.checker, nameIn(node));
  if (!argument || !symbol) return undefined;
  if (symbol.name === "Awaited") return inferenceAt(reader, argument, scope);
  if (symbol.name === "ReturnType") return inferringMember(reader, argument, scope, true);
  const side =
    INFERRING.get(symbol.name) ?? (THEIR_INFERRING.test(symbol.name) && UNSUPPORTED.test(pathOf(symbol)) && "output");
  const reference =
    side && aliasDeclarationOf(symbol) && referenceFor(symbol, { node, value: undefined, side, steps: [] });
  if (!reference || isLibraryFile(node.getSourceFile().fileName)) return undefined;
  return { ...reference, value: valuePathOf(argument, scope, byChecker(reader)) };
}

/** The note that all of a type's members share, if together they are the whole of what it stands on. */
function wholeNoteOf(traced: Traced): SchemaNote | undefined {
  const members = traced.members().filter(({ type }) => !isAbsent(type));
  const note = members[0] && schemaNotesOf(members[0]).at(-1);
  return note?.type === traced.type && members.every(({ notes }) => notes.includes(note)) ? note : undefined;
}

/** What a generic alias makes of a schema's type. One that changes nothing, like `Prettify`, still stands for the schema. */
export function throughAlias(
  { checker }: Reader,
  name: string,
  [argument, another]: readonly Traced[],
  after: ts.Type,
  made: readonly Member[],
): readonly Member[] {
  const note = argument && (!another || name === "Omit") ? wholeNoteOf(argument) : undefined;
  if (!argument || !note) return made;
  const before = argument.type;
  if (name === "Omit") {
    if (!before.getStringIndexType() || before.getProperties().length === 0) return made;
    const obstacle = "`Omit` forgets every property of an object that allows unknown keys";
    return inferredBy(made, { ...note.schema, obstacle }, after);
  }
  const isSame =
    !has(after, ts.TypeFlags.Any | ts.TypeFlags.Unknown) &&
    before.getProperties().length === after.getProperties().length &&
    checker.isTypeAssignableTo(before, after) &&
    (/readonly|immutable/i.test(name) || checker.isTypeAssignableTo(after, before));
  return isSame ? inferredBy(made, note.schema, after) : made;
}

export function literalOf({ checker }: Reader, type: ts.Type): JsonPrimitive | undefined {
  if (type.isStringLiteral() || type.isNumberLiteral()) return type.value;
  return has(type, ts.TypeFlags.BooleanLiteral)
    ? isTrue(checker, type)
    : has(type, ts.TypeFlags.Null)
      ? null
      : undefined;
}

/** The properties of an object that can have only one value. */
export function constantProperties(reader: Reader, type: ts.Type): Record<string, JsonPrimitive> {
  const literals = type
    .getProperties()
    .map((one) => [one.name, literalOf(reader, reader.checker.getTypeOfSymbol(one))]);
  return Object.fromEntries(literals.filter(([, value]) => value !== undefined));
}

const isObject = (type: ts.Type) => has(type, ts.TypeFlags.Object | ts.TypeFlags.Intersection);

/** `value`, which is a property of `owners` or their items, with the part of each one's schema that it stands for. */
export function asPartOf(reader: Reader, owners: readonly Member[], step: string | 0, value: Traced): Traced {
  const { checker } = reader;
  const notes = owners.flatMap((owner) =>
    schemaNotesOf(owner).flatMap(({ declaration, type: whole, schema }): Note[] => {
      const objects = unionMembers(whole).filter(isObject);
      const isOwner = (one: ts.Type) => intersected(one).every((part) => intersected(owner.type).includes(part));
      const object = objects.find(isOwner) ?? objects[0];
      const property = step === 0 ? undefined : object?.getProperty(step);
      if (!object || (step !== 0 && !property)) return [];
      const steps: SchemaStep[] = [
        ...schema.steps,
        ...(objects.length > 1 ? [constantProperties(reader, object)] : []),
        step,
      ];
      const type = property ? checker.getTypeOfSymbol(property) : value.type;
      return [{ declaration, type, constraintsOnly: true, schema: { ...schema, steps } }];
    }),
  );
  if (notes.length === 0) return value;
  let members: Member[] | undefined;
  const find = () => value.members().map((one) => ({ ...one, notes: [...withoutSchemas(one.notes), ...notes] }));
  return { type: value.type, members: () => (members ??= find()) };
}
