// Reads the colours of controls' words in their present state, and of placeholders.
(() => {
  const { isVisible, walk } = ae;

  const wordsOf = (control) =>
    control.matches("input") ? control : [control, ...walk(control)].find((each) => /[\p{L}\d]/u.test(ae.ownText(each)) && isVisible(each) && each.offsetWidth > 2);

  const pair = (element, colour) => [ae.onScreen(element, colour), ae.onScreen(element)];
  const coloursOf = (words) => pair(words, getComputedStyle(words).color);

  ae.controlsByLook = () => {
    const controls = Array.from(walk(document)).filter(
      (each) => each.matches("a[href], button, summary, [role=button], [role=tab], input:is([type=submit], [type=button])") && !each.matches(":disabled, [aria-disabled=true], .disabled") && isVisible(each) && wordsOf(each),
    );
    const namesOf = (each) => [each?.localName, each?.getAttribute("class")];
    const kindOf = (each) => [namesOf(each), namesOf(each.parentElement?.closest("[class], nav, main, footer")), coloursOf(wordsOf(each))].join();
    return Array.from(Map.groupBy(controls, kindOf).values(), ([first]) => ({ number: ae.number(first), words: ae.number(wordsOf(first)), colours: coloursOf(wordsOf(first)) }));
  };

  ae.coloursNow = (number) => {
    const words = ae.element(number);
    ae.finishAnimations([words.getRootNode()]);
    return { colours: coloursOf(words), box: ae.boxOf(ae.textNodes(words).flatMap(ae.rectsOf)[0] ?? words.getBoundingClientRect()) };
  };

  ae.placeholders = () =>
    Array.from(walk(document))
      .filter((each) => each.matches(":placeholder-shown:enabled") && each.placeholder.trim() && isVisible(each))
      .map((field) => {
        const { color, opacity } = getComputedStyle(field, "::placeholder");
        return { number: ae.number(field), colours: pair(field, `color-mix(in srgb, ${color} ${opacity * 100}%, transparent)`) };
      });

  const palette = () => Array.from(walk(document)).slice(0, 3000).map((each) => getComputedStyle(each)).map((style) => style.color + style.backgroundColor).join() + ae.onScreen(document.documentElement);

  let light = "";
  ae.leaveDark = () => {};
  ae.keepPalette = () => void (light = palette());

  // axe takes a page with no background of its own to be white.
  ae.goDark = async () => {
    await ae.painted();
    ae.finishAnimations(ae.roots());
    const isBare = [document.documentElement, document.body].every((each) => !each || !ae.alphaOf(getComputedStyle(each).backgroundColor));
    const hasChanged = palette() !== light;
    ae.leaveDark = isBare && hasChanged ? ae.restyle(":where(html) { background-color: Canvas }") : () => {};
    return hasChanged;
  };
})();
