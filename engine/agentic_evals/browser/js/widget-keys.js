// Finds the widgets that the arrow keys work, and reads where they are and what they say.
(() => {
  const { hasHand, holds, isShown, lineage, listensFor, takesTab, walk } = ae;

  const withRole = (...roles) => roles.map((role) => `[role=${role}]`).join();
  const COMPOSITE = withRole(
    "tablist",
    "radiogroup",
    "listbox",
    "tree",
    "treegrid",
    "grid",
    "menubar",
    "menu",
    "toolbar",
  );
  const LIST_ITEM = "[role=option], [role^=menuitem]";
  const NATIVE = "a[href], button, input, select, textarea, summary, video, audio, iframe";
  const TEXT_FIELD = "input:is(:not([type]), [type=text], [type=search])";
  const NO_ROLE = ":is(:not([role]), [role=none], [role=presentation])";
  const OUT_OF_PLAY = ":disabled, [aria-disabled=true], [aria-readonly=true], [aria-hidden=true] *";
  const STATES = ["selected", "checked", "pressed", "expanded", "current", "valuenow", "valuetext"];
  const LARGEST_THUMB = 60;
  const MAX_PARTS = 400;

  const inside = (element) => [element, ...walk(element)];
  const hasRole = (element) => element.matches(NATIVE) || !element.matches(NO_ROLE);

  // The nearest box around it in which Tab skips others of its kind.
  const rovingGroupOf = (element) =>
    Array.from(lineage(element))
      .slice(0, 4)
      .find((outer) =>
        Array.from(outer.querySelectorAll(element.matches(NATIVE) ? element.localName : "*")).some(
          (other) =>
            other !== element &&
            other.matches("[tabindex='-1']") &&
            !other.closest(COMPOSITE) &&
            isShown(other),
        ),
      );

  // The pattern that a tab stop has or acts like, and the box that holds the widget.
  function patternOf(stop) {
    if (stop.matches(TEXT_FIELD)) {
      const suggests = stop.matches("[role=combobox], [aria-autocomplete], [autocomplete=off]");
      return suggests && !stop.matches("[list]") ? ["combobox", stop] : null;
    }
    if (stop.matches("[role=slider], [role=spinbutton]:not(input), [type=range][aria-valuenow]"))
      return ["slider", stop];
    if (stop.matches("input, select, textarea, [contenteditable]")) return null;
    if (stop.matches("[role=combobox]"))
      return stop.querySelector("input") ? null : ["combobox", stop];
    const composite = stop.closest(COMPOSITE);
    if (composite) return [composite.getAttribute("role"), composite];
    if (!stop.matches(`button${NO_ROLE}, a[href][tabindex], [tabindex]${NO_ROLE}`)) return null;
    const group = stop.matches("[tabindex]") && rovingGroupOf(stop);
    if (group && !group.matches("html, body, main")) return ["items", group];
    const { width, height } = stop.getBoundingClientRect();
    return !hasRole(stop) && Math.max(width, height) <= LARGEST_THUMB ? ["thumb", stop] : null;
  }

  ae.keyedWidgets = () => {
    const rows = new Map();
    for (const stop of walk(document)) {
      const [pattern, box] =
        (takesTab(stop) && !stop.matches(OUT_OF_PLAY) && patternOf(stop)) || [];
      if (pattern && !rows.has(box) && ae.isRendered(box) && box.getClientRects().length)
        rows.set(box, { stop: ae.number(stop), box: ae.number(box), pattern });
    }
    return Array.from(rows.values());
  };

  let parts = [];
  const watch = (box) => void (parts = inside(box).slice(0, MAX_PARTS));

  // A widget may pass the focus on to one of its items.
  ae.enterWidget = async (stop, box) => {
    await ae.goTo(stop);
    await ae.settled(0);
    watch(ae.element(box));
    return Boolean(ae.active()) && holds(ae.element(box), ae.active());
  };

  const looks = () =>
    parts
      .flatMap((part) =>
        [null, "::before", "::after"].map((pseudo) => getComputedStyle(part, pseudo)),
      )
      .map((style) =>
        [
          "display",
          "color",
          "background-color",
          "border-top-color",
          "border-top-width",
          "border-bottom-color",
          "font-weight",
          "content",
        ]
          .map((name) => style.getPropertyValue(name))
          .join(),
      )
      .join() +
    parts[0].querySelectorAll("svg, img").length +
    parts[0].textContent.replace(/[\p{L}\p{N}\s]/gu, "");

  // Where a screen reader is: on what has the focus, or on the descendant that it names.
  function cursor() {
    const active = ae.active();
    const id = active?.getAttribute("aria-activedescendant");
    return (id && active.getRootNode().getElementById(id)) || active;
  }

  ae.widgetNow = () => {
    const at = cursor();
    const [box, around] = [parts[0], parts[0].parentElement?.parentElement ?? parts[0]].map(
      (element) => element.getBoundingClientRect(),
    );
    const statesOf = (part) => [
      ...STATES.map((name) => part.getAttribute(`aria-${name}`)),
      part.checked,
    ];
    return {
      cursor: at ? ae.number(at) : null,
      has_role: Boolean(at && hasRole(at)),
      markup: at?.outerHTML.slice(0, 1000) ?? "",
      states: parts.map(statesOf).join(),
      looks: looks(),
      place: [box.x - around.x, box.y - around.y].map(Math.round).join(),
    };
  };

  // What is chosen shows without the focus too, unlike a ring or a highlight.
  ae.looksWithoutFocus = async () => {
    const active = ae.active();
    ae.blur();
    await ae.painted();
    ae.finishAnimations(ae.roots());
    const seen = looks();
    active?.focus({ preventScroll: true });
    await ae.painted();
    return seen;
  };

  // Whether content beyond the widget has come or gone since the mark, and whether that was spoken.
  ae.besideWidget = () => {
    const { appeared, vanished, isAnnounced } = ae.sinceMark();
    const isBeside = (element) => !holds(parts[0], element) && !element.closest("[role=tooltip]");
    return { swaps: appeared.some(isBeside) && vanished.some(isBeside), is_announced: isAnnounced };
  };

  // The last of its items, and whether Tab reaches that. Null unless it has two or more.
  ae.lastItem = () => {
    const items = parts.filter(
      (part) =>
        part.matches(`${LIST_ITEM}, ${withRole("tab", "radio", "treeitem", "gridcell")}, button`) &&
        (parts[0].matches(COMPOSITE) || !part.closest(COMPOSITE)) &&
        isShown(part) &&
        !part.matches(OUT_OF_PLAY),
    );
    if (items.length < 2 || parts.some((part) => part.matches("input[type=radio]"))) return null;
    const last = items.at(-1);
    return {
      number: ae.number(last),
      takes_tab: inside(last).some(takesTab),
      markup: last.outerHTML.slice(0, 1000),
    };
  };

  function itemsIn(panel) {
    const shown = inside(panel).filter((part) => isShown(part) && !part.matches(OUT_OF_PLAY));
    const declared = shown.filter((part) => part.matches(LIST_ITEM));
    const isHandMade = (part) =>
      !part.closest(`${NATIVE}, [role=button], label`) &&
      (listensFor(part, /^(click|mousedown|pointerdown)$/) ||
        part.matches("[tabindex]") ||
        (part.matches("[data-value], li") && hasHand(part)));
    const siblings = Map.groupBy(shown.filter(isHandMade), (part) => part.parentElement);
    const [longest = []] = Array.from(siblings.values()).sort((a, b) => b.length - a.length);
    return declared.length ? declared : longest;
  }

  // Watches the list of choices that has opened since the mark, if the arrows should now work it.
  ae.watchOpenedList = () => {
    const active = ae.active();
    for (const panel of ae.sinceMark().appeared) {
      const items = itemsIn(panel);
      // A lone item leaves the arrows nothing to do, once the focus is on it or points to it.
      const isReached = active === items[0] || active?.matches("[aria-activedescendant]");
      if (items.length < 2 && (isReached || !items[0]?.matches(LIST_ITEM))) continue;
      const list = Array.from(lineage(items[0])).find((outer) => holds(outer, items.at(-1)));
      const hasStop = inside(panel).some(takesTab);
      const isDriven = active?.matches(`[role=combobox], [aria-activedescendant]`);
      if (hasStop && !isDriven && !(active && holds(list, active))) continue;
      watch(list);
      return {
        needs_arrows:
          (items[0].matches(LIST_ITEM) || (hasHand(items[0]) && listensFor(items[0], /^click$/))) &&
          !items.every((item) => inside(item).some(takesTab)),
        has_roles: items[0].matches(LIST_ITEM),
      };
    }
    return null;
  };

  ae.isEmptyField = (number) => ae.element(number).value === "" && !ae.element(number).readOnly;
  ae.saysCollapsed = (number) =>
    ae.element(number).closest("[aria-expanded]")?.ariaExpanded === "false";
})();
