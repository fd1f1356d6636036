/** By code unit, so that the order is the same in every locale. */
export function compareText(left: string, right: string): number {
  return left < right ? -1 : Number(left > right);
}

export const byName = (left: { name: string }, right: { name: string }): number => compareText(left.name, right.name);
