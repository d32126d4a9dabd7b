// Adds what every page has, and starts the parts that this page needs.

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
