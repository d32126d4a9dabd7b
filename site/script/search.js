// Runs the search page.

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

const MAX_HITS = 100;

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
