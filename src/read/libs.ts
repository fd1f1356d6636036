import { getLibFiles } from "@ts-morph/common";
import { ts } from "ts-morph";

/** Where the compiler's own declarations seem to be. They are in memory. */
export const LIB_FOLDER = "/toolcast-compiler";

const WEB_LIB = "lib.toolcast-web.d.ts";
const WEB_TYPES = ["AbortSignal", "Blob", "URL"];

const libs = new Map(getLibFiles().map(({ fileName, text }) => [fileName, text]));

export function libText(name: string): string | undefined {
  return name === WEB_LIB ? WEB_TYPES.map(domInterface).join("") : libs.get(name);
}

function domInterface(name: string): string {
  const dom = libs.get("lib.dom.d.ts") ?? "";
  const start = dom.indexOf(`\ninterface ${name} `);
  return dom.slice(start, dom.indexOf("\n}", start) + "\n}".length);
}

/** The language's own libraries, and the few web types that tools use. The whole DOM takes longer to parse than all else. */
export function leanLibs(options: ts.CompilerOptions): string[] {
  const full = ts.getDefaultLibFileName(options);
  const named = options.lib ?? [
    full === "lib.d.ts" ? "lib.es5.d.ts" : full.replace(".full", "").replace("es6", "es2015"),
  ];
  return [...named.filter((name) => !/^lib\.(dom|webworker|scripthost)/.test(name)), WEB_LIB];
}
