// One definition as a documented function.
import { Node, ts } from "ts-morph";
import { type Captures, capturesOf, type SuppliedParameter } from "./captures.js";
import type { Inlined } from "./constants.js";
import { type Framework, isMcp } from "./defining-calls.js";
import type { OldDefinition } from "./definition.js";
import type { FileContext } from "./file-context.js";
import { bodyText, handlerParts } from "./handler.js";
import { NotConvertible } from "./not-convertible.js";
import { isRawShape, refusesUnknownKeys, type SchemaType, schemaType } from "./schema.js";
import { bare, claimName, contains, namesIn, usesOf } from "./syntax.js";
import { asLineComments, capitalised, commentsIn, exactDocComment, startWithComments } from "./text.js";

/** What an earlier attempt at this tool has shown. */
export interface Adjustments {
  keepsZod?: boolean;
  /** Fields of the result that toolcast would withhold. */
  reveal?: string[];
}

export interface Converted extends Pick<Captures, "bound" | "shared"> {
  call: Node;
  framework: Framework;
  definition: OldDefinition;
  functionName: string;
  /** The new declarations. */
  text: string;
  /** Their names. */
  declared: string[];
  /** The statements of schemas that must now be exported. */
  exports: Node[];
  /** Whether the arguments have a plain type. */
  isPlain: boolean;
  /** Whether the arguments or the result have one. */
  hasPlainPart: boolean;
  /** Whether unknown keys are refused. */
  isStrict: boolean;
  /** Whether the function takes the `extra` of version 1 of the MCP SDK. */
  takesExtra: boolean;
  inlined: Inlined;
}

function isKeyword(word: string): boolean {
  const kind = ts.identifierToKeywordKind(ts.factory.createIdentifier(word));
  return word === "await" || (kind !== undefined && kind <= ts.SyntaxKind.LastFutureReservedWord);
}

/** `used` holds the names that other tools of the project have. */
function functionNameFor(tool: string, used: Set<string>, file: FileContext): string {
  const name = tool
    .replace(/[^A-Za-z\d]+(.?)/g, (_, next: string) => next.toUpperCase())
    .replace(/^./, (first) => first.toLowerCase());
  const isFree = /^[a-z]/.test(name) && !isKeyword(name) && !file.isTaken(name);
  return file.claim(claimName(used, isFree ? name : `run${capitalised(name)}`));
}

function resultType(
  framework: Framework,
  output: SchemaType | undefined,
  written: string | undefined,
  file: FileContext,
) {
  if (!isMcp(framework)) return written;
  const from = framework === "mcp" ? "@modelcontextprotocol/server" : "@modelcontextprotocol/sdk/types.js";
  const structure = output ? ` & { structuredContent?: ${output.type} }` : "";
  return `Promise<${file.imported("CallToolResult", from, true)}${structure}>`;
}

/** The comments of the old definition that no new declaration holds. */
function looseComments(call: Node, isStatement: boolean, copied: Node[], placed: number[], inlined: Inlined): string[] {
  const start = isStatement ? startWithComments(call.getParentOrThrow()) : call.getStart();
  const constants = [...inlined].filter((one) => one.getSourceFile() === call.getSourceFile() && !contains(call, one));
  return [...commentsIn(call, copied)]
    .filter(([position]) => position >= start)
    .concat(
      constants.flatMap((one) =>
        usesOf(one, one.getName()).length > 1 || one.isExported() ? [] : [...commentsIn(one, copied)],
      ),
    )
    .flatMap(([position, comment]) => (placed.includes(position) ? [] : asLineComments(comment)));
}

const injectedTag = ({ name, from }: SuppliedParameter) =>
  from ? [`@injected ${name}${from === name ? "" : ` from ${from}`}`] : [];

export function asFunction(
  call: Node,
  framework: Framework,
  definition: OldDefinition,
  inlined: Inlined,
  { keepsZod = false, reveal = [] }: Adjustments,
  used: Set<string>,
  file: FileContext,
): Converted {
  const { name, description, input, output } = definition;
  const handler = bare(definition.handler);
  if (!description.trim()) {
    throw new NotConvertible(
      call,
      "it has no description, which every tool of toolcast needs",
      "Give it one, and run this again.",
    );
  }
  if ([handler, input, output].some((part) => part && part.getSourceFile() !== call.getSourceFile())) {
    throw new NotConvertible(call, "its options are written in another file", "Move them into the call.");
  }
  const [isInputShape = false, isOutputShape = false] = [input, output].map(
    (one) => one && isRawShape(one, isMcp(framework)),
  );
  const isStrict = input !== undefined && refusesUnknownKeys(input, isInputShape);
  const names = namesIn(handler);
  if (Node.isIdentifier(handler)) names.add(handler.getText());
  const captures = capturesOf(handler, call, framework, names, file);

  const functionName = functionNameFor(name, used, file);
  const stem = capitalised(functionName.replace(/^run(?=[A-Z])/, (run) => (/^run/i.test(name) ? run : "")));
  const inputType =
    input && schemaType(input, isInputShape, `${stem}Input`, { keepsZod, inlinesAll: false }, file, inlined);
  const outputType =
    output && schemaType(output, isOutputShape, `${stem}Output`, { keepsZod, inlinesAll: true }, file, inlined);
  const types = [inputType, outputType].flatMap((one) => one ?? []);
  const shape = handlerParts(
    handler,
    functionName,
    inputType ?? (isMcp(framework) ? undefined : { type: "Record<string, never>" }),
    framework,
    names,
    captures,
    file,
  );

  const supplied = [...captures.parameters, ...shape.context.parameters].sort(
    (left, right) => Number(!!left.optional) - Number(!!right.optional),
  );
  const comment = exactDocComment(description, [
    `@tool ${name}`,
    ...definition.tags,
    ...supplied.flatMap(injectedTag),
    // Each framework shows the model the message of whatever a handler throws.
    "@expose {Error}",
    ...(reveal.length > 0 ? [`@reveal ${reveal.join(", ")}`] : []),
  ]);
  if (!comment) {
    throw new NotConvertible(
      call,
      "a comment cannot hold its description or title as it is",
      "Reword that text, with `@` words in backticks.",
    );
  }
  const parameters = [
    ...(shape.input ? [shape.input] : []),
    ...supplied.map((one) => `${one.name}${one.optional ? "?" : ""}: ${one.type}`),
  ];
  const returns = resultType(framework, outputType, shape.returns, file);
  const head = (list: string) => `export ${shape.keyword} ${functionName}(${list})${returns ? `: ${returns}` : ""}`;
  const fits = parameters.length < 2 || head(parameters.join(", ")).length < 100;
  const signature = head(
    fits ? parameters.join(", ") : `\n${parameters.map((one) => `${file.style.indent}${one},\n`).join("")}`,
  );

  const copied = [
    ...types.flatMap((one) => one.copied),
    ...(typeof shape.body === "string" ? [handler] : [shape.body]),
  ];
  const notes = looseComments(
    call,
    isMcp(framework),
    copied,
    types.flatMap((one) => [...one.placed]),
    inlined,
  );
  const declarations = types.flatMap((one) => one.declaration?.text ?? []);
  return {
    call,
    framework,
    definition,
    functionName,
    text: [...declarations, [...notes, ...comment, `${signature} ${bodyText(shape, captures, file)}`].join("\n")].join(
      "\n\n",
    ),
    declared: [functionName, ...types.flatMap((one) => one.declaration?.name ?? [])],
    exports: types.flatMap((one) => one.exports ?? []),
    isPlain: inputType?.isPlain ?? true,
    hasPlainPart: types.some((one) => one.isPlain),
    isStrict,
    takesExtra: shape.context.parameters.some(({ from }) => from === "extra"),
    bound: captures.bound,
    shared: captures.shared,
    inlined,
  };
}
