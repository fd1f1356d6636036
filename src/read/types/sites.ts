// From a place in a signature to a traced type.
import { ts } from "ts-morph";
import { annotationOf, parameterType, symbolAt } from "../compiler.js";
import { instantiate } from "../internals.js";
import type { Reader } from "../reader.js";
import { LIMITS } from "./limits.js";
import type { Session, Spot } from "./session.js";
import { aligned } from "./trace/align.js";
import { elementsOf } from "./trace/parts.js";
import { unreadSchema } from "./trace/schema-notes.js";
import { awaitedMembers, trace } from "./trace/trace.js";
import { bindTypeParameter, type Member, NO_SCOPE, type Scope, type Traced } from "./trace/traced.js";
import type { Site } from "./type-reader.js";

export function traceSite({ reader, direction }: Session, site: Site): Traced {
  const { type, node, at, property, alsoWritten = [] } = site;
  const whole = direction === "input" && type === reader.checker.getUnknownType() && reader.schemas.wholeAt(node);
  if (whole) return unreadSchema(whole, type);
  if (property?.value.type === type) return property.value;
  if (property) return aligned(reader, type, () => [partOf(reader, property.value, type)]);
  const { checker } = reader;
  const scope = constraintsAround(reader, node ?? at);
  const targets = [...scope.values()].map((bound) => bound.type);
  const concrete = scope.size > 0 ? instantiate(checker, type, [...scope.keys()], targets) : type;
  const written = node ?? (ts.isParameter(at) && at.initializer ? typeWrittenFor(reader, at.initializer) : undefined);
  const traced = aligned(reader, concrete, () =>
    [...(written ? [written] : []), ...alsoWritten].map((one) => partOf(reader, trace(reader, one, scope), concrete)),
  );
  if (direction === "input") return traced;
  const awaited = checker.getAwaitedType(concrete) ?? concrete;
  if (awaited === concrete) return traced;
  return aligned(reader, awaited, () => [{ type: concrete, members: () => awaitedMembers(reader, traced) }]);
}

/** The type that an expression is cast to, or that the variable or property it names is declared with. */
function typeWrittenFor(reader: Reader, expression: ts.Expression): ts.TypeNode | undefined {
  if (ts.isParenthesizedExpression(expression)) return typeWrittenFor(reader, expression.expression);
  if (ts.isAssertionExpression(expression))
    return ts.isConstTypeReference(expression.type) ? undefined : expression.type;
  if (!ts.isIdentifier(expression) && !ts.isPropertyAccessExpression(expression)) return undefined;
  const declaration = symbolAt(reader.checker, expression)?.valueDeclaration;
  return declaration && !ts.isFunctionLike(declaration) ? annotationOf(declaration) : undefined;
}

/** `written` itself, unless `type` is that of its items. */
function partOf(reader: Reader, written: Traced, type: ts.Type): Traced {
  const { checker } = reader;
  if (written.type === type) return written;
  const wanted = checker.getNonNullableType(type);
  const seen = new Set<ts.Type>();
  for (let part: Traced | undefined = written; part && !seen.has(part.type) && seen.size < LIMITS.expansions; ) {
    if (checker.getNonNullableType(part.type) === wanted) return part;
    seen.add(part.type);
    const list: Member | undefined = part.members().find((member) => checker.isArrayType(member.type));
    part = list && elementsOf(reader, list)[0];
  }
  return written;
}

/** A generic function can be called with each type parameter at its constraint, which admits the most. */
function constraintsAround(reader: Reader, node: ts.Node): Scope {
  const owners: ts.DeclarationWithTypeParameters[] = [];
  for (let inside: ts.Node | undefined = node; inside; inside = inside.parent) {
    if (ts.isFunctionLike(inside) || ts.isClassLike(inside)) owners.unshift(inside);
  }
  let scope = NO_SCOPE;
  const parameters = owners.flatMap((owner) => ts.getEffectiveTypeParameterDeclarations(owner));
  // A constraint may name a later parameter, so each round settles at least one more.
  for (const parameter of parameters.flatMap(() => parameters)) {
    const widest = ts.getEffectiveConstraintOfTypeParameter(parameter) ?? parameter.default;
    if (widest)
      scope = bindTypeParameter(scope, parameterType(reader.checker, parameter), trace(reader, widest, scope));
  }
  return scope;
}

export function spotAt({ node, at, path, isComputed = false }: Site): Spot {
  return { path, at, annotated: node !== undefined || isComputed };
}
