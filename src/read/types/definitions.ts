// Each object, list and union is read once and referred to, which ends recursion and keeps sharing linear.
import { DEFS_PREFIX, type Schema } from "../../model/schema.js";
import { perChecker } from "../compiler.js";
import { LIMITS } from "./limits.js";
import { type Conversion, isUnsupported, refuse, type Session, type Spot, type TypeProblem } from "./session.js";

export interface NamedType extends Identity {
  index: number;
  spot: Spot;
  /** Absent while it is being read. */
  outcome?: Conversion;
  recursive?: true;
  /** Not worth a reference, however often it is used. */
  small?: true;
  /** Reading it left nothing to report or to do, so another tool can take it as it is. */
  quiet?: boolean;
}

export interface Identity {
  key: string;
  /** What the author calls it, if anything. */
  name: string | undefined;
  /** The generic declaration that this is an instance of. */
  generic?: object | undefined;
}

/** Unwinds to the definition where the trouble began, or to the caller of `define` if there is none. */
export class PastLimit extends Error {
  readonly problem: TypeProblem;
  readonly from: NamedType | undefined;

  constructor(problem: Omit<TypeProblem, "tooLarge">, from?: NamedType) {
    super(problem.says);
    this.problem = { ...problem, tooLarge: true };
    this.from = from;
  }
}

const MAX_PROBLEMS = 10;

/** In characters of JSON. */
const SMALL = 400;

/** Small schemas that were read without a finding, kept for the program's other tools. */
const knownParts = perChecker(() => new Map<string, Schema>());

export const definitionAt = (session: Session, ref: string): NamedType =>
  session.definitions[Number(ref.slice(DEFS_PREFIX.length))] as NamedType;

/** What `read` gives, or a reference to it. It runs only the first time that this identity is met. */
export function define(session: Session, identity: Identity, spot: Spot, read: () => Conversion): Conversion {
  const known = knownParts(session.reader.checker);
  const key = `${session.direction} ${spot.annotated} ${identity.key}`;
  const ready = known.get(key);
  if (ready) return ready;

  const definition = session.byKey.get(identity.key) ?? create(session, identity, spot, read);
  const { outcome } = definition;
  if (!outcome) definition.recursive = true;
  if (!definition.quiet) session.effects++;
  if (outcome && definition.small) {
    if (definition.quiet) known.set(key, outcome as Schema);
    return outcome;
  }
  if (!outcome || !isUnsupported(outcome)) return { $ref: DEFS_PREFIX + definition.index } satisfies Schema;
  const moved = ({ path, ...rest }: Spot): Spot => ({
    ...(path === definition.spot.path ? spot : rest),
    path: spot.path + path.slice(definition.spot.path.length),
  });
  return { problems: outcome.problems.slice(0, MAX_PROBLEMS).map((one) => ({ ...one, spot: moved(one.spot) })) };
}

function create(session: Session, identity: Identity, spot: Spot, read: () => Conversion): NamedType {
  checkLimits(session, identity, spot);
  const { definitions, byKey, open, warnings, defaults, effects } = session;
  const definition: NamedType = { index: definitions.length, spot, ...identity };
  const [warned, defaulted] = [warnings.length, defaults.length];
  // What was read inside this definition is dropped with it: it may refer back here, and its warnings no longer apply.
  const forgetInside = () => {
    for (const inside of definitions.slice(definition.index + 1)) {
      if (!(inside.outcome && isUnsupported(inside.outcome))) byKey.delete(inside.key);
    }
    warnings.length = warned;
    defaults.length = defaulted;
  };
  definitions.push(definition);
  byKey.set(identity.key, definition);
  open.push(definition);
  try {
    definition.outcome = read();
    definition.quiet = session.effects === effects && warnings.length === warned && defaults.length === defaulted;
    if (isUnsupported(definition.outcome)) forgetInside();
    else if (!definition.recursive && isSmall(definition.outcome)) definition.small = true;
  } catch (error) {
    forgetInside();
    if (!(error instanceof PastLimit) || error.from !== definition) {
      byKey.delete(identity.key);
      throw error;
    }
    definition.outcome = refuse(error.problem);
  } finally {
    open.pop();
  }
  return definition;
}

function isSmall(schema: Schema): boolean {
  const text = JSON.stringify(schema);
  return text.length <= SMALL && !text.includes('"$ref":');
}

function checkLimits({ definitions, open }: Session, { generic }: Identity, spot: Spot): void {
  const instances = generic && open.length >= LIMITS.expansions ? open.filter((one) => one.generic === generic) : [];
  const [first] = instances;
  if (first && instances.length >= LIMITS.expansions) {
    const says = `has a type that expands without end: \`${first.name ?? "a generic"}\` holds ever new instances of itself, past the limit of ${LIMITS.expansions}`;
    const next = "Make it recur with the same type arguments, or write out the levels that the tool needs.";
    throw new PastLimit({ spot: first.spot, says, next }, first);
  }
  const outermost = open[0] ?? { spot, name: undefined };
  const type = outermost.name ? `the type \`${outermost.name}\`, which` : "a type that";
  const next = "Use a smaller type that has only what the tool needs.";
  if (open.length >= LIMITS.depth) {
    throw new PastLimit({
      spot: outermost.spot,
      says: `has ${type} nests deeper than the limit of ${LIMITS.depth} levels`,
      next,
    });
  }
  if (definitions.length >= LIMITS.parts) {
    const says = `has ${type} takes the schema past the limit of ${LIMITS.parts} objects, lists and unions`;
    throw new PastLimit({ spot: outermost.spot, says, next });
  }
}
