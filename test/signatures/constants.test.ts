import { expect, test } from "vitest";
import { createProject, tool } from "../support/project.js";

test("an object that another file changes is no default, even if that file is new since the last run", async () => {
  const project = createProject({
    "src/settings.ts": "export const SETTINGS = { size: 5 };",
    "src/tools.ts": `import { SETTINGS } from "./settings.js";
      ${tool("export function list(size = SETTINGS.size): void {}")}`,
  });
  const size = async () => {
    await project.command([]);
    return project.manifest().tools[0].inputSchema.properties.size;
  };
  await size();
  expect(await size()).toEqual({ type: "number", default: 5 });
  project.write("src/boot/start.ts", 'import { SETTINGS as live } from "../settings.js";\nlive.size = 50;');
  expect(await size()).toEqual({ type: "number" });
});
