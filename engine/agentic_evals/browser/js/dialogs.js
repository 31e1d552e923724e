// Finds what opens dialogs and disclosures, and watches what each of them reveals.
(() => {
  const { holds, isVisible, lineage, tidy, walk } = ae;

  const DIALOG = "dialog, [role=dialog], [role=alertdialog]";
  const OPENER = "button:enabled, [role=button][tabindex], a[href^='#'], input[type=button]:enabled";
  const CONTROL = "a[href], button, input, select, textarea, [tabindex='0']";
  const CLOSES = /^(close|cancel|dismiss|done|ok|no|[×✕✖x])(\s|$)/i;

  const announcesItself = (element) =>
    element.getAttributeNames().some((name) => /^(aria-(haspopup|expanded|controls)|commandfor|data-.*(toggle|target|modal|dialog))/.test(name));

  function isOpener(element) {
    if (!element.matches(OPENER) || element.tabIndex < 0 || !isVisible(element) || element.closest(DIALOG)) return false;
    if (element.matches("a")) return announcesItself(element);
    return !(element.form && element.type !== "button");
  }

  ae.openers = () =>
    Array.from(walk(document))
      .filter(isOpener)
      .sort((a, b) => announcesItself(b) - announcesItself(a))
      .map((element) => ({ number: ae.number(element), markup: element.outerHTML.slice(0, 1000) }));

  const isShown = (element) => isVisible(element) && element.getBoundingClientRect().height > 1;

  function fillsWindow(element) {
    const { width, height } = element.getBoundingClientRect();
    return width >= innerWidth * 0.9 && height >= innerHeight * 0.9 && getComputedStyle(element).position === "fixed";
  }

  const dialogs = () =>
    Array.from(walk(document)).filter(
      (element) => (element.matches(DIALOG) || (fillsWindow(element) && element.querySelector(CONTROL))) && isShown(element),
    );

  const panelOf = (opener) => opener.getRootNode().getElementById(opener.getAttribute("aria-controls")) ?? opener.nextElementSibling;
  const stateOf = (opener) => ({ panel: Boolean(panelOf(opener) && isShown(panelOf(opener))), expanded: opener.getAttribute("aria-expanded") });

  let before = null;

  ae.beforeOpening = (number) => {
    before = { dialogs: dialogs(), ...stateOf(ae.element(number)) };
  };

  ae.afterOpening = async (number, milliseconds) => {
    await ae.pause(milliseconds);
    ae.finishAnimations(ae.roots());
    const opened = dialogs().filter((each) => !before.dialogs.includes(each));
    const dialog = opened.find((each) => each.matches(DIALOG)) ?? opened[0];
    const now = stateOf(ae.element(number));
    return {
      dialog: dialog ? ae.number(dialog) : null,
      has_role: Boolean(dialog?.matches(DIALOG)),
      is_modal: Boolean(dialog && (dialog.matches(":modal, [aria-modal=true]") || Array.from(lineage(dialog)).some(fillsWindow))),
      stops: dialog ? dialog.querySelectorAll(CONTROL).length : 0,
      panel_toggled: now.panel !== before.panel,
      state_toggled: now.expanded !== before.expanded,
    };
  };

  // "inside" a dialog, "outside" it on a control of the page, or "nowhere".
  ae.focusFrom = async (number, milliseconds) => {
    await ae.pause(milliseconds);
    const element = ae.active();
    if (!element || element.parentElement === document.documentElement) return "nowhere";
    return holds(ae.element(number), element) ? "inside" : "outside";
  };

  ae.isOpen = async (number, milliseconds) => {
    await ae.pause(milliseconds);
    ae.finishAnimations(ae.roots());
    return isShown(ae.element(number));
  };

  ae.focusCloser = (number) => {
    const buttons = Array.from(ae.element(number).querySelectorAll("button, [role=button], a[href^='#']"));
    const closer = buttons.find((each) => isVisible(each) && CLOSES.test(each.getAttribute("aria-label") ?? tidy(each.textContent, 40)));
    closer?.focus();
    return Boolean(closer) && ae.active() === closer;
  };
})();
