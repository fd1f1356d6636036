import { finding } from "../../../diagnostics/finding.js";
import { type Json, reaches, type Schema } from "../../../model/schema.js";
import { issuesOf } from "../../../validators/live.js";
import { assembleSchema } from "../assemble.js";
import { named, type Session } from "../session.js";

/** Gives each waiting schema its default: the first reading that is valid. Of several, the last one stays. */
export function settleDefaults(session: Session): void {
  for (const { schema, tag, lenient, path } of session.defaults.splice(0)) {
    const { description, default: weaker, applyDefault, hidden, ...rules } = schema;
    const whole = assembleSchema(session, rules);
    const value = tag.readings.find(
      (reading) => isPlainlyValid(whole, reading) || issuesOf(whole, reading).length === 0,
    );
    if (hidden && reaches(whole, whole, ({ native }) => native !== undefined)) {
      const message = `${named(path)} is hidden, so its default must be plain JSON, but its type holds a Date or the like.`;
      const next = "Make it optional, and give it its value in the function.";
      session.reader.report(finding("invalid-default", { message, next, path, ...tag.place }));
    } else if (value !== undefined) {
      schema.default = value;
      if (tag.apply) schema.applyDefault = true;
      else delete schema.applyDefault;
    } else if (!lenient) {
      const [written = null] = tag.readings;
      const reasons = issuesOf(whole, written).map((issue) => [...issue.path, issue.message].join(": "));
      const message = `The default of ${named(path)}, ${JSON.stringify(written)}, is not valid: ${reasons.join("; ")}.`;
      const next = "Change the default, or the type and constraints that it must meet.";
      session.reader.report(finding("invalid-default", { message, next, path, ...tag.place }));
    }
  }
}

/** Spares the usual default the cost of compiling a validator. */
function isPlainlyValid({ type, enum: values, ...rules }: Schema, value: Json): boolean {
  if (Object.keys(rules).length > 0 || typeof value === "object" || typeof value !== type) return false;
  return values ? values.includes(value) : typeof value !== "number" || Number.isFinite(value);
}
