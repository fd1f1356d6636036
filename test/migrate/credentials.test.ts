import { expect, onTestFinished, test } from "vitest";
import { progress } from "../../src/progress.js";
import { migrate, projectWith } from "./support.js";

test("one more attempt reveals every credential, also where a result has no other field", async () => {
  const definition = (name, fields) => `export const ${name} = tool({
  description: "Opens a session.",
  inputSchema: z.object({ user: z.string() }),
  execute: async ({ user }): Promise<{ ${fields.map((field) => `${field}: string`).join("; ")} }> => ({ ${fields.map((field) => `${field}: user`)} }),
});`;
  const credentials = ["password", "apiKey", "accessToken"];
  const project = projectWith({
    "src/tools.ts": `import { tool } from "ai";
import { z } from "zod";
${definition("some", ["id", ...credentials])}
${definition("all", credentials)}`,
  });
  const steps = [];
  const note = (step) => void steps.push(step);
  progress.subscribe(note);
  onTestFinished(() => void progress.unsubscribe(note));
  expect((await migrate(project)).map(({ code }) => code)).toEqual([
    "migrated-unfiltered",
    "migrated-credential",
    "migrated-credential",
  ]);
  const tags = Object.values(project.snapshot("src"))
    .join("")
    .match(/^ \* @reveal .*/gm);
  expect(tags).toEqual(Array(2).fill(` * @reveal ${credentials.join(", ")}`));
  expect(steps.filter((step) => step.startsWith("Reading tools in file 1 "))).toHaveLength(2);
});
