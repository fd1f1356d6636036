// A member of a union is shadowed when a plain member takes all the same JSON, as `string` does of `Date`. It is left out.
import { ts } from "ts-morph";
import { isStringClass } from "../../model/schema.js";
import { typeArgumentsOf } from "../compiler.js";
import type { Reader } from "../reader.js";
import type { Alternative } from "./alternatives.js";
import type { TypeKind } from "./kinds.js";
import type { Session } from "./session.js";

const nativeOf = ({ kind }: Alternative) => (kind.kind === "scalar" ? kind.schema.native : undefined);

export function withoutShadowed(session: Session, alternatives: Alternative[]): Alternative[] {
  if (alternatives.length < 2) return alternatives;
  // A constraint on the whole union applies to both members alike, so it does not tell them apart.
  const free = alternatives.filter(({ constraints }) => constraints.every((tag) => tag.onWhole));
  const whole = (type: string) =>
    free.some(
      ({ kind }) =>
        kind.kind === "non-null" ||
        (kind.kind === "scalar" && kind.schema.type === type && !kind.schema.pattern && !kind.schema.native),
    );
  const [anyString, anyNumber] = [whole("string"), whole("number")];
  const kept = alternatives.filter((one) => {
    const { kind, member } = one;
    if (member.absorbed) return !(kind.kind === "literal" && typeof kind.value === "number" ? anyNumber : anyString);
    if (kind.kind === "scalar" && kind.schema.type === "string" && anyString)
      return !nativeOf(one) && free.includes(one);
    return !isCovered(session.reader, one, free);
  });
  if (kept.length < alternatives.length) {
    session.hasShadowedMembers = true;
    session.effects++;
  }
  const natives = kept.flatMap((one) => nativeOf(one) ?? []);
  return kept.map((one) => {
    const isText = one.kind.kind === "scalar" && isStringClass(one.kind.schema);
    // Only its constructor knows which text a class takes.
    if (isText && natives.length > 1) return { ...one, kind: ambiguous("written as text", "the other member") };
    const isLikeDigits = nativeOf(one) === "Uint8Array" && natives.includes("bigint");
    return isLikeDigits ? { ...one, kind: ambiguous("written as base64", "the digits of the `bigint`") } : one;
  });
}

const ambiguous = (form: string, other: string): TypeKind => ({
  kind: "obstacle",
  is: `${form}, and so cannot be told from ${other} beside it`,
  next: "Give each a property of its own.",
});

/** A set beside an array, or a map beside a record, that takes all its values. */
function isCovered({ checker }: Reader, { kind }: Alternative, others: Alternative[]): boolean {
  if (kind.kind !== "set" && !(kind.kind === "map" && kind.byString)) return false;
  const value = typeArgumentsOf(checker, kind.member.type)[kind.kind === "set" ? 0 : 1];
  return others.some((other) => {
    const { type } = other.member;
    const isRecord = other.kind.kind === "object" && checker.getPropertiesOfType(type).length === 0;
    if (kind.kind === "set" ? other.kind.kind !== "array" : !isRecord) return false;
    const held = checker.getIndexTypeOfType(type, kind.kind === "set" ? ts.IndexKind.Number : ts.IndexKind.String);
    return value !== undefined && held !== undefined && checker.isTypeAssignableTo(value, held);
  });
}
