#!/usr/bin/env node
// This folder is CommonJS, since starting Node's loader of ES modules would add a tenth to a short run.
require("../dist/cli.cjs");
