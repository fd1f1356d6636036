import type { Survey, SurveyedProject } from "../config/survey.js";
import { hasError } from "../diagnostics/finding.js";
import { digest } from "../model/digest.js";
import type { FileReading } from "../read/index.js";
import type { Observations } from "./disk.js";
import type { Store } from "./store.js";

interface ProjectEntry {
  /** What every reading of the project depends on, beside `shared`. */
  settings: string;
  /** The project's files. An entangled reading may depend on any that joins them. */
  listing: string;
  shared: Observations;
  files: Record<string, FileReading>;
}

export interface Readings {
  files: FileReading[];
  /** All that they depend on. */
  observations: Observations;
}

/** The reading of every tool file. The compiler is loaded only if one that is stored no longer holds. */
export async function currentReadings(survey: Survey, store: Store): Promise<Readings> {
  const stored = store.get<ProjectEntry[]>("readings") ?? [];
  const entries: ProjectEntry[] = [];
  for (const project of survey.projects) entries.push(await currentEntry(survey, project, stored));
  if (entries.some((entry) => !stored.includes(entry))) store.set("readings", entries);

  const files = entries.flatMap((entry) => Object.values(entry.files));
  const observations: Observations = {};
  for (const some of [...entries.map((entry) => entry.shared), ...files.map((file) => file.observations)]) {
    Object.assign(observations, some);
  }
  return { files, observations };
}

async function currentEntry(survey: Survey, project: SurveyedProject, stored: ProjectEntry[]): Promise<ProjectEntry> {
  const { disk, config } = survey;
  const settings = digest(
    JSON.stringify([
      project.tsconfig,
      project.ambientFiles,
      project.packages,
      config.all,
      config.naming,
      config.out,
      survey.built,
    ]),
  );
  const listing = digest(JSON.stringify([project.files, project.toolFiles]));
  const earlier = stored.find((entry) => entry.settings === settings && disk.stillHold(entry.shared));

  const holding = project.toolFiles.filter((path) => {
    const reading = earlier?.files[path];
    return reading && disk.stillHold(reading.observations);
  });
  if (earlier?.listing === listing && holding.length === project.toolFiles.length) return earlier;

  const { readFiles } = await import("../read/index.js");
  // An error may be in a file that only another tool's signature led to.
  const standsAlone = (reading?: FileReading) => reading && !reading.entangled && !hasError(reading.findings);
  let kept = new Set(holding.filter((path) => standsAlone(earlier?.files[path])));
  const readRest = () =>
    readFiles(
      survey,
      project,
      project.toolFiles.filter((path) => !kept.has(path)),
    );
  let fresh = readRest();
  if (kept.size > 0 && fresh.leaksGlobals) {
    kept = new Set();
    fresh = readRest();
  }
  const files = project.toolFiles.map((path) => [path, kept.has(path) ? earlier?.files[path] : fresh.files.get(path)]);
  const shared = { ...(kept.size > 0 && earlier?.shared), ...fresh.shared };
  return { settings, listing, shared, files: Object.fromEntries(files) };
}
