// What the page, the server and the process that runs the user's code say to each other. All of it is JSON.
import type { Json, JsonSchema } from "../../templates/runtime/schema/json-schema.js";
import type { Cut, ErrorKind, Issue, ResourceLink } from "../../templates/runtime/types/call.js";
import type { Finding } from "../diagnostics/finding.js";
import type { ManifestTool } from "../model/manifest.js";

export type Kind = "tool" | "resource" | "prompt";

/** A name is unique only within its kind. */
export type EntryId = `${Kind}/${string}`;

/** One row of the list. */
export interface Entry {
  id: EntryId;
  kind: Kind;
  name: string;
  description: string;
  groups: string[];
  tokens: number;
}

/** A finding, or a failure that has no code. */
export interface PageProblem extends Omit<Finding, "code"> {
  code?: string;
  entry?: EntryId;
  /** The line of source that it points to. */
  source?: string;
}

/** The state of the project, sent again whenever it changes. */
export interface Snapshot {
  name: string;
  /** Grows with each build that succeeds. */
  version: number;
  /** From the last build that succeeded. */
  entries: Entry[];
  /** What keeps the tools from running. */
  errors: PageProblem[];
  /** The paths of the injected values that the context module supplies. */
  supplied: string[];
  /** Every target that sends definitions, the project's own first. */
  targets: { name: string; hasStrictForm: boolean }[];
}

export interface Detail extends ManifestTool {
  id: EntryId;
  line: number;
}

export interface SentDefinition {
  sent: unknown;
  tokens: number;
  notes: string[];
}

export interface ProjectReview {
  lint: PageProblem[];
  /** Since the last commit. */
  changes: PageProblem[];
  /** Why the changes are unknown, or why everything is new. */
  note?: string;
}

export interface CallRequest {
  id: string;
  entry: EntryId;
  /** As typed, so that it is parsed and repaired as a model's text would be. */
  args: string;
  /** By dotted path. They win over the context module's values. */
  injected: Record<string, Json>;
}

export type Mark = "pruned" | "withheld" | "cut";

/** One line of a value as it is shown. */
export interface Line {
  depth: number;
  text: string;
  /** The model does not get this. */
  mark?: Mark;
  /** On the first line of what is marked. */
  label?: string;
}

export interface CallOutcome {
  status: "success" | "error";
  content: string;
  errorKind?: ErrorKind | undefined;
  issues: Issue[];
  repairs: readonly Issue[];
  cut: Cut[];
  links: ResourceLink[];
  /** A file that is too large to show has no `base64`. */
  files: { type: string; size: number; base64?: string }[];
  /** Absent if the function did not return. */
  returned?: Line[] | undefined;
  /** Without the time that a person took to answer. */
  ms: number;
}

export type Question =
  | { type: "approval"; question: number; args: Line[] }
  | { type: "form"; question: number; message: string; schema: JsonSchema };

export interface Answer {
  id: string;
  question: number;
  /** `true` approves, and an object fills in a form. Anything else declines. */
  value: Json;
}

/** A call ends with `done` or `stopped`. */
export type CallEvent =
  | Question
  | { type: "progress"; progress: number; total?: number | undefined; message?: string | undefined }
  | { type: "partial"; number: number; data: unknown }
  | { type: "error"; isHidden: boolean; stack: string }
  | { type: "done"; outcome: CallOutcome }
  | { type: "stopped"; reason: string };

export type ToHost = { call: CallRequest } | { answer: Answer } | { abort: string };

export type FromHost = { supplied: string[] } | { failure: string } | { id: string; event: CallEvent };
