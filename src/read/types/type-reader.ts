import type { ts } from "ts-morph";
import type { Schema } from "../../model/schema.js";
import type { Tool } from "../../model/tool.js";
import type { Docs } from "../comments/docs.js";
import type { InnerDocs } from "./libraries/foreign.js";
import type { ClassImport } from "./string-classes.js";
import type { Property } from "./trace/parts.js";

/** A place where a type is used: a parameter, a property or a result. */
export interface Site {
  type: ts.Type;
  /** The type as written, if it is. For the items of a list, the list as written will do. */
  node: ts.TypeNode | undefined;
  /** The same value's type as an interface or a wrapped function writes it. Their tags hold too. */
  alsoWritten?: ts.TypeNode[];
  /** The declaration that findings point at. */
  at: ts.Node;
  /** The field's path for findings, such as `input.owner`. */
  path: string;
  /** May be absent, so a type that JSON cannot express is left out with a warning instead of refused. */
  optional: boolean;
  /** Comments that apply here, weakest first. The caller may add to them. */
  docs: Docs[];
  /** On a field: what is known of its type beyond `type` and `node`. A copy must keep it, even for its items. */
  property?: Property;
  /** A mapped type made this property, so its type is meant although none is written on it. */
  isComputed?: boolean;
  /** For a result: what is known of the type of a `{}` in its code. */
  fallbackOf?(type: ts.Type): Fallback | undefined;
}

/** An empty object literal, as in `user ?? {}`. */
export interface Fallback {
  /** The types of the other values that may stand in its place, which the checker may have merged into it. */
  beside: ts.Type[];
  /** No code is seen to add to it. */
  staysEmpty: boolean;
}

/** A property of an object that is flattened into the root. `optional` also covers `T | undefined`. */
export interface FlattenedField extends Site {
  name: string;
}

/** Turns the types of one schema, a tool's arguments or its result, into the model. */
export interface TypeReader {
  /** Undefined when the site is left out, with a finding unless nothing could be there (`void`, `never`). */
  read(site: Site, inner?: readonly InnerDocs[]): Schema | undefined;
  /**
   * The properties of a plain closed object, in written order, without reading their types. Otherwise undefined.
   * An index signature is no obstacle when a destructuring has `taken` only declared keys, as it cannot see the others.
   */
  fieldsOf(site: Site, taken?: (string | undefined)[]): FlattenedField[] | undefined;
  /** Completes a root that holds what `read` gave: until then, its objects and lists are opaque references. */
  finish(root: Schema): Schema;
  /** The properties of the one object schema, of zod or the like, that a site stands for. Otherwise undefined. */
  schemaKeysOf(site: Site): string[] | undefined;
  /** Completes the arguments as `finish` does, and gives the schemas of other libraries that judge them. */
  finishArguments(root: Schema): Pick<Tool, "input" | "schemas">;
  /** The names of the properties read so far that a tag hides. */
  readonly hidden: ReadonlySet<string>;
  /** Where to import each class that the schemas read so far name. */
  readonly classes: ReadonlyMap<string, ClassImport>;
  /** Whether the checker gave up on a part of an inferred result. That is not reported here. */
  hasErrorType(): boolean;
  /** Whether a union read so far has a member that its schema does not show. */
  hasShadowedMembers(): boolean;
}
