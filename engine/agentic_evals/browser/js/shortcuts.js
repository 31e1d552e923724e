// Tells whether the page may have shortcuts, and what a key did besides changing the DOM.
(() => {
  ae.mayHaveShortcuts = () =>
    [window, document, document.documentElement, document.body].some((each) =>
      ae.listensFor(each, /^key(down|press|up)$/),
    ) && !ae.hasControlNamed(ae.phrases.sets_shortcuts);

  let top = 0;
  ae.leaveControls = () => {
    ae.blur();
    top = scrollY;
  };

  ae.whatKeyDid = () =>
    ae.active() ? "moves the focus" : scrollY !== top ? "scrolls the page" : null;
})();
