// The process that evaluates schemas. It reads a job as one line of standard input, and answers each request with one line.
import { readSync, writeSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { schemaPartAt } from "../../templates/runtime/libraries/schema-parts.js";
import type { Fields } from "../../templates/runtime/values.js";
import { isolate, withoutFolders } from "./isolation.js";
import { ANSWERS, type Evaluation, type EvaluationJob, type Library, type Request } from "./job.js";
import { libraryOf } from "./libraries.js";
import { type ConvertedSchema, jsonText } from "./marks.js";
import { follow, loadPackage, messageOf, newUsage, state, UnitFailure, type Usage } from "./units.js";
import type { ZodCore } from "./zod4.js";

const NEWLINE = 10;

function noteInstability(did: string): void {
  const { unit = "", instabilities = [] } = state.stack.at(-1) ?? {};
  if (!instabilities.some((one) => one.did === did)) instabilities.push({ unit, did });
}

function allOf(usage: Usage): Usage[] {
  const found = new Set([usage]);
  for (const { needs } of found) for (const need of needs) found.add(need);
  return [...found];
}

/** The converter of the zod that this schema was made with. */
function zodCore(usage: Usage): ZodCore {
  const used = allOf(usage).flatMap(({ packages }) => packages);
  const own = used.find(({ specifier }) => /^zod[^/]*(\/(v4|v4-mini|mini)(\/.*)?)?$/.test(specifier));
  if (own) return loadPackage(`${own.specifier.split("/")[0]}/v4/core`, own.from) as ZodCore;
  // The schema came from another package, so it was made with the zod that that package finds.
  const { specifier = "zod", from = `${process.cwd()}/` } = used[0] ?? {};
  return loadPackage("zod/v4/core", fileURLToPath(import.meta.resolve(specifier, pathToFileURL(from).href))) as ZodCore;
}

async function converterFor(library: Library, schema: unknown, usage: Usage): Promise<() => ConvertedSchema> {
  if (library === "valibot") return (await import("./valibot.js")).convertValibot.bind(null, schema);
  if (library === "arktype") return (await import("./arktype.js")).convertArkType.bind(null, schema);
  if (library !== "zod") return (await import("./typebox.js")).convertTypeBox.bind(null, schema, library !== "typebox");
  if (!("_zod" in (schema as object))) return (await import("./zod3.js")).convertZod3.bind(null, schema);
  return (await import("./zod4.js")).convertZod4.bind(null, schema, () => zodCore(usage));
}

function valueAt({ link, members }: Request): unknown {
  let [holder, value]: unknown[] = [undefined, follow(link)];
  for (const name of members) {
    [holder, value] = [value, name === null ? (value as () => unknown).call(holder) : (value as Fields)[name]];
  }
  return value;
}

async function evaluate(request: Request, usage: Usage): Promise<Evaluation> {
  let schema = valueAt(request);
  const library = libraryOf(schema);
  if (!library) throw new TypeError("its value is no schema of zod, valibot, ArkType or TypeBox");
  let siblings: string[] | undefined;
  let isRefined = false;
  for (const step of request.steps) {
    if (siblings) return { inseparable: "a refinement of an object around it would no longer apply" };
    const keys: string[] = [];
    schema = schemaPartAt(schema, step, (parts) => {
      isRefined ||= parts.isRefined === true;
      keys.push(...Object.keys(parts.properties ?? {}));
    });
    if (!schema) return { inseparable: "it lies in a transform, a union or a tuple, and has no schema of its own" };
    if (isRefined && typeof step === "object")
      return { inseparable: "a refinement of its union would no longer apply" };
    // A rule about a list says nothing of one item alone.
    if (isRefined && step !== 0) siblings = [...new Set(keys)];
    isRefined = false;
  }
  // What a converter reads as it loads must not count against the schema.
  state.stack = [];
  const convert = await converterFor(library, schema, usage);
  Object.assign(state, { stack: [usage], isConverting: true });
  const converted = convert();
  const ran = allOf(usage).flatMap(({ unit = "" }) => state.units[unit] ?? []);
  const code = ran.map((unit) => unit.code).join("\n");
  converted.json = withoutFolders(jsonText(converted.json) as string, code, noteInstability);
  const rules = ran.flatMap((unit) => unit.rules);
  const declarations = allOf(usage).flatMap(({ unit, declaresSchema }) => (declaresSchema ? (unit as string) : []));
  const found = { rules: [...new Set(rules)].sort(), declarations, ...seenBy(usage) };
  return { library, ...converted, ...(siblings && { siblings }), ...found };
}

function seenBy(usage: Usage) {
  const all = allOf(usage);
  return { instabilities: all.flatMap((one) => one.instabilities), files: all.flatMap((one) => one.files) };
}

function answer(evaluation: Evaluation): void {
  const line = Buffer.from(`${jsonText(evaluation)}\n`);
  for (let sent = 0; sent < line.length; ) sent += writeSync(ANSWERS, line, sent);
}

function readJob(): EvaluationJob {
  const chunks: Buffer[] = [];
  for (;;) {
    const chunk = Buffer.allocUnsafe(2 ** 16);
    const length = readSync(0, chunk);
    chunks.push(chunk.subarray(0, length));
    if (length === 0 || chunk[length - 1] === NEWLINE) return JSON.parse(Buffer.concat(chunks).toString());
  }
}

const { units, requests } = readJob();
const { exit } = process;
const idle = newUsage();
state.units = units;
isolate({
  did(what) {
    // While converting, only a package's computed default reads the clock or a random number, and that is not published.
    if (!state.isLoading && (!state.isConverting || /env/.test(what))) noteInstability(what);
  },
  readFile: (path) => state.stack.at(-1)?.files.push(path),
  nextDraw: () => (state.stack.at(-1) ?? idle).draws++,
});
// Work that a declaration leaves behind is no part of any schema.
for (const event of ["unhandledRejection", "uncaughtException"]) process.on(event, () => {});

for (const request of requests) {
  const usage = newUsage();
  Object.assign(state, { stack: [usage], isConverting: false });
  try {
    answer(await evaluate(request, usage));
  } catch (error) {
    const { unit, cause } = error instanceof UnitFailure ? error : { unit: undefined, cause: error };
    answer({ error: messageOf(cause), unit, ...seenBy(usage) });
  }
}
exit(0);
