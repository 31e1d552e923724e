// Keeps the page where it is while it is pressed and clicked, and notes what it tried to do.
(() => {
  let departures = [];
  let changes = 0;
  let destinations = [];
  // Which of a script's changes of address go ahead: none, those of the "query", or "any".
  let allowed = "";
  ae.allowRouting = (which) => void (allowed = which);

  addEventListener("agentic-evals:refused", (event) => departures.push(event.detail));
  navigation.addEventListener("navigate", (event) => {
    if (!event.destination.url.endsWith("#")) changes += 1;
    const { sameDocument, url } = event.destination;
    const { pathname } = new URL(url);
    const isAllowed = allowed === "any" || (allowed === "query" && pathname === location.pathname);
    if (!event.formData && !event.downloadRequest) destinations.push(url);
    if (event.hashChange || (sameDocument && (isAllowed || event.navigationType === "replace")))
      return;
    departures.push(`goes to ${pathname}`);
    if (event.cancelable) event.preventDefault();
  });

  // Libraries mark focus and hover with these, whether or not the control then does anything.
  const isCosmetic = ({ attributeName }) =>
    /^data-(focus|hover|pressed|whatinput|whatintent)/.test(attributeName ?? "");
  const observer = new MutationObserver(
    (records) => (changes += records.filter((record) => !isCosmetic(record)).length),
  );
  for (const root of ae.roots())
    observer.observe(root, {
      attributes: true,
      characterData: true,
      childList: true,
      subtree: true,
    });
  for (const type of ["change", "submit", "invalid", "toggle", "play", "copy"])
    addEventListener(type, () => (changes += 1), true);

  ae.restyle("* { scroll-behavior: auto !important; caret-color: transparent !important }");

  // A new tab would be a load like any other, but not one that the review asked for.
  addEventListener("click", (event) => {
    if (
      event.defaultPrevented ||
      !event
        .composedPath()
        .some((each) => each instanceof Element && each.matches("a[href][target=_blank]"))
    )
      return;
    departures.push("opens a window");
    event.preventDefault();
  });

  ae.active = () => {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return element === document.body || element === document.documentElement
      ? null
      : /** @type {PageElement} */ (element);
  };

  ae.changesEver = 0;
  ae.takeEffects = async (milliseconds = 0, endsEarly = false) => {
    await (endsEarly ? ae.calm : ae.pause)(milliseconds);
    ae.changesEver += changes;
    const effects = { departures, changes, destinations };
    departures = [];
    destinations = [];
    changes = 0;
    return effects;
  };

  // A dev server's own socket is not among those that are open for the app.
  const unsent = new Set();
  addEventListener("agentic-evals:unsent", (event) => unsent.add(event.detail));
  ae.takeUnsent = () => {
    const sockets = unsent.size ? ae.whatIsOpen().open.filter((each) => unsent.has(each.url)) : [];
    unsent.clear();
    return sockets.map((each) => new URL(each.url).pathname);
  };

  // The kinds of element that show, which other data would leave as they are.
  ae.shape = () =>
    Array.from(
      new Set(
        Array.from(ae.walk(document.body ?? document))
          .filter(ae.isVisible)
          .map((each) => `${each.localName} ${ae.read(each, "classList")[0] ?? ""}`),
      ),
    );

  ae.hasFocus = (number) => ae.active() === ae.element(number);

  ae.focus = (number) => {
    ae.element(number).focus({ focusVisible: true });
    return ae.hasFocus(number);
  };

  ae.blur = () => ae.active()?.blur();
})();
