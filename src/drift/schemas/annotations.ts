import type { Codes } from "../../diagnostics/finding.js";
import { canonical } from "../../model/json.js";
import { type Change, subject, valueChange } from "../change.js";
import type { TargetKey } from "./copies.js";
import { membersOf, type Node, perNode } from "./graph.js";
import type { Match } from "./matches.js";

export const RULES = {
  "default-changed": { severity: "warning", meaning: "A default is new, different or gone." },
  "native-changed": {
    severity: "warning",
    meaning: "The same JSON now stands for another value, such as a `Blob` for a string.",
  },
} satisfies Codes;

/**
 * The descriptions of `node`, where each member of an enum has a line such as `"eco": The cheapest.`. Those lines have
 * no order, and one for a value that `other` lacks comes and goes with that value.
 */
function gistOf(descriptions: unknown[], node: Node, other: Node): string[] {
  const lines = descriptions.flatMap((text) => String(text).split("\n"));
  const prose: string[] = [];
  const meanings: string[] = [];
  const [own, others] = [enumValuesIn(node), enumValuesIn(other)];
  for (const line of lines) {
    const value = /^("(?:[^"\\]|\\.)*"|[-+.\de]+): /.exec(line)?.[1] ?? "";
    if (!own.has(value)) prose.push(line);
    else if (others.has(value)) meanings.push(line);
  }
  return [prose.join("\n").trim(), ...meanings.sort()];
}

const enumValuesIn = perNode(
  (node) => new Set(membersOf(node).flatMap((member) => member.enum?.map((value) => JSON.stringify(value)) ?? [])),
);

/** Descriptions, defaults, native values and the rules of results, which change what a caller does or gets, and not what is valid. */
function annotationChanges({ path, before, after, members }: Match): Change[] {
  const notes = [
    ["description", "description-changed", "description"],
    ["default", "default-changed", "default"],
    ["native", "native-changed", "native type"],
    ["rule", "result-form-changed", "sending rule"],
  ] as const;
  const pairs = members.flatMap(({ member, versions: [closest] }) => (closest ? [[member, closest]] : []));
  return notes.flatMap(([note, code, noun]) =>
    (pairs.length > 0 ? pairs : [[before, after]]).flatMap(([member = before, version = after]) => {
      // A description or a default moves from a type to its union when, say, null is added. That is no change.
      const on = (...nodes: Node[]) => [...new Set(nodes.map((node) => node[note]))].filter((one) => one !== undefined);
      const [was, now] = [on(before, member), on(after, version)];
      const [left, right] =
        note !== "description" ? [was, now] : [gistOf(was, before, after), gistOf(now, after, before)];
      if (canonical(left) === canonical(right)) return [];
      const at = canonical(was[0]) === canonical(now[0]) ? 1 : 0;
      return [
        {
          ...valueChange(code, `the ${noun} of ${subject(path) || "the arguments"}`, was[at], now[at]),
          path,
        },
      ];
    }),
  );
}

/** A field that has changed alike in several copies of its type is reported for the first. */
export function annotationChangesIn(matches: Match[], keyOf: TargetKey): Change[] {
  const told = new Set<string>();
  return matches.flatMap((match) => {
    const changes = annotationChanges(match);
    if (changes.length === 0 || !match.field) return changes;
    const key = keyOf(match.field) + JSON.stringify(annotationChanges({ ...match, path: "" }));
    if (told.has(key)) return [];
    told.add(key);
    return changes;
  });
}
