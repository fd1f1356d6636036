/**
 * A flag that has Node 20 wait ten times as long before it optimises a function. Most runs end within a second or two,
 * and optimising the compiler's code costs them more than it gives back. Later versions lack the flag, and the need.
 */
export const OPTIMIZE_LATE = process.versions.node.startsWith("20.") ? "--interrupt-budget=1500000" : undefined;
