// Runs as the developer console does, which alone can list listeners, and tells our world of them.
(() => {
  const visit = (root) => {
    for (const element of root.querySelectorAll("*")) {
      const types = Object.keys(getEventListeners(element));
      if (types.length) element.dispatchEvent(new CustomEvent("agentic-evals:listens", { composed: true, detail: types.join() }));
      if (element.shadowRoot) visit(element.shadowRoot);
    }
  };
  visit(document);
})();
