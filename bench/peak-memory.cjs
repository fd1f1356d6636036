process.on("exit", () => require("node:fs").appendFileSync("peaks.log", `${process.resourceUsage().maxRSS}\n`));
