#!/usr/bin/env node
import module from "node:module";

// Node 22 and later can keep the compiler's bytecode between runs.
module.enableCompileCache?.();
await import("../dist/cli.js");
