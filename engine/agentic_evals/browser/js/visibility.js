// Whether a person can see an element, or reach it with Tab. Each test is stricter than the last.
(() => {
  const { lineage, ownText, read } = ae;
  // A form's fields shadow its methods, so they are taken from the prototype.
  const check = (element, options) => Element.prototype.checkVisibility.call(element, options);

  // It has a box, although it may be transparent or have visibility: hidden.
  const isRendered = (element) => check(element);

  const isVisible = (element) =>
    check(element, { visibilityProperty: true, opacityProperty: true });

  // Visible, with some size, however small.
  function hasBox(element) {
    const { width, height } = element.getBoundingClientRect();
    return width > 0 && height > 0 && isVisible(element);
  }

  // Visible, and larger than visually hidden text.
  function isShown(element) {
    const { width, height } = element.getBoundingClientRect();
    return width > 1 && height > 1 && isVisible(element);
  }

  function isInWindow(element) {
    const { top, right, bottom, left } = element.getBoundingClientRect();
    return top < innerHeight && bottom > 0 && left < innerWidth && right > 0;
  }

  const common = (a, b) => ({
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  });

  // Every element that shows, or would if scrolled to, with its own text.
  function shownNow() {
    const shown = new Map();
    const anywhere = {
      left: document.dir === "rtl" ? -1e4 : -scrollX,
      top: -scrollY,
      right: 1e4,
      bottom: Infinity,
    };
    const inWindow = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
    const visit = (element, flowClip, absoluteClip) => {
      const style = getComputedStyle(element);
      if (
        style.display === "none" ||
        style.opacity === "0" ||
        /^rect\((\d)px, \1px/.test(style.clip)
      )
        return;
      let clip = { fixed: inWindow, absolute: absoluteClip }[style.position] ?? flowClip;
      const box = element.getBoundingClientRect();
      const part = common(box, clip);
      const shows = part.right - part.left > 1 && part.bottom - part.top > 1;
      if (shows && isVisible(element)) shown.set(element, ownText(element));
      if (ae.clips(element, style)) {
        clip = shows && ae.mayScroll(style) ? { ...part, top: -Infinity, bottom: Infinity } : part;
      }
      const inner = [
        ...(read(element, "shadowRoot")?.children ?? []),
        ...read(element, "children"),
      ];
      for (const child of inner)
        visit(child, clip, style.position === "static" ? absoluteClip : clip);
    };
    visit(document.body ?? document.documentElement, anywhere, anywhere);
    return shown;
  }

  // The part of an element that is within the window and within every pane that clips it.
  function partInSight(element) {
    let part = common(element.getBoundingClientRect(), {
      left: 0,
      top: 0,
      right: innerWidth,
      bottom: innerHeight,
    });
    for (const outer of lineage(element)) {
      const style = getComputedStyle(outer);
      if (style.clip !== "auto" || style.clipPath !== "none") return null;
      if (outer !== element && ae.clips(outer, style))
        part = common(part, outer.getBoundingClientRect());
      if (style.position === "fixed") break;
    }
    return part.right - part.left > 3 && part.bottom - part.top > 3 && isVisible(element)
      ? part
      : null;
  }

  // A transparent element can have the focus too.
  const canHoldFocus = (element) => check(element, { visibilityProperty: true });
  const FOCUSABLE = `${ae.CONTROL}, area[href], iframe, frame, object, embed, video, audio, [contenteditable]`;
  const takesTab = (element) =>
    element.tabIndex >= 0 &&
    element.matches(FOCUSABLE) &&
    !element.matches(":disabled, [inert] *") &&
    canHoldFocus(element);

  const hasHand = (element) => getComputedStyle(element).cursor === "pointer";

  function fillsWindow(element) {
    const { width, height } = element.getBoundingClientRect();
    return (
      width >= innerWidth * 0.9 &&
      height >= innerHeight * 0.9 &&
      getComputedStyle(element).position === "fixed"
    );
  }

  // The modal dialog, or the layer over the whole window, that a click near a corner would hit.
  function backdrop() {
    const hits = [0.06, 0.94].map((at) =>
      document.elementFromPoint(innerWidth * at, innerHeight * at),
    );
    const layers = hits.flatMap((hit) => (hit ? Array.from(lineage(hit)) : []));
    return document.querySelector("dialog:modal") ?? layers.find(fillsWindow) ?? null;
  }

  Object.assign(ae, {
    backdrop,
    fillsWindow,
    hasHand,
    common,
    hasBox,
    isRendered,
    isVisible,
    isShown,
    isInWindow,
    shownNow,
    partInSight,
    canHoldFocus,
    takesTab,
  });
})();
