// Reads the colours of controls' words in their present state, and of placeholders.
(() => {
  const { isVisible, walk } = ae;

  const wordsOf = (control) =>
    control.matches("input")
      ? control
      : [control, ...walk(control)].find(
          (each) => /[\p{L}\d]/u.test(ae.ownText(each)) && isVisible(each) && each.offsetWidth > 2,
        );

  const pair = (element, colour) => [ae.onScreen(element, colour), ae.onScreen(element)];
  const coloursOf = (words) => pair(words, getComputedStyle(words).color);

  ae.controlsByLook = () => {
    const controls = Array.from(walk(document)).filter(
      (each) =>
        each.matches(
          "a[href], button, summary, [role=button], [role=tab], input:is([type=submit], [type=button])",
        ) &&
        !each.matches(":disabled, [aria-disabled=true], .disabled") &&
        isVisible(each) &&
        wordsOf(each),
    );
    const namesOf = (each) => [each?.localName, each?.getAttribute("class")];
    const kindOf = (each) =>
      [
        namesOf(each),
        namesOf(each.parentElement?.closest("[class], nav, main, footer")),
        coloursOf(wordsOf(each)),
      ].join();
    return Array.from(Map.groupBy(controls, kindOf).values(), ([first]) => ({
      number: ae.number(first),
      words: ae.number(wordsOf(first)),
      colours: coloursOf(wordsOf(first)),
    }));
  };

  ae.coloursNow = (number) => {
    const words = ae.element(number);
    ae.finishAnimations([words.getRootNode()]);
    return {
      colours: coloursOf(words),
      box: ae.boxOf(ae.textNodes(words).flatMap(ae.rectsOf)[0] ?? words.getBoundingClientRect()),
    };
  };

  ae.placeholders = () =>
    Array.from(walk(document))
      .filter(
        (each) =>
          each.matches(":placeholder-shown:enabled") && each.placeholder.trim() && isVisible(each),
      )
      .map((field) => {
        const { color, opacity } = getComputedStyle(field, "::placeholder");
        return {
          number: ae.number(field),
          colours: pair(
            field,
            `color-mix(in srgb, ${color} ${Number(opacity) * 100}%, transparent)`,
          ),
        };
      });
})();
