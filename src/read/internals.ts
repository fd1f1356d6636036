// Every use of a private part of TypeScript. Each throws when a part that must be there is gone. A part that may be
// absent is listed in `scripts/compiler.js`, which stops the build if the compiler no longer names it.
import { ts } from "ts-morph";

function present<Value>(value: Value | undefined, what: string): Value {
  if (value === undefined) throw new Error(`TypeScript ${ts.version} no longer has ${what}`);
  return value;
}

/** The value of `TypeMapKind.Array`. */
const ARRAY_MAPPER = 1;

/** The checker offers no such call, but this one does nothing except run a signature's mapper over its type parameters. */
function applyMapper(checker: ts.TypeChecker, type: ts.Type, mapper: object): ts.Type {
  const signature = { typeParameters: [type], mapper };
  const [instance] = checker.getTypeArgumentsForResolvedSignature(signature as unknown as ts.Signature) ?? [];
  return present(instance, "a way to apply a signature's mapper");
}

/** `type` with type parameters replaced. */
export const instantiate = (checker: ts.TypeChecker, type: ts.Type, sources: ts.Type[], targets: ts.Type[]): ts.Type =>
  applyMapper(checker, type, { kind: ARRAY_MAPPER, sources, targets });

/** A type that is written inside a mapped type, with the type arguments of this instance of it. */
export function instantiateIn(checker: ts.TypeChecker, mapped: ts.Type, type: ts.Type): ts.Type {
  const { mapper } = mapped as { mapper?: Mapper };
  return mapper ? applyMapper(checker, type, mapper) : type;
}

/** Tells types apart within one program. It follows the order of checking, so it must never decide output. */
export const idOf = (type: ts.Type): number => present((type as { id?: number }).id, "an id on each type");

/** What the checker gives for a type that it could not work out. It is flagged like a written `any`. */
export function isErrorType(type: ts.Type): boolean {
  if (!(type.flags & ts.TypeFlags.Any)) return false;
  return present((type as { intrinsicName?: string }).intrinsicName, "a name on each kind of `any`") !== "any";
}

/** The checker works out the parts of a mapped type when its properties are first asked for. */
export function mappedParts(checker: ts.TypeChecker, mapped: ts.Type): { from: ts.Type; keys: ts.Type } {
  checker.getPropertiesOfType(mapped);
  const { modifiersType, constraintType } = mapped as { modifiersType?: ts.Type; constraintType?: ts.Type };
  return {
    from: present(modifiersType, "the modifiersType of a mapped type"),
    keys: present(constraintType, "the constraintType of a mapped type"),
  };
}

interface Mapper {
  target?: ts.Type;
  targets?: ts.Type[];
  mapper1?: Mapper;
  mapper2?: Mapper;
}

const targetsOf = (mapper: Mapper | undefined): ts.Type[] =>
  mapper
    ? [mapper.target ?? [], mapper.targets ?? [], targetsOf(mapper.mapper1), targetsOf(mapper.mapper2)].flat()
    : [];

interface SymbolLinks {
  target?: ts.Symbol;
  syntheticOrigin?: ts.Symbol;
  leftSpread?: ts.Symbol;
  rightSpread?: ts.Symbol;
  containingType?: ts.UnionOrIntersectionType;
  mappedType?: ts.Type & { mapper?: Mapper };
  keyType?: ts.Type;
}

interface Makings {
  properties: ts.Symbol[];
  types: ts.Type[];
  mapped?: ts.Type;
  key?: ts.Type;
}

/**
 * What the checker made a property from: other properties, the `types` of a union or an intersection, or a `key` and
 * the type arguments of a `mapped` type.
 */
export function madeFrom(property: ts.Symbol): Makings {
  if (!(property.flags & ts.SymbolFlags.Transient)) return { properties: [], types: [] };
  const links = present((property as { links?: SymbolLinks }).links, "links on a symbol that the checker made");
  const properties = [links.target, links.syntheticOrigin, links.leftSpread, links.rightSpread].flatMap(
    (one) => one ?? [],
  );
  if (!links.mappedType) return { properties, types: links.containingType?.types ?? [] };
  return {
    properties,
    types: targetsOf(links.mappedType.mapper),
    mapped: links.mappedType,
    key: present(links.keyType, "the keyType of a mapped property"),
  };
}

export function unionOf(checker: ts.TypeChecker, types: ts.Type[]): ts.Type {
  const { getUnionType } = checker as { getUnionType?(types: ts.Type[]): ts.Type };
  return present(getUnionType, "getUnionType on its checker")(types);
}

/** The value of `TransformFlags.ContainsTypeScript`. */
const CONTAINS_TYPESCRIPT = 1;

/** Whether the parser met syntax in this node that JavaScript lacks. */
export function hasTypeSyntax(node: ts.Node): boolean {
  const flags = present((node as { transformFlags?: number }).transformFlags, "transformFlags on each node");
  return (flags & CONTAINS_TYPESCRIPT) !== 0;
}

/** The file that an import leads to, loaded or not. The program has the method, but its declarations leave it out. */
export function resolvedPathOf(program: ts.Program, specifier: ts.StringLiteral): string | undefined {
  const resolving = program as unknown as {
    getResolvedModuleFromModuleSpecifier(specifier: ts.Node): ts.ResolvedModuleWithFailedLookupLocations | undefined;
  };
  return resolving.getResolvedModuleFromModuleSpecifier(specifier)?.resolvedModule?.resolvedFileName;
}

/** Functions that the compiler exports, and its declarations leave out. */
const undeclared = ts as {
  getSetExternalModuleIndicator?(options: ts.CompilerOptions): (file: ts.SourceFile) => void;
  bindSourceFile?(file: ts.SourceFile, options: ts.CompilerOptions): void;
};

/** The compiler's own rule for whether a file with no import or export is a module. */
export const moduleIndicatorFor = (options: ts.CompilerOptions): ((file: ts.SourceFile) => void) =>
  present(undeclared.getSetExternalModuleIndicator, "getSetExternalModuleIndicator")(options);

export const bindSourceFile = (file: ts.SourceFile): void =>
  present(undeclared.bindSourceFile, "bindSourceFile")(file, {});

/** Whether the parser found a mistake. The public way to ask needs a program. */
export const hasParseErrors = (file: ts.SourceFile): boolean =>
  present((file as { parseDiagnostics?: unknown[] }).parseDiagnostics, "parseDiagnostics on a file").length > 0;

/** The paths that were tried in vain for an import. The compiler leaves the list out when it is empty. */
export const failedLookupsOf = (resolution: ts.ResolvedModuleWithFailedLookupLocations): string[] =>
  (resolution as { failedLookupLocations?: string[] }).failedLookupLocations ?? [];

export type GlobalReferences = Pick<ts.SourceFile, "typeReferenceDirectives" | "libReferenceDirectives">;

/** Replaces a file's `/// <reference>` lists, which the compiler declares read-only and reads when it makes a program. */
export const setGlobalReferences = (file: ts.SourceFile, references: GlobalReferences): ts.SourceFile =>
  Object.assign(file, references);
