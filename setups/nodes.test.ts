import { describe, expect, test } from "vitest";
import { connect } from "../test/mcp/clients.js";
import { BOOKING, BOOKING_ARGS, createSetup, expectRuns, respellImports } from "../test/projects/project-kind.js";
import { succeed } from "../test/support/processes.js";
import { BIN } from "../test/support/project.js";
import { NODES } from "./programs.js";

describe.each(Object.entries(NODES))("Node %s", (version, node) => {
  test.each(["esm", "commonjs"])("%s: generate, check, the output, call and serve", async (name) => {
    expect(await succeed(".", node, ["--version"])).toContain(`v${version}.`);
    const project = createSetup(name);
    project.write("context.ts", 'export default { userId: "u1" };\n');
    const toolcast = (...args) => succeed(project.dir, node, [BIN, ...args]);

    // Nothing but these lines, so no warning about an experimental or deprecated feature.
    expect(await toolcast()).toBe("Wrote 2 tools to src/generated/tools.\n  added: bookPickup, stampLabel\n");
    await toolcast("check");
    // The Node that runs the tests makes the same bytes.
    await project.cli(["check"]);
    await project.compile();
    await expectRuns(project.dir, "dist/main.js", node);

    const called = await toolcast("call", "bookPickup", JSON.stringify(BOOKING_ARGS), "--context", "context.ts");
    expect(JSON.parse(called)).toEqual(BOOKING);

    const args = [BIN, "serve", "--context", "context.ts"];
    const { client, text } = await connect("v2", { command: node, args, cwd: project.dir });
    expect(JSON.parse(await text("bookPickup", BOOKING_ARGS).finally(() => client.close()))).toEqual(BOOKING);
  });
});

test("Node's own type stripping runs the output with no build", async () => {
  const project = createSetup("stripping");
  respellImports(project, ".ts");
  await project.cli([]);
  await project.compile();
  await expectRuns(project.dir, "src/main.ts", NODES[24]);
});
