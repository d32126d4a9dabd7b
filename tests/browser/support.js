// A built site, a browser, and pages whose console must stay clean.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join, resolve } from "node:path";
import { after } from "node:test";
import { browser } from "./chromium.js";

const ROOT = resolve(import.meta.dirname, "../..");
export const BINARY = process.env.SEP_TRACE ?? join(ROOT, "target/debug/sep-trace");

after(() => browser.close());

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
  const { tolerated, ...settings } = options;
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...settings });
  const page = await context.newPage();
  const complaints = [];
  page.setDefaultTimeout(15_000);
  page.on("console", (message) => tolerated?.test(message.text()) || complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  await context.route(/^https?:/, (route) => {
    if (route.request().url().startsWith(base)) return route.continue();
    complaints.push(`requested ${route.request().url()}`);
    return route.abort();
  });
  try {
    await walk(page);
  } finally {
    await context.close();
  }
  assert.deepEqual(complaints, []);
}
