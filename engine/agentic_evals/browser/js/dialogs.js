// Notices a dialog that opens, and follows the focus in and out of it.
(() => {
  const { fillsWindow, holds, isShown, isVisible, lineage, walk } = ae;

  const DIALOG = "dialog, [role=dialog], [role=alertdialog]";
  const CONTROL = "a[href], button, input, select, textarea, [tabindex='0']";

  // Some libraries put a menu in a layer that fills the window, to catch a click beside it.
  const MENU = "[role=menu], [role=listbox]";
  const isMenu = (layer) => {
    const menu = layer.querySelector(MENU);
    return Boolean(menu) && menu.textContent.trim() === layer.textContent.trim();
  };

  const dialogs = () =>
    Array.from(walk(document)).filter(
      (element) =>
        (element.matches(DIALOG) ||
          (fillsWindow(element) &&
            !isMenu(element) &&
            (element.querySelector(CONTROL) || element.querySelector("h1, h2, h3")))) &&
        isShown(element),
    );

  let before = [];
  ae.noteDialogs = () => void (before = dialogs());

  ae.openedDialog = () => {
    const opened = dialogs().filter((each) => !before.includes(each));
    return opened.find((each) => each.matches(DIALOG)) ?? opened[0];
  };

  ae.newDialog = () => {
    const dialog = ae.openedDialog();
    return (
      dialog && {
        number: ae.number(dialog),
        has_role: dialog.matches(DIALOG),
        is_modal:
          dialog.matches(":modal, [aria-modal=true]") ||
          Array.from(lineage(dialog)).some(fillsWindow),
        stops: dialog.querySelectorAll(CONTROL).length,
        is_navigation: dialog.matches("nav, :has(nav)"),
      }
    );
  };

  // "inside" a dialog, "outside" it on a control of the page, or "nowhere".
  ae.focusFrom = async (number, milliseconds) => {
    await ae.pause(milliseconds);
    const element = ae.active();
    if (!element || element.parentElement === document.documentElement) return "nowhere";
    return holds(ae.element(number), element) ? "inside" : "outside";
  };

  ae.isOpen = (number) => {
    const element = ae.element(number);
    return isShown(element) && ae.shownNow().has(element);
  };

  ae.focusCloser = (number) => {
    const buttons = Array.from(
      ae.element(number).querySelectorAll("button, [role=button], a[href^='#']"),
    );
    const shown = buttons.filter(isVisible);
    const isCross = (each) => !ae.labelOf(each) && /close|[-_]x\b|times/i.test(each.outerHTML);
    const closer =
      shown.find((each) => ae.phrases.closes_dialog.test(ae.labelOf(each))) ?? shown.find(isCross);
    closer?.focus();
    return Boolean(closer) && ae.active() === closer;
  };

  ae.hasNoStop = (number) =>
    !Array.from(walk(ae.element(number))).some(
      (each) => each.matches(`${CONTROL}, iframe`) && each.tabIndex >= 0 && isVisible(each),
    );

  // So that the rest of the page can be tried, after a dialog that no key closes.
  ae.forceShut = (number) => {
    const dialog = ae.element(number);
    dialog.close?.();
    (Array.from(lineage(dialog)).findLast(fillsWindow) ?? dialog).style.setProperty(
      "display",
      "none",
      "important",
    );
  };
})();
