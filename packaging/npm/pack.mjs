// Usage: node pack.mjs OUT [BINARY]
// Writes the tarball of this platform's package into OUT. Without a binary, it writes that of `sep-trace`, the launcher.

import { execSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** Those of the release workflow, by Node's names. */
const PLATFORMS = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-x64"];
const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** A value of `[package]` in Cargo.toml. Those that are read here are JSON too. @param {string} key */
function crate(key) {
  const written = fs.readFileSync(path.join(ROOT, "Cargo.toml"), "utf8").match(new RegExp(`^${key} = (.*)`, "m"));
  if (!written) throw new Error(`Cargo.toml has no ${key}`);
  return JSON.parse(written[1]);
}

/** @param {string} out @param {object} manifest @param {string[]} files */
function pack(out, manifest, files) {
  const { GITHUB_SERVER_URL, GITHUB_REPOSITORY } = process.env;
  // Trusted publishing holds this to the repository that publishes.
  const repository = GITHUB_REPOSITORY && { type: "git", url: `git+${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}.git` };
  const whole = { ...manifest, version: crate("version"), license: crate("license"), repository };
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "sep-trace-npm-"));
  try {
    for (const file of [...files, path.join(ROOT, "LICENSE")]) {
      fs.copyFileSync(file, path.join(folder, path.basename(file)));
    }
    fs.writeFileSync(path.join(folder, "package.json"), `${JSON.stringify(whole, null, 2)}\n`);
    const tarball = execSync("npm pack --loglevel=error", { cwd: folder, encoding: "utf8" }).trim();
    fs.copyFileSync(path.join(folder, tarball), path.join(out, tarball));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

function launcherManifest() {
  return {
    name: "sep-trace",
    description: crate("description"),
    keywords: crate("keywords"),
    bin: { "sep-trace": "launcher.mjs" },
    engines: { node: ">=18" },
    optionalDependencies: Object.fromEntries(PLATFORMS.map((name) => [`@sep-trace/${name}`, crate("version")])),
  };
}

function binaryManifest() {
  const { platform, arch } = process;
  return {
    name: `@sep-trace/${platform}-${arch}`,
    description: `The binary of sep-trace for ${platform} on ${arch}`,
    os: [platform],
    cpu: [arch],
    libc: platform === "linux" ? ["glibc"] : undefined,
    // Yarn would otherwise keep it in a zip, from which it cannot run.
    preferUnplugged: true,
  };
}

const [out, binary] = process.argv.slice(2);
if (binary) pack(out, binaryManifest(), [binary]);
else pack(out, launcherManifest(), [path.join(ROOT, "packaging/npm/launcher.mjs"), path.join(ROOT, "README.md")]);
