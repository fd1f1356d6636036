import { childOf, membersOf } from "../schema/members.js";
import type { InputShape } from "../schema/shape.js";

/** A bare string stands for the only required property, if that is a string. */
export function spellOut(input: InputShape, text: string): unknown {
  const [key = "", ...others] = input.required ?? [];
  const only = others.length === 0 && childOf(input, key);
  return only && membersOf(only).some((member) => member.type === "string") ? { [key]: text } : text;
}
