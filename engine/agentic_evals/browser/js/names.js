// Accessible names and roles, as axe-core works them out.
(() => {
  const { aria, dom, text } = axe.commons;
  const LONGEST_NAME = 200;
  const CONTROL_ROLES =
    /^(button|link|checkbox|radio|switch|tab|option|menuitem.*|(text|search|combo|list)box|slider|spinbutton)$/;
  const LABELLED_ROLES = /^(img|image|(radio)?group|(alert)?dialog)$/;
  const HAS_NAME = "input, iframe, frame, [aria-label], [aria-labelledby], [alt]";

  // axe throws on markup that only a script can build, such as a cell outside any table.
  function attempt(work) {
    try {
      return work();
    } catch {
      return null;
    }
  }

  // axe needs its own tree of the document, which holds until the page's scripts next run.
  let names = null;
  let hasFailed = false;
  function virtualNode(element) {
    if (!names) {
      names = new Map();
      queueMicrotask(() => {
        names = null;
        if (!axe._tree) axe.teardown();
      });
      // While axe runs its rules, it has that tree already.
      hasFailed = !(
        axe._tree || attempt(() => axe.utils.getFlattenedTree(document.documentElement))
      );
    }
    return axe.utils.getNodeFromTree(element);
  }

  ae.lacksNames = () => hasFailed;

  function computeName(node) {
    // A field inside a label adds its value to the name, and that value is somebody's data.
    const readers = text.formControlValueMethods;
    const usual = { ...readers };
    for (const kind of Object.keys(readers)) readers[kind] = () => "";
    // A hidden element gets the name that it will have once it is shown.
    const name = attempt(() =>
      text.accessibleTextVirtual(
        node,
        dom.isVisibleToScreenReaders(node) ? {} : { includeHidden: true },
      ),
    );
    Object.assign(readers, usual);
    return name;
  }

  const contentOf = (element) =>
    element.localName === "textarea" ? "" : ae.tidy(element.textContent, LONGEST_NAME);

  function nameOf(element) {
    const node = virtualNode(element);
    if (!names.has(element)) {
      const name = node ? computeName(node) : null;
      names.set(element, name === null ? "" : ae.tidy(name, LONGEST_NAME));
    }
    return names.get(element);
  }

  // Other elements, such as a table's rows, are named by all that they hold, which is not worth copying.
  ae.semanticsOf = (element) => {
    const node = virtualNode(element);
    const role = (node && attempt(() => aria.getRole(node, { fallback: true }))) || "";
    const isNamed =
      CONTROL_ROLES.test(role) || LABELLED_ROLES.test(role) || element.matches(HAS_NAME);
    return { role, name: isNamed ? nameOf(element) : "" };
  };

  // What a person would call it: its name, or else text that is hidden from its name, such as an icon's.
  ae.labelOf = (element) => ae.tidy(nameOf(element) || contentOf(element), 80);

  // All that may tell what using it does, a line for each. A name alone can leave out "Delete".
  ae.wordsOn = (/** @type {PageElement} */ element) => {
    const value = element.matches("[type=checkbox], [type=radio]")
      ? element.getAttribute("value")
      : "";
    const labels = Array.from(element.labels ?? [], contentOf);
    const said = [
      nameOf(element),
      contentOf(element),
      ...labels,
      element.getAttribute("title"),
      value,
    ];
    return Array.from(new Set(said.filter(Boolean).map((words) => ae.tidy(words, 80)))).join("\n");
  };

  ae.hasControlNamed = (pattern) =>
    Array.from(ae.walk(document)).some(
      (element) =>
        element.matches(ae.CONTROL) && ae.isRendered(element) && pattern.test(ae.labelOf(element)),
    );
})();
