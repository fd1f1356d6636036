// Cache files end in a checksum, since another run, a kill or a full disk may have left one torn.
import { createHash } from "node:crypto";
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { PACKAGE_ROOT } from "../installation.js";

const SEAL_BYTES = 20;

/** Unlike the version, this also tells apart two builds that were installed from git. */
export const buildId = (): string => readFileSync(join(PACKAGE_ROOT, "dist/build-id"), "utf8");

const sealOf = (bytes: Buffer, maker: string) => createHash("sha1").update(maker).update(bytes).digest();

/** The file's bytes, if they are whole and the same `maker` wrote them. */
export function readSealed(file: string, maker: string): Buffer | undefined {
  const sealed = quietly(() => readFileSync(file));
  const bytes = sealed?.subarray(0, -SEAL_BYTES);
  return bytes && sealed?.subarray(-SEAL_BYTES).equals(sealOf(bytes, maker)) ? bytes : undefined;
}

export function writeSealed(file: string, bytes: Buffer, maker: string): void {
  quietly(() => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, bytes);
    appendFileSync(file, sealOf(bytes, maker));
  });
}

/** A cache that cannot be read or written costs only time. */
export function quietly<Result>(step: () => Result): Result | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}
