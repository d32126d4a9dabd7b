// Tests the matrix's filters, its paging, and its layout on a phone.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { BINARY, builtExample, run, scratch, serveUnderSubpath, testInEach } from "./support.js";

const base = await serveUnderSubpath(builtExample().site);
const shown = (page) => page.locator("tr[data-level]:visible th a").allInnerTexts();

testInEach("the filters survive a reload", base, {}, async (page) => {
  await page.goto(`${base}matrix.html`);
  await page.getByLabel("Implementations disagree").check();
  await page.reload();
  assert.ok((await shown(page)).includes("sep-42-list-same-on-each-connection"));
  assert.match(await page.getByRole("status").innerText(), /^Filtered: \d of 17 checks/);

  await page.getByLabel("Keyword").selectOption("SHOULD");
  await page.getByLabel("Text").fill("delete");
  assert.deepEqual(await shown(page), ["sep-42-rejects-delete"]);
  await page.getByRole("checkbox", { name: "tiny-server" }).uncheck();
  assert.match(page.url(), /implementation=modern-server&implementation=dual-era-server$/);
  await page.reload();
  assert.deepEqual(await shown(page), []);
  assert.equal(await page.locator("thead th:visible").count(), 3);

  await page.getByRole("button", { name: "Show all" }).click();
  await page.getByText("17 checks.", { exact: true }).waitFor();
});

testInEach("a link that names an implementation which is gone gets a notice", base, {}, async (page) => {
  for (const path of ["matrix.html?disagree=1&implementation=tiny-server&", "spec/draft-channels.html?"]) {
    await page.goto(`${base}${path}implementation=old-server`);
    await page.reload();
    assert.match(await page.getByRole("alert").innerText(), /asks for “old-server”, which this site does not have/);
  }
});

/** Builds a site whose implementations are named `sdk-0`, `sdk-1` and so on. `checksOf` returns the checks of each. */
function siteOf(count, checksOf, scenarios = ["ping"]) {
  const folder = scratch();
  const names = Array.from({ length: count }, (_, at) => `sdk-${at}`);
  for (const [number, name] of names.entries()) {
    for (const scenario of scenarios) {
      mkdirSync(join(folder, name, scenario), { recursive: true });
      writeFileSync(join(folder, name, scenario, "checks.json"), JSON.stringify(checksOf(number)));
    }
  }
  mkdirSync(join(folder, "seps"));
  run(folder, BINARY, "build", "--allow-empty", ...names.map((name) => `--results=${name}`));
  return `${pathToFileURL(join(folder, "_site"))}/`;
}

const twice = siteOf(1, () => ["a", "b"].map((id) => ({ id, status: "SUCCESS", description: `About-${id}` })), [
  "one",
  "two",
]);
testInEach("checks and lines are counted apart", twice, {}, async (page) => {
  await page.goto(`${twice}matrix-scenarios.html`);
  await page.getByText("2 checks, on 4 lines: a check has a line for each of its scenarios.").waitFor();
  await page.getByLabel("Text").fill("about-b");
  await page.getByText("Filtered: 1 of 2 checks, on 2 lines.").waitFor();
});

// All 40 implementations have 200 ids, of which the last implementation fails every tenth. Each also has its own id.
const large = siteOf(40, (sdk) => [
  ...Array.from({ length: 200 }, (_, at) => ({
    id: `id-${at}`,
    status: sdk === 39 && at % 10 === 0 ? "FAILURE" : "SUCCESS",
  })),
  { id: `own-${sdk}`, status: "SUCCESS" },
]);

testInEach("a filter finds the matches of every page", large, {}, async (page) => {
  for (const name of ["matrix.html", "matrix.2.html"]) {
    await page.goto(`${large}${name}?disagree=1`);
    await page.getByText("Filtered: 20 of 240 checks.").waitFor();
    assert.equal((await shown(page)).length, 20);
  }
  await page.getByRole("button", { name: "Show all" }).click();
  await page.getByText("Page 2 of 2").waitFor();
  assert.ok(!(await shown(page)).includes("id-0"));
  await page.getByLabel("Text").fill("d-9");
  assert.equal((await shown(page)).length, 11);
});

testInEach("cells that implementations share stay under their columns", large, {}, async (page) => {
  await page.goto(
    `${large}matrix.html?text=own-20&${[3, 4, 20, 30].map((at) => `implementation=sdk-${at}`).join("&")}`,
  );
  await page.getByText("Filtered: 1 of 240 checks, for 4 of 40 implementations.").waitFor();
  const [cell, heading] = [page.locator("td.pass"), page.locator("thead th", { hasText: "sdk-20" })];
  assert.equal((await cell.boundingBox()).x, (await heading.boundingBox()).x);
});

for (const count of [3, 9, 10]) {
  const statuses = ["SUCCESS", "FAILURE", "WARNING", "SKIPPED"];
  const site = siteOf(count, () => statuses.map((status) => ({ id: status, status })));
  const viewport = { width: 320, height: 600 };
  testInEach(
    `with ${count} implementations, a cell has a whole word or a sign with a key`,
    site,
    { viewport },
    async (page) => {
      await page.goto(`${site}matrix.html`);
      const { isCut, hasWords, signs } = await page.evaluate(() => {
        const cells = [...document.querySelectorAll("td")];
        cells[0].textContent = "untestable";
        return {
          isCut: cells.some((cell) => cell.scrollWidth > cell.clientWidth),
          hasWords: getComputedStyle(cells[0]).fontSize !== "0px",
          signs: [...document.querySelectorAll(".signs .verdict")].map((key) =>
            getComputedStyle(key).getPropertyValue("--sign"),
          ),
        };
      });
      assert.equal(isCut, false);
      assert.equal(await page.locator(".signs").isVisible(), !hasWords);
      assert.equal(new Set(signs).size, 10);
    },
  );
}

const phone = { viewport: { width: 375, height: 600 } };
testInEach(
  "on a phone the page scrolls, the header row sticks, focus shows, and Back returns",
  base,
  phone,
  async (page) => {
    await page.goto(`${base}matrix.html?level=MUST`);
    const links = page.locator("tr[data-level]:visible th a");
    await links.last().focus();
    assert.equal(await page.locator("thead").evaluate((head) => Math.round(head.getBoundingClientRect().top)), 0);
    for (let step = 0; step < 5; step += 1) {
      await page.keyboard.press("Shift+Tab");
      const isHidden = await page.evaluate(() => {
        const [head, focused] = [document.querySelector("thead"), document.activeElement];
        return focused.getBoundingClientRect().top < head.getBoundingClientRect().bottom;
      });
      assert.equal(isHidden, false);
    }
    const place = await page.evaluate(() => scrollY);
    assert.ok(place > 300);
    await page.keyboard.press("Enter");
    await page.locator("article:target").waitFor();
    await page.evaluate(() => setTimeout(() => history.back()));
    await page.getByText(/^Filtered/).waitFor();
    await page.waitForFunction((before) => Math.abs(scrollY - before) < 2, place);
  },
);
