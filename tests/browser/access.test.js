// Checks accessibility with axe, on the bundled example's site and, if SEP_TRACE_MCP_DATA is set, on MCP's.

import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { builtExample, builtMcp, MCP_DATA, visit } from "./support.js";

const VIEWS = [
  ["Chromium", "light", 1440],
  ["Chromium", "dark", 320],
  ["Firefox", "light", 375],
];

async function audit(folder, pages, views) {
  const base = `${pathToFileURL(folder)}/`;
  for (const [engine, colorScheme, width] of views) {
    await visit(base, { engine, colorScheme, viewport: { width, height: 900 } }, async (page) => {
      for (const name of pages) {
        await page.goto(base + name);
        await page.evaluate(axe.source);
        // axe would fetch the stylesheet, which the page's own policy forbids on file://.
        const found = await page.evaluate(async () => {
          const { violations } = await window.axe.run({ preload: false, resultTypes: ["violations"] });
          return violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
        });
        assert.deepEqual(found, [], `${name}, ${engine}, ${colorScheme}`);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is too wide`);
      }
    });
  }
}

test("axe finds no violation on the example", () => {
  const { site } = builtExample();
  const all = readdirSync(site, { recursive: true }).filter((name) => name.endsWith(".html"));
  const pages = all.filter((name) => !name.startsWith("list") || name.endsWith("uncovered.html"));
  assert.ok(pages.length > 15);
  const filtered = [
    "search.html?q=must",
    "matrix.html?disagree=1",
    "spec/draft-channels.html?implementation=tiny-server",
  ];
  return audit(site, [...pages, ...filtered], VIEWS);
});

test("axe finds no violation on each kind of page of the MCP site", { skip: !MCP_DATA }, () => {
  const spec = ["index", "draft-basic-transports-streamable-http", "draft-server", "seps-2663-tasks-extension"];
  const others = ["index", "sep/2243", "matrix", "drift", "implementation/python-sdk-1-29-0", "undeclared"];
  const pages = [...others, ...spec.map((name) => `spec/${name}`)].map((name) => `${name}.html`);
  return audit(builtMcp(), pages, VIEWS.slice(0, 2));
});
