/** Past this length a word is no slip of a name, and comparing it would be slow. */
const LONGEST_WORD = 128;
const MOST_EDITS = 3;

/** The fewest insertions, deletions, replacements and swaps of neighbours that turn `a` into `b`. */
export function editDistance(a: string, b: string): number {
  let twoBack: number[] = [];
  let oneBack = Array.from({ length: b.length + 1 }, (_, column) => column);
  const at = (row: number[], column: number) => row[column] ?? Infinity;
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      const replaced = at(oneBack, j - 1) + (a[i - 1] === b[j - 1] ? 0 : 1);
      const swapped = j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? at(twoBack, j - 2) + 1 : Infinity;
      row.push(Math.min(at(oneBack, j) + 1, at(row, j - 1) + 1, replaced, swapped));
    }
    twoBack = oneBack;
    oneBack = row;
  }
  return at(oneBack, b.length);
}

const fold = (word: string) => word.toLowerCase().replace(/[_-]/g, "");

/**
 * Up to `most` candidates that `word` may be a slip for, nearest first, and in their own order when equally near.
 * Case, `_` and `-` are ignored. A slip is at most one edit in three characters, and three in all.
 */
export function nearest(word: string, candidates: readonly string[], most = 1): string[] {
  if (word.length > LONGEST_WORD) return [];
  const folded = fold(word);
  const slips: { candidate: string; distance: number }[] = [];
  for (const candidate of candidates) {
    const other = fold(candidate);
    const allowed = Math.min(MOST_EDITS, Math.max(folded.length, other.length) / 3);
    if (Math.abs(folded.length - other.length) > allowed) continue;
    const distance = editDistance(folded, other);
    if (distance <= allowed) slips.push({ candidate, distance });
  }
  return slips
    .sort((a, b) => a.distance - b.distance)
    .slice(0, most)
    .map((slip) => slip.candidate);
}
