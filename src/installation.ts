import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

/** The source of this module, and every bundle that holds it, is one folder below the package. */
export const PACKAGE_ROOT: string = dirname(dirname(fileURLToPath(import.meta.url)));

export const TEMPLATES: string = join(PACKAGE_ROOT, "templates");

export const VERSION: string = JSON.parse(readFileSync(join(PACKAGE_ROOT, "package.json"), "utf8")).version;
