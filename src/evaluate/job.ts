// What the reader and the evaluating process say to each other.
import type { SchemaStep } from "../../templates/runtime/libraries/judge-spec.js";
import type { Native } from "../model/schema.js";
import type { Library } from "../model/tool.js";

/** The descriptor that the process answers on. The user's code may print, so it is not standard output. */
export const ANSWERS = 3;

/** What a top-level name stands for. */
export type Link =
  /** A name that a unit declares. `setup` lists the units that the modules on the way to it run first. */
  | { unit: string; name: string; setup: string[] }
  /** An export of a package, or all of it for `*`. `from` is the importing file. A CommonJS module of the user's has a `unit`. */
  | { package: string; from: string; name: string; unit?: string; setup: string[] }
  | { members: Record<string, Link> };

/** A statement that changes the value of a name, and so runs after its declaration. */
export interface Effect {
  unit: string;
  name: string;
  /** It changes only this property, so it runs when that is read. */
  member: string | undefined;
  /** It is a call that takes the value, which runs only if that is a schema. */
  onlyTakes: boolean;
}

/** One top-level declaration or statement, as JavaScript. It runs only when something reads a name that it declares. */
export interface Unit {
  file: string;
  /** Hands its names to `__declare`. */
  code: string;
  /** What its free names stand for. */
  links: Record<string, Link>;
  effects: Effect[];
  /** The source text of its refinements and transforms. */
  rules: string[];
}

export interface Request {
  link: Link;
  /** The properties that lead from the link to the schema. `null` calls what came before. */
  members: (string | null)[];
  steps: SchemaStep[];
}

export interface EvaluationJob {
  units: Record<string, Unit>;
  requests: Request[];
}

/** JSON Schema of any draft, as a library's converter writes it, with the marks that we add. */
export interface RawSchema {
  [keyword: string]: unknown;
  native?: Native;
  /** Why no JSON value can meet it. It completes "which is". */
  obstacle?: string;
  /** Our own validator must pass it too. */
  exact?: true;
}

export type { Library };

/** Something that a unit did, which may go differently when the tool runs. */
export interface Instability {
  unit: string;
  /** Words to follow "it" in the warning. */
  did: string;
}

export interface Description {
  library: Library;
  json: RawSchema;
  /** It accepts a missing value. */
  isOptional: boolean;
  mayWait: boolean;
  /** If it is a property of an object with a rule about the whole: all of that object's properties. */
  siblings?: string[];
  rules: string[];
  /** The units that declare it and the schemas in it. */
  declarations: string[];
  instabilities: Instability[];
  /** The files that were read, beside the units' own. */
  files: string[];
}

export type Evaluation =
  | Description
  /** The part that the steps lead to cannot be judged alone. This completes "because". */
  | { inseparable: string }
  | { error: string; unit?: string | undefined; instabilities: Instability[]; files: string[] }
  /** The time ran out, while this one was evaluated or before its turn. */
  | { unfinished: "stuck" | "skipped"; seconds: number };

/** What a default gives instead of running the user's function, while a schema is converted. */
export const COMPUTED = "\0computed";
