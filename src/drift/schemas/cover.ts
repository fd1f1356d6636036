import { FAILS, FITS, UNSURE, type Verdict } from "./verdict.js";

/** For one member of a union: for each slot, and each alternative that can stand there, whether the member takes it. */
type Row = Verdict[][];

/** The question is NP-hard, so past this many branches the answer is left open. */
const MAX_BRANCHES = 2000;

/** Whether some choice of one alternative for each slot is refused by every row. Undefined when the search gives up. */
function escapes(rows: Row[], refuses: (verdict: Verdict) => boolean): boolean | undefined {
  const pending = [{ done: 0, choices: (rows[0] ?? []).map((slot) => slot.map((_, index) => index)) }];
  for (let branches = 0; branches < MAX_BRANCHES + rows.length; branches++) {
    const branch = pending.pop();
    if (!branch) return false;
    const { done, choices } = branch;
    const row = rows[done];
    if (!row) return true;
    const refused = choices.map((open, slot) => open.filter((index) => refuses(row[slot]?.[index] ?? FAILS)));
    if (refused.some((some, slot) => some.length === choices[slot]?.length)) {
      pending.push({ done: done + 1, choices });
      continue;
    }
    for (const [slot, some] of refused.entries()) {
      if (some.length > 0) pending.push({ done: done + 1, choices: choices.with(slot, some) });
    }
  }
  return undefined;
}

/** Whether the members take every combination between them, as `{a: 1} | {a: 2}` takes all of `{a: 1 | 2}`. */
export function cover(rows: Row[]): Verdict {
  if (escapes(rows, (verdict) => verdict === FAILS)) return FAILS;
  return escapes(rows, (verdict) => verdict !== FITS) === false ? FITS : UNSURE;
}
