// Headless Neovim drives `sep-trace lsp`, set up by the lines in the manual.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { binary, example, root, run } from "./support.js";

const ROWS = "seps/sep-7.yaml";
const LOCK = "seps/traceability.lock";
const URL = "https://relay.example.org/specification/draft/faces";
const FILES = {
  "example/spec/docs/specification/draft/faces.mdx":
    "## Faces\n\nHi 🙂. A relay MUST forward 🙂 as it is.\n\n## Hats\n\nA peer MUST wear a hat indoors.\n" +
    "\n## Prices\n\nA price MUST match `{$a}\\d`.\n",
  [ROWS]: `requirements:\n  - { check: 🙂, text: 'A relay MAY forward 🙂 as it is.', url: '${URL}#faces' } # 🙂\n`,
  "hats.rs": `//= ${URL}#hats\n//# A peer MUST wear a hat indoors.\n`,
};

test("Neovim shows findings, goes to sentences, accepts completions, and saves the bytes that fix does", (t) => {
  const [edited, fixed] = [example(t), example(t)];
  for (const folder of [edited, fixed]) {
    const config = join(folder, "sep-trace.toml");
    writeFileSync(config, `code = "*.rs"\n${readFileSync(config, "utf8")}`);
    for (const [name, text] of Object.entries(FILES)) appendFileSync(join(folder, name), text.replaceAll("\n", "\r\n"));
  }
  const manual = readFileSync(join(root, "docs/editors.md"), "utf8");
  writeFileSync(join(edited, "init.lua"), manual.split("```lua")[1].split("```")[0]);
  const env = { ...process.env, PATH: dirname(binary) + delimiter + process.env.PATH, XDG_STATE_HOME: edited };
  const flags = ["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-S", join(root, "tests/clients/neovim.lua")];
  const neovim = spawnSync("nvim", flags, { cwd: edited, env, encoding: "utf8", timeout: 300_000 });
  assert.equal(neovim.stdout, "finished", `${neovim.error ?? ""}${neovim.stdout}\n${neovim.stderr}`);

  assert.equal(run(fixed, `fix --accept ${ROWS}:2`).status, 0);
  for (const name of [ROWS, LOCK]) assert.deepEqual(readFileSync(join(edited, name)), readFileSync(join(fixed, name)));
});
