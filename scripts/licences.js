import { readFileSync } from "node:fs";
import { transformSync } from "esbuild";

// `toolcast bundle` gathers licences in the same way, and Node 20 cannot import TypeScript.
const { code } = transformSync(readFileSync("src/serve/bundle/licences.ts", "utf8"), { loader: "ts" });
const { licenceFiles, licences, packageFolder, SEPARATOR } = await import(
  `data:text/javascript,${encodeURIComponent(code)}`
);

/** The licence and notice texts of each package that one of these paths is in. Throws for a package with none. */
export function licencesOf(paths, ...otherFolders) {
  const folders = [...new Set(paths.flatMap((path) => packageFolder(path) ?? [])), ...otherFolders];
  const bare = folders.find((folder) => licenceFiles(folder).length === 0);
  if (bare) throw new Error(`${bare} is bundled, but has no licence file to ship with it.`);
  return licences(folders);
}

/**
 * `others`, and then the notice of the compiler that ships, which is the one inside @ts-morph/common. That package has
 * only the compiler's header, so the text of the Apache licence and the third parties' notices come from `typescript`.
 */
export function withCompilerLicence(others) {
  const source = readFileSync("node_modules/@ts-morph/common/dist/typescript.js", "utf8");
  const [, header] = /^\/\*! \*+\s+(.+?)\s+\*+ \*\//s.exec(source) ?? [];
  const [, version] = /^var version = "(.+)";/m.exec(source) ?? [];
  if (!header || !version) throw new Error("The compiler in @ts-morph/common no longer gives its licence and version.");
  const origin = "The copy in @ts-morph/common. The texts after its header are from a later release of TypeScript.";
  const texts = licencesOf(["node_modules/typescript"]).replace(/^.*\n\n/, "");
  return others + SEPARATOR + [`typescript ${version}`, origin, header, texts].join("\n\n");
}
