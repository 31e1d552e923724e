// Keeps what listeners-page.js tells of the page's event listeners.
(() => {
  const listeners = new WeakMap();
  addEventListener(
    "agentic-evals:listens",
    (event) => listeners.set(event.composedPath()[0], event.detail.split(",")),
    true,
  );

  ae.listensFor = (target, pattern) =>
    Boolean(listeners.get(target)?.some((type) => pattern.test(type)));

  // A widget with no role may keep the focus on its box, and work its items by keys from there.
  ae.isInKeyedBox = (element) =>
    Array.from(ae.lineage(element))
      .slice(1)
      .some(
        (outer) =>
          outer.matches(
            "[tabindex='0']:not(body, main, dialog, [role$=dialog], [role=tabpanel])",
          ) && ae.listensFor(outer, /^key(down|up)$/),
      );
})();
