import { refusedNames } from "./anthropic.js";
import type { Dialect } from "./dialect.js";
import { portableLoose } from "./portable.js";

/** A client passes a server's schemas on to any provider, and the protocol has no strict mode. */
export const MCP: Dialect = { loose: portableLoose, refusedNames };
