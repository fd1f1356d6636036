// Takes out of a result's schema what must not be sent: the fields that `@omit` names, and credentials.
import { nearest } from "../../../templates/runtime/nearest.js";
import { isCredential, isRevealed } from "../../../templates/runtime/results/credentials.js";
import { finding, type Place, WITHHELD_FIELDS } from "../../diagnostics/finding.js";
import { firstFew } from "../../diagnostics/list.js";
import { dereference, isUntyped, type Schema } from "../../model/schema.js";
import { refuseTag, type TagSink } from "../comments/interpret.js";
import type { Tag } from "../comments/scan.js";
import { tagValues } from "../comments/tool-values.js";
import type { ToolReader } from "../reader.js";
import { changeAll, changeAt, stepsOf, withoutFields } from "./paths.js";

/** Stands for any number of steps, at the start of a path. Nothing else can reach every level of a recursive type. */
const ANY_DEPTH = "**";

/** The rules of one tool, for each of its results: a generator has its yields beside what it returns. */
interface Withholding {
  /** What `@reveal` names. */
  reveal: string[];
  /** The paths of the credentials that `apply` has taken out. */
  withheld: string[];
  apply(schema: Schema): Schema;
  /** Reports on all that `apply` has seen. */
  finish(): void;
}

export function createWithholding(tags: readonly Tag[], reader: ToolReader, sink: TagSink, place: Place): Withholding {
  const pathsIn = (name: "omit" | "reveal") =>
    tagValues(name, tags, sink).flatMap(({ value, tag }) =>
      value.map((path) => ({ tag, path, steps: stepsOf(path), isMet: false })),
    );
  const [omits, reveals] = [pathsIn("omit"), pathsIn("reveal")];
  const reveal = [...new Set(reveals.map(({ steps }) => steps.join(".")))];
  const withheld: string[] = [];
  const fieldPaths = new Set<string>();
  let hasOpenPart = false;
  let isEmptied = false;

  function omit(root: Schema, entry: (typeof omits)[number]): Schema {
    const [name = "", ...owners] = entry.steps.toReversed();
    const change = (schema: Schema): Schema => {
      const isDeclared = Object.hasOwn(schema.properties ?? {}, name);
      entry.isMet ||= isDeclared;
      const left = isDeclared ? withoutFields(schema, [name]) : schema;
      // It must not come back in through an index signature, or a member of a union that takes anything.
      const isOpen = schema.additionalProperties || isUntyped(schema);
      return isOpen ? { ...left, omitted: [...(schema.omitted ?? []), name] } : left;
    };
    return owners.join() === ANY_DEPTH ? changeAll(root, change) : changeAt(root, owners.reverse(), change);
  }

  function apply(given: Schema): Schema {
    if (omits.length + reveals.length > 0) {
      changeAll(given, (schema, path) => {
        for (const key of Object.keys(schema.properties ?? {})) fieldPaths.add([...path, key].join("."));
        hasOpenPart ||= isUntyped(schema) || !!schema.additionalProperties;
        return schema;
      });
    }
    let root = omits.reduce(omit, given);
    for (const { steps } of reveals)
      if (steps.length > 1) root = changeAt(root, steps.slice(0, -1), (schema) => schema);

    const before = withheld.length;
    let outermostFields = 0;
    const result = changeAll(root, (schema, path, isShared) => {
      const entries = Object.entries(schema.properties ?? {});
      const names = entries.flatMap(([key, field]) =>
        isCredential(key) && mayHoldSecret(field, root) && !isRevealed(reveal, isShared ? [key] : [...path, key])
          ? key
          : [],
      );
      const paths = names.map((key) => [...(isShared ? [ANY_DEPTH] : path), key].join("."));
      withheld.push(...paths.filter((one) => !withheld.includes(one)));
      if (path.length === 0) outermostFields += entries.length - names.length + Number(!!schema.additionalProperties);
      return names.length > 0 ? withoutFields(schema, names) : schema;
    });
    isEmptied ||= withheld.length > before && outermostFields === 0;
    return result;
  }

  function refusePath({ tag, path, steps }: (typeof omits)[number]): void {
    const deeper = [...fieldPaths].filter((one) => one.endsWith(`.${steps.at(-1)}`));
    const [hint] = deeper.length > 0 ? deeper : nearest(steps.join("."), [...fieldPaths], 1);
    const fallback =
      fieldPaths.size > 0
        ? "Name a field by its path, such as `owner.email`."
        : "Write a return type that has the field.";
    const message = `@${tag.name} names \`${path}\`, which is no field of the result's type.`;
    refuseTag(sink, tag, {
      code: "unknown-result-field",
      message,
      next: hint ? `Did you mean \`${hint}\`?` : fallback,
    });
  }

  function finish(): void {
    for (const entry of omits) if (!entry.isMet) refusePath(entry);
    for (const entry of hasOpenPart ? [] : reveals) {
      // A shared type is listed under its first path only, so a path is checked by its last name.
      const isMet = [...fieldPaths].some((path) => `.${path}`.endsWith(`.${entry.steps.at(-1)}`));
      if (!isMet) refusePath(entry);
    }
    if (withheld.length === 0) return;
    const shown = withheld.slice(0, 5).join(", ");
    const quoted = withheld.map((path) => `\`${path}\``);
    const verb = withheld.length === 1 ? "looks like a credential, so it is" : "look like credentials, so they are";
    const message = `The result's ${firstFew(quoted, 5)} ${verb} not sent${isEmptied ? ", and no field is left" : ""}.`;
    const fields = withheld.map((path) => path.replace(`${ANY_DEPTH}.`, ""));
    // Only one is offered, so that following the advice does not reveal them all.
    const reveal = `\`@reveal ${fields[0]}\``;
    const ifNeeded = withheld.length === 1 ? `it, add ${reveal}` : `one, add a tag such as ${reveal}`;
    const otherwise = isEmptied ? "return something else" : `add \`@omit ${shown}\`, or change the type`;
    const next = `If the model must see ${ifNeeded}. Otherwise ${otherwise}.`;
    const code = isEmptied ? "result-all-withheld" : "credential-withheld";
    reader.report(finding(code, { message, next, ...place, [WITHHELD_FIELDS]: fields }));
  }

  return { reveal, withheld, apply, finish };
}

/** A number, a flag or a date is no credential, whatever its name. */
function mayHoldSecret(field: Schema, root: Schema): boolean {
  const { anyOf, type, native } = dereference(field, root.$defs);
  if (anyOf) return anyOf.some((member) => mayHoldSecret(member, root));
  return !type || type === "object" || type === "array" || (type === "string" && native !== "Date");
}
