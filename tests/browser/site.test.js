// Walks the bundled example's site as its visitors do.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { BINARY, builtExample, copyOfExample, run, scratch, serveUnderSubpath, testInEach, visit } from "./support.js";

const { project, site } = builtExample();
const [served, onDisk] = [await serveUnderSubpath(site), `${pathToFileURL(site)}/`];

async function walkToFailingMust(page, base) {
  await page.goto(`${base}index.html`);
  await page.getByRole("link", { name: "1 violation" }).click();
  const violation = page.locator(":target article");
  assert.match(await violation.innerText(), /channels\/list gave \[news\] on one connection/);
  await violation.getByRole("link", { name: "Sentence in the spec" }).click();
  assert.match(await page.locator(".statement:target").innerText(), /^The result of channels\/list MUST NOT depend/);
  assert.match(await page.locator(".noted:has(:target) .notes").innerText(), /fail tiny-server/);
}

for (const [where, base] of Object.entries({ "under a subpath": served, "from file://": onDisk })) {
  testInEach(`${where}: from the overview to a failing MUST and its sentence`, base, {}, (page) =>
    walkToFailingMust(page, base),
  );

  testInEach(`${where}: search takes words as people type them`, base, {}, async (page) => {
    await page.goto(`${base}sep/42.html`);
    await page.keyboard.press("/");
    await page.keyboard.type("code 4404");
    await page.keyboard.press("Enter");
    await page.getByText(/^1 of \d+ scenarios, rows, checks and statements match/).waitFor();
    for (const [query, found] of [
      ["`Relay-Session`", true],
      ["“an earlier request”", true],
      ['"request earlier"', false],
      ["origin-checked", true],
    ]) {
      await page.getByRole("searchbox").fill(query);
      assert.equal((await page.locator(".hits li").count()) > 0, found, query);
    }
    await page.locator(".hits a").click();
    assert.match(await page.locator("article:target").innerText(), /^origin-checked/);
  });
}

test("search says so when its index does not load", () => {
  const broken = scratch();
  cpSync(site, broken, { recursive: true });
  rmSync(join(broken, "search"), { recursive: true });
  return visit(onDisk, { tolerated: /Failed to load/ }, async (page) => {
    await page.goto(`${pathToFileURL(broken)}/search.html?q=must`);
    await page.getByText("The index could not be loaded").waitFor();
  });
});

testInEach("a figure leads to its entries", served, {}, async (page) => {
  await page.goto(`${served}index.html`);
  await page.getByRole("link", { name: "14 of 15" }).click();
  await page.getByRole("heading", { name: "14 exercised" }).waitFor();
  assert.equal(await page.locator(".hits li").count(), 14);
});

testInEach("a spec page is coloured by one implementation, in each revision", served, {}, async (page) => {
  await page.goto(`${served}spec/draft-channels.html`);
  await page.getByLabel("Colour by").selectOption("tiny-server");
  assert.match(await page.locator(".statement.fail").innerText(), /^The result of channels\/list MUST NOT depend/);
  await page.getByRole("navigation", { name: "Revision" }).getByRole("link", { name: "2026-03-01" }).click();
  await page.getByText("Revision 2026-03-01").waitFor();
  await page.getByText("Verdicts of tiny-server").waitFor();
});

test("a command on the review page can be copied", () =>
  visit(served, {}, async (page) => {
    await page.goto(`${served}drift.html`);
    await page.locator("#links article").getByRole("button", { name: "Copy" }).click();
    await page.getByRole("button", { name: "Copied" }).waitFor();
    assert.match(await page.evaluate(() => navigator.clipboard.readText()), /^sep-trace fix --only \S+$/);
  }));

test("a copied row is one that check accepts", () =>
  visit(served, {}, async (page) => {
    const copied = async (opener) => {
      await page.getByText(opener).first().click();
      await page.getByRole("button", { name: "Copy" }).click();
      await page.getByRole("button", { name: "Copied" }).waitFor();
      return page.evaluate(() => navigator.clipboard.readText());
    };
    await page.goto(`${served}spec/draft-errors.html`);
    const [seps, row] = [scratch(), await copied("no row")];
    assert.match(row, /check: errors-answer-code-4404/);
    writeFileSync(join(seps, "sep-9.yaml"), `sep: 9\nrequirements:\n${row}`);
    assert.doesNotMatch(run(project, BINARY, "check", "--seps", seps, "--results", "example/results"), /sep-9/);
  }));

test("a badge's Markdown has the published address, or says that none is known", async () => {
  const published = "https://pages.example/repo/";
  for (const base of [published, served, onDisk]) {
    await visit(base, {}, async (page) => {
      // The test answers for the published site, so no request leaves the browser.
      await page.route(`${published}**`, (route) =>
        route.fulfill({ path: join(site, route.request().url().slice(published.length)) }),
      );
      await page.goto(`${base}sep/42.html`);
      await page.getByText("Markdown for a README").click();
      const root = base === published ? published : "SITE/";
      assert.equal(
        await page.locator(".badge pre").innerText(),
        `[![Conformance](${root}badges/sep-42.svg)](${root}sep/42.html)`,
      );
      assert.equal(await page.getByText("published address").isVisible(), base !== published);
    });
  }
});

testInEach("the revision switch keeps the section", served, {}, async (page) => {
  await page.goto(`${served}spec/draft-channels.html`);
  await page.locator(".noted", { hasText: "MUST NOT depend" }).locator(".permalink").first().click();
  await page.locator("[data-keeps-section][href*='#']").first().waitFor();
  await page.getByRole("navigation", { name: "Revision" }).getByRole("link", { name: "2026-03-01" }).click();
  await page.getByText("Revision 2026-03-01").waitFor();
  assert.equal(await page.locator(":target + :is(h2, h3)").innerText(), "Listing channels");
});

const short = { viewport: { width: 800, height: 400 } };
testInEach("Back returns to the same place of a search, and to an opened scenario", served, short, async (page) => {
  const leaveAndReturn = async (link) => {
    await link.scrollIntoViewIfNeeded();
    const [url, place] = [page.url(), await page.evaluate(() => scrollY)];
    assert.ok(place > 100);
    await link.click();
    await page.waitForURL((other) => other.href !== url);
    await page.evaluate(() => setTimeout(() => history.back()));
    await link.waitFor();
    await page.waitForFunction(([href, top]) => location.href === href && Math.abs(scrollY - top) < 2, [url, place]);
  };
  await page.goto(`${served}search.html?q=must`);
  await leaveAndReturn(page.locator(".hits a").nth(25));
  await page.goto(`${served}implementation/tiny-server.html`);
  await page.locator("details.scenario summary").last().click();
  await leaveAndReturn(page.locator("details.scenario[open] a").first());
});

test("it reads without JavaScript", () =>
  visit(onDisk, { javaScriptEnabled: false }, async (page) => {
    await walkToFailingMust(page, onDisk);
    await page.goto(`${onDisk}matrix.html`);
    assert.equal(await page.locator("tr[data-level]:visible").count(), 17);
    assert.equal(await page.locator("form.filters").isVisible(), false);
    await page.goto(`${onDisk}sep/42.html`);
    await page.locator("#sep-42-rejects-delete summary", { hasText: "tiny-server" }).click();
    await page.locator("pre:visible", { hasText: "status 200, not 405" }).waitFor();
  }));

test("a theme's imports and pictures load", async () => {
  const folder = copyOfExample();
  const write = (name, text) => writeFileSync(join(folder, name), text);
  mkdirSync(join(folder, "theme/parts"), { recursive: true });
  write("theme/own.css", '@import "parts/head.css";');
  write("theme/parts/head.css", "h1 { color: rgb(1, 2, 3); background: url('../../our logo.svg') }");
  write("our logo.svg", readFileSync(join(site, "icon.svg")));
  write("sep-trace.toml", `stylesheet = "theme/own.css"\n${readFileSync(join(folder, "sep-trace.toml"))}`);
  run(folder, BINARY, "build");
  const base = await serveUnderSubpath(join(folder, "_site"));
  await visit(base, {}, async (page) => {
    const logo = page.waitForResponse(/custom-\d\.svg/);
    await page.goto(`${base}sep/42.html`);
    assert.equal(await page.locator("h1").evaluate((heading) => getComputedStyle(heading).color), "rgb(1, 2, 3)");
    assert.equal((await logo).status(), 200);
  });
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
    await page.getByText("the key `sep` appears twice").waitFor();
    writeFileSync(file, whole.replace("cannot be seen from outside", "is its own affair"));
    await page.getByText("is its own affair").waitFor();
  });
});
