// Every page reads fully without this script. It adds filters, search and copying.

/** @typedef {[title: string, state: string, text: string, href: string]} Entry */

const MOST_HITS = 100;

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
 * @param {string} query
 * @returns {string[]}
 */
function termsOf(query) {
  return query.toLowerCase().split(/\s+/).filter(Boolean);
}

/**
 * Keeps a view in the URL, so that it can be reloaded and shared.
 * @param {URLSearchParams} parameters
 */
function remember(parameters) {
  history.replaceState(null, "", `${location.pathname}${parameters.size ? `?${parameters}` : ""}${location.hash}`);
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
      text: `${body.rows[0].textContent} ${row.cells[0].textContent}`.toLowerCase(),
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
    for (const [at, column] of columns.entries()) {
      if (!column.checked) wanted.append("hide", column.value);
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
    const hidden = wanted.getAll("hide").length;
    const scope = hidden ? ` on ${columns.length - hidden} of ${columns.length} implementations` : "";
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
  for (const column of columns) column.checked = !given.getAll("hide").includes(column.value);
  form.addEventListener("input", () => remember(apply()));
  // The controls are reset only after this event.
  form.addEventListener("reset", () => setTimeout(() => remember(apply())));
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = false;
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
  let loaded = 0;

  const show = () => {
    const terms = termsOf(input.value);
    const hits = terms.length ? index.filter(({ text }) => terms.every((term) => text.includes(term))) : [];
    const items = hits.slice(0, MOST_HITS).map(({ entry: [title, state, text, href] }) => {
      const mark = element("span", { className: `state ${state}` }, state);
      return element("li", {}, element("a", { href }, title), " ", mark, element("p", {}, text));
    });
    list.replaceChildren(...items);
    const first = hits.length > MOST_HITS ? `; the first ${MOST_HITS} are shown` : "";
    const found = terms.length ? `${hits.length} of ${index.length} rows and statements match${first}.` : "";
    const status = loaded < parts ? "Loading the index…" : found || "Type above to search rows and statements.";
    document.querySelector("[role=status]")?.replaceChildren(status);
  };

  // The parts are scripts that each dispatch their entries. Without `async` they run in order.
  addEventListener("entries", (event) => {
    for (const entry of /** @type {CustomEvent<Entry[]>} */ (event).detail) {
      index.push({ entry, text: `${entry[0]} ${entry[2]}`.toLowerCase() });
    }
    loaded += 1;
    if (loaded === 1 || loaded === parts) show();
  });
  for (let part = 0; part < parts; part += 1) {
    document.head.append(element("script", { src: `search/${part}.js`, async: false }));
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
 * Gives a drafted row its button when it is first opened.
 * @param {EventTarget | null} details
 */
function offerCopy(details) {
  if (!(details instanceof Element) || !details.closest(".note") || details.querySelector("button")) return;
  const row = details.querySelector("pre");
  const button = element("button", { type: "button" }, "Copy row");
  button.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(row?.textContent ?? "");
      button.textContent = "Copied";
    } catch {
      // The clipboard needs https or a file.
      if (row) getSelection()?.selectAllChildren(row);
      button.textContent = "Selected: now copy it";
    }
  });
  details.append(button);
}

function start() {
  const input = document.querySelector("[role=search] input");
  const filters = document.querySelector("form.filters");
  const matrix = document.querySelector("table.verdicts");
  const hits = document.querySelector("ol.hits");
  if (filters instanceof HTMLFormElement && matrix instanceof HTMLTableElement) filterMatrix(filters, matrix);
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
