// Tells the visitor that a page is loading, or why it cannot run. It is not bundled, so that it is
// there when dist/ is not. Each page has a <p id="loading">, and loads this before other scripts.

// biome-ignore lint/correctness/noUnusedVariables: the pages' scripts use it
var pageLoading = (() => {
  const line = /** @type {HTMLElement} */ (document.querySelector("#loading"));
  const UNKNOWN = "Starwheel could not start. Reload the page, or try a newer browser.";
  let hasFailed = false;

  /** The first failure is the cause of those that follow. */
  function show(/** @type {string} */ message) {
    if (hasFailed) return;
    hasFailed = true;
    line.setAttribute("role", "alert");
    line.textContent = message;
    line.hidden = false;
  }

  function onError(/** @type {Event} */ event) {
    if (event.target instanceof HTMLScriptElement) {
      show(
        location.protocol === "file:"
          ? "Starwheel is not built yet. In the project's folder, run ./build.sh run"
          : "Starwheel could not be downloaded. Check your connection, and reload the page.",
      );
    } else if (event instanceof ErrorEvent && event.error instanceof SyntaxError) {
      show(UNKNOWN);
    }
  }
  addEventListener("error", onError, true);

  return {
    /** Removes the sign of loading. */
    done() {
      removeEventListener("error", onError, true);
      line.hidden = !hasFailed;
    },
    /** Shows why the page cannot run. Only the library's own messages are written for people. */
    fail(/** @type {unknown} */ error) {
      const isOurs = error instanceof Error && error.name === "StarwheelError";
      if (!hasFailed && !isOurs) console.error(error);
      show(isOurs ? `This simulation cannot run: ${error.message}` : UNKNOWN);
    },
  };
})();
