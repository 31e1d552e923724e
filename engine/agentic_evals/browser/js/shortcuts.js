// Tells whether the page may have shortcuts, and what a key did besides changing the DOM.
(() => {
  const SETTING = "input, select, [role=switch], [role=checkbox], [aria-pressed]";

  ae.listensForKeys = () =>
    [window, document, document.documentElement, document.body].some((target) =>
      ae.listensFor(target, /^key(down|press|up)$/),
    );

  // A link or a button about shortcuts may lead to a setting, or only to a list of them.
  ae.shortcutControls = () => {
    const named = Array.from(ae.walk(document)).filter(
      (element) =>
        element.matches(`${ae.CONTROL}, ${SETTING}`) &&
        ae.isRendered(element) &&
        ae.phrases.names_shortcuts.test(ae.labelOf(element)),
    );
    const isSetting = (control) =>
      control.matches(SETTING) || ae.phrases.changes_setting.test(ae.labelOf(control));
    return { has_setting: named.some(isSetting), has_mention: named.length > 0 };
  };

  let top = 0;
  ae.leaveControls = () => {
    ae.blur();
    top = scrollY;
  };

  ae.whatKeyDid = () =>
    ae.active() ? "moves the focus" : scrollY !== top ? "scrolls the page" : null;
})();
