// Two versions of one tool, compared.

import { compareTools } from "../../src/drift/index.js";
import { object } from "../support/schemas.js";

export const manifestTool = (parts = {}) => ({
  name: "book",
  description: "Book a seat.",
  file: "src/tools.ts",
  inputSchema: object({}),
  ...parts,
});

export const compare = (before, after) => compareTools([manifestTool(before)], [manifestTool(after)]);
export const compareInputs = (before, after) => compare({ inputSchema: before }, { inputSchema: after });
export const summary = (findings) => findings.map(({ code, path }) => (path ? `${code} ${path}` : code));
