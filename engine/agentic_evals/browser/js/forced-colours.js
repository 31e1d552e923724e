// Finds the controls that only backgrounds and shadows draw, both of which forced colours remove.
(() => {
  const CONTROL =
    "a[href], button, input:is([type=checkbox], [type=radio]), [role=button], [role=switch], [role=checkbox], [role=radio]";

  function draws(element) {
    if (element.matches("img, svg, canvas, video") || element.innerText?.trim()) return true;
    return [null, "::before", "::after"].some((part) => {
      const style = getComputedStyle(element, part);
      if (part && style.content === "none") return false;
      const hasBorder = style.borderWidth.split(" ").some((width) => parseFloat(width) > 0);
      const hasGlyph = Boolean(part) && style.content !== '""';
      return hasBorder || hasGlyph || style.backgroundImage.includes("url(");
    });
  }

  ae.undrawnControls = () =>
    Array.from(ae.walk(document))
      .filter((each) => each.matches(CONTROL) && ae.isShown(each) && !each.matches(":disabled"))
      .filter((each) => !(each.matches("input") && getComputedStyle(each).appearance !== "none"))
      .filter((each) => ![each, ...ae.walk(each)].some(draws))
      .map((each) => ae.number(each));
})();
