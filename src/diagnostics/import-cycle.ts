/** The way out for a module of tools that uses the output as it loads, while the output is still waiting for it. */
export const BREAK_THE_CYCLE =
  "Move the functions to a module of their own, which does not use the output as it loads.";
