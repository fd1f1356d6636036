import type { Codes } from "../finding.js";

export const MIGRATE_CODES = {
  "not-migrated": {
    severity: "warning",
    meaning: "`migrate` cannot convert a definition safely, and left it as it is.",
  },
  "migrated-credential": { severity: "warning", meaning: "A migrated tool sends a credential, as it did before." },
  "migrated-servers": {
    severity: "warning",
    meaning:
      "Migrated tools come from MCP servers with different tools, and `serve` and `bundle` offer them as one list.",
  },
  "migrated-unfiltered": {
    severity: "info",
    meaning:
      "The `registry`, `serve` and `bundle` offer migrated AI SDK and LangChain tools without your code's conditions.",
  },
  "migrated-extra": {
    severity: "info",
    meaning: "A migrated tool takes the MCP SDK's `extra`, which only the `mcp-v1` target supplies.",
  },
  "migrated-in-place": {
    severity: "info",
    meaning: "Migrated functions could not be moved out of a file that has side effects when it is imported.",
  },
} satisfies Codes;
