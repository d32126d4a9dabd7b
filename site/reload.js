// `sep-trace serve` adds this script to each page. A built site does not include it.
{
  const { version: shownVersion, status } = document.currentScript?.dataset ?? {};
  // The browser would lose the reader's place when an error page is shown between two builds, so it is kept here.
  const placeKey = `sep-trace place ${location.pathname}`;
  const isRealPage = status === "200";

  /** @returns {NodeListOf<HTMLDetailsElement>} */
  const folds = () => document.querySelectorAll("details:not(#_warnings)");

  /** The space that the box of warnings takes, which differs from build to build. */
  const warningsHeight = () => {
    const box = document.getElementById("_warnings");
    const next = box?.nextElementSibling;
    return box && next ? next.getBoundingClientRect().top - box.getBoundingClientRect().top : 0;
  };

  const savePlace = () => {
    const opened = [...folds()].flatMap((fold, index) => (fold.open ? [index] : []));
    sessionStorage.setItem(placeKey, JSON.stringify({ top: scrollY - warningsHeight(), opened }));
  };

  const restorePlace = () => {
    const saved = sessionStorage.getItem(placeKey);
    if (!saved) return;
    sessionStorage.removeItem(placeKey);
    const { top, opened } = JSON.parse(saved);
    const all = folds();
    for (const index of opened) all[index]?.setAttribute("open", "");
    // A reader at the top of the page stays there, and so sees new warnings.
    scrollTo({ top: top > 0 ? top + warningsHeight() : 0, behavior: "instant" });
  };

  /** Reloads the page once the server has a newer build. */
  const poll = async () => {
    try {
      if ((await (await fetch("/_version")).text()) !== shownVersion) {
        if (isRealPage) savePlace();
        // The browser would otherwise scroll to its own idea of the place, after `restorePlace`.
        history.scrollRestoration = "manual";
        location.reload();
      }
    } catch {
      // The server may be restarting.
    }
    setTimeout(poll, 300);
  };

  addEventListener("load", () => {
    if (isRealPage) restorePlace();
    setTimeout(() => {
      history.scrollRestoration = "auto";
      poll();
    }, 300);
  });
}
