// The schemas that a program's types are inferred from. Reading asks for each, and is done again once all are evaluated.
import { ts } from "ts-morph";
import type { Description, Evaluation, Request } from "../../evaluate/job.js";
import { digest } from "../../files/digest.js";
import type { SchemaUse } from "../../model/tool.js";
import type { Barrels } from "../loading/barrels.js";
import type { Host } from "../loading/host.js";
import type { Reader, ToolReader } from "../reader.js";
import { createBindings } from "./bindings.js";
import { evaluateInChild } from "./child.js";
import { fieldsIn } from "./fields.js";
import { reportEvaluation, reportUnexported } from "./findings.js";
import { type Declared, declarationOf, exportedByPackage, importOf, settled } from "./origin.js";
import { type SchemaReference, type ValuePath, type WholeSchema, wholeSchemaFinder } from "./references.js";
import { createSlicer, type Slice, type SourceUnit } from "./slice.js";

/** Evaluations by a digest of all the code that each one ran, so one that is found is never stale. */
export type Evaluations = Record<string, Description>;

/** The properties in the source of a schema whose comments must be read. */
export type SchemaFields = ReturnType<typeof fieldsIn>;

export type SchemaLookup =
  /** Its package does not export it, so its type is all that it promises. */
  | { kind: "private" }
  /** It is still to be evaluated, or a finding says why it cannot be. */
  | { kind: "unknown" }
  | { kind: "inseparable"; because: string }
  | { kind: "described"; name: string; use: SchemaUse; description: Description; fields: SchemaFields | undefined };

/** What reading one file took from here. */
export interface SchemaUsage {
  /** Some schema was not evaluated yet, so the reading does not count. */
  isIncomplete: boolean;
  /** Some schema ran out of time, which may not happen again. */
  isLate?: true;
  files: Set<string>;
  evaluations: Evaluations;
}

export interface Schemas {
  /** The one schema that a written type stands for, if syntax alone shows that. */
  wholeAt(node: ts.TypeNode | undefined): (WholeSchema & { hasComments: boolean }) | undefined;
  /** `at` is the nearest declaration of the user's. */
  resolve(reader: ToolReader, reference: SchemaReference, at: ts.Node): SchemaLookup;
  tracking<Result>(work: () => Result): [Result, SchemaUsage];
  /** Evaluates each schema that `wholeAt` has found so far. */
  evaluateWholes(): Promise<void>;
  /** Evaluates each schema that `resolve` has asked for in vain. */
  evaluatePending(): Promise<void>;
}

export function createSchemas(host: Host, barrels: Barrels, evaluated: Map<string, Evaluation>): Schemas {
  const bindings = createBindings(host, barrels);
  const findWhole = wholeSchemaFinder(bindings);
  const sliceOf = createSlicer(bindings);
  const wholes = new Map<ts.TypeNode, ReturnType<typeof findWhole>>();
  const slices = new Map<string, Slice & { digest: string; fields: SchemaFields | undefined }>();
  const pending = new Map<string, { request: Request; slice: Slice }>();
  let usage: SchemaUsage = { isIncomplete: false, files: new Set(), evaluations: {} };

  function sliceFor({ binding }: Declared) {
    const hops = binding.hops.map(({ from, specifier, name }) => [from.fileName, specifier.text, name]);
    const key = JSON.stringify([hops, binding.kind === "local" && [binding.file.fileName, binding.name]]);
    let known = slices.get(key);
    if (!known) {
      const slice = sliceOf(binding);
      const units = [...slice.units].map(([id, { code, links, effects, rules }]) => [id, code, links, effects, rules]);
      const fields = hasComments(slice) ? fieldsIn([...slice.units.values()].map(({ node }) => node)) : undefined;
      known = { ...slice, fields, digest: digest(JSON.stringify([slice.link, units])) };
      slices.set(key, known);
    }
    return known;
  }

  /** Gives the key of its evaluation, which is made pending if there is none. */
  function request(declared: Declared, steps: Request["steps"]): string {
    const [slice, { members }] = [sliceFor(declared), declared];
    const key = digest(JSON.stringify([slice.digest, members, steps]));
    if (!evaluated.has(key)) pending.set(key, { request: { link: slice.link, members, steps }, slice });
    return key;
  }

  function ownDeclaration(value: ValuePath): Declared | undefined {
    const declared = declarationOf(bindings, value);
    return declared && settled(bindings, declared);
  }

  function wholeAt(node: ts.TypeNode | undefined) {
    if (!node || !ts.isTypeReferenceNode(node)) return undefined;
    if (!wholes.has(node)) wholes.set(node, findWhole(node));
    const whole = wholes.get(node);
    const declared = whole?.reference.value && ownDeclaration(whole.reference.value);
    if (!declared) return undefined;
    for (const file of whole.files) usage.files.add(file);
    return { ...whole, hasComments: hasComments(sliceFor(declared)) };
  }

  function resolve(reader: ToolReader, reference: SchemaReference, at: ts.Node): SchemaLookup {
    const { node, value, side, steps, obstacle } = reference;
    const isTheirs = isPackaged(reader, value?.root ?? node);
    const declared =
      value && (isTheirs ? exportedByPackage(reader, bindings, value, at.getSourceFile()) : ownDeclaration(value));
    if (isTheirs && !declared) return { kind: "private" };
    if (obstacle) return { kind: "inseparable", because: obstacle };
    if (!value) return { kind: "inseparable", because: "the type does not say which schema value it is inferred from" };
    const from = declared && importOf(reader, declared.binding);
    const slice = declared && sliceFor(declared);
    for (const file of slice?.files ?? []) usage.files.add(file);
    if (!from || !slice) {
      reportUnexported(reader, value, declared?.binding);
      return { kind: "unknown" };
    }

    const { binding, members } = declared;
    const key = request(declared, steps);
    const evaluation = evaluated.get(key);
    if (!evaluation) {
      usage.isIncomplete = true;
      return { kind: "unknown" };
    }
    if ("inseparable" in evaluation) return { kind: "inseparable", because: evaluation.inseparable };
    const root = binding.kind === "local" && binding.name !== "default" ? binding.name : from.name;
    const name = root + members.map((member) => (member === null ? "()" : `.${member}`)).join("");
    const place = binding.kind === "local" && !isPackaged(reader, binding.file) ? (binding.nodes[0] ?? at) : at;
    reportEvaluation(reader, evaluation, { name, at: place, units: slice.units });
    for (const file of "files" in evaluation ? evaluation.files : []) usage.files.add(file);
    if ("unfinished" in evaluation) usage.isLate = true;
    if (!("json" in evaluation)) return { kind: "unknown" };
    // The digest does not cover a file that the schema's own code reads.
    if (evaluation.files.length === 0) usage.evaluations[key] = evaluation;
    const { library, mayWait, rules } = evaluation;
    const use = { from, members, steps, side, library, mayWait, rules };
    return { kind: "described", name, use, description: evaluation, fields: slice.fields };
  }

  async function evaluatePending(): Promise<void> {
    if (pending.size === 0) return;
    const waiting = [...pending];
    pending.clear();
    const units = new Map<string, SourceUnit>(waiting.flatMap(([, { slice }]) => [...slice.units]));
    const requests = waiting.map(([, { request }]) => request);
    const answers = await evaluateInChild(host.root, units, requests);
    for (const [index, [key]] of waiting.entries()) evaluated.set(key, answers[index] as Evaluation);
  }

  return {
    wholeAt,
    resolve,
    tracking(work) {
      usage = { isIncomplete: false, files: new Set(), evaluations: {} };
      return [work(), usage];
    },
    evaluateWholes() {
      for (const whole of wholes.values()) {
        const declared = whole?.reference.value && ownDeclaration(whole.reference.value);
        if (declared) request(declared, []);
      }
      return evaluatePending();
    },
    evaluatePending,
  };
}

const hasComments = ({ units }: Slice) => [...units.values()].some((unit) => unit.hasComments);

function isPackaged(reader: Reader, node: ts.Node): boolean {
  const file = node.getSourceFile();
  return file.isDeclarationFile || reader.isDependency(file);
}
