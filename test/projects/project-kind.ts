// Each set-up is a folder of fixtures/projects laid over the same tools, which must behave the same in all of them.

import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { succeed } from "../support/processes.js";
import { createProject, REPO } from "../support/project.js";

const booking =
  '{"day":"2030-01-07T09:00:00.000Z","customer":"u1","parcel":{"service":"standard","weight":19.99,"note":null}}';
export const BOOKING = JSON.parse(booking);
export const BOOKING_ARGS = { day: BOOKING.day, email: "a@example.com", parcel: { weight: 19.99, note: null } };

export function copyFixture(name, to) {
  cpSync(join(REPO, "fixtures/projects", name), to, { recursive: true });
}

export function createSetup(name, options = {}) {
  const project = createProject({}, { from: "projects/base", ...options });
  copyFixture(name, project.dir);
  return project;
}

/** Respells the relative imports of the files in `src`, as a user of that module style writes them. */
export function respellImports(project, extension) {
  for (const name of readdirSync(project.path("src")).filter((file) => file.endsWith(".ts"))) {
    project.write(`src/${name}`, project.text(`src/${name}`).replaceAll('.js";', `${extension}";`));
  }
}

/** `text` is what `exercise` resolves to, as JSON. */
export function expectReport(text) {
  const { repaired, providers, ...rest } = JSON.parse(text);
  expect([repaired, ...providers].map((content) => JSON.parse(content))).toEqual(Array(8).fill(BOOKING));
  expect(rest).toEqual({
    year: 2030,
    invalid: expect.stringMatching(/email: .*got "nobody"/),
    refused: "We are closed on Sundays.",
    natives: '{"serial":"9007199254740994","image":"AwIB","stops":{"depots":2}}',
  });
}

export const expectRuns = async (dir, main = "dist/main.js", node = process.execPath) =>
  expectReport(await succeed(dir, node, [main]));
