// Tests the matrix's filters, its paging, and its layout on a phone.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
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
  await page.getByText("All 17 checks.").waitFor();
});

/** Serves a site with 40 implementations and 200 ids. The last implementation fails every tenth id. */
function large() {
  const folder = scratch();
  const names = Array.from({ length: 40 }, (_, at) => `sdk-${at}`);
  for (const name of names) {
    const status = (at) => (name === "sdk-39" && at % 10 === 0 ? "FAILURE" : "SUCCESS");
    const checks = Array.from({ length: 200 }, (_, at) => ({ id: `id-${1000 + at}`, status: status(at) }));
    mkdirSync(join(folder, name, "ping"), { recursive: true });
    writeFileSync(join(folder, name, "ping/checks.json"), JSON.stringify(checks));
  }
  mkdirSync(join(folder, "seps"));
  run(folder, BINARY, "build", "--allow-empty", ...names.map((name) => `--results=${name}`));
  return serveUnderSubpath(join(folder, "_site"));
}
const largeBase = await large();

testInEach("on a large matrix, the filters see every column and stay over pages", largeBase, {}, async (page) => {
  await page.goto(`${largeBase}matrix.html?disagree=1`);
  const first = await shown(page);
  await page.getByRole("link", { name: "Next" }).click();
  await page.getByText("This is page 2 of 2").waitFor();
  await page.getByText(/^Filtered/).waitFor();
  assert.equal(first.length + (await shown(page)).length, 20);
});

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
