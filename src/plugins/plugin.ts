// One plugin for every bundler. Each must build from current output, fail on an error, and rebuild once for a save.
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { createUnplugin, type UnpluginOptions } from "unplugin";
import { isInside, withSlashes } from "../files/paths.js";
import { readText } from "../files/text.js";
import { watchNewFiles } from "./new-files.js";
import type { PluginOptions } from "./options.js";
import { buildError, type Output, openOutput } from "./output.js";
import { followServer } from "./vite-server.js";

type Compiler = Parameters<NonNullable<UnpluginOptions["webpack"]>>[0];

interface RollupContext {
  meta: { watchMode: boolean };
  addWatchFile(path: string): void;
  warn(message: string): void;
}

const NAME = "toolcast";
const TRIGGER = "node_modules/.cache/toolcast-rebuild";

/** A plugin cannot ask Rollup for a build, so this gives a file for it to watch, which changes when one is needed. */
async function openTrigger(output: Output): Promise<string> {
  const trigger = join(output.root, TRIGGER);
  function pull(): void {
    mkdirSync(dirname(trigger), { recursive: true });
    writeFileSync(trigger, `${Date.now()}`);
  }
  // Another Rollup may be watching it already.
  if (!existsSync(trigger)) pull();
  await watchNewFiles(output, pull);
  return trigger;
}

const triggers = new WeakMap<Output, Promise<string>>();

async function startRollupBuild(context: RollupContext, output: Output): Promise<void> {
  if (context.meta.watchMode) {
    const trigger = triggers.get(output) ?? openTrigger(output);
    triggers.set(output, trigger);
    context.addWatchFile(await trigger);
  }
  const { error, warnings, inputs } = await output.refresh();
  for (const path of inputs) context.addWatchFile(path);
  if (warnings) context.warn(warnings);
  if (error) throw buildError(error);
}

/** `loaded` holds the text of each output file as it was last loaded. */
function tapWebpack(compiler: Compiler, output: Output, loaded: Map<string, string>): void {
  const { NormalModule, WebpackError } = compiler.webpack;
  let watchingNewFiles: Promise<void> | undefined;
  compiler.hooks.watchRun.tapPromise(NAME, () => {
    watchingNewFiles ??= watchNewFiles(output, () => compiler.watching?.invalidate());
    return watchingNewFiles;
  });
  for (const hook of [compiler.hooks.beforeRun, compiler.hooks.watchRun]) {
    hook.tapPromise(NAME, async () => {
      // webpack remembers which files are missing, and a new wrapper may be one of them.
      if ((await output.refresh()).touched.length > 0) compiler.inputFileSystem?.purge?.();
    });
  }
  // webpack listed the changed files before the output was written, so each module of the output is checked here.
  compiler.hooks.compilation.tap(NAME, (compilation) => {
    NormalModule.getCompilationHooks(compilation).needBuild.tapPromise(NAME, async ({ resource }) => {
      if (!output.holds(resource)) return false;
      return (await output.latest()).error !== undefined || loaded.get(resource) !== readText(resource);
    });
  });
  compiler.hooks.afterCompile.tapPromise(NAME, async (compilation) => {
    if (compilation.compiler.isChild()) return;
    const { error, warnings, inputs } = await output.latest();
    // A save during the build may have paired new source with old output, so webpack is told to discard this one.
    if (compiler.watching && (await output.refresh()).touched.length > 0) compiler.watching.invalidate();
    // Where the index is imported, loading it has reported the error.
    const isReported = compilation.errors.some(({ message }) => error && message.includes(error));
    // Next.js builds its error page with the same plugins, so while watching, a build that uses no tool must succeed.
    if (error && !isReported) compilation[compiler.watchMode ? "warnings" : "errors"].push(new WebpackError(error));
    if (warnings) compilation.warnings.push(new WebpackError(warnings));
    // The source is watched in place of the output, whose change would start a second build.
    for (const path of compilation.fileDependencies) {
      if (output.holds(path) || isInside(withSlashes(path), output.index)) compilation.fileDependencies.delete(path);
    }
    compilation.fileDependencies.addAll([...inputs].map((path) => normalize(path)));
  });
}

export const plugin = createUnplugin<PluginOptions | undefined, false>((options = {}) => {
  let opened: Output | undefined;
  const output = (folder?: string) => {
    opened ??= openOutput(options, folder);
    return opened;
  };
  const loaded = new Map<string, string>();
  let isServing = false;

  return {
    name: NAME,
    enforce: "pre",
    // Rollup and Vite do not watch a file that a plugin loads, so our own writes start no second build.
    loadInclude: (id) => id.endsWith(".ts") && output().holds(id),
    async load(id) {
      const { error } = await output().latest();
      if (error && withSlashes(id) === output().index) throw buildError(error);
      const text = readText(id);
      if (text !== undefined) loaded.set(id, text);
      return text;
    },
    vite: {
      configResolved({ root, command }) {
        output(root);
        isServing = command === "serve";
      },
      configureServer: (server) => followServer(server, output()),
      async buildStart() {
        if (!isServing) await startRollupBuild(this, output());
      },
    },
    rollup: {
      buildStart() {
        return startRollupBuild(this, output());
      },
    },
    webpack: (compiler) => tapWebpack(compiler, output(compiler.context), loaded),
    esbuild: {
      config: ({ absWorkingDir }) => void output(absWorkingDir),
      setup(build) {
        const messages = (text: string | undefined) => (text ? [{ text }] : []);
        build.onStart(async () => ({ warnings: messages((await output().refresh()).warnings) }));
        // Only here can a plugin name files to watch, and an error in `onStart` would keep the build from getting here.
        build.onResolve({ filter: /./ }, async ({ path, kind, resolveDir, pluginData }) => {
          if (kind !== "entry-point" || pluginData === NAME) return undefined;
          // esbuild takes files to watch only along with a path.
          const entry = await build.resolve(path, { kind, resolveDir, pluginData: NAME });
          const { error, inputs } = await output().latest();
          const watchDirs = [...new Set([...inputs].map((input) => dirname(input)))];
          return { ...entry, errors: [...messages(error), ...entry.errors], watchFiles: [...inputs], watchDirs };
        });
      },
    },
  };
});
