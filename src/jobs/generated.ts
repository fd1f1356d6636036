import type { Finding } from "../diagnostics/finding.js";
import { type Observations, textsIn } from "../files/disk.js";

export interface Generated {
  /** With an error among them, nothing was written. */
  findings: Finding[];
  toolCount: number;
  /** Paths within the output folder. */
  written: string[];
  deleted: string[];
  /** Names of tools, against the manifest that was there. */
  added: string[];
  changed: string[];
  dropped: string[];
  /** The files that the result depends on, as absolute paths. */
  inputs: string[];
}

export const NO_CHANGES = { written: [], deleted: [], added: [], changed: [], dropped: [] };

/** The files that were searched for tools, and those that were read. */
export const inputsOf = (searched: string[], observations: Observations): string[] => [
  ...new Set([...searched, ...textsIn(observations)]),
];
