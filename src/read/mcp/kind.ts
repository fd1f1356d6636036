import type { DocumentKind } from "../../model/tool.js";
import type { Tag } from "../comments/scan.js";

/** Whether a tag makes its function a tool, a resource or a prompt. */
export const isKindTag = ({ name }: Pick<Tag, "name">): boolean =>
  name === "tool" || name === "resource" || name === "prompt";

/** What a function with these tags is, if it is no tool. */
export function kindOfTags(tags: readonly Tag[]): DocumentKind | undefined {
  const name = tags.find(isKindTag)?.name;
  return name === "resource" || name === "prompt" ? name : undefined;
}
