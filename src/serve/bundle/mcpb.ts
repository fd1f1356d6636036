// The archive that desktop clients install: https://github.com/modelcontextprotocol/mcpb/blob/main/MANIFEST.md
import { readFileSync, statSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { type Zippable, zipSync } from "fflate";
import { globSync } from "tinyglobby";
import { nearestPackage } from "../../config/package.js";
import type { ServedSources } from "../compile.js";
import { contentsInWords } from "../contents.js";
import { serverInfo } from "../info.js";
import { isNative, withDependencies } from "./native.js";
import type { SingleFile } from "./single-file.js";

/** A fixed time, so that the same input gives the same bytes. */
const MODIFIED = new Date(2000, 0, 1);
const UNIX = 3;

function manifestOf(sources: ServedSources, entry: string, isPortable: boolean) {
  const { config, tools } = sources;
  const { name, version, title } = serverInfo(config);
  const { description, author, license } = nearestPackage(config.root);
  const { env, args = [], ...fields } = config.server.mcpb ?? {};
  // npm also writes an author as "Name <email> (url)".
  const authorName = typeof author === "string" ? author.replace(/\s*[<(].*/, "") : author?.name;
  return {
    manifest_version: "0.3",
    // Clients name a folder after it, so it holds no scope.
    name: name.replace(/^@/, "").replace("/", "-"),
    display_name: title,
    version,
    description: description || `An MCP server with ${contentsInWords(sources)}.`,
    author: { name: authorName || name },
    license: typeof license === "string" ? license : undefined,
    server: {
      type: "node",
      entry_point: entry,
      mcp_config: { command: "node", args: [`\${__dirname}/${entry}`, ...args], env },
    },
    tools: tools.map((tool) => ({ name: tool.name, description: tool.description })),
    compatibility: { runtimes: { node: ">=20.19.0" }, platforms: isPortable ? undefined : [process.platform] },
    ...fields,
    ...(fields.icon && { icon: basename(fields.icon) }),
  };
}

/** The bundle with its manifest and the packages that it leaves out, as the bytes of an `.mcpb` file. */
export function mcpb(sources: ServedSources, { text, path, leftOut }: SingleFile): Uint8Array {
  const { root, server } = sources.config;
  const packages = withDependencies(leftOut);
  // Only this ending makes it an ES module whatever the package's "type" is.
  const entry = path.replace(/\.\w+$/, ".mjs");
  const { name, version } = serverInfo(sources.config);
  const json = (value: object) => Buffer.from(`${JSON.stringify(value, null, 2)}\n`);
  const files: Zippable = {
    "manifest.json": json(manifestOf(sources, entry, ![...packages.values()].some(isNative))),
    "package.json": json({ name, version }),
    [entry]: Buffer.from(text),
  };
  const icon = server.mcpb?.icon;
  if (icon) files[basename(icon)] = readFileSync(resolve(root, icon));
  for (const [place, folder] of packages) {
    for (const file of globSync("**", { cwd: folder, dot: true, ignore: ["node_modules", ".git", ".env*"] }).sort()) {
      // The mode keeps a package's programs runnable.
      const attrs = statSync(join(folder, file)).mode << 16;
      files[`${place}/${file}`] = [readFileSync(join(folder, file)), { os: UNIX, attrs }];
    }
  }
  return zipSync(files, { mtime: MODIFIED });
}
