// The parts of a result that are known only at run time: untyped data, the keys of a record, and what a Blob or a
// field with a credential's name holds.
import type { Encoding } from "../calls/runnable.js";
import type { Shape } from "../schema/shape.js";
import type { ToolMessage } from "../types/call.js";
import type { Attachment } from "../types/platform.js";
import { type Fields, hasOwn, isThenable, kindOf } from "../values.js";
import { isCredential, isRevealed } from "./credentials.js";
import { untypedJson } from "./fast-paths.js";
import { admitsKey, isList } from "./match.js";
import { unsendable } from "./message.js";
import { fieldPlans, planOf, type ResultPlan } from "./plan.js";
import {
  ANYTHING,
  type Branch,
  branchOf,
  hasJsonForm,
  jsonFormOf,
  type OtherFields,
  partOf,
  pathTo,
  type ResultPart,
  WITHHELD,
} from "./prune.js";
import { quoteJson } from "./quote.js";
import { firstItems } from "./sequences.js";

const ANY_ERROR: Shape = {
  type: "object",
  properties: { name: ANYTHING, message: ANYTHING },
  masksMessage: true,
};

/** Adds a Blob to a result's attachments, and gives the words that stand for it in the text. */
export function addAttachment(attachments: Attachment[], blob: Attachment): string {
  return `[attachment ${attachments.push(blob)}: ${blob.type || "binary data"}, ${blob.size} bytes]`;
}

/** Gives a message the Blobs that it names. One may have been looked at, and then cut off. */
function attachSent(message: ToolMessage, attachments: Attachment[]): void {
  const sent = attachments.length > 0 && message.cut && JSON.stringify(message.data);
  while (sent && attachments.length > 0 && !sent.includes(`[attachment ${attachments.length}:`)) attachments.pop();
  if (attachments.length > 0) message.attachments = attachments;
}

/** What is sent for an object where `member` declares no fields, or `undefined` if it does not fit there. */
function untypedPart(
  member: Shape,
  value: object,
  parent: Branch | undefined,
  key: string | number,
  state: Encoding,
): ResultPart | undefined {
  const kind = kindOf(value);
  if ((kind === "Blob" || kind === "File") && (!member.type || member.type === "string")) {
    return quoteJson(addAttachment(state.attachments, value as Attachment));
  }
  if (member.type && member.type !== "object") return undefined;
  if (kind === "Error") return branchOf(ANY_ERROR, value, kind, parent, key, state);
  if (!isData(value, kind)) unsendable(pathTo(parent, key), `${showOpaque(value, kind)}, which is not data`);
  if (member.type) return branchOf(member, value, kind, parent, key, state);
  const isArray = kind === "Map" ? !startsWithStringKeys(value, state) : isList(value, kind);
  const { list, record } = containersOf(member.omitted ? member : ANYTHING);
  return branchOf(isArray ? list : record, value, kind, parent, key, state);
}

/** The shapes of the lists and objects in untyped data. What is omitted there is omitted at every depth. */
function containersOf(shape: Shape): NonNullable<ResultPlan["containers"]> {
  const plan = planOf(shape);
  plan.containers ??= {
    list: { type: "array", items: shape },
    record: { ...shape, type: "object", additionalProperties: shape },
  };
  return plan.containers;
}

function startsWithStringKeys(map: object, { budget }: Encoding): boolean {
  return firstItems((map as Map<unknown, unknown>).keys(), budget).every((key) => typeof key === "string");
}

/** JSON sees nothing in a promise, a `Response` or an iterator, and only the workings of a stream. */
function isData(value: object, kind: string): boolean {
  if (kind === "array" || kind === "Map" || kind === "Set") return true;
  if (ArrayBuffer.isView(value)) return kind !== "DataView";
  const { pipe, next } = value as Fields;
  // A page of rows may have a `next` method too, but is not iterable.
  const isIterator = typeof next === "function" && Symbol.iterator in value;
  if (isIterator || isThenable(value) || typeof pipe === "function" || Symbol.asyncIterator in value) return false;
  return kind === "object" || (!/^(Response|Request)$/.test(kind) && Object.keys(value).length > 0);
}

function showOpaque(value: object, kind: string): string {
  return kind !== "object" ? `of type ${kind}` : isThenable(value) ? "a promise" : "a stream or an iterator";
}

/** What an index signature admits beside the declared fields. The type does not name these, so `toJSON` decides. */
function otherFields(plan: ResultPlan, value: object): OtherFields | undefined {
  const { shape } = plan;
  const { properties, omitted, propertyNames } = shape;
  const kind = kindOf(value);
  const converts = fieldPlans(plan).length > 0 && !shape.usesToJson && hasJsonForm(value, kind);
  const holder = (converts ? jsonFormOf(value) : value) as Fields;
  if (kind === "Error" || typeof holder !== "object" || holder === null) return undefined;
  const isOther = (key: string) =>
    !(properties && hasOwn(properties, key)) && !omitted?.includes(key) && admitsKey(shape, key);
  const keys = Object.keys(holder);
  return { holder, keys: properties || omitted || propertyNames ? keys.filter(isOther) : keys };
}

function otherEntry(branch: Branch, index: number, state: Encoding): ResultPart | undefined {
  const { holder, keys } = branch.others as OtherFields;
  const key = keys[index] as string;
  const value = holder[key];
  const plan = planOf(branch.plan.shape.additionalProperties as Shape);
  if (!isWithheld(branch, key, value, state)) return partOf(plan, value, branch, key, state);
  if (plan.takesScalars) return WITHHELD;
  return plan.members.some(({ items }) => items && planOf(items).takesScalars) ? `[${WITHHELD}]` : undefined;
}

/** A number, a flag or a date is no credential, whatever its name. */
const mayBeSecret = (value: unknown) =>
  typeof value === "string" || (typeof value === "object" && value !== null && kindOf(value) !== "Date");

/** Whether a value stands under a credential's name, and is not revealed. */
function isWithheld(branch: Branch, key: string | number, value: unknown, { spec }: Encoding): boolean {
  const name = typeof key === "string" ? key : key === 1 ? pairName(branch) : undefined;
  if (typeof name !== "string" || !isCredential(name) || !mayBeSecret(value)) return false;
  const names = pathTo(branch, name).filter((step): step is string => typeof step === "string");
  return !isRevealed(spec.reveal, names);
}

/** A Map whose keys are not all text travels as pairs, and so do headers. */
function pairName({ value, total, parent }: Branch): unknown {
  return total === 2 && parent?.value !== parent?.given ? (value as unknown[])[0] : undefined;
}

const holdsAnything = ({ plan: { shape } }: Branch) => (shape.items || shape.additionalProperties) === ANYTHING;

/** The JSON of an untyped value that is plain data of about the size of `room`, or else `undefined`. */
function plainJson(branch: Branch, room: number): string | undefined {
  // It is tried only where untyped data begins, or else each level would look at the same values again.
  const isStart = holdsAnything(branch) && !(branch.parent && holdsAnything(branch.parent));
  return isStart && branch.value === branch.given ? untypedJson(branch.value, room) : undefined;
}

export interface Untyped {
  part: typeof untypedPart;
  otherFields: typeof otherFields;
  entry: typeof otherEntry;
  isWithheld: typeof isWithheld;
  json: typeof plainJson;
  attach: typeof attachSent;
}

export const untyped: Untyped = {
  part: untypedPart,
  otherFields,
  entry: otherEntry,
  isWithheld,
  json: plainJson,
  attach: attachSent,
};
