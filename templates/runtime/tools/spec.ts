import type { Judge } from "../libraries/judge-spec.js";
import type { Json, JsonSchema, ObjectSchema } from "../schema/json-schema.js";
import type { InputShape, Shape } from "../schema/shape.js";
import type { TagTraits } from "./tag-traits.js";

/** Where the value of one of the function's parameters comes from. Context paths are dotted. */
export type Parameter =
  /** The argument of this name. */
  | string
  /** The items of this array argument, spread. */
  | { rest: string }
  /** The context's value at this path. A missing one fails the call unless it is optional. */
  | Injection
  /** An object made of these arguments, and of these injected properties. A model may wrap them in its `name`. */
  | {
      name?: string;
      fields: string[];
      injected?: Record<string, Injection>;
      /** One schema judges all the arguments, and the parameter is whatever that gives. */
      whole?: true;
    }
  /** Always `undefined`: an optional parameter that JSON cannot express. */
  | null;

export interface Injection {
  from: string;
  optional?: true;
  /** The name of a parameter of the type `Elicit` or `McpContext`, whose value the runtime makes. */
  supplied?: string;
}

export interface Icon {
  src: string;
  mimeType?: string;
  sizes?: string[];
  theme?: "light" | "dark";
}

export type McpResultName = "CallToolResult" | "ReadResourceResult" | "GetPromptResult" | "InputRequiredResult";

/** What an `Elicit` parameter asks for. */
export interface Form extends Pick<ToolSpec, "schemas" | "classes"> {
  schema: () => JsonSchema;
}

/** What a tool's comment and signature say about how it runs. */
export interface Traits extends TagTraits {
  /** The function is an async generator, or gives an async iterable. */
  streams?: true;
  /** A resource's address, or its template. */
  uri?: string;
  mimeType?: string;
  icons?: Icon[];
  /** Sent to MCP clients as `_meta`. */
  meta?: Record<string, Json>;
  /** The MCP SDK's result types that the function may return. Without an `envelope`, these are not pruned. */
  mcpResults?: McpResultName[];
  /** The function might catch the rejection of a question that pauses it, so such a question never settles. */
  freezesAtPause?: true;
}

/** All that the generated code says about a tool. The user's exports are read lazily, as they may import us. */
export interface ToolSpec<Name extends string = string, Func = unknown> extends Traits {
  name: Name;
  description: string;
  /** What the tool's members of these names say. They follow from `parameters` and `receiver`. */
  needs?: readonly string[];
  reportsProgress?: boolean;
  elicits?: boolean;
  inputSchema: () => ObjectSchema;
  outputSchema?: () => JsonSchema;
  examples?: Record<string, unknown>[];
  input: InputShape;
  /** No valid arguments are nested deeper. It is absent where the type recurses, or has an untyped part. */
  depth?: number;
  /** The return type, which results are pruned to. */
  output?: Shape;
  /** The credentials that may be sent, each by its name or its dotted path. */
  reveal?: string[];
  /** The return type is `void` or the like, so whatever the function does return is not sent. */
  voidResult?: true;
  /** The type of a generator's yields, which partial results are pruned to. */
  partial?: Shape;
  /** The type of a result that looks like a `CallToolResult`, which is pruned to this first. */
  envelope?: Shape;
  /** The type of `structuredContent`, where only some results declare it, so that it is no `output`. */
  structure?: Shape;
  /** The schemas of other libraries, by the names that `input` gives them. */
  schemas?: () => Record<string, Judge>;
  /** The forms of the `Elicit` parameters and their shapes, by the parameter's name. */
  forms?: Record<string, Form>;
  formShapes?: Record<string, InputShape>;
  parameters: Parameter[];
  /** The function, or the method from its class or its prototype. */
  func: () => Func;
  /** For a static method, its class. For an instance method, where the context holds the instance, and the method's name. */
  receiver?: (() => object) | { from: string; method: string };
  /** The classes that arguments arrive as, each built from a string. */
  classes?: () => Record<string, new (text: never) => unknown>;
  /** The error classes whose messages the model may read. */
  exposes?: () => { [Symbol.hasInstance](value: unknown): boolean }[];
}
