import { readdirSync, realpathSync, statSync } from "node:fs";
import { digest } from "./digest.js";
import { withSlashes } from "./paths.js";
import { readText } from "./text.js";

/** Questions put to the disk, as `kind:path`, each with its answer. A result holds while they all do. */
export type Observations = Record<string, string>;

export type DiskQuestion = keyof typeof ANSWERS | "text";

/** One run's view of the files. Each is read once, so what is recorded is what was used, even if it changes meanwhile. */
export interface Disk {
  text(path: string): string | undefined;
  /** Gives the empty string when the path is absent or the answer is no, and a digest in place of a file's text. */
  answer(question: DiskQuestion, path: string): string;
  stillHold(observations: Observations): boolean;
  /** It holds texts that are not written yet, which another process would not see. */
  hasDrafts?: true;
}

function entryTypeOf(path: string): string {
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    return found ? (found.isDirectory() ? "folder" : "file") : "";
  } catch {
    // A path through a file, or a loop of links, leads nowhere, as it does for the compiler.
    return "";
  }
}

const ANSWERS = {
  kind: entryTypeOf,
  real: (path: string) => (entryTypeOf(path) ? withSlashes(realpathSync(path)) : path),
  entries: (path: string) => (entryTypeOf(path) === "folder" ? readdirSync(path).sort().join("/") : ""),
};

export function openDisk(): Disk {
  const texts = new Map<string, string | undefined>();
  const answers = new Map<string, string>();

  function text(path: string): string | undefined {
    if (!texts.has(path)) texts.set(path, readText(path));
    return texts.get(path);
  }

  function ask(question: DiskQuestion, path: string): string {
    if (question !== "text") return ANSWERS[question](path);
    const content = text(path);
    return content === undefined ? "" : digest(content);
  }

  function answer(question: DiskQuestion, path: string): string {
    const key = `${question}:${path}`;
    const known = answers.get(key) ?? ask(question, path);
    answers.set(key, known);
    return known;
  }

  function stillHold(observations: Observations): boolean {
    return Object.entries(observations).every(([key, recorded]) => {
      const colon = key.indexOf(":");
      return answer(key.slice(0, colon) as DiskQuestion, key.slice(colon + 1)) === recorded;
    });
  }

  return { text, answer, stillHold };
}

/** Asks, and notes the answer in `observations`. */
export function observe(disk: Disk, observations: Observations, question: DiskQuestion, path: string): string {
  const answer = disk.answer(question, path);
  observations[`${question}:${path}`] = answer;
  return answer;
}

/** The paths whose text was asked for. */
export const textsIn = (observations: Observations): string[] =>
  Object.keys(observations).flatMap((key) => (key.startsWith("text:") ? [key.slice("text:".length)] : []));
