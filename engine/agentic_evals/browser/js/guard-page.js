// Runs in the page's own world: disarms what could write or leave without a request that we see.
(() => {
  const refuse = (what) => () => {
    dispatchEvent(new CustomEvent("agentic-evals:refused", { detail: what }));
    return null;
  };
  window.open = refuse("opens a window");
  window.close = refuse("closes the window");
  window.print = refuse("prints");
  history.back = history.forward = history.go = refuse("leaves the page");
})();
