// Times keystrokes in `sep-trace lsp` beside a cold `check`, and watches its memory. `docs/performance.md` has the method.
//
// In a project's folder: node speed.js BINARY FILE WORDS [EDITS]. It types after the first WORDS in FILE.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const [binary, file, words, edits = "1000"] = process.argv.slice(2);
const [text, uri] = [readFileSync(file, "utf8"), pathToFileURL(file).href];
if (!text.includes(words)) throw new Error(`${file} does not have these words`);
const TYPED = " and then the words that a person adds to it ";
const BETWEEN_SAMPLES = 40;

const server = spawn(binary, ["lsp"], { stdio: ["pipe", "pipe", "inherit"] });
let unread = Buffer.alloc(0);
server.stdout.on("data", (bytes) => {
  unread = Buffer.concat([unread, bytes]);
});

/** @param {object} message */
function send(message) {
  const body = JSON.stringify({ jsonrpc: "2.0", ...message });
  server.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}

/**
 * The milliseconds from sending a message to the one that answers it.
 * @param {object} message
 * @param {(answer: any) => boolean} isAnswer
 */
async function time(message, isAnswer) {
  const start = performance.now();
  send(message);
  for (;;) {
    const head = /^Content-Length: (\d+)\r\n\r\n/.exec(unread.toString("latin1", 0, 40));
    const end = head ? head[0].length + Number(head[1]) : Infinity;
    if (!head || end > unread.length) {
      await once(server.stdout, "data");
      continue;
    }
    const answer = JSON.parse(unread.toString("utf8", head[0].length, end));
    unread = unread.subarray(end);
    if (isAnswer(answer)) return performance.now() - start;
  }
}

/** @type {(method: string, params: object) => Promise<number>} */
const request = (method, params) => time({ id: 1, method, params }, (answer) => answer.id === 1);
const megabytes = () => Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))?.[1]) / 1024;

await request("initialize", { capabilities: {} });
send({ method: "textDocument/didOpen", params: { textDocument: { uri, languageId: "any", version: 0, text } } });
// The answer to a hover shows that the first trace is done.
await request("textDocument/hover", { textDocument: { uri }, position: { line: 0, character: 0 } });

/** @type {Record<string, number[]>} */
const { keystrokes, checks, memory } = { keystrokes: [], checks: [], memory: [] };
for (let version = 1; version <= Number(edits); version++) {
  // No text comes twice, so that a cache which forgets nothing would grow.
  const typed = ` x${Math.ceil(version / BETWEEN_SAMPLES).toString(36)}${TYPED.slice(0, (version - 1) % BETWEEN_SAMPLES)}`;
  const params = { textDocument: { uri, version }, contentChanges: [{ text: text.replace(words, words + typed) }] };
  const isPublished = (/** @type {any} */ answer) => answer.params?.version === version;
  keystrokes.push(await time({ method: "textDocument/didChange", params }, isPublished));
  if (version % BETWEEN_SAMPLES === 0) {
    memory.push(megabytes());
    const start = performance.now();
    spawnSync(binary, ["check"], { stdio: "ignore" });
    checks.push(performance.now() - start);
  }
}
server.stdin.end();

/** @type {(all: number[], share: number) => string} */
const rank = (all, share) => all.toSorted((a, b) => a - b)[Math.floor(all.length * share)]?.toFixed(1);
console.log(`keystroke ${rank(keystrokes, 0.5)} ms, 95th percentile ${rank(keystrokes, 0.95)} ms`);
console.log(`cold check ${rank(checks, 0.5)} ms`);
console.log(`MB after every ${BETWEEN_SAMPLES} keystrokes: ${memory.map(Math.round).join(" ")}`);
