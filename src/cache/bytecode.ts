import { lstatSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import Module, { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { Script } from "node:vm";
import { crc32 } from "node:zlib";
import { digest } from "../model/digest.js";

const CHECKSUM_BYTES = 4;

/**
 * Loads a large CommonJS file of plain ASCII, and keeps its bytecode in the temporary folder for later runs.
 * Node has this built in only from version 22, and parsing the compiler is a third of a small run.
 */
export function requireWithBytecode(path: string): object {
  const { size, mtimeMs } = statSync(path);
  const file = bytecodeFile(digest(`${process.version} ${process.arch} ${path} ${size} ${mtimeMs}`));
  const cachedData = file && quietly(() => checked(readFileSync(file)));
  const script = new Script(Module.wrap(readFileSync(path, "latin1")), { filename: path, ...(cachedData && { cachedData }) });
  // By then it also holds the functions that were compiled on their first call.
  if (file && script.cachedDataRejected !== false) process.once("exit", () => quietly(() => save(file, script)));
  const module = { exports: {} };
  script.runInThisContext()(module.exports, createRequire(path), module, path, dirname(path));
  return module.exports;
}

/** Bytecode is run, so it is kept only in a folder that no other user can write to. */
function bytecodeFile(name: string): string | undefined {
  if (process.env.NODE_DISABLE_COMPILE_CACHE) return undefined;
  const user = process.getuid?.();
  const folder = join(tmpdir(), `toolcast-bytecode-${user ?? "user"}`);
  return quietly(() => {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const { uid, mode } = lstatSync(folder);
    return user === undefined || (uid === user && (mode & 0o077) === 0) ? join(folder, name) : undefined;
  });
}

/** V8 does not check what it is given, and would crash on damaged bytecode. */
function checked(bytes: Buffer): Buffer | undefined {
  const bytecode = bytes.subarray(0, -CHECKSUM_BYTES);
  return bytes.readUInt32BE(bytecode.length) === crc32(bytecode) ? bytecode : undefined;
}

function save(file: string, script: Script): void {
  const bytecode = script.createCachedData();
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32BE(crc32(bytecode));
  writeFileSync(file, Buffer.concat([bytecode, checksum]));
}

/** A cache that cannot be used costs only time. */
function quietly<Result>(step: () => Result): Result | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}
