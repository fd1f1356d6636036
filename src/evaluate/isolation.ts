// What makes evaluation the same on any machine: no environment, no .env file, a fixed clock and fixed random numbers.
import crypto from "node:crypto";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { homedir } from "node:os";
import { basename, resolve, sep } from "node:path";
import { fileURLToPath } from "node:url";
import type { RawSchema } from "./job.js";

const EPOCH = Date.UTC(2000, 0, 1);

interface Watcher {
  /** `what` is the words that follow "it" in the warning. */
  did(what: string): void;
  readFile(path: string): void;
  /** How many random numbers the running declaration has drawn before, which no other declaration affects. */
  nextDraw(): number;
}

let offset = 0;

/** Runs `work` at a later time, which shows whether what it gives depends on the clock. */
export function later<Result>(work: () => Result): Result {
  offset = 400 * 86_400_000 + 3_661_001;
  try {
    return work();
  } finally {
    offset = 0;
  }
}

function fixClock({ did }: Watcher): void {
  const now = () => {
    did("reads the clock");
    return EPOCH + offset;
  };
  const RealDate = Date;
  RealDate.now = now;
  globalThis.Date = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (target, values, made) => Reflect.construct(target, values.length > 0 ? values : [now()], made),
  });
  RealDate.prototype.constructor = Date;
}

function fixRandomness({ did, nextDraw }: Watcher): void {
  const bytes = (length: number) => {
    did("draws a random number");
    return crypto.createHash("shake256", { outputLength: length }).update(`${nextDraw()}`).digest();
  };
  const fill = <View extends ArrayBufferView>(view: View) => {
    new Uint8Array(view.buffer, view.byteOffset, view.byteLength).set(bytes(view.byteLength));
    return view;
  };
  const randomUUID = () =>
    bytes(16)
      .toString("hex")
      .replace(/(.{8})(.{4}).(.{3}).(.{3})/, "$1-$2-4$3-8$4-");
  Math.random = () => bytes(6).readUIntBE(0, 6) / 2 ** 48;
  Object.assign(crypto, { randomUUID, randomBytes: bytes, randomFillSync: fill });
  Object.assign(globalThis.crypto, { randomUUID, getRandomValues: fill });
}

function emptyEnvironment({ did, readFile }: Watcher): void {
  process.env = new Proxy(
    {},
    {
      get(target, name) {
        if (typeof name === "string" && /^[A-Z_]/.test(name)) did(`reads the environment variable ${name}`);
        return Reflect.get(target, name);
      },
      ownKeys(target) {
        did("reads the environment");
        return Reflect.ownKeys(target);
      },
    },
  );
  process.loadEnvFile = () => did("reads a .env file");
  const { readFileSync } = fs;
  fs.readFileSync = ((path: fs.PathOrFileDescriptor, options: never) => {
    const file = path instanceof URL ? fileURLToPath(path) : path;
    if (typeof file === "string" && /^\.env(\.|$)/.test(basename(file))) {
      did("reads a .env file");
      return options ? "" : Buffer.alloc(0);
    }
    if (typeof file === "string" && !/[\\/]node_modules[\\/]/.test(file)) readFile(resolve(file));
    return readFileSync(path, options);
  }) as typeof readFileSync;
}

export function isolate(watcher: Watcher): void {
  fixClock(watcher);
  fixRandomness(watcher);
  emptyEnvironment(watcher);
  syncBuiltinESMExports();
  process.exit = (code) => {
    throw new Error(`process.exit(${code ?? ""}) was called`);
  };
}

const isWithin = (folder: string, path: string) =>
  (path + sep).startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** Whether `path`, which is in `folder`, is a literal of `code`, or lies in one, or continues one that is added to. */
function isWritten(path: string, folder: string, code: string): boolean {
  return [..."\"'`"].some((quote) =>
    code
      .split(quote + folder)
      .slice(1)
      .some((after) => {
        const [, rest = "", addition] =
          new RegExp(`^(.*?)(?:(\\$\\{|${quote}\\s*\\+)|${quote})`, "s").exec(after) ?? [];
        return addition ? path.startsWith(folder + rest) : isWithin(folder + rest, path);
      }),
  );
}

/**
 * This JSON, parsed, with this machine's folders spelt as `.` and `~`, as in a default of `process.cwd()`. A path that
 * the schema's `code` spells out is left alone: the route "/app" means the same in a project that is built in /app.
 */
export function withoutFolders(json: string, code: string, did: Watcher["did"]): RawSchema {
  const folders = Object.entries({ ".": process.cwd(), "~": homedir() }).filter(([, path]) => path.length > 1);
  return JSON.parse(json, (_key, one) => {
    const [short, path = ""] = folders.find(([, folder]) => typeof one === "string" && isWithin(folder, one)) ?? [];
    if (!short || isWritten(one, path, code)) return one;
    did("holds the path of a folder on this machine");
    return short + one.slice(path.length).replaceAll(sep, "/");
  });
}
