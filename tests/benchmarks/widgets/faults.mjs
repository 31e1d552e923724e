// Each function is inlined in a twin page, before the bundle, so it must be self-contained.

/** No key event reaches the library. The browser's defaults (Tab, Enter on a button) remain. */
export function keys() {
  for (const type of ["keydown", "keyup", "keypress"]) {
    window.addEventListener(type, (event) => event.stopImmediatePropagation(), true);
  }
}

/** Roles, states and relations are removed. Names stay, as does aria-hidden, which shapes them. */
export function aria(bundle) {
  const kept = ["aria-label", "aria-labelledby", "aria-hidden"];
  const roles = new Map();
  const strip = () => {
    for (const element of document.body.querySelectorAll("*")) {
      if (element.role) roles.set(element, element.role);
      for (const name of element.getAttributeNames()) {
        if (name === "role" || (name.startsWith("aria-") && !kept.includes(name))) {
          element.removeAttribute(name);
        }
      }
    }
  };
  new MutationObserver(strip).observe(document.body, {
    subtree: true,
    childList: true,
    attributes: true,
  });

  // MUI finds its tabs, options and tree items by role. So that only the ARIA is broken, roles
  // return for the length of a look-up made by the bundle itself. No other caller sees them.
  for (const method of ["getAttribute", "closest", "querySelector", "querySelectorAll"]) {
    const original = Element.prototype[method];
    Element.prototype[method] = function (query) {
      const caller = /\brole\b/.test(query) && new Error().stack.split("\n")[2];
      if (!caller || !caller.includes(`/${bundle}:`)) return original.call(this, query);
      const stripped = [...roles].filter(([element]) => !element.role);
      for (const [element, role] of stripped) element.role = role;
      try {
        return original.call(this, query);
      } finally {
        for (const [element] of stripped) element.removeAttribute("role");
      }
    };
  }
}

/** Each state keeps its first value. */
export function stale() {
  const states = ["expanded", "selected", "checked", "pressed", "valuenow", "valuetext"].map(
    (state) => `aria-${state}`,
  );
  const selector = states.map((name) => `[${name}]`).join();
  const first = new Map();
  const seen = new Set();

  // Libraries settle their initial state over several renders, so freezing starts at first use.
  let used = false;
  const freeze = () => {
    if (!used) return;
    for (const element of document.body.querySelectorAll(selector)) seen.add(element);
    for (const element of seen) {
      // A popup makes new options each time it opens, so options are known by their text.
      const key = element.role === "option" ? element.textContent.replace("✓", "") : element;
      if (!first.has(key))
        first.set(
          key,
          states.map((name) => element.getAttribute(name)),
        );
      first.get(key).forEach((value, index) => {
        if (element.getAttribute(states[index]) === value) return;
        if (value === null) element.removeAttribute(states[index]);
        else element.setAttribute(states[index], value);
      });
    }
  };
  const start = () => {
    used = true;
    freeze();
  };
  for (const type of ["focus", "keydown", "pointerdown", "mousedown", "click", "input"]) {
    document.addEventListener(type, start, { capture: true, once: true });
  }
  new MutationObserver(freeze).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: states,
  });
}
