// Generating from files that are not written yet.
import { basename, dirname } from "node:path";
import { NO_STORE } from "../cache/store.js";
import type { Config } from "../config/config.js";
import { findSources } from "../config/sources.js";
import { survey } from "../config/survey.js";
import { digest } from "../files/digest.js";
import { type Disk, openDisk } from "../files/disk.js";
import { ancestors } from "../files/paths.js";
import { type Build, build } from "../pipeline/index.js";
import type { MigratedFile } from "./attempt.js";

/** The disk as it would be with these texts, by absolute path. */
function withDrafts(disk: Disk, drafts: Map<string, string>): Disk {
  const folders = new Set([...drafts.keys()].flatMap((path) => ancestors(dirname(path))));
  const answer: Disk["answer"] = (question, path) => {
    const draft = drafts.get(path);
    if (draft !== undefined && question === "text") return digest(draft);
    if (question === "kind" && (draft !== undefined || folders.has(path)))
      return draft === undefined ? "folder" : "file";
    if (question !== "entries" || !folders.has(path)) return disk.answer(question, path);
    const added = [...drafts.keys(), ...folders]
      .filter((one) => one !== path && dirname(one) === path)
      .map((one) => basename(one));
    return [...new Set([...disk.answer(question, path).split("/").filter(Boolean), ...added])].sort().join("/");
  };
  return { text: (path) => drafts.get(path) ?? disk.text(path), answer, stillHold: () => false, hasDrafts: true };
}

export function buildDrafts(config: Config, files: MigratedFile[]): Promise<Build> {
  const edited = files.flatMap(({ source, home }) => [source, home]);
  const drafts = new Map(edited.map((file) => [file.getFilePath(), file.getFullText().replaceAll("\r\n", "\n")]));
  // A file that is only a draft is not found by a path or a glob.
  const sources = findSources({ ...config, isIncludeRecorded: true });
  const added = files.map(({ home }) => home.getFilePath()).filter((path) => !sources.files.includes(path));
  const main = sources.projects.find((project) => project.tsconfig === sources.tsconfig);
  for (const list of [sources.files, main?.files, main?.candidates]) list?.push(...added);
  return build(config, NO_STORE, survey(config, withDrafts(openDisk(), drafts), sources));
}
