// Tells which page this is, and whether a screen reader was told of a new one.
(() => {
  ae.whereabouts = () => {
    const headings = ["main h1", "h1", "main h2", "h2"].flatMap((selector) =>
      Array.from(document.querySelectorAll(selector)).filter(ae.isVisible),
    );
    return {
      url: location.href,
      title: document.title,
      heading: headings.length ? ae.textOf(headings[0]) : "",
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
