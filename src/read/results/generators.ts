// The two types of a tool that streams: what it yields, and what its result can be.
import { ts } from "ts-morph";
import { has, isAbsent, isBuiltInType, unionMembers } from "../compiler.js";
import { isErrorType, unionOf } from "../internals.js";
import type { ToolReader } from "../reader.js";
import { returnsOf } from "../syntax.js";

interface WrittenType {
  type: ts.Type;
  node: ts.TypeNode | undefined;
}

const ASYNC_ITERABLES = ["AsyncGenerator", "AsyncIterable", "AsyncIterableIterator", "AsyncIteratorObject"];
const UNTYPED = ts.TypeFlags.Any | ts.TypeFlags.Unknown;

/** The type arguments as written in `AsyncGenerator<…>`, or in a promise of one. */
function writtenArguments(node: ts.TypeNode | undefined): readonly ts.TypeNode[] {
  if (!node || !ts.isTypeReferenceNode(node) || !ts.isIdentifier(node.typeName)) return [];
  if (node.typeName.text === "Promise") return writtenArguments(node.typeArguments?.[0]);
  return ASYNC_ITERABLES.includes(node.typeName.text) ? (node.typeArguments ?? []) : [];
}

/** Nothing unless the result is an async iterable. `code` is the function that has the body, if it can be seen. */
export function streamTypesOf(
  result: WrittenType,
  code: ts.SignatureDeclaration | undefined,
  reader: ToolReader,
): { partial: WrittenType; final: WrittenType } | undefined {
  const { checker } = reader;
  const awaited = checker.getAwaitedType(result.type) ?? result.type;
  const body = code && "asteriskToken" in code && code.asteriskToken ? code : undefined;
  // A generator's own type may be an interface that extends one of these, or say nothing at all.
  const named = [awaited, ...((body && awaited.getBaseTypes()) || [])];
  const iterable = named.find((type) => ASYNC_ITERABLES.some((name) => isBuiltInType(reader, type, name)));
  if (!iterable) return body && has(awaited, UNTYPED) ? { partial: result, final: result } : undefined;
  const [yielded = checker.getUnknownType(), returned = checker.getAnyType()] = checker.getTypeArguments(
    iterable as ts.TypeReference,
  );
  const [yieldNode, returnNode] = writtenArguments(result.node);
  const partial = { type: yielded, node: yieldNode };

  let returns = unionMembers(returned);
  // `AsyncGenerator<Row>` returns `any` without the author having said so, which must not turn pruning off.
  if (!returnNode && has(returned, UNTYPED)) {
    const expressions = body ? returnsOf(body).flatMap((one) => one ?? []) : [];
    const types = expressions.map(
      (expression) => checker.getAwaitedType(checker.getTypeAtLocation(expression)) ?? yielded,
    );
    // A type that is not resolved stays, so that it is reported and more of the program is loaded.
    const others = types
      .flatMap(unionMembers)
      .filter((type) => isErrorType(type) || !checker.isTypeAssignableTo(type, yielded));
    returns = [
      checker.getVoidType(),
      ...others.map((type) => checker.getWidenedType(checker.getBaseTypeOfLiteralType(type))),
    ];
  }
  const values = returns.filter((type) => !isAbsent(type));
  if (values.length === 0) return { partial, final: partial };
  if (values.length === returns.length) return { partial, final: { type: returned, node: returnNode } };
  // A call that returns nothing ends with its last yield. An untyped one would swallow the union, and its pruning.
  const ends = has(yielded, UNTYPED) ? values : [...values, yielded];
  return { partial, final: { type: unionOf(checker, ends), node: undefined } };
}
