// `sep-trace serve` keeps the reader's place from one build to the next.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { BINARY, copyOfExample, visit } from "./support.js";

test("serve returns to the same place after an error, a warning and a change of style", async (context) => {
  const folder = copyOfExample();
  const write = (name, text) => writeFileSync(join(folder, name), text);
  const [config, rows] = ["sep-trace.toml", "seps/sep-42.yaml"].map((name) => readFileSync(join(folder, name), "utf8"));
  write("sep-trace.toml", `stylesheet = "own.css"\n${config}`);
  write("own.css", "@import 'more.css';");
  write("more.css", "");
  const server = spawn(BINARY, ["serve", "--port", "0"], { cwd: folder });
  context.after(() => server.kill());
  let log = "";
  while (!/http:\S+\/ /.test(log)) log += await once(server.stderr, "data");
  const [base] = log.match(/http:\S+/);

  await visit(base, { tolerated: /status of 500/, viewport: { width: 900, height: 400 } }, async (page) => {
    await page.goto(`${base}sep/42.html`);
    const footerTop = await page.evaluate(() => {
      document.querySelector("details").open = true;
      scrollTo({ top: 600, behavior: "instant" });
      return document.querySelector("footer").getBoundingClientRect().top;
    });
    assert.equal(await page.evaluate(() => scrollY), 600);
    const comesBack = async () => {
      await page.waitForLoadState();
      const top = await page.evaluate(() => document.querySelector("footer").getBoundingClientRect().top);
      assert.ok(Math.abs(top - footerTop) < 2, `the page moved by ${top - footerTop} px`);
    };

    write("seps/sep-42.yaml", `${rows}sep: 36\n`);
    await page.getByText("the key `sep` appears twice").waitFor();
    write("seps/sep-42.yaml", rows);
    await page.locator("footer").waitFor();
    await comesBack();

    write("more.css", ".sky { background: url(sky.png) }");
    await page.getByText("there is no file sky.png").waitFor();
    await comesBack();
  });
});
