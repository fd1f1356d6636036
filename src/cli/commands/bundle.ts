import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, extname } from "node:path";
import { nearestPackage } from "../../config/package.js";
import { CannotRun } from "../../diagnostics/cannot-run.js";
import { plainText } from "../../diagnostics/plain.js";
import { absolutePath, relativePath } from "../../files/paths.js";
import { replaceFile } from "../../files/replace.js";
import { readText } from "../../files/text.js";
import { mcpb } from "../../serve/bundle/mcpb.js";
import { OPENING, type SingleFile, singleFile } from "../../serve/bundle/single-file.js";
import { contentsInWords } from "../../serve/contents.js";
import { say } from "../report.js";
import { type ServerFlags, servedProject } from "../served-project.js";

const shown = (path: string) => relativePath(".", path);

function checkOutfile(outfile: string): void {
  const ending = extname(outfile);
  if (ending === ".mcpb") return;
  if (ending !== ".mjs" && !(ending === ".js" && nearestPackage(dirname(outfile)).type === "module")) {
    throw new CannotRun(`Node would not run ${shown(outfile)} as an ES module.`, "End --outfile with .mjs.");
  }
  const earlier = readText(outfile);
  if (earlier && !earlier.startsWith(OPENING)) {
    throw new CannotRun(`${shown(outfile)} exists and is not a bundle.`, "Delete it, or choose another --outfile.");
  }
}

/** Gives the file's name and size, for the summary. */
function write(path: string, contents: string | Uint8Array, mode: number): string {
  mkdirSync(dirname(path), { recursive: true });
  replaceFile(path, (draft) => writeFileSync(draft, contents, { mode }));
  return `${shown(path)} (${Math.ceil(Buffer.byteLength(contents) / 1000).toLocaleString("en")} KB)`;
}

function sayWhatIsNotHeld({ leftOut, notFound, locating }: SingleFile): void {
  const needed = [...leftOut].map(([name, folder]) => `${name}@${nearestPackage(folder).version ?? "*"}`);
  if (needed.length > 0)
    say(`Native or external, so install these beside it, or list them in "dependencies": ${needed.join(", ")}`);
  if (notFound.length > 0) say(`Not installed, so the code fails if it asks for these: ${notFound.join(", ")}`);
  if (locating.length > 0) {
    const advice = "If so, publish your own files with it, and leave a package out with --external";
    say(`These may read files beside their source, which it does not hold. ${advice}: ${locating.join(", ")}`);
  }
}

/** Writes the server as one file that needs only Node. */
export async function run(
  flags: ServerFlags & { outfile?: string; mcpb?: boolean; external?: string[] },
): Promise<number> {
  const sources = await servedProject(flags);
  if (!sources) return 1;
  const outfile =
    flags.outfile === undefined
      ? absolutePath(sources.config.root, "dist/server.mjs")
      : absolutePath(".", flags.outfile);
  checkOutfile(outfile);
  const bundle = await singleFile(sources, outfile, flags.external?.flatMap((list) => list.split(",")) ?? []);
  if ("problems" in bundle) {
    process.stderr.write(plainText(`Could not bundle the tools:\n${bundle.problems.join("\n")}\n`));
    return 1;
  }
  const archiveFile = outfile.replace(/\.\w+$/, ".mcpb");
  const archive = flags.mcpb || outfile === archiveFile ? mcpb(sources, bundle) : undefined;
  const written = [
    ...(outfile === archiveFile ? [] : [write(outfile, bundle.text, 0o755)]),
    ...(archive ? [write(archiveFile, archive, 0o644)] : []),
  ];
  say(`Bundled ${contentsInWords(sources)} into ${written.join(" and ")}.`);
  sayWhatIsNotHeld(bundle);
  return 0;
}
