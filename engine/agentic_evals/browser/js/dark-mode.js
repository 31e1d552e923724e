// Tells whether the page's colours change when a dark scheme is preferred.
(() => {
  const { walk } = ae;

  const palette = () =>
    Array.from(walk(document))
      .slice(0, 3000)
      .map((each) => getComputedStyle(each))
      .map((style) => style.color + style.backgroundColor)
      .join() + ae.onScreen(document.documentElement);

  let light = "";
  ae.leaveDark = () => {};
  ae.keepPalette = () => void (light = palette());

  // axe takes a page with no background of its own to be white.
  ae.goDark = async () => {
    await ae.painted();
    ae.finishAnimations(ae.roots());
    const isBare = [document.documentElement, document.body].every(
      (each) => !each || !ae.alphaOf(getComputedStyle(each).backgroundColor),
    );
    const hasChanged = palette() !== light;
    ae.leaveDark =
      isBare && hasChanged ? ae.restyle(":where(html) { background-color: Canvas }") : () => {};
    return hasChanged;
  };
})();
