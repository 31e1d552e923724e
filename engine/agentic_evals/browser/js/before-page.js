// Runs in the page's own world, before any of its scripts.
(() => {
  // A screenshot of the whole page fires a resize. Pages react to that, by folding a sidebar for
  // one, and would then differ from what was measured.
  let atRest = false;
  addEventListener("agentic-evals:at-rest", () => (atRest = true));
  addEventListener("resize", (event) => atRest && event.stopImmediatePropagation(), true);

  // Short timers are noted, since a page may render or fail in one.
  const LONGEST_MS = 2000;
  const AFTER_LOAD_MS = 100;
  const now = performance.now.bind(performance);
  const due = { __proto__: null };
  let closesAt = Infinity;
  addEventListener("load", () => (closesAt = now() + AFTER_LOAD_MS));

  const { apply } = Reflect;
  window.setTimeout = new Proxy(setTimeout, {
    apply(original, self, args) {
      const id = apply(original, self, args);
      if (args[1] <= LONGEST_MS && now() < closesAt) due[id] = now() + +args[1];
      return id;
    },
  });
  window.clearTimeout = new Proxy(clearTimeout, {
    apply(original, self, args) {
      if (typeof args[0] === "number") delete due[args[0]];
      return apply(original, self, args);
    },
  });
  Object.defineProperty(window, "__agenticEvalsTimerPending", {
    get() {
      for (const id in due) if (due[id] > now()) return true;
      return false;
    },
  });
})();
