/** Rounds away the noise of binary fractions, so that 0.07 is seven times 0.01. */
export const tidy = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(15)));

/** The least number that is a multiple of both, which may be fractions. */
export function commonMultiple(left: number, right: number): number {
  if (left === right) return left;
  let scale = 1;
  while (scale < 1e15 && ![left, right].every((one) => Number.isInteger(tidy(one * scale)))) scale *= 10;
  const divisor = (a: number, b: number): number => (b === 0 ? a : divisor(b, a % b));
  const [a, b] = [Math.round(left * scale), Math.round(right * scale)];
  return ((a / divisor(a, b)) * b) / scale;
}
