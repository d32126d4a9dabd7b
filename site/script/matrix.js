// Filters the matrix of checks and implementations.

const MAX_LINES = 1000;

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
 * Gives an element these children. Those that are in place already stay there, because laying out a row again is slow.
 * @param {Element} parent
 * @param {Element[]} children
 */
function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) {
    if (!wanted.has(child)) child.remove();
  }
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = child.nextElementSibling;
    else parent.insertBefore(child, next);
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
