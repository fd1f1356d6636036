import type { SchemaStep } from "../../templates/runtime/libraries/judge-spec.js";
import type { Injection, Parameter, Traits } from "../../templates/runtime/tools/spec.js";
import type { Place } from "../diagnostics/finding.js";
import type { Json, Schema } from "./schema.js";

export { SUPPLIED } from "../../templates/runtime/calls/context.js";
export type { Injection, Parameter, Traits };

/** Something that the output imports: from a file (relative to the project root, with `/`) or from a package. */
export type Export = { file: string; name: string } | { package: string; name: string };

/** Where the function is, as an importer sees it. */
export interface Origin {
  /** Relative to the project root, with `/`. */
  file: string;
  /** The export that is the function, or its class, object or factory; `default` for a default export. */
  exportName: string;
  /** What the author calls the function: its exported name, or its own if it is a default export or a method. */
  functionName: string;
  /**
   * For a method, which `functionName` names. `instanceKey` is its instance's place in the context, which a static
   * method and one of an exported object lack. With `factory`, the export is the function that makes the instance.
   */
  method?: { instanceKey?: string; factory?: true };
  /** Which of several overloads is the tool. */
  overload?: { index: number; count: number };
}

/** What is sent of a tool's result. */
export interface ToolOutput {
  /** Absent when there is no data, or its type is `any` or `unknown`. */
  output?: Schema;
  /** Nothing is sent, everything is, or the function may return a `toolResult`. Absent for a result that is just its `output`. */
  resultKind?: "void" | "untyped" | "toolResult";
  /** The paths of the fields that are left out of `output` because they are named like credentials. */
  withheld?: string[];
  /** The credentials that may be sent, each by its name or its dotted path. */
  reveal?: string[];
}

/** The global `Error`, which needs no import. */
export const EVERY_ERROR = { name: "Error" } as const;

export type Library = "zod" | "valibot" | "arktype" | "typebox" | "@sinclair/typebox";

/** A schema of another library, or a part of one, as a tool uses it. */
export interface SchemaUse {
  from: Export;
  /** The properties that lead from the export to the schema. `null` calls what came before. */
  members: (string | null)[];
  steps: SchemaStep[];
  /** It judges these properties of a larger object together. */
  keys?: string[];
  /** Which of its types the function takes. */
  side: "output" | "input" | "decoded";
  library: Library;
  /** It runs functions of the user's, which may give promises. */
  mayWait: boolean;
  /** The source text of its refinements and transforms. */
  rules: string[];
}

/** What a function is if it is no tool. Only MCP clients see these. */
export type DocumentKind = "resource" | "prompt";

/** The functions of a project by what they are, under the keys that the manifest and the registry use too. */
export type ByKind<Entry> = Record<"tools" | `${DocumentKind}s`, Entry[]>;

export function byKind<Entry extends { kind?: DocumentKind | undefined }>(all: Entry[]): ByKind<Entry> {
  const only = (wanted?: DocumentKind) => all.filter(({ kind }) => kind === wanted);
  return { tools: only(), resources: only("resource"), prompts: only("prompt") };
}

export const ofEveryKind = <Entry>({ tools, resources, prompts }: ByKind<Entry>): Entry[] => [
  ...tools,
  ...resources,
  ...prompts,
];

/** What an `Elicit` parameter asks for. It is read as arguments are. */
export type Form = Pick<Tool, "input" | "schemas" | "classes">;

/** One tool, as plain data that survives JSON. Everything after reading works from this. */
export interface Tool extends ToolOutput {
  /** A resource or a prompt is read, emitted and run as a tool is. Names are unique within a kind. */
  kind?: DocumentKind;
  name: string;
  description: string;
  origin: Origin;
  /** One entry for each of the function's parameters, `this` aside. */
  parameters: Parameter[];
  /** The names of the parameters and properties that come from the context, each with its dotted path there. */
  injected: Record<string, string>;
  /** The type that is written for each injected value, by its path in the context. */
  injectedTypes: Record<string, string>;
  /** The names of the properties that a tag takes out of the arguments or the result. */
  hidden: string[];
  /** A constraint or an injection comes from another declaration than the tool's own. */
  inheritsTags?: true;
  /** A closed object. */
  input: Schema;
  /** A program may pass a value that `input` does not show, such as the `Date` of `Date | string`. */
  hasShadowedMembers?: true;
  /** What an async generator yields. `output` is then its result. */
  partial?: Schema;
  /** The type of a result that looks like MCP's `CallToolResult`. `output` is then only what is sent as data. */
  envelope?: Schema;
  /** What `structuredContent` is pruned to, where only some of a tool's `CallToolResult`s declare it. */
  structure?: Schema;
  examples: Record<string, Json>[];
  exposes: (Export | typeof EVERY_ERROR)[];
  /** The classes that `input` names as native values. `member` leads on from an export that is a namespace. */
  classes?: Record<string, Export & { member?: string }>;
  traits: Traits;
  /** The function's name in the source. */
  place: Place;
  /** Where each of `input`'s own properties is written: in the user's files, else at its parameter. */
  fieldPlaces: Record<string, Place>;
  /** The schemas of other libraries that judge the arguments, by the names that `input` gives them. */
  schemas?: Record<string, SchemaUse>;
  /** By the name of each `Elicit` parameter. */
  forms?: Record<string, Form>;
  /** Lint rules that the comment turns off with `@lintIgnore`. */
  silenced: string[];
}
