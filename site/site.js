// Every page reads fully without this script. It adds filters, search and copying.

/**
 * @typedef {object} SearchEntry
 * @property {string} title
 * @property {string} state
 * @property {string} [label] The project's own word for the state.
 * @property {string} text
 * @property {string} href
 * @property {string[]} [also] The older revisions that have the same statement.
 * @property {string} [id] The id of the entry's check.
 * @property {string[]} [scenarios] The check's scenarios. Only the first entry with an id has them.
 */

/** @typedef {{id: string, scenarios: string[], text: string}} Searchable Its fields are normalized. */

const MAX_HITS = 100;
const MAX_LINES = 1000;
const VERDICT_LABELS = {
  fail: "fail",
  warn: "warn",
  excused: "fail (not a violation)",
  "excused-warn": "warn (does not count)",
  untestable: "untestable",
  "in-doubt": "pass in doubt",
  pass: "pass",
  skip: "skip",
  missing: "missing",
  na: "n/a",
};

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

/**
 * Reads the lines of the matrix from its table bodies. Only a check's first line has its scenarios and its description.
 * @param {Iterable<HTMLTableSectionElement>} bodies
 */
function readLines(bodies) {
  /** @type {Map<string, {scenarios?: string[], text: string}>} */
  const firstLines = new Map();
  return [...bodies].flatMap((body) => {
    const [heading, ...rows] = body.rows;
    const group = heading.textContent ?? "";
    return rows.map((row) => {
      const [head, ...cells] = row.cells;
      const id = head.firstChild?.textContent ?? "";
      const own = { scenarios: row.dataset.scenarios?.split("\n"), text: head.textContent ?? "" };
      const first = firstLines.get(id) ?? own;
      firstLines.set(id, first);
      const text = `${group} ${head.querySelector("p") ? own.text : first.text}`;
      // One cell may stand for several implementations.
      let column = 0;
      const spans = cells.map((cell) => {
        column += cell.colSpan;
        return { cell, from: column - cell.colSpan, to: column, verdict: cell.firstChild?.textContent?.trim() };
      });
      return { body, heading, row, spans, ...searchable(id, first.scenarios ?? [group], text) };
    });
  });
}

/**
 * Gives an element these children. It is left alone if it has them already, because laying out a table is slow.
 * @param {Element} parent
 * @param {Element[]} children
 */
function setChildren(parent, children) {
  const present = [...parent.children];
  if (present.length !== children.length || present.some((child, index) => child !== children[index])) {
    parent.replaceChildren(...children);
  }
}

/**
 * Shows the lines and columns of the matrix that match the filters, whenever the form changes. A filter looks at the
 * lines of all pages.
 * @param {HTMLFormElement} form
 * @param {HTMLTableElement} table
 */
async function filterMatrix(form, table) {
  const controls = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);
  const columns = controls.filter((control) => control.name === "implementation");
  const others = controls.filter((control) => !columns.includes(control));
  const [head] = table.children;
  const headings = [...table.rows[0].cells].slice(1);
  const status = form.querySelector("[role=status]");
  const unfilteredStatus = status?.textContent ?? "";
  const ownLines = readLines(table.tBodies);
  /** @type {Promise<{lines: typeof ownLines, isWhole: boolean}> | undefined} */
  let allPages;
  const loadAllPages = async () => {
    status?.replaceChildren("Loading the other pages…");
    const { parts, isWhole } = await loadParts(table);
    return { lines: readLines(element("table", { innerHTML: parts.join("") }).tBodies), isWhole };
  };

  const readFilters = () => {
    const filters = new URLSearchParams();
    for (const control of others) {
      if (control.type === "checkbox" ? control.checked : control.value) filters.set(control.name, control.value);
    }
    // The URL lists the shown implementations, so that it shows the same ones after another is added.
    const chosen = columns.filter((column) => column.checked).map((column) => column.value);
    if (chosen.length < columns.length) {
      // An empty name means that none is shown. Without the parameter, all would be.
      for (const name of chosen.length ? chosen : [""]) filters.append("implementation", name);
    }
    return filters;
  };

  const apply = async () => {
    const filters = readFilters();
    const hidesLines = others.some((control) => filters.has(control.name));
    let { lines, isWhole } = { lines: ownLines, isWhole: true };
    if (hidesLines && table.dataset.parts !== "1") {
      allPages ??= loadAllPages();
      ({ lines, isWhole } = await allPages);
      // The form may have changed while the pages loaded.
      if (`${filters}` !== `${readFilters()}`) return;
    }
    const isShown = headings.map((_, index) => columns[index]?.checked ?? true);
    const shownBefore = [0];
    for (const shown of isShown) shownBefore.push(shownBefore[shownBefore.length - 1] + Number(shown));
    const width = (/** @type {{from: number, to: number}} */ span) => shownBefore[span.to] - shownBefore[span.from];

    const found = matching(lines, filters.get("text") ?? "").filter(({ row, spans }) => {
      const verdicts = spans.filter(width).map(({ verdict }) => verdict);
      const disagree = verdicts.includes("pass") && (verdicts.includes("fail") || verdicts.includes("warn"));
      return (
        (!filters.has("level") || filters.get("level") === row.dataset.level) &&
        (!filters.has("verdict") || verdicts.includes(filters.get("verdict") ?? "")) &&
        (!filters.has("disagree") || disagree)
      );
    });
    /** @type {Map<Element, Element[]>} */
    const groups = new Map();
    for (const { body, heading, row, spans } of found.slice(0, MAX_LINES)) {
      if (!groups.has(body)) groups.set(body, [heading]);
      groups.get(body)?.push(row);
      for (const span of spans) {
        span.cell.toggleAttribute("hidden", !width(span));
        if (width(span) && span.cell.colSpan !== width(span)) span.cell.colSpan = width(span);
      }
    }
    for (const [index, heading] of headings.entries()) heading.toggleAttribute("hidden", !isShown[index]);
    for (const [body, rows] of groups) setChildren(body, rows);
    setChildren(table, [head, ...groups.keys()]);

    const checks = hidesLines ? new Set(found.map(({ id }) => id)).size : table.dataset.checks;
    const summary = [
      `Filtered: ${checks} of ${table.dataset.checks} checks`,
      hidesLines && found.length !== checks ? `, on ${found.length} lines` : "",
      filters.has("implementation") ? `, for ${shownBefore.at(-1)} of ${columns.length} implementations.` : ".",
      found.length > MAX_LINES ? ` The first ${MAX_LINES} lines are shown; narrow the filter to see the others.` : "",
      isWhole ? "" : " Some pages could not be loaded, so matches may be missing; reload the page.",
    ];
    status?.replaceChildren(filters.size ? summary.join("") : unfilteredStatus);
    form.querySelector("[type=reset]")?.toggleAttribute("hidden", !filters.size);
    document.querySelector(".pager")?.toggleAttribute("hidden", hidesLines);
  };
  const update = () => {
    saveInUrl(readFilters());
    apply();
  };

  const fromUrl = new URLSearchParams(location.search);
  const names = headings.map((heading) => heading.textContent);
  const unknown = fromUrl.getAll("implementation").filter((name) => name && !names.includes(name));
  for (const control of others) {
    const wanted = fromUrl.get(control.name) ?? "";
    if (control.type === "checkbox") control.checked = fromUrl.has(control.name);
    else control.value = wanted;
    if (control instanceof HTMLSelectElement && control.value !== wanted) unknown.push(wanted);
  }
  for (const column of columns) {
    column.checked = !fromUrl.has("implementation") || fromUrl.has("implementation", column.value);
  }
  showUnknown(unknown, form);
  form.addEventListener("input", update);
  // The controls are reset only after this event.
  form.addEventListener("reset", () => setTimeout(() => form.dispatchEvent(new Event("input", { bubbles: true }))));
  form.addEventListener("submit", (event) => event.preventDefault());
  saveInUrl(fromUrl);
  await apply();
}

/**
 * Colours each statement of a spec page by the chosen implementation's verdict, or by its state if none is chosen.
 * @param {HTMLSelectElement} select
 */
function colourByImplementation(select) {
  const statements = [...document.querySelectorAll(".prose .statement")].map((span) => ({
    span,
    stateClass: span.className,
    marks: span.getAttribute("data-marks")?.split(" "),
  }));
  const [stateLegend, verdictLegend] = document.querySelectorAll(".key, .key + [role=status]");
  const apply = () => {
    const index = select.selectedIndex - 1;
    for (const { span, stateClass, marks } of statements) {
      if (index < 0) span.className = stateClass;
      else span.className = marks ? `statement judged ${marks[index]}` : "statement optional";
    }
    const seen = statements.flatMap(({ marks }) => marks?.[index] ?? []);
    const counts = Object.entries(VERDICT_LABELS).map(([mark, words]) => {
      const number = seen.filter((other) => other === mark).length;
      return number ? element("span", { className: `verdict ${mark}` }, `${number} ${words}`) : "";
    });
    verdictLegend.replaceChildren(
      `Verdicts of ${select.value} on the statements that have a check:`,
      ...(seen.length ? counts : [" none"]),
    );
    verdictLegend.toggleAttribute("hidden", index < 0);
    stateLegend.toggleAttribute("hidden", index >= 0);
  };
  const fromUrl = new URLSearchParams(location.search);
  const wanted = fromUrl.get("implementation") ?? "";
  select.value = wanted;
  if (select.selectedIndex < 0) {
    select.selectedIndex = 0;
    showUnknown([wanted], stateLegend);
  }
  select.addEventListener("change", () => {
    saveInUrl(new URLSearchParams(select.value ? { implementation: select.value } : {}));
    apply();
  });
  saveInUrl(fromUrl);
  apply();
}

/** Points the links to a spec page's other revisions at the section that the URL names, or that holds its statement. */
function keepSection() {
  const anchors = [...document.querySelectorAll(".prose [id]")];
  const upToTarget = anchors.slice(
    0,
    anchors.findIndex((anchor) => [anchor.id, encodeURI(anchor.id)].includes(location.hash.slice(1))) + 1,
  );
  const section = upToTarget.findLast((anchor) => !anchor.matches(".statement"));
  for (const link of document.querySelectorAll("a[data-keeps-section]")) {
    if (link instanceof HTMLAnchorElement) link.hash = section?.id ?? "";
  }
}

/**
 * Loads the search index, and lists the matches as the user types.
 * @param {HTMLInputElement} input
 * @param {HTMLElement} list
 */
async function search(input, list) {
  const status = document.querySelector("[role=status]");
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  input.focus({ preventScroll: true });
  status?.replaceChildren("Loading the index…");
  const { parts, isWhole } = await loadParts(list);
  /** @type {Map<string, string[]>} */
  const scenariosById = new Map();
  const index = /** @type {SearchEntry[]} */ (parts.flat()).map((entry) => {
    if (entry.id && entry.scenarios) scenariosById.set(entry.id, entry.scenarios);
    const { id = "", title, text, also = [], scenarios = scenariosById.get(id) ?? [] } = entry;
    return { entry, ...searchable(id, scenarios, `${title} ${also.join(" ")} ${text}`) };
  });

  const show = () => {
    saveInUrl(new URLSearchParams(input.value ? { q: input.value } : {}));
    const hasQuery = searchTerms(input.value).length > 0;
    const hits = hasQuery ? matching(index, input.value) : [];
    const items = hits.slice(0, MAX_HITS).map(({ entry: { title, state, label, text, href, also } }) => {
      const mark = element("span", { className: `state ${state.replace(" ", "-")}` }, label ?? state);
      const others = also ? element("small", {}, `also in ${also.join(", ")}`) : "";
      return element("li", {}, element("a", { href }, title), " ", mark, " ", others, element("p", {}, text));
    });
    list.replaceChildren(...items);
    const kinds = list.dataset.kinds ?? "entries";
    const cut = hits.length > MAX_HITS ? `; the first ${MAX_HITS} are shown` : "";
    const found = hasQuery
      ? `${hits.length} of ${index.length} ${kinds} match${cut}.`
      : `Type above to search ${kinds}.`;
    status?.replaceChildren(isWhole ? found : `The index could not be loaded in full; reload the page. ${found}`);
  };
  input.addEventListener("input", show);
  show();
}

/**
 * Remembers which `<details>` are open and where the reader is, and restores both after Back. A browser that loads the
 * page anew forgets the first, and gives up on the second if a script makes the content.
 */
function keepPlace() {
  const allDetails = () => [...document.querySelectorAll("details")];
  addEventListener("pagehide", () => {
    const place = { open: allDetails().map((details) => Number(details.open)), top: scrollY };
    withStorage((storage) => storage.setItem(location.href, JSON.stringify(place)));
  });
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (navigation?.type !== "back_forward") return;
  withStorage((storage) => {
    const place = JSON.parse(storage.getItem(location.href) ?? "null");
    if (place?.open.length !== allDetails().length) return;
    for (const [index, details] of allDetails().entries()) details.open = Boolean(place.open[index]);
    addCopyButtons(document.body);
    scrollTo(scrollX, place.top);
  });
}

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(sessionStorage);
  } catch {
    // A browser that blocks cookies blocks this storage too.
  }
}

/** Fills the site's address into a badge's Markdown, unless this copy of the site is not one that others can reach. */
function fillInAddress() {
  if (location.protocol !== "https:" || /(^|\.)localhost$|^[\d.]+$|^\[/.test(location.hostname)) return;
  for (const part of document.querySelectorAll("[data-root]")) {
    part.textContent = new URL(part.getAttribute("data-root") || ".", location.href).href;
  }
  document.querySelector("[data-unpublished]")?.remove();
}

/**
 * Adds a Copy button after each copyable text in an element. Text in a closed `<details>` gets its button on opening.
 * @param {EventTarget | null} parent
 */
function addCopyButtons(parent) {
  if (!(parent instanceof Element)) return;
  for (const text of parent.querySelectorAll(".copy:not(:has(+ button), details:not([open]) *)")) {
    const button = element("button", { type: "button" }, "Copy");
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(text.textContent ?? "");
        button.textContent = "Copied";
      } catch {
        // Browsers allow clipboard access only on https, localhost and file URLs.
        getSelection()?.selectAllChildren(text);
        button.textContent = "Selected: now copy it";
      }
    });
    text.after(button);
  }
}

async function start() {
  const input = document.querySelector("[role=search] input");
  const filters = document.querySelector("form.filters");
  const matrix = document.querySelector("table.verdicts");
  const hits = document.querySelector(".hits[data-parts]");
  const marking = document.querySelector(".marking select");
  if (marking instanceof HTMLSelectElement) colourByImplementation(marking);
  keepSection();
  addEventListener("hashchange", keepSection);
  fillInAddress();
  addCopyButtons(document.body);
  document.addEventListener("toggle", (event) => addCopyButtons(event.target), { capture: true });
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input[type=search], select");
    if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey || !(input instanceof HTMLElement)) return;
    event.preventDefault();
    input.focus();
  });
  if (filters instanceof HTMLFormElement && matrix instanceof HTMLTableElement) await filterMatrix(filters, matrix);
  if (input instanceof HTMLInputElement && hits instanceof HTMLElement) await search(input, hits);
  keepPlace();
}

start();
