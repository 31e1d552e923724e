// Finds text that is cut off or runs into other text.
(() => {
  const { lineage, linesOf, isVisible, textNodes, walk } = ae;
  const OPENER =
    "button, summary, select, label[for], [role=button], [aria-expanded], [onclick], a[href^='#']";

  // How an element's text fares: "whole", "unseen" (hidden or shortened on purpose), or its clipper.
  function fateOf(element, lines, styleOf) {
    const size = parseFloat(styleOf(element).fontSize);
    const scrolls = { x: false, y: false };
    let [position, isMoved] = [null, false];
    for (const outer of lineage(element)) {
      const style = styleOf(outer);
      if (style.clip !== "auto" || style.clipPath !== "none") return "unseen";
      if (position === "fixed") break;
      if (position === "absolute" && style.position === "static") continue;
      position = style.position;
      const isRoot = outer === document.documentElement || outer === document.body;
      const clips = (overflow) =>
        /hidden|clip/.test(overflow) && !/^(inline|contents)$/.test(style.display);
      const [clipsX, clipsY] = [
        clips(style.overflowX) && !scrolls.x,
        clips(style.overflowY) && !scrolls.y && !isRoot,
      ];
      if (clipsX || clipsY) {
        const box = isRoot
          ? new DOMRect(-scrollX, 0, innerWidth, 1e9)
          : outer.getBoundingClientRect();
        const across = (line) =>
          clipsX ? Math.max(box.left - line.left, line.right - box.right, 0) : 0;
        const down = (line) =>
          clipsY ? Math.max(box.top - line.top, line.bottom - box.bottom, 0) : 0;
        const isOut = (line) => across(line) >= line.width - 1 || down(line) >= line.height - 1;
        const isCut = (line) =>
          across(line) > size * 0.6 || down(line) > (line.height - size) / 2 + size * 0.35;
        if (box.width < 4 || box.height < 4 || lines.every(isOut)) return "unseen";
        if (lines.some(isCut)) {
          const hasEllipsis =
            (style.textOverflow !== "clip" && lines.some((line) => across(line))) ||
            style.webkitLineClamp !== "none";
          // A preview that a button expands is cut on purpose.
          const isPreview =
            style.maxHeight !== "none" &&
            (style.maskImage !== "none" || outer.nextElementSibling?.matches(OPENER));
          return hasEllipsis || isMoved || isPreview ? "unseen" : outer;
        }
      }
      scrolls.x ||= ae.mayScroll(style, "X");
      scrolls.y ||= ae.mayScroll(style, "Y");
      // Slides and drawers are moved part of the way out of their box on purpose.
      isMoved ||= style.transform !== "none" || style.translate !== "none";
    }
    return "whole";
  }

  // Boxes that covered no text when the page was first measured, and so are not meant to.
  let wasClear = null;
  function clearBoxes(texts, styleOf) {
    const boxes = new Set(
      texts.flatMap(({ element }) =>
        Array.from(lineage(element)).filter((each) => styleOf(each).position === "absolute"),
      ),
    );
    const meets = (a, b) =>
      a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
    const coversText = (box, edges) =>
      texts.some(
        ({ element, lines }) => lines.some((line) => meets(line, edges)) && !box.contains(element),
      );
    return new Set(
      Array.from(boxes)
        .slice(0, 100)
        .filter((box) => !coversText(box, box.getBoundingClientRect())),
    );
  }

  // Text on a layer of its own, or on a ground of its own, is meant to cover what lies below.
  function isApart(first, second, styleOf) {
    const [ours, theirs] = [Array.from(lineage(first)), Array.from(lineage(second))];
    const own = [
      ...ours.filter((each) => !theirs.includes(each)),
      ...theirs.filter((each) => !ours.includes(each)),
    ];
    if (
      ours.includes(second) ||
      theirs.includes(first) ||
      own.every((each) => styleOf(each).display === "inline")
    )
      return true;
    return own.some((each) => {
      const style = styleOf(each);
      const hasGround = ae.alphaOf(style.backgroundColor) > 0 || style.backgroundImage !== "none";
      const isOverlay = hasGround && style.position === "absolute" && !wasClear.has(each);
      return (
        /fixed|sticky/.test(style.position) ||
        style.overflow !== "visible" ||
        style.transform !== "none" ||
        isOverlay
      );
    });
  }

  function overlapsAmong(texts, styleOf) {
    const lines = texts.flatMap(({ element, lines }) =>
      lines.map((line) => ({ element, line, size: parseFloat(styleOf(element).fontSize) })),
    );
    lines.sort((a, b) => a.line.top - b.line.top);
    const found = new Map();
    lines.forEach((a, index) => {
      for (
        let next = index + 1;
        next < lines.length && lines[next].line.top < a.line.bottom;
        next++
      ) {
        const b = lines[next];
        const size = Math.min(a.size, b.size);
        const across = Math.min(a.line.right, b.line.right) - Math.max(a.line.left, b.line.left);
        const apart = Math.abs(a.line.top + a.line.bottom - b.line.top - b.line.bottom) / 2;
        const collide = across > size && apart < (a.size + b.size) * 0.25;
        if (
          collide &&
          a.element !== b.element &&
          !found.has(b.element) &&
          !isApart(a.element, b.element, styleOf)
        )
          found.set(a.element, b.element);
      }
    });
    return found;
  }

  ae.textFit = () => {
    const styles = new Map();
    const styleOf = (element) =>
      styles.get(element) ?? styles.set(element, getComputedStyle(element)).get(element);
    const candidates = Array.from(walk(document)).filter(
      (element) =>
        element instanceof HTMLElement &&
        textNodes(element).length &&
        isVisible(element) &&
        !element.closest("[aria-hidden=true], [inert], marquee"),
    );
    const texts = candidates
      .map((element) => ({ element, lines: linesOf(element) }))
      .filter(({ lines }) => lines.length)
      .map((text) => ({ ...text, fate: fateOf(text.element, text.lines, styleOf) }));
    const whole = texts.filter(({ fate }) => fate === "whole");
    wasClear ??= clearBoxes(whole, styleOf);
    const numbered = (pairs) => pairs.map((pair) => pair.map((element) => ae.number(element)));
    return {
      whole: whole.map(({ element }) => ae.number(element)),
      sizes: texts.map(({ element }) => [
        ae.number(element),
        parseFloat(styleOf(element).fontSize),
      ]),
      controls: Array.from(walk(document))
        .filter((element) => element.matches(OPENER) && isVisible(element))
        .map((element) => ae.number(element)),
      navigations: Array.from(document.querySelectorAll("nav, [role=navigation]"))
        .filter(
          (each) =>
            !each.closest("footer") && Array.from(each.querySelectorAll("a")).some(isVisible),
        )
        .map((each) => ae.number(each)),
      clipped: numbered(
        texts
          .filter(({ fate }) => fate instanceof Element)
          .map(({ element, fate }) => [element, fate]),
      ),
      overlapping: numbered(Array.from(overlapsAmong(whole, styleOf))),
    };
  };

  // The spacing that WCAG 1.4.12 lets a reader ask for.
  ae.spaceOut = () => {
    ae.spaceBack = ae.restyle(
      "* { line-height: 1.5 !important; letter-spacing: 0.12em !important; word-spacing: 0.16em !important } p { margin-bottom: 2em !important }",
    );
    ae.finishAnimations();
  };

  // As a browser's text-only zoom does. An animation sets each size without touching the markup.
  ae.enlargeText = () => {
    const sizes = () =>
      new Map(
        Array.from(walk(document), (element) => [
          element,
          parseFloat(getComputedStyle(element).fontSize),
        ]),
      );
    const usual = sizes();
    const unstyle = ae.restyle(
      `html { font-size: ${usual.get(document.documentElement) * 2}px !important } * { transition: none !important }`,
    );
    const animations = Array.from(sizes())
      .filter(([element, size]) => size < usual.get(element) * 1.9 && textNodes(element).length)
      .map(([element]) =>
        element.animate({ fontSize: `${usual.get(element) * 2}px` }, { fill: "forwards" }),
      );
    ae.shrinkText = () => {
      animations.forEach((animation) => animation.cancel());
      unstyle();
    };
  };

  // The fixed and sticky bars across the window, once it is scrolled, each with its height.
  ae.bars = async () => {
    const isMainPane = (each) =>
      each.clientHeight > innerHeight / 3 &&
      each.clientWidth > innerWidth / 2 &&
      ae.scrolls(each, "Y");
    const scrollers = [
      document.scrollingElement ?? document.documentElement,
      ...Array.from(walk(document)).filter(isMainPane),
    ];
    const scrollAll = (top) =>
      scrollers.forEach((each) => each.scrollTo({ top, behavior: "instant" }));
    scrollAll(innerHeight * 2);
    await ae.painted();
    const bars = Array.from(scrollers.some((each) => each.scrollTop) ? walk(document) : []).filter(
      (element) => {
        const { top, bottom, width, height } = element.getBoundingClientRect();
        const isBar =
          width > innerWidth * 0.8 && height < innerHeight * 0.9 && top < innerHeight && bottom > 0;
        return (
          isBar &&
          /fixed|sticky/.test(getComputedStyle(element).position) &&
          isVisible(element) &&
          element.innerText?.trim()
        );
      },
    );
    const found = bars.map((bar) => [ae.number(bar), bar.getBoundingClientRect().height]);
    scrollAll(0);
    return found;
  };
})();
