import { linearPattern } from "../../templates/runtime/arguments/automaton.js";
import * as checks from "../../templates/runtime/arguments/checks.js";
import { count } from "../../templates/runtime/words.js";

/** The parts of the runtime that validators call. They stand apart so that listing them does not load ajv. */
export const HELPERS = { ...checks, count, linearPattern };
