// Helpers that build a site, serve it, and open it in a browser.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { after, test } from "node:test";
import { launchers } from "./browsers.js";

const ROOT = resolve(import.meta.dirname, "../..");
export const BINARY = process.env.SEP_TRACE ?? join(ROOT, "target/debug/sep-trace");
export const MCP_DATA = process.env.SEP_TRACE_MCP_DATA && resolve(process.env.SEP_TRACE_MCP_DATA);

const browsers = {};
after(() => Promise.all(Object.values(browsers).map(async (browser) => (await browser).close())));

/** Registers the same test once for each browser. */
export function testInEach(name, base, options, walk) {
  for (const engine of Object.keys(launchers)) {
    test(`${engine}: ${name}`, () => visit(base, { ...options, engine }, walk));
  }
}

export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "sep-trace-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}

export function copyOfExample() {
  const folder = scratch();
  for (const name of ["seps", "example", "sep-trace.toml"]) {
    cpSync(join(ROOT, name), join(folder, name), { recursive: true });
  }
  return folder;
}

/** Builds the site of the bundled example, in a git repository so that it has a history. */
export function builtExample() {
  const project = copyOfExample();
  run(project, "git", "init", "-q");
  run(project, "git", "add", ".");
  run(project, "git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-qm", "Start");
  run(project, BINARY, "build", "--history");
  return { project, site: join(project, "_site") };
}

/** Builds the site of the MCP data set, and returns its folder. */
export function builtMcp() {
  const out = scratch();
  const results = ["typescript-sdk-2.0.0", "python-sdk-1.29.0"].map((name) => `--results=../results/${name}`);
  const outputs = [`--manifest=${out}/traceability.json`, `--out=${out}/site`];
  run(join(MCP_DATA, "conformance"), BINARY, "build", "--spec=../spec", ...results, ...outputs);
  return join(out, "site");
}

export function run(cwd, program, ...args) {
  return execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
}

/** Serves a site under /repo/, as GitHub Pages does. */
export async function serveUnderSubpath(site) {
  const types = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml" };
  const server = createServer((request, response) => {
    const { pathname } = new URL(request.url, "http://127.0.0.1");
    const file = join(site, pathname.slice("/repo/".length));
    if (!pathname.startsWith("/repo/") || !existsSync(file)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": types[extname(file)] ?? "text/plain" }).end(readFileSync(file));
  });
  await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
  server.unref();
  return `http://127.0.0.1:${server.address().port}/repo/`;
}

/** Runs `walk` on a fresh page, and fails on any console message or any request that leaves `base`. */
export async function visit(base, options, walk) {
  const { engine = "Chromium", tolerated, ...settings } = options;
  browsers[engine] ??= launchers[engine]();
  const permissions = engine === "Chromium" ? ["clipboard-read", "clipboard-write"] : undefined;
  const context = await (await browsers[engine]).newContext({ permissions, ...settings });
  const page = await context.newPage();
  const complaints = [];
  page.setDefaultTimeout(15_000);
  page.on("console", (message) => tolerated?.test(message.text()) || complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("request", (request) => {
    if (/^https?:/.test(request.url()) && !request.url().startsWith(base))
      complaints.push(`requested ${request.url()}`);
  });
  try {
    await walk(page);
  } finally {
    await context.close();
  }
  assert.deepEqual(complaints, []);
}
