import { writeFileSync } from "node:fs";
import { contentsOf, DERIVED } from "./index.js";

for (const derived of DERIVED) writeFileSync(derived.file, contentsOf(derived));
