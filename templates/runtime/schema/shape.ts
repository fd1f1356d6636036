import type { Json, Keywords, Native } from "./json-schema.js";

/** An ajv validator for one node. After a refusal, `broken` may hold words for the rule that failed there. */
export interface Check {
  (value: unknown): boolean;
  broken?: string;
}

/** What is sent for a part of a result, beyond what its schema says. */
export interface ResultRules {
  /** Keys that are not sent, although the type admits other keys than those it declares. */
  omitted?: string[];
  /** The fields that a tag hides. A value that has one belongs to this member of a union before another. */
  hides?: string[];
  /** The type is an `Error`, whose message is sent only if it would be shown when thrown. */
  masksMessage?: true;
  /** This describes what the value's `toJSON` gives. */
  usesToJson?: true;
}

/**
 * A type as the runtime walks it: its schema without prose, with identical nodes shared between tools.
 * `default` is present only where the runtime must apply it.
 */
export interface Shape extends Keywords<Shape>, ResultRules {
  native?: Native;
  /** Follows "must be", where the type and the pattern would not say enough. */
  expected?: string;
  /** In a result, it tests only the pattern, and is there only if a `RegExp` could be slow for that. */
  check?: Check;
  /** Stands for a `$ref`. It is lazy because types recurse. */
  ref?: () => Shape;
  /** On a result's root: generated code that writes an ordinary value. It throws on any other, or past `room` characters. */
  write?: (value: unknown, room: number) => string;
}

/** A shape of arguments. Each node has its own validator, so a walk can ask ajv which part or member fits. */
export interface InputShape extends Keywords<InputShape> {
  check: Check;
  native?: Native;
  expected?: string;
  ref?: () => InputShape;
  /** This node or one below it has a native value or a default, so a valid value must still be decoded. */
  decodes?: true;
  /** The name of the schema, of another library, that judges this value. A union has it on its members. */
  judge?: string;
  /** This node's own rules hold too, though a schema judges it or what holds it. */
  exact?: true;
  /** When this property is absent, its schema gives it a value. */
  fills?: true;
  /** When this property is absent, an initializer or a schema computes its value. */
  computesDefault?: true;
  /** The values of properties that a caller may not send. */
  hiddenDefaults?: Record<string, Json>;
  /** The hidden properties that get their values from a schema, each with the name of that judge. */
  hiddenFills?: Record<string, string>;
}
