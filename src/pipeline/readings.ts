// Each file's tools come from the cache, or else from a shard, or else from reading it in this process.
import { barrelChanges, type ReadingCache, type RememberedProject, readingCache } from "../cache/readings.js";
import type { Store } from "../cache/store.js";
import type { Survey, SurveyedProject } from "../config/survey.js";
import { hasError } from "../diagnostics/finding.js";
import { digest } from "../files/digest.js";
import type { Observations } from "../files/disk.js";
import { compareText } from "../model/order.js";
import type { FileReading } from "../read/index.js";
import { type Emitting, readInShards } from "./shards.js";

type Project = RememberedProject<FileReading>;
type Source = Pick<Project, "files" | "shared" | "barrelMembers">;

interface Readings {
  files: FileReading[];
  /** All that they depend on. */
  observations: Observations;
}

/** The reading of every tool file. The compiler is loaded only if some file must be read anew. */
export async function currentReadings(survey: Survey, store: Store, emitting?: Emitting): Promise<Readings> {
  const cache = readingCache<FileReading>(store);
  const projects: Project[] = [];
  for (const project of survey.projects) projects.push(await readProject(survey, project, cache, emitting));
  cache.remember(projects);

  const files = projects.flatMap((project) => [...project.files.values()]);
  const observations: Observations = {};
  for (const project of projects) Object.assign(observations, project.barrelMembers, project.shared);
  for (const file of files) Object.assign(observations, file.observations);
  return { files, observations };
}

async function readProject(
  survey: Survey,
  project: SurveyedProject,
  cache: ReadingCache<FileReading>,
  emitting: Emitting | undefined,
): Promise<Project> {
  const { disk, config, built } = survey;
  const { tsconfig, ambientFiles, packages, toolFiles } = project;
  const settings = digest(
    JSON.stringify([tsconfig, ambientFiles, packages, config.all, config.naming, config.out, built]),
  );
  const listing = digest(JSON.stringify([project.files, toolFiles]));
  const earlier = cache.recall(settings, disk);
  const isCurrent = (reading: FileReading) => disk.stillHold(reading.observations);
  const isWhole = earlier?.listing === listing && disk.stillHold(earlier.barrelMembers);
  if (isWhole && [...earlier.files.values()].every(isCurrent)) return earlier;

  let result: Project = { settings, listing, shared: {}, barrelMembers: {}, files: new Map() };
  const listed = new Set(toolFiles);
  const unread = () => toolFiles.filter((path) => !result.files.has(path));
  function take({ files, shared, barrelMembers }: Source, isWanted: (reading: FileReading) => boolean): void {
    const { members, affects } = barrelChanges(barrelMembers, disk);
    const taken = [...files].filter(
      ([path, reading]) => listed.has(path) && !reading.barrelNames.some(affects) && isWanted(reading),
    );
    for (const [path, reading] of taken) result.files.set(path, reading);
    if (taken.length === 0) return;
    Object.assign(result.shared, shared);
    Object.assign(result.barrelMembers, members);
  }
  // A reading with an error is never reused, as the error may be in a file that only another tool's signature led to.
  const isReusable = (reading: FileReading) =>
    !reading.sharesGlobals && !hasError(reading.findings) && isCurrent(reading);

  const hasEditedBarrel = ({ routes, observations }: FileReading) =>
    Object.keys(routes).some((path) => disk.answer("text", path) !== observations[`text:${path}`]);

  if (earlier && [...earlier.files.values()].some(hasEditedBarrel)) {
    take((await import("../read/index.js")).acceptBarrelEdits(survey, project, earlier), isReusable);
  } else if (earlier) take(earlier, isReusable);
  const shards = await readInShards(survey, project, unread(), emitting);
  for (const shard of shards) if (disk.stillHold(shard.shared)) take(shard, isReusable);
  if (unread().length > 0) {
    const { readFiles } = await import("../read/index.js");
    const known = Object.assign({}, ...[...(earlier?.files.values() ?? [])].map((file) => file.evaluations));
    let fresh = await readFiles(survey, project, unread(), known);
    if (fresh.leaksGlobals && result.files.size > 0) {
      result = { ...result, shared: {}, barrelMembers: {}, files: new Map() };
      fresh = await readFiles(survey, project, toolFiles, known);
    }
    take(fresh, () => true);
  }
  return { ...result, files: new Map([...result.files].sort(([left], [right]) => compareText(left, right))) };
}
