// Tells what a person would see come, go or change between two moments.
(() => {
  const { shownNow, tidy, walk, CONTROL } = ae;

  const LIVE = "[aria-live]:not([aria-live=off]), [role=status], [role=alert], [role=log], output";
  const PICTURE = "img, video, canvas";

  const textOf = (element) => tidy(element.innerText ?? element.textContent, 300);

  const hasContent = (element) =>
    Boolean(
      textOf(element) ||
      element.matches(`${CONTROL}, ${PICTURE}`) ||
      element.querySelector(`${CONTROL}, ${PICTURE}`),
    );

  const outermost = (elements) => {
    const all = new Set(elements);
    return elements.filter(
      (element) =>
        !Array.from(ae.lineage(element))
          .slice(1)
          .some((outer) => all.has(outer)),
    );
  };

  const liveTexts = () =>
    new Map(
      Array.from(walk(document))
        .filter((each) => each.matches(LIVE) && ae.isRendered(each))
        .map((each) => [each, each.textContent.trim()]),
    );

  ae.moment = () => ({ shown: shownNow(), live: liveTexts() });

  ae.since = (before) => {
    const now = ae.moment();
    const only = (ours, theirs) =>
      outermost(Array.from(ours.shown.keys()).filter((each) => !theirs.shown.has(each))).filter(
        hasContent,
      );
    return {
      appeared: only(now, before),
      vanished: only(before, now),
      reworded: Array.from(now.shown.keys()).filter(
        (each) =>
          before.shown.has(each) &&
          now.shown.get(each) &&
          now.shown.get(each) !== before.shown.get(each),
      ),
      isAnnounced: Array.from(now.live).some(
        ([region, text]) => text && text !== before.live.get(region),
      ),
    };
  };

  ae.settled = async (milliseconds) => {
    await ae.pause(milliseconds);
    ae.finishAnimations(ae.roots());
  };

  let marked = null;
  ae.mark = () => void (marked = { ...ae.moment(), focus: ae.active() });
  ae.sinceMark = () => ae.since(marked);
  ae.isRewordedSinceMark = () => {
    const { appeared, vanished, reworded } = ae.sinceMark();
    // A press puts away the tooltip that pointing brought, whatever else it does.
    const isTooltip = (each) => each.matches("[role=tooltip], :has([role=tooltip])");
    const gone = vanished.filter((each) => !isTooltip(each));
    return [...appeared, ...gone, ...reworded].some(textOf);
  };
  ae.saysMoreSinceMark = () => {
    const { appeared, reworded } = ae.sinceMark();
    const isNews = (each) => /\p{L}{2}/u.test(textOf(each)) && !ae.showsLoading(each);
    return [...appeared, ...reworded].some(isNews);
  };
  ae.hasFocusMovedSinceMark = () => ae.active() !== marked.focus;

  // Whether any of some elements still shows what it showed.
  ae.stillShows = (numbers) => {
    const shown = shownNow();
    return numbers.map(ae.element).some((each) => shown.has(each) && hasContent(each));
  };

  // By which a state is known when it is met again: what shows, and what is chosen, but no data.
  const CHOSEN = "[aria-selected=true], [aria-pressed=true], :checked";
  ae.likeness = () => {
    const kinds = new Set();
    for (const [element, text] of shownNow()) {
      const isControl = element.matches(CONTROL);
      if (!(text || isControl) || element.closest("[role=tooltip]")) continue;
      const label = isControl && element.childElementCount < 4 ? element.textContent : "";
      const isFilled = element.matches(ae.FIELD) && element.value !== "";
      const firstClass = ae.read(element, "classList")[0];
      const words = tidy(label, 30).replace(/\d+/g, "");
      const isShut = isControl && element.matches("[inert] *, [aria-hidden=true] *");
      const flags = [element.matches(CHOSEN), isFilled, isShut];
      kinds.add([element.localName, firstClass, words, flags].join());
    }
    const { color, backgroundColor } = getComputedStyle(document.body ?? document.documentElement);
    const root = document.documentElement;
    const theme = [
      [color, backgroundColor, root.classList.contains("dark"), root.dataset.theme].join(),
      // An accent colour may come from a stylesheet that is swapped, or from variables on the root.
      ...Array.from(document.querySelectorAll("link[rel=stylesheet][id]"), (link) => link.href),
      ...Array.from(root.style)
        .filter((name) => /^--.*(colou?r|primary|accent)/.test(name))
        .map((name) => root.style.getPropertyValue(name)),
    ];
    return [...theme, ...Array.from(kinds).sort()].join("\n");
  };

  ae.scrollToTop = () => scrollTo({ top: 0, behavior: "instant" });

  ae.numberWithin = (numbers) =>
    numbers
      .map(ae.element)
      .forEach((part) => Array.from(walk(part), (element) => ae.number(element)));

  ae.boxNow = (number) => ae.boxOf(ae.element(number).getBoundingClientRect());

  // Focus that scrolls may set something off, which must not pass for the answer to a key.
  const SCROLLING_MS = 400;
  ae.goTo = async (number) => {
    const before = ae.boxNow(number).join();
    if (!ae.focus(number)) return false;
    if (ae.boxNow(number).join() !== before) await ae.calm(SCROLLING_MS);
    return true;
  };

  // A point at which a pointer would really hit the element.
  ae.pointOn = (element) => {
    const box = element.getClientRects()[0];
    const point = box && [box.x + box.width / 2, box.y + box.height / 2];
    const hit = point && element.getRootNode().elementFromPoint(point[0], point[1]);
    return hit && ae.holds(element, hit) ? point : null;
  };

  ae.aimAt = (number) => {
    const element = ae.element(number);
    if (!element.isConnected) return null;
    if (window !== top || !ae.pointOn(element))
      element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    return ae.pointOn(element);
  };

  Object.assign(ae, { outermost, textOf });
})();
