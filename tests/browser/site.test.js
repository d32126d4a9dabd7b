// Walks the bundled example's site, and the MCP site too when SEP_TRACE_MCP_DATA names the data's folder.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import { BINARY, copyOfExample, run, scratch, serveUnderSubpath, visit } from "./support.js";

const project = copyOfExample();
run(project, "git", "init", "-q");
run(project, "git", "add", ".");
run(project, "git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "commit", "-qm", "Start");
run(project, BINARY, "build", "--history");
const site = join(project, "_site");
const bases = { "under a subpath": await serveUnderSubpath(site), "from file://": `${pathToFileURL(site)}/` };

async function walkToFailingMust(page, base) {
  await page.goto(`${base}index.html`);
  await page.locator(".concerns li", { hasText: "of a MUST" }).getByRole("link").click();
  const violation = page.locator("article", { hasText: "sep-42-list-same-on-each-connection" });
  assert.match(await violation.innerText(), /channels\/list gave \[news\] on one connection/);
  await violation.getByRole("link", { name: "Sentence in the spec" }).click();
  assert.match(await page.locator(":target").innerText(), /^The result of channels\/list MUST NOT depend/);
  assert.match(await page.locator(".noted:has(:target) .notes").innerText(), /fail tiny-server/);
}

for (const [where, base] of Object.entries(bases)) {
  test(`${where}: from the overview to a failing MUST, its message and its sentence`, () =>
    visit(base, {}, (page) => walkToFailingMust(page, base)));

  test(`${where}: the matrix's filters survive a reload`, () =>
    visit(base, {}, async (page) => {
      const shown = () => page.locator("tr[data-level]:visible .id").allInnerTexts();
      const disputed = ["sep-27-page-size-limit", "sep-42-list-same-on-each-connection", "sep-42-rejects-delete"];
      await page.goto(`${base}matrix.html`);
      await page.getByLabel("Implementations disagree").check();
      await page.reload();
      assert.deepEqual(await shown(), disputed);
      assert.equal(await page.getByRole("status").innerText(), "Filtered: 3 of 15 checks.");
      await page.getByLabel("Level").selectOption("SHOULD");
      await page.getByLabel("Text").fill("delete");
      assert.deepEqual(await shown(), disputed.slice(2));
      await page.getByRole("checkbox", { name: "tiny-server" }).uncheck();
      await page.reload();
      assert.deepEqual(await shown(), []);
      assert.equal(await page.locator("thead th:visible").count(), 3);
      await page.getByRole("button", { name: "Show all" }).click();
      await page.getByText("All 15 checks.").waitFor();
    }));

  test(`${where}: search`, () =>
    visit(base, {}, async (page) => {
      await page.goto(`${base}sep/42.html`);
      await page.keyboard.press("/");
      await page.keyboard.type("code 4404");
      await page.keyboard.press("Enter");
      await page.getByText(/^1 of \d+ rows and statements match/).waitFor();
      await page.locator(".hits a").click();
      assert.equal(await page.locator(":target").innerText(), "It MUST answer with code 4404");
    }));

  test(`${where}: a copied row is one that check accepts`, () =>
    visit(base, {}, async (page) => {
      await page.goto(`${base}spec/draft-errors.html`);
      await page.getByText("no row").first().click();
      await page.getByRole("button", { name: "Copy row" }).click();
      await page.getByRole("button", { name: "Copied" }).waitFor();
      const seps = scratch();
      const row = await page.evaluate(() => navigator.clipboard.readText());
      assert.match(row, /code 4404/);
      writeFileSync(join(seps, "sep-9.yaml"), `sep: 9\nrequirements:\n${row}`);
      assert.doesNotMatch(run(project, BINARY, "check", "--seps", seps, "--results", "example/results"), /sep-9/);
    }));

  test(`${where}: it reads without JavaScript`, () =>
    visit(base, { javaScriptEnabled: false }, async (page) => {
      await walkToFailingMust(page, base);
      await page.goto(`${base}matrix.html`);
      assert.equal(await page.locator("tr[data-level]:visible").count(), 15);
      assert.equal(await page.locator("form.filters").isVisible(), false);
      await page.goto(`${base}sep/42.html`);
      await page.locator("#sep-42-rejects-delete summary", { hasText: "tiny-server" }).click();
      await page.locator("pre:visible", { hasText: "status 200, not 405" }).waitFor();
    }));
}

async function audit(folder, pages) {
  const base = `${pathToFileURL(folder)}/`;
  for (const [colorScheme, width] of [
    ["light", 1440],
    ["dark", 375],
  ]) {
    await visit(base, { colorScheme, viewport: { width, height: 900 } }, async (page) => {
      for (const name of pages) {
        await page.goto(base + name);
        await page.evaluate(axe.source);
        // axe would fetch the stylesheet, which the page's own policy forbids on file://.
        const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
        const found = violations.map(({ id, nodes }) => `${id}: ${nodes[0].html.slice(0, 200)}`);
        assert.deepEqual(found, [], `${name}, ${colorScheme}`);
        assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth), `${name} is too wide`);
      }
    });
  }
}

test("axe finds no violation on any page of the example", () => {
  const pages = readdirSync(site, { recursive: true }).filter((name) => name.endsWith(".html"));
  assert.ok(pages.length > 15);
  return audit(site, [...pages, "search.html?q=must", "matrix.html?disagree=1"]);
});

const data = process.env.SEP_TRACE_MCP_DATA && resolve(process.env.SEP_TRACE_MCP_DATA);
test("axe finds no violation on each kind of page of the MCP site", { skip: !data }, () => {
  const out = scratch();
  const results = ["typescript-sdk-2.0.0", "python-sdk-1.29.0"].map((name) => `--results=../results/${name}`);
  const outputs = [`--manifest=${out}/traceability.json`, `--out=${out}/site`];
  run(join(data, "conformance"), BINARY, "build", "--spec=../spec", ...results, ...outputs);
  const spec = ["index", "draft-basic-transports-streamable-http", "draft-server", "seps-2663-tasks-extension"];
  const others = ["index", "sep/2243", "matrix", "drift", "implementation/python-sdk-1-29-0", "undeclared"];
  const pages = [...others, ...spec.map((name) => `spec/${name}`)].map((name) => `${name}.html`);
  return audit(join(out, "site"), pages);
});

test("serve reloads the page, and shows errors in its place", async (context) => {
  const folder = copyOfExample();
  const server = spawn(BINARY, ["serve", "--port", "0"], { cwd: folder });
  context.after(() => server.kill());
  let log = "";
  while (!/http:\S+\/ /.test(log)) log += await once(server.stderr, "data");
  const [base] = log.match(/http:\S+/);
  const file = join(folder, "seps/sep-35.yaml");
  const whole = readFileSync(file, "utf8");

  await visit(base, { tolerated: /status of 500/ }, async (page) => {
    await page.goto(`${base}sep/35.html`);
    appendFileSync(file, "sep: 36\n");
    await page.getByText("the key `sep` stands twice").waitFor();
    writeFileSync(file, whole.replace("cannot be seen from outside", "is its own affair"));
    await page.getByText("is its own affair").waitFor();
  });
});
