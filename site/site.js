// Every page reads fully without this script. It adds filters, search and copying.

/** @typedef {[title: string, state: string, text: string, href: string]} SearchEntry */

const MAX_HITS = 100;
const VERDICT_LABELS = {
  fail: "fail",
  warn: "warn",
  excused: "fail (not a violation)",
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
 * Splits a query into search terms. A phrase in double quotes is one term.
 * @param {string} query
 * @returns {string[]}
 */
function searchTerms(query) {
  return [...normalize(query).matchAll(/"([^"]+)"|[^\s"]+/g)].map(([word, phrase]) => phrase ?? word);
}

/**
 * Saves the filters in the page's URL, so that it can be reloaded and shared, and in the links that keep the filters.
 * @param {URLSearchParams} parameters
 */
function saveInUrl(parameters) {
  const query = parameters.size ? `?${parameters}` : "";
  if (query !== location.search) history.replaceState(null, "", `${location.pathname}${query}${location.hash}`);
  for (const link of document.querySelectorAll("a[data-keeps-query]")) {
    link.setAttribute("href", link.getAttribute("href")?.split("?")[0] + query);
  }
}

/**
 * Hides the matrix's rows and columns that do not match the filters, whenever the form changes.
 * @param {HTMLFormElement} form
 * @param {HTMLTableElement} table
 */
function filterMatrix(form, table) {
  const controls = /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("[name]")]);
  const columns = controls.filter((control) => control.name === "implementation");
  const others = controls.filter((control) => !columns.includes(control));
  const groups = [...table.tBodies].map((body) => ({
    body,
    rows: [...body.rows].slice(1).map((row) => ({
      row,
      text: normalize(`${body.rows[0].textContent} ${row.cells[0].textContent}`),
      verdicts: [...row.querySelectorAll(".verdict")].map((verdict) => verdict.textContent),
    })),
  }));
  const total = groups.flatMap((group) => group.rows).length;

  /** @returns {URLSearchParams} */
  const apply = () => {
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
    for (const [index, column] of columns.entries()) {
      if (table.rows[0].cells[index + 1].hidden === column.checked) {
        for (const row of table.rows) row.cells[index + 1]?.toggleAttribute("hidden", !column.checked);
      }
    }
    const terms = searchTerms(filters.get("text") ?? "");
    let shown = 0;
    for (const { body, rows } of groups) {
      const before = shown;
      for (const { row, text, verdicts } of rows) {
        const seen = verdicts.filter((_, index) => columns[index]?.checked ?? true);
        const disagree = seen.includes("pass") && (seen.includes("fail") || seen.includes("warn"));
        const fits =
          terms.every((term) => text.includes(term)) &&
          (!filters.has("level") || filters.get("level") === row.dataset.level) &&
          (!filters.has("verdict") || seen.includes(filters.get("verdict") ?? "")) &&
          (!filters.has("disagree") || disagree);
        row.toggleAttribute("hidden", !fits);
        shown += Number(fits);
      }
      body.toggleAttribute("hidden", shown === before);
    }
    const scope = filters.has("implementation") ? ` on ${chosen.length} of ${columns.length} implementations` : "";
    const status = filters.size ? `Filtered: ${shown} of ${total} checks${scope}.` : `All ${total} checks.`;
    form.querySelector("[role=status]")?.replaceChildren(status);
    form.querySelector("[type=reset]")?.toggleAttribute("hidden", !filters.size);
    return filters;
  };

  const fromUrl = new URLSearchParams(location.search);
  for (const control of others) {
    if (control.type === "checkbox") control.checked = fromUrl.has(control.name);
    else control.value = fromUrl.get(control.name) ?? "";
  }
  for (const column of columns)
    column.checked = !fromUrl.has("implementation") || fromUrl.has("implementation", column.value);
  form.addEventListener("input", () => saveInUrl(apply()));
  // The controls are reset only after this event.
  form.addEventListener("reset", () => setTimeout(() => saveInUrl(apply())));
  form.addEventListener("submit", (event) => event.preventDefault());
  saveInUrl(apply());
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
    saveInUrl(new URLSearchParams(index < 0 ? {} : { implementation: select.value }));
  };
  select.value = new URLSearchParams(location.search).get("implementation") ?? "";
  select.selectedIndex = Math.max(select.selectedIndex, 0);
  select.addEventListener("change", apply);
  apply();
}

/**
 * Loads the search index, and lists the matches as the user types.
 * @param {HTMLInputElement} input
 * @param {HTMLElement} list
 */
function search(input, list) {
  /** @type {{entry: SearchEntry, text: string}[]} */
  const index = [];
  const parts = Number(list.dataset.parts);
  let [loaded, failed] = [0, 0];

  const show = () => {
    const terms = searchTerms(input.value);
    const hits = terms.length ? index.filter(({ text }) => terms.every((term) => text.includes(term))) : [];
    const items = hits.slice(0, MAX_HITS).map(({ entry: [title, state, text, href] }) => {
      const mark = element("span", { className: `state ${state}` }, state);
      return element("li", {}, element("a", { href }, title), " ", mark, element("p", {}, text));
    });
    list.replaceChildren(...items);
    const first = hits.length > MAX_HITS ? `; the first ${MAX_HITS} are shown` : "";
    const found = terms.length ? `${hits.length} of ${index.length} rows, checks and statements match${first}.` : "";
    const ready =
      loaded + failed < parts ? "Loading the index…" : found || "Type above to search rows, checks and statements.";
    const status = failed ? `The index could not be loaded in full; reload the page. ${found}` : ready;
    document.querySelector("[role=status]")?.replaceChildren(status);
  };

  // Each part of the index is a script that dispatches its entries in an event. Without `async` they run in order.
  addEventListener("entries", (event) => {
    for (const entry of /** @type {CustomEvent<SearchEntry[]>} */ (event).detail) {
      index.push({ entry, text: normalize(`${entry[0]} ${entry[2]}`) });
    }
    loaded += 1;
    if (loaded === 1 || loaded + failed === parts) show();
  });
  const onerror = () => {
    failed += 1;
    show();
  };
  for (let part = 0; part < parts; part += 1) {
    document.head.append(element("script", { src: `search/${part}.js`, async: false, onerror }));
  }
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  input.addEventListener("input", () => {
    saveInUrl(new URLSearchParams(input.value ? { q: input.value } : {}));
    show();
  });
  input.focus();
  show();
}

/**
 * Adds a Copy button after each copyable text in an element. Text in a closed `<details>` gets its button on opening.
 * @param {EventTarget | null} parent
 */
function addCopyButtons(parent) {
  if (!(parent instanceof Element)) return;
  for (const text of parent.querySelectorAll(".copy:not(:has(+ button), details:not([open]) *)")) {
    for (const part of text.querySelectorAll("[data-address]")) {
      part.textContent = new URL(part.getAttribute("data-address") || location.pathname, location.href).href;
    }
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

function start() {
  const input = document.querySelector("[role=search] input");
  const filters = document.querySelector("form.filters");
  const matrix = document.querySelector("table.verdicts");
  const hits = document.querySelector("[data-parts]");
  if (filters instanceof HTMLFormElement && matrix instanceof HTMLTableElement) filterMatrix(filters, matrix);
  const marking = document.querySelector(".marking select");
  if (marking instanceof HTMLSelectElement) colourByImplementation(marking);
  addCopyButtons(document.body);
  document.addEventListener("toggle", (event) => addCopyButtons(event.target), { capture: true });
  if (!(input instanceof HTMLInputElement)) return;
  if (hits instanceof HTMLElement) search(input, hits);
  document.addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof Element && event.target.matches("input[type=search], select");
    if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    input.focus();
  });
}

start();
