// Searches for every scenario and every id, on the bundled example's site and, if SEP_TRACE_MCP_DATA is set, on MCP's.

import assert from "node:assert/strict";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { builtExample, builtMcp, MCP_DATA, visit } from "./support.js";

/** Reads the ids of each scenario from the matrix. */
async function idsByScenario(page, base) {
  await page.goto(`${base}matrix-scenarios.html`);
  assert.equal(await page.locator(".pager").count(), 0);
  const groups = await page
    .locator("tbody")
    .evaluateAll((bodies) =>
      bodies.map((body) => [
        body.rows[0].textContent,
        [...body.querySelectorAll("[scope=row] > a")].map((link) => link.textContent),
      ]),
    );
  return groups.filter(([name]) => /^(client|server):/.test(name));
}

/** Types each query into a field, and returns the names of the results that each one shows. */
function resultsFor(page, field, links, queries) {
  return page.locator(field).evaluate(
    (input, [links, queries]) =>
      queries.map((query) => {
        input.value = query;
        input.dispatchEvent(new Event("input", { bubbles: true }));
        return [...document.querySelectorAll(links)].map((link) => link.textContent.split(" · ")[0]);
      }),
    [links, queries],
  );
}

function searchForEverything(site, fewestScenarios) {
  const base = `${pathToFileURL(site)}/`;
  // Chromium complains when a page changes its URL as quickly as this test types.
  return visit(base, { tolerated: /Throttling navigation/ }, async (page) => {
    const scenarios = await idsByScenario(page, base);
    assert.ok(scenarios.length >= fewestScenarios);
    const ids = [...new Set(scenarios.flatMap(([, ids]) => ids))];
    const views = [
      ["search.html", "[role=search] input", ".hits a", /^Type above/],
      ["matrix.html", ".filters [name=text]", "[scope=row] > a", /^\d+ checks/],
    ];
    for (const [file, field, links, ready] of views) {
      await page.goto(base + file);
      await page.getByText(ready).waitFor();
      for (const [scenario, own] of scenarios) {
        const name = scenario.replace(/^\w+:/, "");
        const wanted = file === "search.html" ? [scenario, ...own] : own;
        const forms = [scenario, name, `${name}:`, `${scenario}@draft`];
        for (const [index, found] of (await resultsFor(page, field, links, forms)).entries()) {
          assert.deepEqual(
            wanted.filter((each) => !found.includes(each)),
            [],
            `${forms[index]} in ${file}`,
          );
        }
      }
      const results = await resultsFor(
        page,
        field,
        links,
        ids.map((id) => `${id}:`),
      );
      assert.deepEqual(
        results.map(([first]) => first),
        ids,
        file,
      );
    }

    const [scenario, own] = scenarios[0];
    await page.goto(`${base}search.html?q=${encodeURIComponent(scenario)}`);
    await page.locator(".hits a").first().click();
    await page.getByText(/^Filtered/).waitFor();
    assert.deepEqual(await page.locator("tbody").first().locator("[scope=row] > a").allInnerTexts(), own);
  });
}

test("each scenario of the example is found with its checks, and an exact id comes first", () =>
  searchForEverything(builtExample().site, 5));

test("each scenario of MCP is found with its checks, and an exact id comes first", { skip: !MCP_DATA }, () =>
  searchForEverything(builtMcp(), 100),
);
