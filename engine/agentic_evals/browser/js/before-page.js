// Runs in the page's own world, before any of its scripts.
(() => {
  // A screenshot of the whole page fires a resize. Pages react to that, by folding a sidebar for
  // one, and would then differ from what was measured.
  let atRest = false;
  addEventListener("agentic-evals:at-rest", () => (atRest = true));
  addEventListener("agentic-evals:resizing", () => (atRest = false));
  addEventListener("resize", (event) => atRest && event.stopImmediatePropagation(), true);

  const thrown = [];
  const { stringify } = JSON;
  const noteThrown = (value) => {
    if (typeof value !== "object" || value?.constructor !== Object || thrown.length > 50) return;
    try {
      thrown[thrown.length] = typeof value.message === "string" ? value.message : stringify(value);
    } catch {
      // An object that refers to itself cannot be written out.
    }
  };
  addEventListener("error", (event) => noteThrown(event.error));
  addEventListener("unhandledrejection", (event) => noteThrown(event.reason));
  Object.defineProperty(window, "__agenticEvalsThrown", { value: thrown });

  // Short timers are noted, since a page may render or fail in one.
  const LONGEST_MS = 2000;
  const MOST_REPEATS = 3;
  const now = performance.now.bind(performance);
  const due = { __proto__: null };
  const uses = { __proto__: null };

  const { apply } = Reflect;
  window.setTimeout = new Proxy(setTimeout, {
    apply(original, self, args) {
      const id = apply(original, self, args);
      const delay = +args[1];
      // The same delay again and again is a clock or a poll, which never ends.
      if (!atRest && delay <= LONGEST_MS && (uses[delay] = (uses[delay] ?? 0) + 1) <= MOST_REPEATS) due[id] = now() + delay;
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
