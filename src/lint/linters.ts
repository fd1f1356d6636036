// Written by `npm run tables` from src/lint/rules. Do not edit.

import { check as checkDescriptions } from "./rules/descriptions.js";
import { check as checkOverlap } from "./rules/overlap.js";
import { check as checkParameters } from "./rules/parameters.js";
import { check as checkResults } from "./rules/results.js";
import { check as checkSilenced } from "./rules/silenced.js";
import { check as checkSize } from "./rules/size.js";
import { check as checkTargets } from "./rules/targets.js";

export const LINTERS = [
  checkDescriptions,
  checkOverlap,
  checkParameters,
  checkResults,
  checkSilenced,
  checkSize,
  checkTargets,
];
