// Tells which page this is, and whether a screen reader was told of a new one.
(() => {
  ae.whereabouts = () => {
    const region = document.querySelector("main, [role=main]") ?? document.body;
    const levels = ["h1", "h2", "h3", "h4", "h5", "h6"];
    const headings = [region, document].flatMap((root) =>
      levels.flatMap((level) => Array.from(root.querySelectorAll(level)).filter(ae.isVisible)),
    );
    return {
      url: location.href,
      title: document.title,
      headings: headings.map(ae.textOf).filter(Boolean),
      has_scripts: document.scripts.length > 0,
    };
  };

  // A router may start the page afresh by putting the focus on the body.
  ae.toldOfRoute = () => ({
    is_announced: ae.sinceMark().isAnnounced,
    focus_moved:
      ae.hasFocusMovedSinceMark() && Boolean(ae.active() ?? document.body.matches(":focus")),
  });
})();
