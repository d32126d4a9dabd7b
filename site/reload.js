// `sep-trace serve` adds this script to each page. A built site does not include it.
{
  const shownVersion = document.currentScript?.dataset.version;

  /** Reloads the page once the server has a newer build. */
  const poll = async () => {
    try {
      if ((await (await fetch("/_version")).text()) !== shownVersion) location.reload();
    } catch {
      // The server may be restarting.
    }
    setTimeout(poll, 300);
  };
  poll();
}
