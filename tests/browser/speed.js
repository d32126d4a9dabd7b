// The browser's part of the benchmark: `node speed.js SITE...`. docs/performance.md has its method.

import { pathToFileURL } from "node:url";
import { launchers } from "./browsers.js";

const browser = await launchers.Chromium();

const RUNS = 5;
const VIEWS = [
  { name: "The matrix", file: "matrix.html", input: ".filters [name=text]", ready: /^\d+ checks/ },
  { name: "Search", file: "search.html", input: "[role=search] input", ready: /^Type above/ },
];

/**
 * Runs in the page. Asking for a height makes the browser lay the result out.
 * @param {HTMLInputElement} input
 * @returns {number} The slowest keystroke, in milliseconds.
 */
function typeWord(input) {
  const times = [..."header"].map((letter) => {
    const start = performance.now();
    input.value += letter;
    input.dispatchEvent(new Event("input", { bubbles: true }));
    document.body.offsetHeight;
    return performance.now() - start;
  });
  return Math.max(...times);
}

/**
 * @param {string} site
 * @param {(typeof VIEWS)[number]} view
 * @returns {Promise<number[]>} The median milliseconds until the view is ready, and for a keystroke.
 */
async function measure(site, { file, input, ready }) {
  const runs = [];
  while (runs.length < RUNS) {
    const page = await browser.newPage();
    await page.goto(`${pathToFileURL(site)}/${file}`);
    await page.getByRole("status").filter({ hasText: ready }).waitFor();
    const loaded = await page.evaluate(() => performance.getEntriesByType("navigation")[0].duration);
    runs.push([loaded, await page.locator(input).evaluate(typeWord)]);
    await page.close();
  }
  return [0, 1].map((at) => runs.map((run) => run[at]).sort((a, b) => a - b)[Math.floor(RUNS / 2)]);
}

for (const view of VIEWS) {
  const sites = [];
  for (const site of process.argv.slice(2)) sites.push(await measure(site, view));
  for (const [at, what] of ["loading", "a keystroke"].entries()) {
    console.log(`| ${view.name}: ${what} | ${sites.map((times) => `${times[at].toFixed(0)} ms`).join(" | ")} |`);
  }
}
await browser.close();
