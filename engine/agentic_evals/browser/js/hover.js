// Finds what may show more under the pointer, and follows what it shows.
(() => {
  const { holds, isVisible, textOf, walk, CONTROL } = ae;

  const SHOWS = /^(display|visibility|opacity|content|max-height|height|transform|left|top|clip)/;
  const HINTS = "[aria-haspopup], [data-toggle=tooltip], [data-bs-toggle=tooltip], [data-tooltip]";

  function* styleRules(holder) {
    let rules = [];
    try {
      rules = holder.cssRules ?? [];
    } catch {
      // A style sheet of another origin cannot be read.
    }
    for (const rule of rules) {
      if (rule.selectorText) yield rule;
      yield* styleRules(rule.styleSheet ?? rule);
    }
  }

  // Of "li:hover > ul", the elements that match "li".
  function* hoveredIn(root) {
    for (const rule of [...root.styleSheets, ...root.adoptedStyleSheets].flatMap((sheet) => [
      ...styleRules(sheet),
    ])) {
      if (
        !rule.selectorText.includes(":hover") ||
        !Array.from(rule.style).some((name) => SHOWS.test(name))
      )
        continue;
      for (const selector of rule.selectorText.split(/,(?![^(]*\))/)) {
        const [, trigger] =
          /^(.*?):hover[^\s>+~]*?(?:[\s>+~]|::?(?:before|after))/.exec(selector.trim()) ?? [];
        try {
          if (trigger)
            yield* root.querySelectorAll(trigger.replaceAll("&", rule.parentRule?.selectorText));
        } catch {
          // The :hover was inside brackets, so that what comes before it is no selector.
        }
      }
    }
  }

  ae.hoverTriggers = () => {
    const styled = new Set(ae.roots().flatMap((root) => [...hoveredIn(root)]));
    const isTrigger = (element) =>
      styled.has(element) ||
      element.matches(HINTS) ||
      ae.listensFor(element, /^(mouse|pointer)(enter|over)$/);
    const isSmall = (element) =>
      element.offsetWidth * element.offsetHeight < (innerWidth * innerHeight) / 4;
    const kindOf = (element) =>
      [
        element.localName,
        element.getAttribute("class"),
        element.parentElement?.getAttribute("class"),
        Array.from(element.children, (child) => child.localName),
      ].join();
    const triggers = Array.from(walk(document)).filter(
      (each) => isTrigger(each) && isVisible(each) && isSmall(each) && !each.matches(":disabled"),
    );
    return Array.from(Map.groupBy(triggers, kindOf).values(), ([first]) => ae.number(first));
  };

  // The words of a ::before or ::after that show, and their box if it floats.
  function generated(element) {
    for (const part of ["::after", "::before"]) {
      const style = getComputedStyle(element, part);
      const [, words] = /^"(.*\p{L}{3}.*)"$/u.exec(style.content) ?? [];
      if (
        !words ||
        style.display === "none" ||
        style.visibility !== "visible" ||
        style.opacity === "0"
      )
        continue;
      const [outer, shift] = [element.getBoundingClientRect(), new DOMMatrix(style.transform)];
      const length = (...names) =>
        names.reduce((sum, name) => sum + (parseFloat(style[name]) || 0), 0);
      const [x, y] = [
        outer.x + length("left", "marginLeft") + shift.e,
        outer.y + length("top", "marginTop") + shift.f,
      ];
      const box = new DOMRect(
        x,
        y,
        length("width", "paddingLeft", "paddingRight"),
        length("height", "paddingTop", "paddingBottom"),
      );
      return { words, box: style.position === "absolute" ? box : outer };
    }
    return null;
  }

  let trigger, generatedBefore, shown;
  const boxOfShown = () => shown.box ?? shown.element.getBoundingClientRect();

  ae.beforeHover = (number) => {
    trigger = ae.element(number);
    generatedBefore = generated(trigger)?.words;
    ae.mark();
  };

  // Whether it lies over words or controls of the page.
  function covers() {
    const box = boxOfShown();
    const overlaps = (other) =>
      Math.min(box.right, other.right) - Math.max(box.left, other.left) > 4 &&
      Math.min(box.bottom, other.bottom) - Math.max(box.top, other.top) > 4;
    return Array.from(ae.shownNow().keys())
      .filter((each) => !holds(trigger, each) && !(shown.element && holds(shown.element, each)))
      .some((each) =>
        (each.matches("img, input, select, textarea")
          ? [each.getBoundingClientRect()]
          : ae.textNodes(each).flatMap(ae.rectsOf)
        ).some(overlaps),
      );
  }

  const controlsOf = (element) =>
    [element, ...walk(element)].filter((each) => each.matches(CONTROL));

  // A tooltip may add a shortcut to the name, or be the only name that an icon has.
  const LONGEST_NAME = 4;
  const SHORTCUT = /^$|^\W*(ctrl|cmd|alt|shift|[⌘⌥⇧⌃])/i;
  function isNameOf(control, words) {
    const name = ae.labelOf(control);
    const rest = words.startsWith(name) ? words.slice(name.length).trim() : null;
    return rest !== null && (name ? SHORTCUT.test(rest) : rest.split(" ").length <= LONGEST_NAME);
  }

  ae.shownByHover = () => {
    const { appeared, reworded } = ae.sinceMark();
    const element = appeared.find(
      (each) => /\p{L}{2}/u.test(textOf(each)) || controlsOf(each).length,
    );
    const pseudo = generated(trigger);
    shown = element
      ? { element, words: textOf(element) }
      : pseudo?.words !== generatedBefore && !reworded.length && pseudo;
    if (!shown) return null;
    const controls = element ? controlsOf(element) : [];
    const elsewhere = Array.from(ae.shownNow()).filter(
      ([each]) => !element || !holds(element, each),
    );
    const isLinkedElsewhere = (link) =>
      link.href && !link.href.endsWith("#") && elsewhere.some(([each]) => each.href === link.href);
    const floats = !element || /absolute|fixed/.test(getComputedStyle(element).position);
    const reach = trigger.closest(CONTROL) ?? trigger;
    return {
      words: ae.tidy(shown.words, 80),
      box: ae.boxOf(boxOfShown()),
      controls: controls.length,
      covers: floats && covers(),
      floats,
      is_elsewhere: controls.length
        ? controls.every(isLinkedElsewhere)
        : elsewhere.some(([, text]) => text.includes(shown.words)),
      is_its_name: reach.matches(CONTROL) && !controls.length && isNameOf(reach, shown.words),
      stops: [...new Set([...controlsOf(reach), ...controls.slice(0, 1)])]
        .filter((each) => each.tabIndex >= 0)
        .slice(0, 4)
        .map((each) => ({
          number: ae.number(each),
          markup: each.outerHTML.slice(0, 1000),
          is_shown: controls.includes(each),
        })),
    };
  };

  ae.hoverShows = async (milliseconds) => {
    await ae.settled(milliseconds);
    if (!shown.element) return generated(trigger)?.words === shown.words;
    if (shown.element.isConnected)
      return isVisible(shown.element) && ae.shownNow().has(shown.element);
    // Libraries build a tooltip anew each time.
    return ae.sinceMark().appeared.some((each) => textOf(each) === shown.words);
  };
})();
