import colors from "picocolors";
import { type Change, shown } from "./changes.js";

/** One line for each file that was written. */
export function describeChanges(changes: Change[]): string[] {
  return changes.map(
    ({ file, creates, purpose }) =>
      `${colors.green(creates ? "Created" : "Updated")} ${shown(file)} ${colors.dim(`(${purpose})`)}`,
  );
}
