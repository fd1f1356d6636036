import { extendPath } from "../../model/path.js";
import type { Target } from "./copies.js";
import { counterparts } from "./counterparts.js";
import { declaredKeys, isContainer, membersOf, type Node, propertyOf } from "./graph.js";
import { slotsOf } from "./slots.js";

/** One place in two versions of a schema. */
export interface Match {
  path: string;
  before: Node;
  after: Node;
  /** What holds it. The root has none. */
  field: Target | undefined;
  /** Each member of `before`, with what it has become, the most alike first. */
  members: { member: Node; versions: Node[] }[];
}

/** Every place that both versions have. The inside of a shared or recursive type is visited once. */
export function matchesOf(before: Node, after: Node, root: string): Match[] {
  const matches: Match[] = [];
  const entered = new Set<string>();
  const add = (path: string, before: Node, after: Node, field?: Target) => {
    const members = membersOf(before).map((member) => ({ member, ...counterparts(member, before, after) }));
    matches.push({ path, before, after, field, members });
  };
  add(root, before, after);
  for (const { path, members } of matches) {
    for (const { member, versions } of members) {
      const [closest] = versions;
      const key = `${member.id} ${closest?.id}`;
      if (!closest || !isContainer(member) || entered.has(key)) continue;
      entered.add(key);
      for (const name of declaredKeys(member)) {
        // When an object is split into a union, a property may have gone to any of the members.
        const holder = versions.find((version) => propertyOf(version, name));
        const [was, now] = [propertyOf(member, name), holder && propertyOf(holder, name)];
        if (was && now)
          add(extendPath(path, { key: name }), was, now, { types: [member, closest], step: { key: name } });
      }
      for (const { step, of } of slotsOf(member, [closest])) {
        const [was, now] = [of(member).node, of(closest).node];
        if (was && now && !("key" in step)) add(extendPath(path, step), was, now, { types: [member, closest], step });
      }
    }
  }
  return matches;
}
