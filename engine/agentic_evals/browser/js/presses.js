// Finds buttons, tabs and switches, and tells what pressing one did.
(() => {
  const { holds, isVisible, labelOf, textOf, walk } = ae;

  const PRESSABLE =
    "button:enabled, summary, [role=button][tabindex], [role=tab], [role=switch], [role=checkbox], a[href^='#'], input[type=button]:enabled";
  const STATES = ["aria-expanded", "aria-pressed", "aria-checked", "aria-selected", "aria-current"];

  const announcesItself = (element) =>
    element
      .getAttributeNames()
      .some((name) =>
        /^(aria-(haspopup|expanded|controls)|commandfor|popovertarget|data-.*(toggle|target|modal|dialog))/.test(
          name,
        ),
      );

  function isPressable(element) {
    if (
      !element.matches(PRESSABLE) ||
      !isVisible(element) ||
      element.closest("dialog, [role$=dialog], [aria-disabled=true]")
    )
      return false;
    if (element.matches("[role=tab]")) return !element.matches("[aria-selected=true]");
    if (element.tabIndex < 0 || element.matches("[type=checkbox]")) return false;
    if (element.matches("a")) return announcesItself(element) || ae.listensFor(element, /^click$/);
    return !(element.form && element.type !== "button");
  }

  ae.pressables = () =>
    Array.from(walk(document))
      .filter(isPressable)
      .sort((a, b) => announcesItself(b) - announcesItself(a))
      .map((element) => ({
        number: ae.number(element),
        name: labelOf(element),
        key: element.matches("[role=switch], [role=checkbox]") ? "Space" : "Enter",
        markup: element.outerHTML.slice(0, 1000),
      }));

  // What a screen reader is told of it, and what can be seen of it.
  const told = (element) => [
    ...STATES.map((name) => element.getAttribute(name)),
    element.parentElement?.getAttribute("aria-expanded"),
    element.closest("th")?.ariaSort,
    element.disabled,
  ];
  const looks = (element) =>
    [element, ...element.children]
      .flatMap((each) => [null, "::before", "::after"].map((part) => getComputedStyle(each, part)))
      .map((style) =>
        [
          style.color,
          style.backgroundColor,
          style.borderBottomColor,
          style.fontWeight,
          style.fill,
          style.content,
          style.transform,
          style.left,
          style.marginLeft,
        ].join(),
      )
      .join();
  const called = (element) => [labelOf(element), textOf(element), element.title].join();

  function hasOnlySkippedItems(panel) {
    const inside = [panel, ...walk(panel)];
    const isItem = (each) =>
      each.matches("[role^=menuitem], [role=option]") ||
      (ae.listensFor(each, /^click$/) && getComputedStyle(each).cursor === "pointer");
    return (
      inside.some(isItem) &&
      !inside.some((each) => each.tabIndex >= 0 && each.matches(ae.CONTROL)) &&
      !inside.includes(ae.active())
    );
  }

  let before = null;
  ae.beforePressing = async (number) => {
    await ae.settled(0);
    const element = ae.element(number);
    before = { told: told(element).join(), looks: looks(element), called: called(element) };
    ae.mark();
  };

  ae.afterPressing = async (number, milliseconds) => {
    await ae.settled(milliseconds);
    const element = ae.element(number);
    const { appeared, vanished, reworded, isAnnounced } = ae.sinceMark();
    const others = (elements) => elements.filter((each) => !holds(element, each)).slice(0, 10);
    return {
      appeared: others(appeared).map((each) => ae.number(each)),
      vanished: others(vanished).length,
      reworded: others(reworded).map((each) => ae.number(each)),
      floats: others(appeared).some((each) =>
        /absolute|fixed/.test(getComputedStyle(each).position),
      ),
      has_skipped_items: others(appeared).some(hasOnlySkippedItems),
      is_announced: isAnnounced,
      focus_moved: ae.hasFocusMovedSinceMark() && Boolean(ae.active()),
      is_gone: !element.isConnected || !isVisible(element),
      state_changed:
        told(element).join() !== before.told ||
        element.matches("summary, [popovertarget], [commandfor]"),
      looks_changed: looks(element) !== before.looks,
      name_changed: called(element) !== before.called,
    };
  };
})();
