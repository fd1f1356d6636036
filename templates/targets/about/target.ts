// Each target exports an `ABOUT`, which tells the commands what it is. `npm run tables` gathers these into
// `src/targets/table.ts`. The build leaves it out of the output, with all that is imported only for it.
import type { Dialect } from "../dialects/dialect.js";
import type { Listable } from "../mcp/listing.js";
import type { Advertised } from "../providers/offers.js";

/** Gives one definition for each tool of a request. */
export type ToolDefinitions = (tools: (Advertised & Listable)[], options: { strict: boolean }) => unknown[];

/** A target that shows tools to a model. Its dialect and its function are each given by a name. */
export interface AboutConsumer {
  kind: "provider" | "framework" | "protocol";
  /** The schemas that it sends when no option names another provider. */
  dialect: Dialect;
  /** What `inspect` and `dev` show. They load it, so it must be exported by a module that imports no package. */
  definitions: ToolDefinitions;
  /** In one request. */
  mostTools?: number;
  /** The length of a description past which some of the API's servers refuse the request. */
  longestDescription?: number;
  /** Whether a tool's name may hold a `.`. */
  takesDots?: true;
}

/** A target that adds to a registry, and sends no definitions itself. */
interface AboutExtension {
  kind: "extension";
}

/** A target for an older version of an SDK, with tools alone and one portable form of their schemas. */
interface AboutBridge {
  kind: "bridge";
}

export type AboutTarget = AboutConsumer | AboutExtension | AboutBridge;
