// What the runtime must know of constraints and tags. It cannot import their tables, and needs only a part of them.
import { declaredIn } from "./declared.js";

/** The type of a value of each form, where that is not a string. */
const TYPES = {
  number: "number",
  count: "number",
  step: "number",
  duration: "number",
  boolean: "boolean",
  words: "string[]",
  names: "string[]",
};

export function constraintsTable(file) {
  const rows = Object.entries(declaredIn(file, "CONSTRAINTS"));
  const typeOf = (takes) => (takes === "flag" ? "boolean" : (TYPES[takes] ?? "string"));
  const types = rows.map(([keyword, { takes }]) => `${keyword}?: ${typeOf(takes)};\n`);
  const words = rows.map(
    ([keyword, { words, unit }]) => `${keyword}: ${JSON.stringify(unit ? [words, unit] : [words])},\n`,
  );
  return `/** The keywords that limit a value. A \`pattern\` always compiles with the \`u\` flag. */
    export interface Constraints {\n${types.join("")}}

    /** What each constraint asks, with \`#\` for its value, and what that value counts. */
    export const CONSTRAINT_WORDS: Record<keyof Constraints, [words: string, unit?: string]> = {\n${words.join("")}};`;
}

export function traitsTable(file) {
  const traits = Object.entries(declaredIn(file, "DEFINITIONS")).filter(([, { trait }]) => trait);
  const members = traits.map(([name, { trait, form, repeats }]) => {
    if (form === "object") throw new Error(`@${name} cannot be a trait, since an object needs a reader of its own.`);
    const type = form === "flag" ? "true" : (TYPES[form] ?? "string");
    const comment = `/** From \`@${name}\`${form === "duration" ? ", in milliseconds" : ""}. */`;
    return `${comment}\n${trait}?: ${repeats && !type.endsWith("[]") ? `${type}[]` : type};\n`;
  });
  return `/** What a tool's tags say about how it runs. A hint is \`false\` only where the author said so. */
    export interface TagTraits {\n${members.join("")}}`;
}
