// The official TypeScript SDK's client drives `sep-trace mcp`. It checks each result against the tool's schema.

import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { binary, example, run } from "./support.js";

/** @type {[string, string, Record<string, unknown>][]} */
const CALLS = [
  ["check", "", {}],
  ["find", " cursor", { words: "cursor" }],
  ["coverage", " /specification/draft", { prefix: "/specification/draft" }],
  ["show", " 42", { name: "42" }],
  ["score", "", {}],
  ["gate", " 42", { name: "42" }],
  ["impact", " --since example/spec", { since: "example/spec" }],
  ["review", "", {}],
  ["fix", " --dry-run", { dryRun: true }],
];

for (const mode of [/** @type {const} */ ("legacy"), { pin: "2026-07-28" }]) {
  test(`each tool gives its command's JSON, with the handshake ${JSON.stringify(mode)}`, async (t) => {
    const cwd = example(t);
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    await client.connect(new StdioClientTransport({ command: binary, args: ["mcp", "--allow-edits"], cwd }));
    t.after(() => client.close());
    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map((tool) => [tool.name, tool.annotations?.readOnlyHint, tool.outputSchema?.type]),
      CALLS.map(([name]) => [name, name !== "fix", "object"]),
    );
    /** @type {(name: string, given: Record<string, unknown>) => Promise<any>} */
    const call = async (name, given) => (await client.callTool({ name, arguments: given })).structuredContent;
    for (const [name, flags, given] of CALLS) {
      assert.deepEqual((await call(name, given)).result, JSON.parse(run(cwd, `${name}${flags} --format json`).stdout));
    }

    const [{ row, candidates }] = (await call("review", {})).result;
    await call("fix", { decision: "accept", name: row, at: [candidates[0].id] });
    assert.equal((await call("show", { name: row })).result.rows[0].spec.standing, "confirmed");

    const uncovered = async () => (await call("review", { uncovered: true, prefix: "/specification/draft" })).result;
    const [first] = await uncovered();
    await call("fix", { decision: "adopt", name: first.draftId, at: [first.statement.id] });
    await call("fix", { decision: "exclude", name: "/specification/draft", reason: "Not visible on the wire." });
    assert.deepEqual(await uncovered(), []);
    assert.equal(
      (await call("coverage", { state: ["uncovered"], level: ["MUST"], prefix: "/specification/draft" })).result.length,
      0,
    );
    assert.equal((await client.callTool({ name: "show", arguments: { name: "nothing" } })).isError, true);
  });
}
