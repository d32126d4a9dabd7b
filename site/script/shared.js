// Every page reads fully without the site's script, which is the files of this folder joined into one.
// This file has the helpers that the others share.

/** @typedef {{id: string, scenarios: string[], text: string}} Searchable Its fields are normalized. */

/**
 * Creates an element with the given properties and children.
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Partial<HTMLElementTagNameMap[Name]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Name]}
 */
function element(name, properties, ...children) {
  const created = Object.assign(document.createElement(name), properties);
  created.append(...children);
  return created;
}

/**
 * Normalizes text for searching, so that case, Unicode forms, Markdown and the shapes of quotes and dashes are ignored.
 * @param {string} text
 * @returns {string}
 */
function normalize(text) {
  const folded = text.normalize("NFKC").toLowerCase().replace(/[`*]/g, "").replace(/\s+/g, " ");
  return folded
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[‐‑–—−]/g, "-");
}

/**
 * Splits a query into search terms. A phrase in double quotes is one term. A name may be pasted as the terminal prints
 * it, with punctuation after it or, for a scenario, with `@revision`.
 * @param {string} query
 * @returns {string[]}
 */
function searchTerms(query) {
  const bare = (/** @type {string} */ word) => word.replace(/(?<=\w)[:;,.]+$/, "").replace(/^(\w+:.+)@[\w.-]+$/, "$1");
  return [...normalize(query).matchAll(/"([^"]+)"|[^\s"]+/g)].map(([word, phrase]) => phrase ?? bare(word));
}

/**
 * Prepares an item for `matching`. It can be found by `scenario:id` too, which is how a baseline names a check.
 * @param {string} id
 * @param {string[]} scenarios
 * @param {string} text
 * @returns {Searchable}
 */
function searchable(id, scenarios, text) {
  const names = scenarios.map((scenario) => `${scenario}:${id}`);
  return { id: normalize(id), scenarios: scenarios.map(normalize), text: normalize(`${text} ${names.join(" ")}`) };
}

/**
 * Returns the items that have every term of the query: first those with exactly that id, then those of exactly that
 * scenario, and then the others.
 * @template {Searchable} Item
 * @param {Item[]} items
 * @param {string} query
 * @returns {Item[]}
 */
function matching(items, query) {
  const terms = searchTerms(query);
  const found = items.filter(({ text }) => terms.every((term) => text.includes(term)));
  if (!terms.length) return found;
  const name = terms.join(" ");
  const isNamed = (/** @type {string} */ scenario) => [scenario, scenario.replace(/^\w+:/, "")].includes(name);
  const withId = found.filter(({ id }) => id === name);
  const inScenario = found.filter(({ scenarios }) => scenarios.some(isNamed));
  return [...new Set([...withId, ...inScenario, ...found])];
}

/**
 * Loads the scripts `FOLDER/0.js`, `FOLDER/1.js` and so on, each of which dispatches its data in an event.
 * @param {HTMLElement} owner The element whose attributes name the folder and the number of parts.
 * @returns {Promise<{parts: any[], isWhole: boolean}>} The data of the parts that loaded, in order.
 */
async function loadParts({ dataset }) {
  /** @type {any[]} */
  const parts = Array(Number(dataset.parts)).fill(null);
  addEventListener("part", (event) => {
    const [index, data] = /** @type {CustomEvent} */ (event).detail;
    parts[index] = data;
  });
  const load = (/** @type {number} */ index) =>
    new Promise((done) => {
      document.head.append(element("script", { src: `${dataset.folder}/${index}.js`, onload: done, onerror: done }));
    });
  await Promise.all(parts.map((_, index) => load(index)));
  return { parts: parts.filter((part) => part !== null), isWhole: !parts.includes(null) };
}

/**
 * Saves the filters in the page's URL, so that it can be reloaded and shared, and in the links that keep the filters.
 * @param {URLSearchParams} parameters
 */
function saveInUrl(parameters) {
  const query = parameters.size ? `?${parameters}` : "";
  if (query !== location.search) history.replaceState(null, "", `${location.pathname}${query}${location.hash}`);
  for (const link of document.querySelectorAll("a[data-keeps-query]")) {
    if (link instanceof HTMLAnchorElement) link.search = query;
  }
}

/**
 * Tells the reader that the URL asks for things that this site does not have, so that nobody reads the page as an answer.
 * @param {string[]} names
 * @param {Element} place The element that the notice goes before.
 */
function showUnknown(names, place) {
  if (!names.length) return;
  const list = names.map((name) => `“${name}”`).join(", ");
  const text = `This link asks for ${list}, which this site does not have. The results below leave it out.`;
  const notice = element("p", { className: "notice warn", role: "alert" }, text);
  place.before(notice);
  document.addEventListener("input", () => notice.remove(), { once: true });
}
