// Usage: node pack.mjs OUT [BINARY]
// Writes an npm tarball into OUT: this platform's package if BINARY is given, or else the `sep-trace` launcher package.

import { execSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

/** The platforms that the release workflow builds, as Node names them. */
const PLATFORMS = ["darwin-arm64", "darwin-x64", "linux-arm64", "linux-x64", "win32-x64"];
const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Reads a value from Cargo.toml. The value must also be valid JSON. @param {string} key */
function cargoValue(key) {
  const written = fs.readFileSync(path.join(ROOT, "Cargo.toml"), "utf8").match(new RegExp(`^${key} = (.*)`, "m"));
  if (!written) throw new Error(`Cargo.toml has no ${key}`);
  return JSON.parse(written[1]);
}

/** @param {string} out @param {object} manifest @param {string[]} files */
function pack(out, manifest, files) {
  const { GITHUB_SERVER_URL, GITHUB_REPOSITORY } = process.env;
  // npm's trusted publishing requires this field to name the repository that publishes the package.
  const repository = GITHUB_REPOSITORY && { type: "git", url: `git+${GITHUB_SERVER_URL}/${GITHUB_REPOSITORY}.git` };
  const fullManifest = { ...manifest, version: cargoValue("version"), license: cargoValue("license"), repository };
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "sep-trace-npm-"));
  try {
    for (const file of [...files, path.join(ROOT, "LICENSE")]) {
      fs.copyFileSync(file, path.join(folder, path.basename(file)));
    }
    fs.writeFileSync(path.join(folder, "package.json"), `${JSON.stringify(fullManifest, null, 2)}\n`);
    const tarball = execSync("npm pack --loglevel=error", { cwd: folder, encoding: "utf8" }).trim();
    fs.copyFileSync(path.join(folder, tarball), path.join(out, tarball));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}

function launcherManifest() {
  return {
    name: "sep-trace",
    description: cargoValue("description"),
    keywords: cargoValue("keywords"),
    bin: { "sep-trace": "launcher.mjs" },
    engines: { node: ">=18" },
    optionalDependencies: Object.fromEntries(PLATFORMS.map((name) => [`@sep-trace/${name}`, cargoValue("version")])),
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
    // Yarn would otherwise keep the binary in a zip file, where it cannot run.
    preferUnplugged: true,
  };
}

const [out, binary] = process.argv.slice(2);
if (binary) pack(out, binaryManifest(), [binary]);
else pack(out, launcherManifest(), [path.join(ROOT, "packaging/npm/launcher.mjs"), path.join(ROOT, "README.md")]);
