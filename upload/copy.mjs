// Copies what sep-trace reads of a results folder, with its secrets masked, and names the copy in the step's outputs.
// It runs in a job that has no sep-trace, so it follows `src/results/` by hand; tests hold the two to the same results.

import fs from "node:fs";
import path from "node:path";

const MASK = "[masked]";
const REPORT_BYTES = 256 * 1024 * 1024;
const RESULT_FILE = /^(?:checks\.json|[^.].*\.[Xx][Mm][Ll])$/s;
const RUN_FOLDER = /-\d{4}-\d\d-\d\dT\d\d-\d\d-\d\d-\d{3}Z$/;
const REVISION_FOLDER = /^(?:\d{4}-\d\d-\d\d|draft)$/;
const IGNORED_FOLDERS = [".git", "node_modules", "__MACOSX"];
const STATUSES = ["SUCCESS", "FAILURE", "WARNING", "SKIPPED", "INFO"];
const COLOUR_CODE = new RegExp(`${"\x1b"}\\[[0-9;:?]*[A-Za-z]`, "g");

/** A file that sep-trace would refuse. Its message holds nothing of the file. */
class Broken extends Error {}

/** @param {string} name */
const sharedLines = (name) =>
  fs.readFileSync(new URL(`../src/results/${name}`, import.meta.url), "utf8").split(/\r?\n/);

// Secrets

function readRules() {
  /** @type {Record<string, string>} */
  const parts = {};
  /** @type {{ secret: RegExp, keeps: RegExp[], hints: string[][] }[]} */
  const rules = [];
  /** @type {(source: string, flags: string) => RegExp} */
  const compile = (source, flags) =>
    source.startsWith("(?i)") ? new RegExp(source.slice(4), `${flags}i`) : new RegExp(source, flags);
  for (const line of sharedLines("secrets.txt").filter((line) => !line.startsWith("#"))) {
    const [keyword, ...rest] = line.replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]).split(" ");
    if (keyword === "define") parts[rest[0]] = rest.slice(1).join(" ");
    if (keyword === "mask") rules.push({ secret: compile(rest.join(" "), "dg"), keeps: [], hints: [] });
    if (keyword === "keep") rules.at(-1)?.keeps.push(compile(rest.join(" "), ""));
    if (keyword === "hint") rules.at(-1)?.hints.push(rest);
  }
  return rules;
}

const RULES = readRules();

/** @param {string} original */
function mask(original) {
  const plain = original.replace(COLOUR_CODE, "");
  const lower = plain.toLowerCase();
  let text = plain;
  for (const { secret, keeps, hints } of RULES) {
    if (!hints.every((line) => line.some((hint) => lower.includes(hint)))) continue;
    let [masked, copied] = ["", 0];
    for (let match = secret.exec(text); match; match = secret.exec(text)) {
      const span = match.indices?.slice(1).find(Boolean);
      if (!span || keeps.some((keep) => keep.test(text.slice(...span)))) continue;
      masked += text.slice(copied, span[0]) + MASK;
      copied = span[1];
    }
    text = masked + text.slice(copied);
  }
  return text === plain ? original : text;
}

// checks.json

/** @param {unknown} value */
const maskedText = (value) => (typeof value === "string" ? mask(value) : undefined);

/** @param {unknown} value */
const booleanOnly = (value) => (typeof value === "boolean" ? value : undefined);

/** @param {any} value */
const isReference = (value) =>
  value?.constructor === Object && [value.id, value.url].every((text) => typeof (text ?? "") === "string");

/** @param {any} check @param {number} index */
function copyCheck(check, index) {
  if (typeof check?.id !== "string") throw new Broken(`check ${index + 1} has no id`);
  if (!STATUSES.includes(check.status)) throw new Broken(`check ${index + 1} has no known status`);
  const references = check.specReferences;
  const details = {
    untestable: booleanOnly(check.details?.untestable),
    observed: booleanOnly(check.details?.observed),
  };
  return {
    id: mask(check.id),
    name: maskedText(check.name),
    description: maskedText(check.description),
    status: check.status,
    errorMessage: maskedText(check.errorMessage),
    specReferences:
      Array.isArray(references) && references.every(isReference)
        ? references.map(({ id, url }) => ({ id: maskedText(id), url: maskedText(url) }))
        : undefined,
    details: (details.untestable ?? details.observed) === undefined ? undefined : details,
  };
}

/** @param {string} json */
function copyChecks(json) {
  let checks;
  try {
    checks = JSON.parse(json);
  } catch {
    // The parser's own message quotes the file.
    throw new Broken("it is not valid JSON; the run may have been cut off");
  }
  if (!Array.isArray(checks)) throw new Broken("it is not a list of checks");
  return `${JSON.stringify(checks.map(copyCheck), null, 2)}\n`;
}

// JUnit

/** @typedef {{ xml: string, text: string }} Written Some text as the report spells it, and as it reads. */
/** @typedef {{ name: string, tag: string, content: Written }} Leaf An element whose children are not read. */

const HEADINGS = sharedLines("junit/headings.txt");
const UNREAD = ["system-out", "system-err", "attachments", "attachment"];
const ENDINGS = ["failure", "error", "skipped"];
const READ_ATTRIBUTES = new Map([
  ["testsuites", ["name"]],
  ["testsuite", ["name", "tests", "failures", "skipped"]],
  ["testcase", ["name", "classname", "status", "result", "message", "time"]],
]);
const ENTITIES = new Map(Object.entries({ amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" }));

/** @param {string} xml */
function decode(xml) {
  return xml.replace(/&(?:#(x[\da-f]+|\d+)|(\w+));/gi, (whole, number, name) => {
    if (name) return ENTITIES.get(name) ?? whole;
    return Number(`0${number}`) <= 0x10ffff ? String.fromCodePoint(Number(`0${number}`)) : "\ufffd";
  });
}

/** Keeps the report's own spelling where nothing is masked. @param {Written} written */
function maskedXml({ xml, text }) {
  const masked = mask(text);
  return masked === text ? xml : masked.replace(/[&<>"\r\n]/g, (mark) => `&#${mark.charCodeAt(0)};`);
}

/** @param {string} tag What follows the name in a start tag. */
function attributesOf(tag) {
  /** @type {Map<string, Written>} */
  const attributes = new Map();
  let end = 0;
  for (const [whole, name, quoted] of tag.matchAll(/\s*([^\s=]+)\s*=\s*("[^"]*"|'[^']*')/gy)) {
    if (attributes.has(name)) throw new Broken("an element repeats an attribute");
    attributes.set(name, { xml: quoted.slice(1, -1).replaceAll('"', "&quot;"), text: decode(quoted.slice(1, -1)) });
    end += whole.length;
  }
  if (tag.slice(end).trim()) throw new Broken("an attribute is malformed");
  return attributes;
}

/** @param {string} name @param {Map<string, Written>} attributes @param {string[]} kept */
function startTag(name, attributes, kept) {
  const written = [...attributes].filter(([key]) => kept.includes(key));
  return `<${name}${written.map(([key, value]) => ` ${key}="${maskedXml(value)}"`).join("")}>`;
}

/** A property, unless it holds a secret. Of a failure or a skip, the one part that gives the reason. @param {Leaf} leaf */
function copyLeaf({ name, tag, content }) {
  const attributes = attributesOf(tag);
  const read = (/** @type {string} */ key) => attributes.get(key)?.text ?? "";
  if (name === "property") {
    const written = `${read("name")}=${(read("value") + content.text).trim()}`;
    return mask(written) === written ? `${startTag(name, attributes, ["value"])}${content.xml}</${name}>` : "";
  }
  const [message, text] = [read("message").trim(), content.text.trim()];
  const saysWhy = (/** @type {string} */ reason) => reason !== "" && !HEADINGS.includes(reason.toLowerCase());
  const isText = saysWhy(text) && (text.startsWith(message) || !saysWhy(message));
  const isMessage = !isText && saysWhy(message);
  const kept = [isMessage ? "message" : "", name === "skipped" || !(isText || isMessage) ? "type" : ""];
  return `${startTag(name, attributes, kept)}${isText ? maskedXml(content) : ""}</${name}>`;
}

/**
 * @param {string} xml
 * @returns {Generator<{ open?: string, tag?: string, close?: string, content?: Written }>}
 */
function* eventsOf(xml) {
  const piece =
    /([^<]+)|<!\[CDATA\[(.*?)\]\]>|<!--.*?-->|<\?.*?\?>|<!DOCTYPE([^[>]*(?:\[.*?\]\s*)?)>|<\/([^>]*)>|<(?![!?/])([^"'>]*(?:(?:"[^"]*"|'[^']*')[^"'>]*)*)>/isy;
  while (piece.lastIndex < xml.length) {
    const match = piece.exec(xml);
    if (!match) throw new Broken("it is not valid XML; the run may have been cut off");
    const [whole, text, data, declaration, close, start] = match;
    if (declaration?.includes("<!ENTITY")) throw new Broken("it declares entities");
    if (text ?? data) yield { content: { xml: whole, text: data ?? decode(text) } };
    if (close !== undefined) yield { close: close.trimEnd() };
    if (start === undefined) continue;
    const inside = start.endsWith("/") ? start.slice(0, -1) : start;
    const [open] = inside.split(/\s/, 1);
    yield { open, tag: inside.slice(open.length) };
    if (inside !== start) yield { close: open };
  }
}

/** Undefined for XML that is no report. @param {string} xml */
function copyReport(xml) {
  /** @type {string[]} */
  const lines = [];
  /** @type {{ written: string, isCopied?: boolean, isInCase?: boolean, isUnread?: boolean, leaf?: Leaf }[]} */
  const opened = [];
  const localName = (/** @type {string} */ name) => name.slice(name.indexOf(":") + 1);
  for (const { open, tag = "", close, content } of eventsOf(xml)) {
    const parent = opened.at(-1);
    if (content && parent?.leaf) {
      parent.leaf.content.xml += content.xml;
      parent.leaf.content.text += content.text;
    } else if (close !== undefined) {
      if (opened.pop()?.written !== close) throw new Broken("its tags do not match");
      if (parent?.isCopied) lines.push(`</${localName(close)}>`);
      if (parent?.leaf && !opened.at(-1)?.leaf) lines.push(copyLeaf(parent.leaf));
    } else if (open !== undefined) {
      const [name, isInCase] = [localName(open), parent?.isInCase];
      const kept = isInCase ? undefined : READ_ATTRIBUTES.get(name);
      if (!parent && name !== "testsuites" && name !== "testsuite") {
        if (lines.length === 0) return undefined;
        throw new Broken("something else follows the report");
      } else if (parent?.leaf || parent?.isUnread) {
        opened.push({ ...parent, written: open });
      } else if (UNREAD.includes(name) || (name === "properties" && !isInCase)) {
        opened.push({ written: open, isUnread: true });
      } else if (kept) {
        lines.push(startTag(name, attributesOf(tag), kept));
        opened.push({ written: open, isCopied: true, isInCase: name === "testcase" });
      } else if (ENDINGS.includes(name) || (name === "property" && isInCase)) {
        opened.push({ written: open, leaf: { name, tag, content: { xml: "", text: "" } } });
      } else {
        // Any other child of a case counts by its name alone.
        if (isInCase && name !== "properties") lines.push(`<${mask(name)}/>`);
        opened.push({ written: open, isInCase, isUnread: isInCase && /^(?:flaky|rerun)/.test(name) });
      }
    }
  }
  if (opened.length > 0 || lines.length === 0) throw new Broken("it ends early; the run may have been cut off");
  return `${lines.filter(Boolean).join("\n")}\n`;
}

// Folders

/** One line for the runner's log, in which a file's name can start no command. @param {string} level @param {string} text */
function annotate(level, text) {
  const escaped = text.replace(/[%\r\n]/g, encodeURIComponent).replaceAll("##[", "## [");
  console.log(`::${level}::${escaped}`);
}

/** UTF-8, or the UTF-16 that a byte-order mark names. @param {string} file */
function readText(file) {
  if (fs.statSync(file).size > REPORT_BYTES) throw new Broken("it is over the limit of 256 MiB");
  const bytes = fs.readFileSync(file);
  const encoding = { fffe: "utf-16le", feff: "utf-16be" }[bytes.toString("hex", 0, 2)] ?? "utf-8";
  return new TextDecoder(encoding).decode(bytes);
}

/** A broken file becomes one that sep-trace refuses too, so that no failure in it goes unnoticed. @param {string} file */
function copyOf(file) {
  const isChecks = path.basename(file) === "checks.json";
  try {
    return (isChecks ? copyChecks : copyReport)(readText(file));
  } catch (error) {
    if (!(error instanceof Broken)) throw error;
    annotate("warning", `sep-trace will refuse ${file}: ${error.message}`);
    return isChecks ? `"broken before the upload: ${error.message}"\n` : "<testsuite></broken-before-the-upload>\n";
  }
}

/** @param {string} inner @param {string} outer */
const isWithin = (inner, outer) => path.join(inner, path.sep).startsWith(path.join(outer, path.sep));

/** @param {string} file @param {string} contents */
function write(file, contents) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, contents);
}

/** An artifact's paths cannot hold these characters. @param {string} name */
const portable = (name) => name.replace(/["%:<>|*?\\\r\n]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);

/**
 * Follows the links that sep-trace follows, and returns whether it copied anything.
 * @param {string} from @param {string} to @param {string} root The real path that no link may leave.
 * @returns {boolean}
 */
function copyFolder(from, to, root, isLinked = false) {
  let hasCopied = false;
  for (const entry of fs.readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [path.join(from, entry.name), path.join(to, portable(entry.name))];
    const isLink = entry.isSymbolicLink();
    const found = isLink ? (fs.existsSync(source) ? fs.statSync(source) : undefined) : entry;
    const isFolder = found?.isDirectory();
    if (isFolder ? IGNORED_FOLDERS.includes(entry.name) : !RESULT_FILE.test(entry.name)) continue;
    if (!found || (isLink && !isWithin(fs.realpathSync(source), root))) {
      throw new Error(`the link ${source} leads out of the results; remove it, or copy what it leads to`);
    }
    if (!isFolder) {
      const copy = found.isFile() ? copyOf(source) : undefined;
      if (copy !== undefined) write(target, copy);
      hasCopied ||= copy !== undefined;
    } else if (!isLink || !(isLinked || isWithin(fs.realpathSync(from), fs.realpathSync(source)))) {
      hasCopied = copyFolder(source, target, root, isLinked || isLink) || hasCopied;
    }
  }
  // An artifact holds no empty folder, and a scenario that crashed must stay visible.
  if (!hasCopied && RUN_FOLDER.test(from)) write(path.join(to, "left-no-results"), "");
  return hasCopied || RUN_FOLDER.test(from);
}

function main() {
  const { NAME = "", SOURCE = "", REVISION = "", FOLDER = "", RUNNER_TEMP = "", GITHUB_OUTPUT = "" } = process.env;
  const name = NAME.trim();
  if (!/^[^":<>|*?\\/\r\n]+$/.test(name)) throw new Error('`name` must be one line, with none of " : < > | * ? \\ /');
  if (!/^(?:\w[\w.+-]*)?$/.test(REVISION)) throw new Error("`revision` must be a name such as 2025-11-25 or draft");
  const from = path.resolve(FOLDER.replaceAll("\\", "/"));
  if (fs.existsSync(from) && !fs.statSync(from).isDirectory()) throw new Error("`path` must be a folder");

  const copy = fs.mkdtempSync(path.join(RUNNER_TEMP, "sep-trace-upload-"));
  write(path.join(copy, "sep-trace-results.txt"), `${name}\n${mask(SOURCE.trim().split("\n")[0])}\n`);
  // The folder's own name stays where it names a scenario or a revision.
  const own = path.basename(from);
  const isScenario = RUN_FOLDER.test(own) || fs.existsSync(path.join(from, "checks.json"));
  const to = path.join(copy, REVISION, isScenario || (!REVISION && REVISION_FOLDER.test(own)) ? portable(own) : "");
  if (!fs.existsSync(from) || !copyFolder(from, to, fs.realpathSync(from))) {
    annotate("warning", `${from} holds no results`);
  }
  const artifact = `sep-trace-results-${name}${REVISION && `--${REVISION}`}`;
  fs.appendFileSync(GITHUB_OUTPUT, `folder=${copy}\nartifact=${artifact}\n`);
}

try {
  main();
} catch (error) {
  annotate("error", error instanceof Error ? error.message : String(error));
  process.exitCode = 1;
}
