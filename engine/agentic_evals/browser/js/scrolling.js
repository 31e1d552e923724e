// Scrolls through the page and its panes, and keeps in sight what shows only while it is scrolled to.
(() => {
  const { frames, isInWindow, isVisible, lineage, ownText, painted, read, walk } = ae;

  // Libraries that reveal things listen to scrolling at most this seldom.
  const REVEAL_MS = 150;
  const TRIES_OF_A_KIND = 2;
  const COARSE_STEPS = 20;
  const FINE_STEPS = 400;

  const kindOf = (element) => `${element.localName} ${read(element, "classList")[0] ?? ""}`;
  const isPinned = (element) =>
    Array.from(lineage(element))
      .slice(0, -1)
      .some(
        (each) =>
          /fixed|sticky/.test(getComputedStyle(each).position) &&
          each.offsetHeight < innerHeight * 0.9,
      );

  // To the end of one frame, in which intersection observers look. They report later.
  const seen = () => frames(1).then(() => ae.pause(0));

  const isPane = (element) => ae.scrolls(element, "Y");

  // What has its place in the page's flow, but is faded out.
  const isFaded = (element) =>
    !isVisible(element) &&
    ae.isRendered(element) &&
    element.parentElement &&
    isVisible(element.parentElement);

  class Journey {
    constructor(mostGrowth) {
      const elements = Array.from(walk(document));
      this.mostGrowth = mostGrowth;
      this.panes = new Set([
        document.scrollingElement ?? document.documentElement,
        ...elements.filter(isPane),
      ]);
      this.faded = new Set(elements.filter((each) => isFaded(each) && !isInWindow(each)));
      this.tries = new Map();
      this.revealed = [];
      this.passing = new Map();
      this.reachedEnd = true;
    }

    async run() {
      const added = new MutationObserver((records) =>
        records.forEach((record) => record.addedNodes.forEach((node) => this.note(node))),
      );
      added.observe(document, { childList: true, subtree: true });
      for (const pane of this.panes) await this.through(pane);
      added.disconnect();
    }

    note(node) {
      if (
        node instanceof HTMLElement &&
        node.innerText.trim() &&
        !ae.showsLoading(node) &&
        !isPinned(node)
      )
        this.passing.set(node, kindOf(node));
    }

    // Only the kinds that may yet show something are worth stopping for.
    get hopeful() {
      return Array.from(this.faded).filter(
        (each) => (this.tries.get(kindOf(each)) ?? 0) < TRIES_OF_A_KIND,
      );
    }

    async through(pane) {
      const [start, firstHeight] = [pane.scrollTop, pane.scrollHeight];
      const screen = Math.min(pane.clientHeight, innerHeight);
      const isAtEnd = (top) => top + pane.clientHeight >= pane.scrollHeight - 1;
      const isWatched = ae.whatIsOpen().observesScrolling;
      let [top, growth] = [0, 0];
      while (!isAtEnd(top)) {
        if (top + pane.clientHeight >= firstHeight && growth++ === this.mostGrowth) {
          this.reachedEnd = false;
          break;
        }
        const isFine = isWatched || (document.scripts.length && this.hopeful.length);
        top += Math.max(
          isFine ? screen * 0.75 : screen,
          firstHeight / (isFine ? FINE_STEPS : COARSE_STEPS),
        );
        pane.scrollTo({ top, behavior: "instant" });
        // At its end the page is given time to grow.
        await (isAtEnd(top) ? painted() : seen());
        await this.look();
      }
      if (top) {
        pane.scrollTo({ top: start, behavior: "instant" });
        await seen();
      }
    }

    async look() {
      const near = document.scripts.length ? this.hopeful.filter(isInWindow) : [];
      if (!near.length) return;
      await ae.pause(REVEAL_MS);
      ae.finishEndingAnimations();
      for (const kind of new Set(near.map(kindOf)))
        this.tries.set(kind, (this.tries.get(kind) ?? 0) + 1);
      for (const element of near.filter(isVisible)) {
        this.tries.set(kindOf(element), -Infinity);
        this.faded.delete(element);
        if (!isPinned(element)) this.revealed.push(element);
      }
    }

    // The words of what came and went again, unless others of its kind are there, as a long list's rows are.
    get lost() {
      const gone = Array.from(this.passing).filter(([element]) => !element.isConnected);
      const kinds = new Set(gone.length ? Array.from(walk(document), kindOf) : []);
      const isKnown = (element, kind) => kinds.has(kind) && read(element, "classList").length > 0;
      const text = gone.length ? document.body.textContent : "";
      return gone
        .filter(([each, kind]) => !isKnown(each, kind) && !text.includes(each.textContent))
        .map(([each]) => ae.tidy(ownText(each) || each.textContent, 40));
    }
  }

  // An animation holds each in its revealed state, and leaves the markup as it is.
  const hold = (element) =>
    element.animate(
      {
        opacity: 1,
        visibility: "visible",
        transform: "none",
        translate: "none",
        scale: "none",
        filter: "none",
      },
      { fill: "forwards" },
    );

  const keepInView = (detail) =>
    dispatchEvent(new CustomEvent("agentic-evals:keep-in-view", { detail }));

  ae.scrollThrough = async (mostGrowth) => {
    ae.scrolledAt = performance.now();
    let journey = new Journey(mostGrowth);
    await journey.run();
    const { revealed } = journey;
    if (journey.lost.length) {
      keepInView(true);
      await (journey = new Journey(mostGrowth)).run();
      await painted();
      keepInView(false);
    }
    if (revealed.length) {
      await ae.pause(REVEAL_MS);
      ae.finishEndingAnimations();
    }
    ae.held = new Set(
      revealed.filter((each) => !isVisible(each) || Number(getComputedStyle(each).opacity) < 1),
    );
    ae.held.forEach(hold);
    return {
      reached_end: journey.reachedEnd,
      lost: journey.lost,
      kept: ae.held.size + journey.passing.size > 0,
    };
  };
})();
