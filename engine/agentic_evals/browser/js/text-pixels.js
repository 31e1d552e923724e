// Repaints some elements' text with highlights, which leaves the DOM and the layout as they are.
(() => {
  let undo = () => {};

  const rangesOf = (element) =>
    ae.textNodes(element).map((node) => {
      const range = new Range();
      range.selectNodeContents(node);
      return range;
    });

  // Where the text is, or null for text whose ink is not its plain colour.
  ae.textAreas = (numbers, isOnPage) =>
    numbers.map(ae.element).map((element) => {
      const style = getComputedStyle(element);
      const isPlain =
        element instanceof SVGElement
          ? style.stroke === "none" && style.fillOpacity === "1" && !/^(url|none)/.test(style.fill)
          : style.webkitTextFillColor === style.color && !parseFloat(style.webkitTextStrokeWidth);
      if (!isPlain || !ae.alphaOf(ae.inkOf(element))) return null;
      const lines = rangesOf(element).flatMap((range) => Array.from(range.getClientRects()));
      const panes = ae.clippersOf(element).map((pane) => pane.getBoundingClientRect());
      const shows = (line) =>
        panes.every(
          (pane) =>
            line.left < pane.right &&
            pane.left < line.right &&
            line.top >= pane.top - 2 &&
            line.bottom <= pane.bottom + 2,
        );
      const [across, down] = isOnPage ? [scrollX, scrollY] : [0, 0];
      return lines
        .filter(shows)
        .slice(0, 12)
        .map(({ x, y, width, height }) => [x + across, y + down, width, height]);
    });

  // Text that scrolling can bring into view, by the colours that its styles give it.
  ae.textsByColours = (numbers) => {
    const isStowed = (element) =>
      ae.clippersOf(element).some((pane) => {
        const [inner, outer] = [element.getBoundingClientRect(), pane.getBoundingClientRect()];
        const isOut =
          inner.left >= outer.right ||
          inner.right <= outer.left ||
          inner.top >= outer.bottom ||
          inner.bottom <= outer.top;
        return isOut && !ae.mayScroll(getComputedStyle(pane));
      });
    const coloursOf = (number) => ae.textColours([number])[0];
    const kinds = Map.groupBy(
      numbers.filter((number) => !isStowed(ae.element(number))),
      (number) => coloursOf(number).join(),
    );
    return Array.from(kinds.values(), (alike) => ({
      numbers: alike,
      colours: coloursOf(alike[0]),
    })).sort((a, b) => b.numbers.length - a.numbers.length);
  };

  // The fields whose only picture is an icon that is drawn once, with their colours.
  ae.plainFields = (numbers) =>
    numbers.flatMap((number) => {
      const field = ae.element(number);
      if (!field.matches("input, select, textarea")) return [];
      const { backgroundImage, backgroundRepeat } = getComputedStyle(field);
      const hasIcon = backgroundImage.startsWith("url(") && backgroundRepeat.includes("no-repeat");
      const bare = hasIcon && field.animate({ backgroundImage: "none" }, { fill: "forwards" });
      const [colours] = ae.textColours([number]);
      if (bare) bare.cancel();
      return colours.every(Boolean) ? [[number, ...colours]] : [];
    });

  // Fills each line with its text colour, in the layer of the text.
  ae.fillText = (numbers) => {
    const { drawn = [], plain = [] } = Object.groupBy(numbers.map(ae.element), (element) =>
      element instanceof SVGElement ? "drawn" : "plain",
    );
    // No highlight paints in SVG, where a thick stroke fills the letters instead.
    const hold = (element, style) => element.animate([style], { duration: 0, fill: "forwards" });
    const held = drawn.map((text) => hold(text, { stroke: ae.inkOf(text), strokeWidth: "6px" }));
    const byColour = Map.groupBy(plain, ae.inkOf);
    const fills = [...byColour.keys(), "transparent"];
    const highlights = [...byColour.values(), []].map(
      (elements) => new Highlight(...elements.flatMap(rangesOf)),
    );
    const names = fills.map((_, index) => `agentic-evals-${index}`);
    const unstyle = ae.restyle(
      names
        .map(
          (name, index) =>
            `::highlight(${name}) { color: transparent; background-color: ${fills[index]} }`,
        )
        .join("\n"),
    );
    names.forEach((name, index) => CSS.highlights.set(name, highlights[index]));

    // Its rule is there already, since a new one would have the whole page styled again.
    ae.hideText = () => {
      held.push(...drawn.map((text) => hold(text, { stroke: "none", fill: "transparent" })));
      for (const filled of highlights.slice(0, -1)) {
        filled.forEach((range) => highlights.at(-1).add(range));
        filled.clear();
      }
    };
    undo = () => {
      unstyle();
      held.forEach((animation) => animation.cancel());
      names.forEach((name) => CSS.highlights.delete(name));
    };
  };

  ae.unpaintText = () => undo();
})();
