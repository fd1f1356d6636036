// The loops that the docs quote, each run through its provider's real SDK.
import { toStrictJsonSchema } from "openai/lib/transform";
import { describe, expect, test } from "vitest";
import { definitionsFor } from "../../templates/targets/anthropic.js";
import { createProject } from "../support/project.js";
import { APIS, SEAL, startMock } from "./mock-api.js";
import { objectsIn } from "./schemas.js";
import { PROVIDER_TARGETS } from "./targets.js";

const project = createProject({}, { from: "providers", packages: true });
await project.generate();
const loops = await project.load(...PROVIDER_TARGETS.map((target) => `src/${target}.ts`));

/** Runs a target's loop against a model that makes these calls and then answers. */
async function converse(target, calls, reason) {
  const api = APIS[target];
  const { url, requests } = await startMock([api.calls(calls, reason), api.answer("Done.")], api.protocol);
  const answer = await loops[api.ask](api.client(url), "test-model", "Help me.");
  return { answer, requests, results: requests[1] && api.results(requests[1]) };
}

const from = "2027-03-01T09:00:00Z";

test("the loops and every choice fit the SDKs' own types, with no cast", async () => {
  for (const text of PROVIDER_TARGETS.map((target) => project.text(`src/${target}.ts`))) {
    expect(text).not.toMatch(/\bas \w|\bany\b|@ts-/);
  }
  await project.compile();
});

describe.each(PROVIDER_TARGETS)("%s", (target) => {
  const api = APIS[target];

  test("answers parallel calls in order: a Date, a number in a string, and two mistakes", async () => {
    const { answer, results, requests } = await converse(target, [
      ["addDays", { from, days: "42" }],
      ["addDays", { from, days: 400 }],
      ["addDay", {}],
    ]);
    const failed = api.flagsErrors;
    expect(results).toEqual([
      { id: "c0", text: expect.stringContaining("2027-04-12T09:00:00.000Z") },
      { id: "c1", text: expect.stringMatching(/days.*365.*400/), failed },
      { id: "c2", text: expect.stringContaining("addDays"), failed },
    ]);
    expect(answer).toBe("Done.");
    expect(JSON.stringify(requests[1]).includes(SEAL)).toBe(api.sealed ?? false);
  });

  test("sends every tool, and the SDK leaves the definitions as they are", async () => {
    const { requests } = await converse(target, [["addDays", { from }]]);
    const { registry, bindTools } = await project.load(
      "src/generated/tools/index.ts",
      `src/generated/tools/${target}.ts`,
    );
    const strict = project.text(`src/${target}.ts`).includes("strict: true");
    const { definitions } = bindTools(registry, { strict });
    expect(requests[0].tools ?? requests[0].toolConfig.tools).toEqual(definitions);
    expect(objectsIn(definitions).flatMap((one) => one.name ?? [])).toEqual(["addDays", "fetchFile", "handOver"]);
  });

  test("ends the loop when a returnDirect tool succeeds, and not when it fails", async () => {
    const direct = await converse(target, [
      ["addDays", { from }],
      ["handOver", { team: "billing" }],
    ]);
    expect([direct.answer, direct.requests.length]).toEqual(["Someone from billing will write to you.", 1]);
    expect((await converse(target, [["handOver", { team: "sales" }]])).answer).toBe("Done.");
  });

  test("does not run the call that the token limit cut, though its arguments look whole", async () => {
    const { answer, results } = await converse(
      target,
      [
        ["addDays", { from }],
        ["handOver", { team: "billing" }],
      ],
      api.cut[0],
    );
    expect(results.map((result) => result.text)).toEqual([
      expect.stringContaining("2027-03-02"),
      expect.stringMatching(/cut off/),
    ]);
    expect(answer).toBe("Done.");
  });

  test("describes a Blob in words where the API cannot carry its type", async () => {
    const { results } = await converse(target, [["fetchFile", { type: "application/zip" }]]);
    expect(results).toEqual([{ id: "c0", text: expect.stringContaining("application/zip") }]);
  });
});

const data = btoa("contents");

test.each([
  ["openai-chat", "image/png", undefined],
  ["openai-responses", "image/png", { type: "input_image", image_url: `data:image/png;base64,${data}` }],
  [
    "openai-responses",
    "application/pdf",
    { type: "input_file", filename: "result-1.pdf", file_data: `data:application/pdf;base64,${data}` },
  ],
  ["openai-responses", "audio/wav", { type: "input_audio", audio_url: `data:audio/wav;base64,${data}` }],
  ["anthropic", "image/jpg", { type: "image", source: { type: "base64", media_type: "image/jpeg", data } }],
  [
    "anthropic",
    "application/pdf",
    { type: "document", source: { type: "base64", media_type: "application/pdf", data } },
  ],
  [
    "anthropic",
    "text/csv; charset=utf-8",
    { type: "document", source: { type: "text", media_type: "text/plain", data: "contents" } },
  ],
  ["gemini", "image/png", { inlineData: { mimeType: "image/png", data } }],
  ["gemini-interactions", "image/png", { type: "image", mime_type: "image/png", data }],
  ["gemini-interactions", "application/pdf", { type: "document", mime_type: "application/pdf", data }],
  ["bedrock", "image/png", { image: { format: "png", source: { bytes: data } } }],
  ["bedrock", "video/mp4", { video: { format: "mp4", source: { bytes: data } } }],
  ["bedrock", "application/pdf", { document: { format: "pdf", name: "result-c0-1", source: { bytes: data } } }],
  ["ollama", "image/png", data],
])("%s sends a Blob of %s after its description", async (target, type, part) => {
  const [{ text, parts = [] }] = (await converse(target, [["fetchFile", { type }]])).results;
  const [words, ...media] = [text, parts].flat();
  expect(words.text ?? words).toContain(type);
  expect(media).toEqual(part ? [part] : []);
});

test("Anthropic is given a tool's examples in words, which every route takes", async () => {
  const { requests } = await converse("anthropic", [["addDays", { from }]]);
  const [{ description, ...rest }] = requests[0].tools;
  expect(JSON.parse(description.split("\nExample: ")[1])).toEqual({ from, days: 7 });
  expect(rest).not.toHaveProperty("input_examples");
});

test("Anthropic is given them in its own field if that is asked for", () => {
  const tool = { name: "a", description: "A.", inputSchema: { type: "object" }, examples: [{}] };
  expect(definitionsFor([tool], { inputExamples: true })).toMatchObject([{ description: "A.", input_examples: [{}] }]);
});

test.each(["openai-chat", "openai-responses"])("%s sends strict schemas, and reads null as absent", async (target) => {
  const { requests, results } = await converse(target, [["addDays", { from, days: null }]]);
  for (const { strict, parameters } of requests[0].tools.map((one) => one.function ?? one)) {
    expect([strict, toStrictJsonSchema(parameters)]).toEqual([true, parameters]);
  }
  expect(results[0].text).toContain("2027-03-02");
});
