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
})();
