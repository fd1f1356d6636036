import { join } from "node:path";
import { createProject, REPO, tsconfig } from "../support/project.js";

/** A project with this repository's packages, in which `links` gives some of them another name. */
export function projectWith(files, links = {}) {
  // Each migration reads the libraries several times, and the DOM's is the largest.
  const settings = tsconfig({
    lib: ["es2022"],
    types: ["node"],
    exactOptionalPropertyTypes: false,
    declaration: false,
  });
  const project = createProject({ "tsconfig.json": settings, ...files }, { packages: true });
  for (const [name, installed] of Object.entries(links))
    project.link(`node_modules/${name}`, join(REPO, "node_modules", installed));
  return project;
}

/** The command's findings. */
export const migrate = async (project) =>
  JSON.parse((await project.command(["migrate", "--format", "json"])).stdout).findings;

/**
 * A schema without what each library adds for itself: its draft, closed objects and the bounds of a safe integer.
 * A list of types is spelt as `anyOf`.
 */
export const comparable = (schema) =>
  JSON.parse(JSON.stringify(schema), (key, value) =>
    key === "$schema" ||
    (key === "additionalProperties" && value === false) ||
    Math.abs(value) === Number.MAX_SAFE_INTEGER ||
    (key === "required" && value.length === 0)
      ? undefined
      : Array.isArray(value?.type)
        ? { ...value, type: undefined, anyOf: value.type.map((type) => ({ type })) }
        : value,
  );
