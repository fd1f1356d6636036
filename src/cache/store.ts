import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Config } from "../config/config.js";
import { PACKAGE_ROOT } from "../installation.js";
import { digest } from "../model/digest.js";

/** Named values kept between runs. Whatever goes wrong with it costs only time. */
export interface Store {
  get<Value>(name: string): Value | undefined;
  /** Kept in memory until `save`. */
  set(name: string, value: unknown): void;
  save(): void;
}

export const NO_STORE: Store = { get: () => undefined, set() {}, save() {} };

export function openStore(config: Config): Store {
  const folder = join(config.root, "node_modules/.cache/toolcast", digest(config.out).slice(0, 8));
  const unsaved = new Map<string, unknown>();
  // Unlike the version, this also tells apart two builds that were installed from git.
  const maker = readFileSync(join(PACKAGE_ROOT, "dist/build-id"), "utf8") + config.root;
  // The first line shows that the rest is whole, and that this build wrote it for this project.
  const seal = (json: string) => `${digest(maker + digest(json))}\n`;

  return {
    get(name) {
      try {
        const text = readFileSync(join(folder, name), "utf8");
        const json = text.slice(text.indexOf("\n") + 1);
        return text.startsWith(seal(json)) ? JSON.parse(json) : undefined;
      } catch {
        return undefined;
      }
    },
    set: (name, value) => unsaved.set(name, value),
    save() {
      try {
        for (const [name, value] of unsaved) {
          const json = JSON.stringify(value);
          mkdirSync(folder, { recursive: true });
          writeFileSync(join(folder, name), seal(json) + json);
        }
      } catch {
        // A read-only or full disk: the next run reads the source again.
      }
      unsaved.clear();
    },
  };
}
