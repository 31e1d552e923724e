// Finds a consent or welcome wall, and the buttons that may close it.
(() => {
  const { holds, isShown, lineage, phrases, walk } = ae;

  const BUTTON =
    "button:enabled, [role=button], input:is([type=button], [type=submit]), a:is(:not([href]), [href=''], [href^='#'], [href^='javascript:'])";
  const DIALOG = "dialog[open], [role$=dialog]";
  const MAX_GUESSES = 3;

  const isFixed = (element) => getComputedStyle(element).position === "fixed";
  const floats = (element) => /fixed|absolute/.test(getComputedStyle(element).position);

  function onTopAt(x, y) {
    let hit = document.elementFromPoint(x, y);
    for (let inner; (inner = hit?.shadowRoot?.elementFromPoint(x, y)) && inner !== hit;)
      hit = inner;
    return hit;
  }

  function onTopOf(element) {
    const { x, y, width, height } = element.getBoundingClientRect();
    return onTopAt(x + width / 2, y + height / 2);
  }

  // Fixed layers take every click, and some of the page's words lie beneath them.
  function isCovered() {
    const layers = new Set();
    for (const across of [0.02, 0.5, 0.96])
      for (const down of [0.02, 0.5, 0.96]) {
        const hit = onTopAt(innerWidth * across, innerHeight * down);
        const layer = hit && Array.from(lineage(hit)).findLast(isFixed);
        if (!layer || layer.matches("main, :has(main)")) return false;
        layers.add(layer);
      }
    const isInLayer = (element) => Array.from(lineage(element)).some((each) => layers.has(each));
    return Array.from(walk(document)).some((element) => {
      if (!(ae.ownText(element) && ae.isInWindow(element) && isShown(element))) return false;
      const cover = !isInLayer(element) && onTopOf(element);
      return cover && isInLayer(cover);
    });
  }

  // The layers that hold what can still be used.
  function layersOnTop() {
    const usable = Array.from(walk(document)).filter(
      (each) =>
        (each.matches(`${BUTTON}, ${ae.CONTROL}, iframe`) || ae.ownText(each)) &&
        ae.isInWindow(each) &&
        isShown(each) &&
        !each.closest("[inert], [aria-hidden=true]") &&
        holds(each, onTopOf(each)),
    );
    const layerOf = (element) => {
      const around = Array.from(lineage(element));
      return (
        around.find((each) => each.matches(DIALOG)) ??
        around.findLast(isFixed) ??
        around.findLast(floats)
      );
    };
    return Array.from(new Set(usable.map(layerOf).filter(Boolean)));
  }

  const labelOf = (button) =>
    ae.tidy(button.ariaLabel || button.innerText || button.value || button.title || "", 80);

  // The choice that refuses comes first, then one that only closes, then one that accepts.
  function choicesIn(layers) {
    const buttons = layers
      .flatMap((layer) => Array.from(walk(layer)))
      .filter((each) => each.matches(BUTTON) && isShown(each))
      .filter((each) => !each.matches("[role=switch], [role=checkbox], [role=tab]"));
    const lists = [phrases.refuses, phrases.closes_wall, phrases.accepts];
    const rankOf = (button) => {
      const label = labelOf(button);
      const rank = lists.findIndex((list) => list.test(label));
      if (rank >= 0) return rank;
      return !label && /close|dismiss/i.test(button.outerHTML) ? 1 : lists.length;
    };
    return buttons
      .map((button) => ({ button, rank: rankOf(button) }))
      .filter(({ rank }) => rank < lists.length || buttons.length <= MAX_GUESSES)
      .map((choice) => ({ ...choice, is_guess: choice.rank === lists.length }));
  }

  let choices = [];
  const described = ({ button, rank, is_guess }, index) => ({
    index,
    rank,
    is_guess,
    label: labelOf(button),
    markup: button.outerHTML.slice(0, 1000),
  });

  ae.wall = () => {
    const shutsPage = ae.isBehindWall();
    if (!(shutsPage || isCovered())) return null;
    const layers = layersOnTop();
    const inside = layers.flatMap((layer) => [layer, ...walk(layer)]).filter(isShown);
    // Signing in is no choice that can be refused.
    if (!layers.length || inside.some((each) => each.matches("[type=password]"))) return null;
    const heading = inside.find((each) => each.matches("h1, h2, h3, h4, h5, [role=heading]"));
    choices = choicesIn(layers);
    ae.parts = layers;
    return {
      shuts_page: shutsPage,
      title: ae.tidy(heading?.innerText || layers[0].ariaLabel || "", 60),
      words: ae.tidy(layers.map((layer) => layer.innerText).join(" "), 300),
      choices: choices.map(described),
      frames: inside.filter((each) => each.matches("iframe")).map((each) => ae.number(each)),
    };
  };

  ae.choicesInFrame = () => (choices = choicesIn([document.body])).map(described);

  // By an event, since a pointer would move the place from which Tab starts.
  ae.choose = (index) => choices[index].button.click();
})();
