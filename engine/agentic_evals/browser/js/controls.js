// Finds the things that act like controls, and that the keyboard may not reach or work.
(() => {
  const { hasHand, lineage, holds, isVisible, labelOf, takesTab, walk } = ae;

  const withRole = (...roles) => roles.map((role) => `[role=${role}]`).join();
  const NATIVE =
    "a[href], area[href], button, input, select, textarea, summary, label, option, video, audio, iframe, [contenteditable]";
  // Their items are reached with the arrows, or from another element that keeps the focus.
  const COMPOSITES = withRole(
    "listbox",
    "menu",
    "menubar",
    "tablist",
    "radiogroup",
    "tree",
    "grid",
    "treegrid",
    "toolbar",
    "combobox",
  );
  const ITEMS = withRole(
    "tab",
    "radio",
    "option",
    "menuitem",
    "menuitemradio",
    "menuitemcheckbox",
    "treeitem",
  );
  const ROLES = withRole("button", "link", "checkbox", "switch", "radio");
  const OUT_OF_PLAY = ":disabled, [aria-disabled=true], .disabled, .disabled *, [inert], [inert] *";
  const DOWN = /^(mousedown|pointerdown)$/;
  const PRESS = /^(click|dblclick|mousedown|mouseup|pointerdown|pointerup)$/;

  const inside = (element) =>
    [element, element.shadowRoot].flatMap((root) => (root ? Array.from(walk(root)) : []));
  const hasControl = (element) =>
    inside(element).some((inner) => takesTab(inner) || inner.matches(NATIVE));
  const isUsable = (element) => ae.isShown(element) && !element.matches(OUT_OF_PLAY);

  // Delegated handlers leave no trace on an element, but the hand cursor starts at it.
  const startsHand = (element) =>
    hasHand(element) && !hasHand(element.parentElement ?? document.documentElement);

  function isHandMade(element) {
    if (element.matches(`html, body, ${NATIVE}, ${COMPOSITES}`)) return false;
    if (!(ae.listensFor(element, PRESS) || element.matches(ROLES) || startsHand(element)))
      return false;
    // The arrows lead from the radio that Tab reaches to the others, with or without a group's role.
    const stop = element.parentElement?.querySelector(":scope > [role=radio][tabindex='0']");
    if (stop && element.matches("[role=radio]")) return false;
    const { width, height } = element.getBoundingClientRect();
    if (width < 4 || height < 4 || width * height > (innerWidth * innerHeight) / 3) return false;
    const [, ...outers] = lineage(element);
    const isPartOfControl = outers.some((outer) =>
      outer.matches(`${NATIVE}, ${COMPOSITES}, ${ROLES}`),
    );
    return !isPartOfControl && !hasControl(element);
  }

  // A real button or link that Tab skips, or that listens for the mouse rather than for a click.
  function isCrippled(element) {
    if (
      !element.matches("a[href], button, input:is([type=button], [type=submit], [type=checkbox])")
    )
      return false;
    if (takesTab(element) && element.matches("[href]") && ae.listensFor(element, DOWN)) return true;
    if (takesTab(element))
      return (
        !element.matches("[href]:not([href='#']), [type=checkbox]") &&
        [element, element.parentElement].some((each) =>
          ae.listensFor(each, /^(mouse|pointer)(down|up)$/),
        )
      );
    const servesField =
      element.matches("button") &&
      element.parentElement?.parentElement?.querySelector(":scope > input, :scope > * > input");
    const mayRove = element.parentElement?.parentElement?.querySelector(
      `${element.localName}[tabindex='0']`,
    );
    return !servesField && !mayRove && !element.closest(`${COMPOSITES}, [aria-hidden=true]`);
  }

  const standsForHiddenField = (element) =>
    element.matches("label") &&
    element.control?.matches(":enabled:is([type=checkbox], [type=radio], [type=file])") &&
    !ae.canHoldFocus(element.control) &&
    element.getBoundingClientRect().height >= 4 &&
    !element.closest("[tabindex='0'], button") &&
    !inside(element).some(takesTab);

  // The buttons beside a control, one of which may do what it does.
  const MAX_NEIGHBOURS = 3;
  function neighboursOf(element, stops) {
    const outers = Array.from(lineage(element)).slice(1, 3);
    const within = outers
      .filter((outer) => !outer.matches("html, body, main"))
      .map((outer) =>
        stops.filter((s) => s.matches(`button, summary, ${ROLES}`) && holds(outer, s)),
      );
    const near = within.findLast((some) => some.length <= MAX_NEIGHBOURS) ?? [];
    return near.map((stop) => ({ number: ae.number(stop), markup: stop.outerHTML.slice(0, 1000) }));
  }

  // A second press undoes the first, so what came and what went count alike.
  ae.wordsTouchedSinceMark = () => {
    const { appeared, vanished } = ae.sinceMark();
    return [...appeared, ...vanished].map((part) => ae.tidy(part.textContent, 300)).filter(Boolean);
  };

  // Space would scroll the page, and what a page does on scrolling is not the control's doing.
  ae.holdSpace = (number) => {
    const element = ae.element(number);
    const hold = (event) => event.key === " " && event.preventDefault();
    if (element.matches(`a, :not(${NATIVE})`)) addEventListener("keydown", hold, { once: true });
  };

  ae.stateOf = (number) => {
    const { ariaExpanded, ariaPressed, ariaChecked } = ae.element(number);
    return [ariaExpanded, ariaPressed, ariaChecked].join();
  };

  // A name may end with the control's shortcut.
  const plainLabel = (element) =>
    (labelOf(element) || element.title || "").replace(/\s*\(.*\)$/, "");

  function describe(element, stops, behindArrows) {
    const isSame = (stop) =>
      element.href && !element.href.endsWith("#")
        ? stop.href === element.href
        : stop !== element && plainLabel(element) && plainLabel(stop) === plainLabel(element);
    const looksLikeOne =
      element.matches(`${ROLES}, ${NATIVE}, a, [onclick], [ondblclick], [onmousedown]`) ||
      hasHand(element);
    return {
      number: ae.number(element),
      takes_tab: takesTab(element),
      has_role: element.matches(`${NATIVE}, th, [role]`) || element.localName.includes("-"),
      has_twin: !takesTab(element) && [...stops, ...behindArrows].some(isSame),
      is_in_keyed_box: !takesTab(element) && ae.isInKeyedBox(element),
      invites: looksLikeOne || ae.listensFor(element, /^(dbl)?click$/),
      // A ripple on a real button, or a tracker on plain text, also answers only the pointer.
      may_be_idle: !looksLikeOne || (element.matches(NATIVE) && takesTab(element)),
      clicks: ae.listensFor(element, /^dblclick$/) ? 2 : 1,
      on_down:
        ae.listensFor(element, DOWN) &&
        !element.matches("[aria-haspopup], [aria-expanded], [role=tab], [role=slider]"),
      hides_field: standsForHiddenField(element),
      holds_answer: Boolean(element.control?.matches("[type=file], form [name], label *")),
      neighbours: takesTab(element) ? [] : neighboursOf(element, stops),
      markup: element.outerHTML.slice(0, 1000),
    };
  }

  ae.suspectControls = () => {
    const all = Array.from(walk(document));
    const stops = all.filter(takesTab);
    const behindArrows = all.filter(
      (item) =>
        item.matches(`button, ${ROLES}, ${ITEMS}`) &&
        isUsable(item) &&
        Array.from(lineage(item)).some((outer) => outer.matches(COMPOSITES)),
    );
    const found = all.filter(
      (each) =>
        isUsable(each) && (isHandMade(each) || isCrippled(each) || standsForHiddenField(each)),
    );
    return found
      .filter((each) => !found.some((other) => other !== each && holds(each, other)))
      .map((each) => describe(each, stops, behindArrows));
  };

  // Tab lists and the like with an item that Tab skips, and sliders. `stop` is where Tab enters.
  ae.arrowGroups = () =>
    Array.from(walk(document))
      .filter(
        (group) =>
          group.matches(`${COMPOSITES}, [role=slider]:not(input)`) &&
          isVisible(group) &&
          !group.matches(OUT_OF_PLAY),
      )
      .flatMap((group) => {
        const items = inside(group).filter((each) => each.matches(ITEMS) && isUsable(each));
        const skipped = group.matches("[role=slider]")
          ? group
          : items.findLast((item) => !takesTab(item) && !inside(item).some(takesTab));
        const isDriven =
          group.id &&
          document.querySelector(
            `:is([aria-controls~="${CSS.escape(group.id)}"], [aria-owns~="${CSS.escape(group.id)}"])`,
          );
        if (!skipped || isDriven) return [];
        // A group in a toolbar is entered by the toolbar's arrows.
        const outer = group.parentElement?.closest(COMPOSITES);
        const near = [group, ...inside(group), ...(outer ? inside(outer) : [])];
        const stop = [...near, group.closest("[tabindex='0']")].find(
          (each) => each && takesTab(each),
        );
        return [
          {
            number: ae.number(skipped),
            stop: stop ? ae.number(stop) : null,
            markup: skipped.outerHTML.slice(0, 1000),
          },
        ];
      });

  // Things to drag, where nothing in or near them could do the same by a click.
  ae.dragOnly = () => {
    const items = Array.from(walk(document)).filter(
      (each) => each.matches("[draggable=true]:not(a)") && isUsable(each),
    );
    const isHandled = (item) =>
      [...lineage(item), document].some((each) => ae.listensFor(each, /^drag(start|over)$/));
    const isClickable = (item) =>
      Array.from(lineage(item))
        .slice(0, 2)
        .some((each) => ae.listensFor(each, /^click$/)) || hasControl(item);
    const firsts = Map.groupBy(
      items.filter((item) => isHandled(item) && !isClickable(item)),
      (item) => item.parentElement,
    );
    return Array.from(firsts.values(), ([item]) => ({
      number: ae.number(item),
      has_buttons_near: Array.from(
        (item.closest("section, form, main") ?? document).querySelectorAll(
          "button:not([type=submit]), select, input",
        ),
      ).some(isVisible),
    }));
  };
})();
