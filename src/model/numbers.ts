/** Rounds away the noise of binary fractions, so that 0.07 is seven times 0.01. */
export const tidy = (value: number): number => (Number.isInteger(value) ? value : Number(value.toPrecision(15)));
