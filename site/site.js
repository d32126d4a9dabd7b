// Every page reads fully without this script. It adds filters, search and copying.

/** @typedef {[title: string, state: string, text: string, href: string]} Entry */

const MOST_HITS = 100;
const MARKS = {
  fail: "fail",
  warn: "warn",
  excused: "fail without a violation",
  untestable: "untestable",
  "in-doubt": "pass in doubt",
  pass: "pass",
  skip: "skip",
  missing: "missing",
  na: "n/a",
};

/**
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {Partial<HTMLElementTagNameMap[Name]>} properties
 * @param {...(Node | string)} children
 * @returns {HTMLElementTagNameMap[Name]}
 */
function element(name, properties, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

/**
 * Text without what people type differently: case, accents' forms, Markdown and the shapes of quotes and dashes.
 * @param {string} text
 * @returns {string}
 */
function plain(text) {
  const folded = text.normalize("NFKC").toLowerCase().replace(/[`*]/g, "").replace(/\s+/g, " ");
  return folded
    .replace(/[‘’ʼ]/g, "'")
    .replace(/[“”„]/g, '"')
    .replace(/[‐‑–—−]/g, "-");
}

/**
 * Its words, and its phrases in quotes.
 * @param {string} query
 * @returns {string[]}
 */
function termsOf(query) {
  return [...plain(query).matchAll(/"([^"]+)"|[^\s"]+/g)].map(([word, phrase]) => phrase ?? word);
}

/**
 * Keeps a view in the URL, so that it can be reloaded and shared, and in the links that continue it.
 * @param {URLSearchParams} parameters
 */
function remember(parameters) {
  const query = parameters.size ? `?${parameters}` : "";
  if (query !== location.search) history.replaceState(null, "", `${location.pathname}${query}${location.hash}`);
  for (const link of document.querySelectorAll("a[data-keeps-query]")) {
    link.setAttribute("href", link.getAttribute("href")?.split("?")[0] + query);
  }
}

/**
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
      text: plain(`${body.rows[0].textContent} ${row.cells[0].textContent}`),
      verdicts: [...row.querySelectorAll(".verdict")].map((verdict) => verdict.textContent),
    })),
  }));
  const total = groups.flatMap((group) => group.rows).length;

  /** @returns {URLSearchParams} */
  const apply = () => {
    const wanted = new URLSearchParams();
    for (const control of others) {
      if (control.type === "checkbox" ? control.checked : control.value) wanted.set(control.name, control.value);
    }
    // The URL names those that are shown, so that it means the same when the project gains another.
    const chosen = columns.filter((column) => column.checked).map((column) => column.value);
    for (const name of chosen.length === columns.length ? [] : chosen.length ? chosen : [""]) {
      wanted.append("implementation", name);
    }
    for (const [at, column] of columns.entries()) {
      if (table.rows[0].cells[at + 1].hidden === column.checked) {
        for (const row of table.rows) row.cells[at + 1]?.toggleAttribute("hidden", !column.checked);
      }
    }
    const terms = termsOf(wanted.get("text") ?? "");
    let shown = 0;
    for (const { body, rows } of groups) {
      const before = shown;
      for (const { row, text, verdicts } of rows) {
        const seen = verdicts.filter((_, at) => columns[at]?.checked ?? true);
        const disagree = seen.includes("pass") && (seen.includes("fail") || seen.includes("warn"));
        const fits =
          terms.every((term) => text.includes(term)) &&
          (!wanted.has("level") || wanted.get("level") === row.dataset.level) &&
          (!wanted.has("verdict") || seen.includes(wanted.get("verdict") ?? "")) &&
          (!wanted.has("disagree") || disagree);
        row.toggleAttribute("hidden", !fits);
        shown += Number(fits);
      }
      body.toggleAttribute("hidden", shown === before);
    }
    const scope = wanted.has("implementation") ? ` on ${chosen.length} of ${columns.length} implementations` : "";
    const status = wanted.size ? `Filtered: ${shown} of ${total} checks${scope}.` : `All ${total} checks.`;
    form.querySelector("[role=status]")?.replaceChildren(status);
    form.querySelector("[type=reset]")?.toggleAttribute("hidden", !wanted.size);
    return wanted;
  };

  const given = new URLSearchParams(location.search);
  for (const control of others) {
    if (control.type === "checkbox") control.checked = given.has(control.name);
    else control.value = given.get(control.name) ?? "";
  }
  for (const column of columns)
    column.checked = !given.has("implementation") || given.has("implementation", column.value);
  form.addEventListener("input", () => remember(apply()));
  // The controls are reset only after this event.
  form.addEventListener("reset", () => setTimeout(() => remember(apply())));
  form.addEventListener("submit", (event) => event.preventDefault());
  remember(apply());
}

/**
 * Marks each statement of a spec page by one implementation's verdict, in place of its state.
 * @param {HTMLSelectElement} select
 */
function markBy(select) {
  const statements = [...document.querySelectorAll(".prose .statement")].map((span) => ({
    span,
    byState: span.className,
    marks: span.getAttribute("data-marks")?.split(" "),
  }));
  const [byState, byVerdict] = document.querySelectorAll(".key, .key + [role=status]");
  const apply = () => {
    const at = select.selectedIndex - 1;
    for (const { span, byState, marks } of statements) {
      span.className = at < 0 ? byState : marks ? `statement judged ${marks[at]}` : "statement optional";
    }
    const seen = statements.flatMap(({ marks }) => marks?.[at] ?? []);
    const counts = Object.entries(MARKS).map(([mark, words]) => {
      const number = seen.filter((other) => other === mark).length;
      return number ? element("span", { className: `verdict ${mark}` }, `${number} ${words}`) : "";
    });
    byVerdict.replaceChildren(`Statements with a check, on ${select.value}:`, ...(seen.length ? counts : [" none"]));
    byVerdict.toggleAttribute("hidden", at < 0);
    byState.toggleAttribute("hidden", at >= 0);
    remember(new URLSearchParams(at < 0 ? {} : { implementation: select.value }));
  };
  select.value = new URLSearchParams(location.search).get("implementation") ?? "";
  select.selectedIndex = Math.max(select.selectedIndex, 0);
  select.addEventListener("change", apply);
  apply();
}

/**
 * @param {HTMLInputElement} input
 * @param {HTMLElement} list
 */
function search(input, list) {
  /** @type {{entry: Entry, text: string}[]} */
  const index = [];
  const parts = Number(list.dataset.parts);
  let [loaded, failed] = [0, 0];

  const show = () => {
    const terms = termsOf(input.value);
    const hits = terms.length ? index.filter(({ text }) => terms.every((term) => text.includes(term))) : [];
    const items = hits.slice(0, MOST_HITS).map(({ entry: [title, state, text, href] }) => {
      const mark = element("span", { className: `state ${state}` }, state);
      return element("li", {}, element("a", { href }, title), " ", mark, element("p", {}, text));
    });
    list.replaceChildren(...items);
    const first = hits.length > MOST_HITS ? `; the first ${MOST_HITS} are shown` : "";
    const found = terms.length ? `${hits.length} of ${index.length} rows, ids and statements match${first}.` : "";
    const ready =
      loaded + failed < parts ? "Loading the index…" : found || "Type above to search rows, ids and statements.";
    const status = failed ? `The index could not be loaded in full; reload the page. ${found}` : ready;
    document.querySelector("[role=status]")?.replaceChildren(status);
  };

  // The parts are scripts that each dispatch their entries. Without `async` they run in order.
  addEventListener("entries", (event) => {
    for (const entry of /** @type {CustomEvent<Entry[]>} */ (event).detail) {
      index.push({ entry, text: plain(`${entry[0]} ${entry[2]}`) });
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
    remember(new URLSearchParams(input.value ? { q: input.value } : {}));
    show();
  });
  input.focus();
  show();
}

/**
 * Gives each text to copy its button, once it is shown.
 * @param {EventTarget | null} details
 */
function offerCopy(details) {
  if (!(details instanceof HTMLDetailsElement)) return;
  for (const text of details.querySelectorAll("pre.copy:not(:has(+ button))")) {
    for (const part of text.querySelectorAll("[data-address]")) {
      part.textContent = new URL(part.getAttribute("data-address") || location.pathname, location.href).href;
    }
    const button = element("button", { type: "button" }, "Copy");
    button.addEventListener("click", async () => {
      try {
        await navigator.clipboard.writeText(text.textContent ?? "");
        button.textContent = "Copied";
      } catch {
        // The clipboard needs https or a file.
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
  if (marking instanceof HTMLSelectElement) markBy(marking);
  document.querySelectorAll("details[open]").forEach(offerCopy);
  document.addEventListener("toggle", (event) => offerCopy(event.target), { capture: true });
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
