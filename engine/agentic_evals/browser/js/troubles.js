// Finds the texts that have run out of the box that is drawn around them.
(() => {
  const MARGIN = 4;

  // The nearest with a background or a border on all sides, unless the text is clipped before that.
  function boxAround(element) {
    for (const outer of ae.lineage(element)) {
      const style = getComputedStyle(outer);
      if (outer.matches("body, html") || ae.clips(outer, style)) return null;
      const hasBorder = style.borderWidth.split(" ").every((width) => parseFloat(width) > 0);
      const isDrawn = hasBorder || ae.alphaOf(style.backgroundColor) > 0;
      if (isDrawn && style.display !== "inline") return outer;
    }
    return null;
  }

  ae.spills = (words) =>
    Array.from(ae.walk(document)).flatMap((element) => {
      const texts = ae.textNodes(element).filter((node) => node.data.includes(words));
      const box = texts.length && ae.isShown(element) && boxAround(element);
      if (!box) return [];
      const { right, bottom } = box.getBoundingClientRect();
      const beyond = texts.flatMap(ae.rectsOf).flatMap((r) => [r.right - right, r.bottom - bottom]);
      const excess = Math.max(...beyond);
      return excess > MARGIN ? [[ae.number(element), ae.number(box), excess]] : [];
    });
})();
