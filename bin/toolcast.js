#!/usr/bin/env node
import { createRequire } from "node:module";

// `import` would first scan the whole bundle for its exports.
createRequire(import.meta.url)("../dist/cli.cjs");
