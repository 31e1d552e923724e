// Lets the page hear that its window is resized, and waits for it to answer.
(() => {
  ae.beginResizing = () => dispatchEvent(new Event("agentic-evals:resizing"));
  ae.endResizing = () => dispatchEvent(new Event("agentic-evals:at-rest"));

  const extentWithPanes = () => ({ ...ae.extent(), panes: ae.widePanes() });
  ae.extentWithPanes = extentWithPanes;

  ae.afterResize = async (milliseconds) => {
    await ae.painted();
    await ae.calm(milliseconds);
    ae.finishAnimations();
    scrollTo({ left: 0, top: 0, behavior: "instant" });
    return extentWithPanes();
  };

  // The widths in pixels that the page's media queries name.
  ae.breakpoints = () => {
    const widths = new Set();
    const visit = (holder) => {
      for (const [, value, unit] of (holder.media?.mediaText ?? "").matchAll(
        /([\d.]+)(px|r?em)/g,
      )) {
        widths.add(Math.round(value * (unit === "px" ? 1 : 16)));
      }
      try {
        for (const rule of (holder.styleSheet ?? holder).cssRules ?? []) visit(rule);
      } catch {
        // The rules of another origin's sheet cannot be read; even steps cover for them.
      }
    };
    ae.roots()
      .flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets])
      .forEach(visit);
    return Array.from(widths);
  };
})();
