// `sep-trace serve` adds this to each page. It is no part of a built site.
{
  const shown = document.currentScript?.dataset.version;

  /** Reloads the page once the server has another build. */
  const poll = async () => {
    try {
      if ((await (await fetch("/_version")).text()) !== shown) location.reload();
    } catch {
      // The server may be restarting.
    }
    setTimeout(poll, 300);
  };
  poll();
}
