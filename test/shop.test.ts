import { expect, test } from "vitest";
import { createProject, run } from "./support/project.js";

const shop = createProject({}, { from: "shop" });
await shop.cli([]);
await shop.compile();

async function output(program) {
  const { code, stdout, stderr } = await run(process.execPath, [`dist/${program}.js`], { cwd: shop.dir });
  expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  return stdout;
}

test("the shop passes check and lint", async () => {
  await shop.cli(["check"]);
  await shop.cli(["lint", "--max-warnings", "0"]);
});

test("the quickstart prints a forecast, then what is wrong with a call", async () => {
  const text = await output("quickstart");
  expect(text).toMatch(/^Sunny in Madrid for the next 3 days\.\n/);
  expect(text).toContain("days: must be at most 14, got 40");
});

test("the assistant answers good calls and explains bad ones", async () => {
  const answers = (await output("main")).split(/^> .*\n/m).slice(1);
  const has = (pattern) => expect.stringMatching(pattern);
  expect(answers.map((answer) => answer.trim())).toEqual([
    "success: Sunny in Madrid for the next 3 days.",
    'success: [{"sku":"K-100","name":"Stoneware mug","category":"kitchen","price":12.5,"stock":40}]',
    'success: {"amount":13.75,"currency":"USD"}',
    'success: {"id":1,"subject":"The mug arrived cracked","priority":"normal","openedBy":"c-17"}',
    has(/^success: .*"start":"2027-03-01T09:00:00.000Z","end":"2027-03-01T09:30:00.000Z"/),
    "success: Queued for customer@example.com.",
    'success: {"status":"ok","queuedEmails":1}',
    "success: 50",
    has(/^unknown_tool: .*getWeather/s),
    has(/^invalid_json: /),
    has(/^invalid_arguments: .*amount.*-5.*BTC/s),
    has(/^invalid_arguments: .*customerId/s),
    has(/^tool_error: .*The showroom is taken until 2027-03-01T09:30/),
    has(/^denied: /),
  ]);
});
