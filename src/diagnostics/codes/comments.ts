import type { Codes } from "../finding.js";

const error = (meaning: string): Codes[string] => ({ severity: "error", meaning });

export const COMMENT_CODES = {
  "misspelt-tag": error("A tag looks like a misspelling of one of toolcast's, and would have no effect."),
  "malformed-tag": error("A tag's value is missing or cannot be read."),
  "misplaced-tag": error("A tag stands where it would have no effect."),
  "unknown-tags": error(
    "A type in a workspace package's built declarations may have lost its tags or decorators, and its source is missing, is ambiguous, or imports a decorator that cannot be found.",
  ),
  "repeated-tag": error("A tag that can hold only one value is written twice."),
  "unknown-format": error("`@format` names no format that can be checked."),
  "invalid-pattern": error("`@pattern` is not a regular expression that JSON Schema can hold."),
  "unsafe-pattern": error("`@pattern` can backtrack catastrophically, so one argument could stall the process."),
  "missing-description": error("A tool's comment has no prose."),
  "invalid-tool-name": error("A tool's name is one that some provider would refuse."),
  "not-a-tool": error("`@tool` marks something that cannot be called as a tool."),
  "plain-comment": { severity: "warning", meaning: "`@tool` stands in a comment that is not a doc comment." },
  "not-exported": error("A tool, or its class, is not exported."),
  "skipped-export": {
    severity: "warning",
    meaning: "`--all` left out a function that a file re-exports from a package.",
  },
  "generator-tool": error("A tool is a generator that is not async."),
  "unknown-parameter": error("`@param` or `@injected` names something that the function does not take."),
  "unnamed-parameter": error("A destructured parameter cannot be flattened and has no name to go by."),
  "argument-collision": error("Two parameters or flattened properties share a name."),
  "invalid-injection": error("`@injected` cannot be honoured as it is written."),
  "invalid-expose": error("`@expose` names no class that the output can import."),
  "invalid-resource": error("A resource's address cannot be matched, or does not fit its function's parameters."),
  "invalid-form": error("`Elicit` asks for a form that MCP clients cannot show."),
  "ambiguous-result": error(
    "A return type is a union of one of the MCP SDK's result types and another object, which could then not be pruned.",
  ),
  "swallowed-pause": error(
    "When a question pauses a function, a `catch` might act without the answer, or clean-up might be skipped.",
  ),
  "invalid-example": error("A JSON `@example` is not a call that the tool would accept."),
} satisfies Codes;
