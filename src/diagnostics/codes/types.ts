import type { Codes } from "../finding.js";

export const TYPE_CODES = {
  "unresolved-type": {
    severity: "error",
    meaning: "A type depends on a name or an import that the compiler cannot find.",
  },
  "implicit-any": { severity: "error", meaning: "A parameter or property has no type, written or inferred." },
  "unsupported-type": { severity: "error", meaning: "A required argument has a type that JSON cannot carry." },
  "type-too-large": { severity: "error", meaning: "A type expands without end, or is past a limit on size." },
  "type-left-out": {
    severity: "warning",
    meaning:
      "A part of a type cannot be carried over: an optional property or a union member that JSON cannot hold, or a class's computed initializer, `@Transform` or unreadable wrapper of `@Exclude`.",
  },
  "result-not-described": {
    severity: "warning",
    meaning: "A part of the return type is not data, or is past a limit on size, so it is not sent.",
  },
  "result-holds-error": { severity: "warning", meaning: "A result holds an `Error`, whose message is not sent." },
  "credential-withheld": {
    severity: "warning",
    meaning: "A field of a result is named like a credential, so it is not sent.",
  },
  "result-all-withheld": { severity: "error", meaning: "Every field of a result is named like a credential." },
  "unknown-result-field": { severity: "error", meaning: "`@omit` or `@reveal` names no field of the result." },
  "schema-not-exported": {
    severity: "error",
    meaning: "A type is inferred from a schema that the output cannot import.",
  },
  "schema-failed": { severity: "error", meaning: "A schema threw or did not finish when it was evaluated." },
  "schema-not-enforced": {
    severity: "error",
    meaning: "A type is derived from a schema's type in such a way that the schema cannot check it.",
  },
  "schema-may-differ": {
    severity: "warning",
    meaning:
      "A schema reads the environment, the clock or a random number, so what is published may differ from what is enforced.",
  },
  "reserved-property": { severity: "error", meaning: "A property is named `__proto__`." },
  "constraint-mismatch": { severity: "error", meaning: "A constraint tag cannot apply to the type that it stands on." },
  "constraint-conflict": { severity: "error", meaning: "No value could meet all the constraints on a type." },
  "invalid-default": { severity: "error", meaning: "A default does not meet its own type and constraints." },
  "hidden-required": { severity: "error", meaning: "A required argument with no default is hidden from the model." },
  "nested-injection": {
    severity: "error",
    meaning: "`@injected` stands on a property that is neither a parameter nor flattened into the arguments.",
  },
} satisfies Codes;
