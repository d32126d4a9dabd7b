// Adds the controls of a page of the spec.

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
