import { count } from "../../templates/runtime/words.js";
import { CATALOGUE, type Code } from "./catalogue.js";

export type Severity = "error" | "warning" | "info";

/** Declares codes, each with its usual severity and with its meaning for the list in the docs. */
export type Codes = Record<string, { severity: Severity; meaning: string }>;

export interface Place {
  /** Relative to the project root, with `/`. */
  file: string;
  /** Counted from 1, as is the column. */
  line: number;
  column: number;
}

/** A symbol keeps this out of a finding's JSON, so it is there only in the process that did the reading. */
export const WITHHELD_FIELDS = Symbol("withheld");

export interface Finding extends Partial<Place> {
  code: Code;
  severity: Severity;
  /** What is wrong, in whole sentences that make sense alone. */
  message: string;
  /** What the user can do about it. */
  next?: string;
  tool?: string;
  /** The field, such as `items[].sku`. */
  path?: string;
  /** Lines to show as they are, such as a diff or a better version. */
  detail?: string;
  /** The credentials that the finding is about, as `@reveal` would name them. */
  [WITHHELD_FIELDS]?: string[];
}

/** A finding with its code's usual severity. */
export function finding(code: Code, facts: Omit<Finding, "code" | "severity">): Finding {
  return { code, severity: CATALOGUE[code].severity, ...facts };
}

export const hasError = (findings: readonly Finding[]): boolean => findings.some((one) => one.severity === "error");

export const fullMessage = ({ message, next }: Finding): string => (next ? `${message} ${next}` : message);

/** Such as "1 error, 2 warnings". */
export function summaryOf(findings: readonly Finding[]): string {
  return Object.entries({ error: "error", warning: "warning", info: "note" })
    .map(([severity, noun]) => ({ noun, amount: findings.filter((one) => one.severity === severity).length }))
    .flatMap(({ noun, amount }) => (amount > 0 ? [count(amount, noun)] : []))
    .join(", ");
}
