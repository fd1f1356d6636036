// Many small sources, read as the files of one project.
import { beforeAll } from "vitest";
import { createProject } from "../support/project.js";

/** Gives a function from a source to its tools and findings. Every source may import `files`. */
export function readEach(sources, { files = {}, flags = {}, extension = "ts" } = {}) {
  const pathOf = (source) => `src/case${sources.indexOf(source)}.${extension}`;
  let reading = { tools: [], findings: [] };
  beforeAll(async () => {
    const project = createProject({ ...files, ...Object.fromEntries(sources.map((one) => [pathOf(one), one])) });
    reading = await project.read(flags);
  });
  return (source) => {
    const file = pathOf(source);
    // The sources know nothing of each other, so they may use the same names.
    const findings = reading.findings.filter((one) => one.file === file && one.code !== "duplicate-name");
    const tools = reading.tools.filter((one) => one.origin.file === file);
    return { tools, tool: tools[0], findings, errors: findings.filter(({ severity }) => severity === "error") };
  };
}
