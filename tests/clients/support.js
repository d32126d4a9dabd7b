// Helpers that copy the bundled example to a temporary folder and run the binary in it.

import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const binary = join(root, "target/debug/sep-trace");

/** @param {import("node:test").TestContext} test */
export function example(test) {
  const folder = mkdtempSync(join(tmpdir(), "prøve "));
  test.after(() => rmSync(folder, { recursive: true }));
  for (const name of ["seps", "example", "sep-trace.toml"]) {
    cpSync(join(root, name), join(folder, name), { recursive: true });
  }
  return folder;
}

/**
 * @param {string} cwd
 * @param {string} command
 */
export function run(cwd, command) {
  return spawnSync(binary, command.split(" "), { cwd, encoding: "utf8" });
}
