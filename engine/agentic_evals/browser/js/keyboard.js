// Follows the focus while Tab is pressed from outside.
(() => {
  const { lineage, holds, boxOf } = ae;

  // Elements with stops of their own inside, which all look like one from here.
  const OPAQUE =
    "iframe, frame, object, embed, video, audio, input:is([type*=date], [type=time], [type=month], [type=week])";
  const HAS_CARET =
    "textarea, [contenteditable]:not([contenteditable=false]), input:not([type=button], [type=submit], [type=reset], [type=image], [type=checkbox], [type=radio], [type=range], [type=color], [type=file])";

  // The browser's own ends of the tab order cannot be seen, so the page is given two that can.
  function gate(tabIndex) {
    const element = Object.assign(document.createElement("span"), { tabIndex });
    element.dataset.agenticEvals = "gate";
    element.style.cssText = "position: fixed; top: 0; left: 0; outline: none";
    return element;
  }
  const start = gate(1);
  const end = gate(0);

  let received = null;
  // Who had the focus lately. A handler may pass it on at once, or a moment later.
  const MAX_RECENT = 4;
  let recent = [];
  const muffled = new Set();
  for (const type of ["focus", "focusin"])
    addEventListener(
      type,
      (event) => {
        received = event.composedPath()[0];
        if (type === "focus") recent = [...recent, received].slice(-MAX_RECENT);
        if (muffled.has(received)) event.stopImmediatePropagation();
      },
      true,
    );

  ae.recentlyFocused = () =>
    recent
      .filter((one) => one instanceof Element && one !== start && one !== end)
      .map((one) => ae.number(one));

  ae.isPresent = (number) => Boolean(ae.element(number)?.isConnected);

  // The page no longer learns that these have the focus.
  ae.muffle = (numbers) => numbers.forEach((number) => muffled.add(ae.element(number)));

  document.documentElement.prepend(start);
  document.documentElement.append(end);

  ae.standAt = (side) => {
    const element = side === "start" ? start : end;
    received = null;
    element.focus({ preventScroll: true });
    return ae.active() === element;
  };

  const isOpaque = (style) => style.opacity === "1" && ae.alphaOf(style.backgroundColor) === 1;

  // The fixed or sticky element that hides all of an element, if one does.
  function coverOf(element, sight) {
    let cover = null;
    for (const across of [0, 0.25, 0.5, 0.75, 1]) {
      for (const down of [0, 0.5, 1]) {
        const x = sight.left + 1 + (sight.right - sight.left - 2) * across;
        const y = sight.top + 1 + (sight.bottom - sight.top - 2) * down;
        const onTop = element.getRootNode().elementFromPoint(x, y);
        if (!onTop || holds(element, onTop)) return null;
        const layers = Array.from(lineage(onTop)).filter((layer) => !holds(layer, element));
        cover = layers.find((layer) => /fixed|sticky/.test(getComputedStyle(layer).position));
        if (!cover || !layers.some((layer) => isOpaque(getComputedStyle(layer)))) return null;
      }
    }
    return cover;
  }

  function lookOf(element, style, sight) {
    const names = [element, element.parentElement].map(
      (each) => `${each?.localName} ${each?.getAttribute("class")}`,
    );
    return [
      names,
      element.getAttribute("id"),
      Boolean(sight),
      style.outline,
      style.boxShadow,
      style.color,
      style.backgroundColor,
    ].join();
  }

  ae.stop = async (milliseconds) => {
    await ae.pause(milliseconds);
    const [element, wasGiven] = [ae.active(), received];
    received = null;
    if (element === start || element === end) return { at: element === start ? "start" : "end" };
    const { departures } = await ae.takeEffects();
    if (!element) {
      const dropped =
        wasGiven instanceof Element &&
        wasGiven.isConnected &&
        wasGiven !== start &&
        wasGiven !== end;
      return dropped
        ? { at: "dropped", number: ae.number(wasGiven), departures }
        : { at: "nowhere" };
    }
    ae.finishAnimations([document, element.getRootNode()]);
    const [style, sight] = [getComputedStyle(element), ae.partInSight(element)];
    const cover = sight && coverOf(element, sight);
    return {
      at: "element",
      number: ae.number(element),
      departures,
      box: boxOf(element.getBoundingClientRect()),
      in_sight: Boolean(sight),
      has_new_backdrop: ae.isNewlyCovered(),
      cover: cover ? ae.number(cover) : null,
      opaque: element.matches(OPAQUE) || (element.localName.includes("-") && element.tabIndex < 0),
      has_caret: element.matches(HAS_CARET),
      browser_ring: style.outlineStyle === "auto" && ae.alphaOf(style.outlineColor) > 0,
      in_dialog: Array.from(lineage(element)).some((outer) =>
        outer.matches("dialog, [role$=dialog], [aria-modal=true]"),
      ),
      look: lookOf(element, style, sight),
    };
  };

  // Near enough to the browser's own order to tell what lies ahead.
  function tabOrder() {
    const inner = Array.from(ae.walk(document)).filter(
      (each) => each !== start && each !== end && ae.takesTab(each),
    );
    return [start, ...inner.sort((a, b) => (a.tabIndex || 1e9) - (b.tabIndex || 1e9)), end];
  }

  async function put(element, milliseconds) {
    element.focus({ focusVisible: true });
    const now = await ae.stop(milliseconds);
    return ae.active() === element ? { ...now, was_put: true } : { at: "nowhere" };
  }

  // To the first stop after all of some, which Tab does not leave.
  const REFOCUS_MS = 60;
  ae.standPast = (numbers) => {
    const [order, walked] = [tabOrder(), new Set(numbers.map(ae.element))];
    return put(order[order.findLastIndex((each) => walked.has(each)) + 1] ?? end, REFOCUS_MS);
  };

  const HEEDED = [/^key/, /^(focus|blur)/, /^(click|mouse|pointer)/];
  const namesOf = (each) => [
    each?.localName,
    ...["class", "role", "type", "tabindex"].map((name) => each?.getAttribute(name)),
  ];
  const kindOf = (each) =>
    [
      namesOf(each),
      namesOf(each.parentElement),
      Array.from(lineage(each)).flatMap((outer) =>
        HEEDED.flatMap((types, n) =>
          ae.listensFor(outer, types) ? [`${outer.localName}${n}`] : [],
        ),
      ),
    ].join();

  let order, places, met;
  ae.meet = (numbers) => {
    order = tabOrder();
    places = new Map(order.map((each, place) => [each, place]));
    met = new Set(numbers.map(ae.element).map(kindOf));
  };

  ae.skipAlike = (backwards) => {
    const [here, step] = [ae.active(), backwards ? -1 : 1];
    if (!places.has(here)) return null;
    if (!met.has(kindOf(here))) return met.add(kindOf(here)) && null;
    // It lands on the last of the known kinds, so that a real key leads on to what is new.
    let place = places.get(here);
    while (order[place + 2 * step] && met.has(kindOf(order[place + step]))) place += step;
    return place === places.get(here) ? null : put(order[place], 0);
  };

  // It differs whenever the window might look different, but for the focus.
  ae.scene = (number) => {
    const panes = Array.from(lineage(ae.element(number))).filter(
      (each) => each.scrollTop || each.scrollLeft,
    );
    return [
      ae.changesEver,
      scrollX,
      scrollY,
      ...panes.flatMap((pane) => [pane.scrollTop, pane.scrollLeft]),
    ].join();
  };

  ae.sceneNow = async (number) => {
    ae.finishAnimations([document, ae.element(number).getRootNode()]);
    await ae.takeEffects();
    return ae.scene(number);
  };

  ae.leave = async () => {
    ae.blur();
    await ae.painted();
    ae.finishAnimations(ae.roots());
  };

  // Where a link leads within this page, and whether that lies beyond another element.
  ae.skipTarget = (link, next) => {
    const name = decodeURIComponent(ae.element(link).hash.slice(1));
    const target = document.getElementById(name) ?? document.getElementsByName(name)[0];
    if (!target || !(ae.isVisible(target) || getComputedStyle(target).display === "contents"))
      return "missing";
    const isBeyond =
      ae.element(next).compareDocumentPosition(target) === Node.DOCUMENT_POSITION_FOLLOWING;
    return isBeyond ? "beyond" : "here";
  };

  ae.explainsKeys = () => ae.phrases.way_out_by_key.test(document.body.innerText);
})();
