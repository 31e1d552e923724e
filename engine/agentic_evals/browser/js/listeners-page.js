// Runs as the developer console does, which alone can list listeners, and tells our world of them.
(() => {
  const tell = (target) => {
    // React listens at the root, and keeps each element's handlers among its props.
    const props = target[Object.keys(target).find((key) => key.startsWith("__reactProps$"))] ?? {};
    const handled = Object.keys(props).filter((name) => /^on[A-Z]/.test(name) && props[name]);
    const types = [
      ...Object.keys(getEventListeners(target)),
      ...handled.map((name) => name.slice(2).toLowerCase()),
    ];
    if (types.length)
      target.dispatchEvent(
        new CustomEvent("agentic-evals:listens", { composed: true, detail: types.join() }),
      );
  };
  const visit = (root) => {
    for (const element of root.querySelectorAll("*")) {
      tell(element);
      if (element.shadowRoot) visit(element.shadowRoot);
    }
  };
  tell(window);
  tell(document);
  visit(document);
})();
