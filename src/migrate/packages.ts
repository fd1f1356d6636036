// The installed package that a file or a declaration belongs to.
import type { Node } from "ts-morph";
import { nearestPackage } from "../config/package.js";

export function packageAt(path: string): { folder: string; name: string } | undefined {
  const [folder, name] = /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)/.exec(path) ?? [];
  return folder && name ? { folder, name } : undefined;
}

/** Empty for the project's own code. */
export const packageOf = (node: Node | undefined): string =>
  packageAt(node?.getSourceFile().getFilePath() ?? "")?.name ?? "";

export const isZod = (node: Node | undefined): boolean => /^zod\b/.test(packageOf(node));

export function versionAt(path: string): [major: number, minor: number] {
  const { version = "" } = nearestPackage(packageAt(path)?.folder ?? path);
  const [major = 0, minor = 0] = version.split(".").map(Number);
  return [major, minor];
}
