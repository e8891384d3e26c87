// Runs the official conformance scenarios that fit a server with only tools.
// Usage: node conformance.mjs PATH-TO-FETCHMCP PATH-TO-CONFORMANCE

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { finish, listen } from "./listen.mjs";

if (parseInt(process.versions.node, 10) < 22) {
  console.error(`The conformance suite needs Node 22 or later, and this is ${process.version}. Put a newer node first on PATH.`);
  process.exit(1);
}

const [binary, conformance] = process.argv.slice(2);
const scenarios = {
  "2025-11-25": ["server-initialize", "ping", "tools-list", "dns-rebinding-protection"],
  "2026-07-28": ["tools-list", "caching", "http-header-validation", "dns-rebinding-protection", "server-sse-multiple-streams"],
};

let passed = 0;
let failed = 0;
for (const flags of [[], ["--stateless-http"]]) {
  const { url } = await listen(binary, ["--transport", "http", "--port", "0", ...flags]);
  for (const [version, names] of Object.entries(scenarios)) {
    for (const name of names) {
      try {
        await promisify(execFile)(process.execPath, [conformance, "server", "--url", url, "--scenario", name, "--spec-version", version]);
        passed++;
        console.log("ok  ", version, name, ...flags);
      } catch (error) {
        failed++;
        console.log("FAIL", version, name, ...flags, `\n${error.stdout}${error.stderr}`);
      }
    }
  }
}
finish(passed, failed);
