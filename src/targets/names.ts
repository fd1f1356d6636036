import type { AboutConsumer, ToolDefinitions } from "../../templates/targets/about/target.js";
import { TARGET_TABLE } from "./table.js";

export type Target = keyof typeof TARGET_TABLE;

export const TARGETS = Object.keys(TARGET_TABLE) as Target[];

/** A target's own code is loaded only to show its definitions. */
type Consumer = Omit<AboutConsumer, "definitions"> & { loadDefinitions(): Promise<ToolDefinitions> };

/** How a target shows tools to a model, or nothing if it sends no definitions. */
export function consumerOf(target: Target): Consumer | undefined {
  const row = TARGET_TABLE[target];
  return "dialect" in row ? row : undefined;
}
