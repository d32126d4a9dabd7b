#!/usr/bin/env node
// Runs the sep-trace binary for this platform, which npm installs as an optional dependency.

import { spawn } from "node:child_process";
import { createRequire } from "node:module";
import { constants } from "node:os";

/** The exit status that sep-trace uses when it cannot run. */
const CANNOT_RUN = 2;
const require = createRequire(import.meta.url);

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(`error: ${message}`);
  process.exit(CANNOT_RUN);
}

function findBinary() {
  const name = `@sep-trace/${process.platform}-${process.arch}`;
  const fromSource = "build sep-trace from source with cargo";
  if (!(name in require("./package.json").optionalDependencies)) {
    fail(`there is no binary for ${process.platform} on ${process.arch}; ${fromSource}`);
  }
  try {
    return require.resolve(`${name}/sep-trace${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    const musl = process.platform === "linux" ? `. It needs glibc: on Alpine, ${fromSource}` : "";
    return fail(`${name} is not installed; install sep-trace again, with its optional dependencies${musl}`);
  }
}

const binary = findBinary();
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit" });
// Forward these signals, or `sep-trace serve` would keep running after the launcher is stopped.
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (cause) => fail(`cannot run ${binary}: ${cause.message}`));
child.on("exit", (status, signal) => process.exit(signal ? 128 + constants.signals[signal] : (status ?? CANNOT_RUN)));
