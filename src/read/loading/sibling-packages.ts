// Where a workspace package keeps its source and its build, and how its source finds what it imports.
import { dirname } from "node:path";
import { ts } from "ts-morph";
import { remember } from "../../../templates/runtime/values.js";
import { sourcesOf } from "../../config/built.js";
import { absolutePath, ancestors, isInside } from "../../files/paths.js";
import { compilerOptionsOf, type Host } from "./host.js";

interface Origin {
  /** The one file that a declaration file was compiled from. */
  mirror?: string | undefined;
  /** The files of its name, where a bundler may have begun. */
  entries: string[];
  /** The package's usual entry, since a bundler may put any file's declarations into any of its own. */
  fallback: string[];
}

/** Each takes the path of any file in the package. */
export interface SiblingPackages {
  originOf(path: string): Origin;
  /** The text of its `package.json`. */
  manifestOf(path: string): string;
  /** All but its tests. None for a package that holds the project, whose declarations are written by hand. */
  filesOf(path: string): string[];
  resolve(name: string, from: string): ts.ResolvedModuleFull | undefined;
}

const BUILT = "(?:dist|build|lib|out)";
const BUILT_TOP = new RegExp(`^${BUILT}(?=/)`);
const BUILT_FORMAT = new RegExp(`/${BUILT}(?:/[^/]+)?$`);
const NOT_SHIPPED = /^\.|^(?:node_modules|__tests__)$|\.(?:test|spec)\.\w+$/;
const LENIENT = { module: ts.ModuleKind.Preserve, moduleResolution: ts.ModuleResolutionKind.Bundler };

export function createPackages({ files, root }: Host): SiblingPackages {
  const settings = new Map<string | undefined, ReturnType<typeof findSettings>>();
  const origins = new Map<string, Origin>();
  const listings = new Map<string, string[]>();
  const exists = (path: string) => files.fileExists(path);
  const manifestIn = (folder: string) => files.readFile(`${folder}/package.json`) ?? "";
  // A dual build has a nameless `package.json` for each format.
  const isPackage = (folder: string) =>
    exists(`${folder}/package.json`) && (!BUILT_FORMAT.test(folder) || manifestIn(folder).includes('"name"'));
  const folderOf = (path: string) => ancestors(dirname(path)).find(isPackage);

  /** A solution's `tsconfig.json` holds no options, and only refers to the files that do. */
  function tsconfigsIn(folder: string): string[] {
    const named = ["build.json", "lib.json", "json"].map((end) => `${folder}/tsconfig.${end}`).filter(exists);
    const referenced = named.flatMap((one) => {
      const references: unknown = ts.readConfigFile(one, files.readFile).config?.references;
      return (Array.isArray(references) ? references : []).map((reference) =>
        ts.resolveProjectReferencePath({ path: absolutePath(folder, String(reference?.path)) }),
      );
    });
    return [...new Set([...named, ...referenced.filter((one) => folderOf(one) === folder && exists(one))])];
  }

  function findSettings(folder: string | undefined) {
    const written = (folder === undefined ? [] : tsconfigsIn(folder)).map((one) => compilerOptionsOf(one, files));
    return (written.length > 0 ? written : [{}]).map((own) => {
      const options: ts.CompilerOptions = { ...own, ...LENIENT };
      return { options, cache: ts.createModuleResolutionCache(root, (name) => name, options) };
    });
  }
  const settingsOf = (folder: string | undefined) => remember(settings, folder, () => findSettings(folder));

  function findOrigin(path: string): Origin {
    const folder = folderOf(path);
    if (folder === undefined) return { entries: [], fallback: [] };
    const folders = settingsOf(folder).flatMap(({ options: { rootDir, outDir, declarationDir } }) => {
      const built = declarationDir ?? outDir;
      return built ? (rootDir ? [rootDir] : [`${folder}/src`, folder]).map((source) => ({ built, source })) : [];
    });
    // A bundler needs no `outDir`.
    const top = BUILT_TOP.exec(path.slice(folder.length + 1))?.[0];
    const guesses = (top ? [`${folder}/${top}`, dirname(path)] : []).map((built) => ({
      built,
      source: `${folder}/src`,
    }));
    return {
      mirror: sourcesOf(path, folders).find(exists),
      entries: sourcesOf(path, [...folders, ...guesses]).filter(exists),
      fallback: top ? [`${folder}/src/index.ts`].filter(exists) : [],
    };
  }

  function entriesIn(folder: string): [names: string[], folders: string[]] {
    try {
      return [files.entriesOf(folder).filter((name) => !NOT_SHIPPED.test(name)), files.getDirectories(folder)];
    } catch {
      // One that may not be listed, such as a database's volume, holds nothing that was built.
      return [[], []];
    }
  }

  function filesIn(folder: string, above: string[] = []): string[] {
    const real = files.realpath(folder);
    if (above.includes(real)) return [];
    const [names, folders] = entriesIn(folder);
    return names.flatMap((name) => {
      const path = `${folder}/${name}`;
      return !folders.includes(name) ? path : isPackage(path) ? [] : filesIn(path, [...above, real]);
    });
  }

  return {
    originOf: (path) => remember(origins, path, () => findOrigin(path)),
    manifestOf(path) {
      const folder = folderOf(path);
      return folder === undefined ? "" : manifestIn(folder);
    },
    filesOf(path) {
      const folder = folderOf(path);
      if (folder === undefined || folder === root || isInside(folder, root)) return [];
      return remember(listings, folder, () => filesIn(folder));
    },
    resolve(name, from) {
      for (const { options, cache } of settingsOf(folderOf(from))) {
        const { resolvedModule } = ts.resolveModuleName(name, from, options, files, cache);
        if (resolvedModule) return resolvedModule;
      }
      return undefined;
    },
  };
}
