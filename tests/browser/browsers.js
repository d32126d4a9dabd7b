// Launches the system's Chromium and Firefox, or the programs that the variables CHROMIUM and FIREFOX name.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";

const onPath = (...names) =>
  names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);

export const launchers = {
  Chromium: () =>
    chromium.launch({
      executablePath: process.env.CHROMIUM ?? onPath("chromium"),
      args: ["--disable-background-networking"],
    }),
  // This channel drives an ordinary Firefox, through WebDriver BiDi.
  Firefox: () =>
    firefox.launch({
      channel: "moz-firefox",
      executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox"),
      // Back then loads the page anew, which is the harder case, and the only one that Playwright sees.
      firefoxUserPrefs: { "browser.sessionhistory.max_total_viewers": 0 },
    }),
};
