import { ts } from "ts-morph";
import type { Direction, Schema } from "../../model/schema.js";
import { annotationOf, has, hasObjectFlag, isAbsent, unionMembers } from "../compiler.js";
import type { ToolReader } from "../reader.js";
import { presentMembers } from "./alternatives.js";
import { assembleSchema } from "./assemble.js";
import { convert } from "./convert.js";
import { PastLimit } from "./definitions.js";
import { typeKindOf } from "./kinds.js";
import type { InnerDocs } from "./libraries/foreign.js";
import { isInferred, reportUntraced, schemaKeysOf } from "./libraries/judged.js";
import { settleJudges } from "./libraries/judges.js";
import { LIMITS } from "./limits.js";
import { isUnresolved, restsOnUnresolved } from "./objects.js";
import { commentsOn, dataProperties, isOptional, obstacleIn, reportReserved, spotOf } from "./properties.js";
import {
  type Conversion,
  isUnsupported,
  leaveOut,
  reportUnresolved,
  reportUnsupported,
  type Session,
} from "./session.js";
import { spotAt, traceSite } from "./sites.js";
import { settleDefaults } from "./tags/defaults.js";
import { hide, visibilityOf } from "./tags/hidden.js";
import { lossIn } from "./tags/losses.js";
import { indexesOf } from "./trace/parts.js";
import type { FlattenedField, Site, TypeReader } from "./type-reader.js";

export { isBuiltInType } from "../compiler.js";

/** Reads the types of one schema. For `output`, a site is the written return type, which is awaited here. */
export function createTypeReader(reader: ToolReader, direction: Direction): TypeReader {
  const report: ToolReader["report"] = (finding) => {
    session.effects++;
    reader.report(finding);
  };
  const session: Session = {
    reader: { ...reader, report },
    effects: 0,
    direction,
    definitions: [],
    byKey: new Map(),
    open: [],
    warnings: [],
    defaults: [],
    hidden: new Set(),
    emptyTypes: new Set(),
    classes: new Map(),
    judges: new Map(),
  };
  return {
    read: (site, inner) => read(session, site, inner),
    fieldsOf: (site, taken) => fieldsOf(session, site, taken),
    finish: (root) => assembleSchema(session, root),
    schemaKeysOf: (site) => schemaKeysOf(session, traceSite(session, site), spotAt(site)),
    finishArguments: (root) => settleJudges(session, assembleSchema(session, root)),
    hidden: session.hidden,
    classes: session.classes,
    hasErrorType: () => session.hasErrorType === true,
    hasShadowedMembers: () => session.hasShadowedMembers === true,
  };
}

function hasUnresolved(session: Session, site: Site): boolean {
  if (site.property) return isUnresolved(session, site.property, spotAt(site));
  // A schema is evaluated, so the types of its library need not resolve.
  if (session.direction === "input" && session.reader.schemas.wholeAt(site.node)) return false;
  return reportUnresolved(session, site.node ?? site.at, spotAt(site));
}

const holdsNothing = ({ type }: Pick<Site, "type">) => unionMembers(type).every(isAbsent);

function read(session: Session, site: Site, inner: readonly InnerDocs[] = []): Schema | undefined {
  const visibility = visibilityOf(session, site, () => isInferred(traceSite(session, site)));
  if (visibility === "gone") return undefined;
  session.isInferred = session.direction === "output" && !site.node;
  session.fallbackOf = site.fallbackOf;
  if (!session.isInferred && hasUnresolved(session, site)) return {};
  const traced = traceSite(session, site);
  const isImpossible = session.direction === "input" && !site.optional && has(traced.type, ts.TypeFlags.Never);
  if (holdsNothing(traced) && !isImpossible) return undefined;
  const spot = spotAt(site);
  let outcome: Conversion;
  try {
    outcome = convert(session, traced, spot, {
      docs: site.docs,
      inner,
      optional: site.optional,
      isItem: unionMembers(traced.type).some(isAbsent),
    });
  } catch (error) {
    if (!(error instanceof PastLimit)) throw error;
    outcome = { problems: [error.problem] };
    if (!session.isInferred) return void reportUnsupported(session, outcome);
  }
  if (isUnsupported(outcome)) {
    if (site.optional || session.direction === "output") leaveOut(session, outcome, spot);
    else reportUnsupported(session, outcome);
  }
  if (visibility === "defaulted" && !isUnsupported(outcome)) hide(session, site, outcome);
  settleDefaults(session);
  for (const warning of session.warnings.splice(0)) session.reader.report(warning);
  return isUnsupported(outcome) ? undefined : outcome;
}

function fieldsOf(session: Session, site: Site, taken?: (string | undefined)[]): FlattenedField[] | undefined {
  const { reader, direction } = session;
  const isReported = hasUnresolved(session, site);
  const traced = traceSite(session, site);
  const [member, another] = presentMembers(session, traced);
  if (!member || another || lossIn(session, member) || member.type.getProperties().length > LIMITS.properties)
    return undefined;
  const { kind } = typeKindOf(reader, member, direction);
  if ((kind !== "object" && kind !== "non-null") || obstacleIn(session, member.type)) return undefined;
  const takesOnlyDeclared = taken?.length && taken.every((name) => name !== undefined && member.type.getProperty(name));
  if (!takesOnlyDeclared && !indexesOf(reader, member).every(({ value }) => holdsNothing(value))) return undefined;

  const owner = spotAt(site);
  if (!isReported) restsOnUnresolved(session, member.type, owner);
  // A destructuring with no type implies an object, whose properties nothing declares.
  const isImplied = !owner.annotated && hasObjectFlag(member.type, ts.ObjectFlags.Anonymous);
  return dataProperties(session, member).flatMap((property) => {
    const { name, value, notes } = property;
    const spot = spotOf(session, property, owner);
    if (reportReserved(session, property, spot)) return [];
    reportUntraced(session, member, property, spot);
    const node = notes[0] && annotationOf(notes[0].declaration);
    const [optional, docs] = [isOptional(session, property), commentsOn(session, property)];
    const isComputed = property.replaced || (notes.length === 0 && !isImplied);
    return { name, type: value.type, node, at: spot.at, path: spot.path, optional, docs, property, isComputed };
  });
}
