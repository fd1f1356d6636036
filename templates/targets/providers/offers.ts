import type { AnyTool } from "../../runtime/types/tool.js";
import { type Dialect, derivedFrom, startStrict } from "../dialects/dialect.js";
import type { WireSchema } from "../dialects/rewrite.js";

/** The part of a tool that a model is shown. */
export type Advertised = Pick<AnyTool, "name" | "description" | "inputSchema" | "examples"> & {
  readonly groups?: readonly string[] | undefined;
};

/** A tool in one request, with its schema in the provider's dialect. */
export interface Offer<Tool extends Advertised = Advertised> {
  tool: Tool;
  /** A copy, since SDKs and callers edit the definitions that they are given. */
  schema: WireSchema;
  strict: boolean;
  /** In this tool's calls, `null` stands for an absent property. */
  nullMeansAbsent: boolean;
}

/** One request's tools, each in strict form if that is wanted and possible. Earlier tools come first for any caps. */
export function offersOf<Tool extends Advertised>(
  tools: readonly Tool[],
  dialect: Dialect,
  options: { strict?: boolean | undefined },
): Offer<Tool>[] {
  const strictFormOf = options.strict ? startStrict(dialect) : undefined;
  return tools.map((tool) => {
    const form = strictFormOf?.(tool.inputSchema);
    const shared = form?.ok ? form.schema : derivedFrom(tool.inputSchema, dialect.loose);
    const strict = form?.ok ?? false;
    const schema = JSON.parse(derivedFrom(shared, JSON.stringify)) as WireSchema;
    return { tool, schema, strict, nullMeansAbsent: strict && dialect.nullMeansAbsent === true };
  });
}

/** For a route that might refuse Claude's `input_examples`: https://github.com/BerriAI/litellm/pull/19841 */
export const describedWithExamples = ({ description }: Advertised, examples: readonly object[]): string =>
  description + examples.map((input) => `\nExample: ${JSON.stringify(input)}`).join("");
