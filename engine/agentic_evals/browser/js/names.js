// Accessible names and roles, as axe-core works them out.
(() => {
  const { aria, dom, text } = axe.commons;
  const LONGEST_NAME = 200;
  const CONTROL_ROLES =
    /^(button|link|checkbox|radio|switch|tab|option|menuitem.*|(text|search|combo|list)box|slider|spinbutton)$/;
  const LABELLED_ROLES = /^(img|image|(radio)?group|(alert)?dialog)$/;
  const HAS_NAME = "input, iframe, frame, [aria-label], [aria-labelledby], [alt]";

  // axe needs its own tree of the document, which holds until the page's scripts next run.
  let names = null;
  function virtualNode(element) {
    if (!names) {
      names = new Map();
      // While axe runs its rules, it has that tree already.
      if (!axe._tree) axe.utils.getFlattenedTree(document.documentElement);
      queueMicrotask(() => {
        names = null;
        if (!axe._tree) axe.teardown();
      });
    }
    return axe.utils.getNodeFromTree(element);
  }

  function computeName(node) {
    // A field inside a label adds its value to the name, and that value is somebody's data.
    const { nativeTextboxValue } = text.formControlValueMethods;
    text.formControlValueMethods.nativeTextboxValue = () => "";
    try {
      // A hidden element gets the name that it will have once it is shown.
      const context = dom.isVisibleToScreenReaders(node) ? {} : { includeHidden: true };
      return ae.tidy(text.accessibleTextVirtual(node, context), LONGEST_NAME);
    } finally {
      text.formControlValueMethods.nativeTextboxValue = nativeTextboxValue;
    }
  }

  function nameOf(element) {
    const node = virtualNode(element);
    if (!names.has(element)) names.set(element, node ? computeName(node) : "");
    return names.get(element);
  }

  // Other elements, such as a table's rows, are named by all that they hold, which is not worth copying.
  ae.semanticsOf = (element) => {
    const node = virtualNode(element);
    const role = (node && aria.getRole(node, { fallback: true })) || "";
    const isNamed =
      CONTROL_ROLES.test(role) || LABELLED_ROLES.test(role) || element.matches(HAS_NAME);
    return { role, name: isNamed ? nameOf(element) : "" };
  };

  // What a person would call it: its name, or else the text that is hidden from its name, such as an icon's.
  ae.labelOf = (element) =>
    ae.tidy(nameOf(element) || (element.localName === "textarea" ? "" : element.textContent), 80);

  ae.hasControlNamed = (pattern) =>
    Array.from(ae.walk(document)).some(
      (element) =>
        element.matches(ae.CONTROL) && ae.isRendered(element) && pattern.test(ae.labelOf(element)),
    );
})();
