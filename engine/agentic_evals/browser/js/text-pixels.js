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
  ae.textAreas = (numbers) =>
    numbers.map(ae.element).map((element) => {
      const style = getComputedStyle(element);
      const isPlain = style.webkitTextFillColor === style.color && !/rgba\(.*, 0\)$/.test(style.color);
      if (!isPlain || parseFloat(style.webkitTextStrokeWidth) || !(element instanceof HTMLElement)) return null;
      const lines = rangesOf(element).flatMap((range) => Array.from(range.getClientRects()));
      return lines.slice(0, 12).map(({ x, y, width, height }) => [x + scrollX, y + scrollY, width, height]);
    });

  // "ink" fills each line with its text colour, in the layer of the text; "paper" hides the text.
  ae.paintText = (numbers, mode) => {
    undo();
    const byColour = Map.groupBy(numbers.map(ae.element), (element) => getComputedStyle(element).color);
    const rules = Array.from(byColour, ([colour, elements], index) => {
      CSS.highlights.set(`agentic-evals-${index}`, new Highlight(...elements.flatMap(rangesOf)));
      return `::highlight(agentic-evals-${index}) { color: transparent; background-color: ${mode === "ink" ? colour : "transparent"} }`;
    });
    const unstyle = ae.restyle(rules.join("\n"));
    undo = () => {
      unstyle();
      rules.forEach((_, index) => CSS.highlights.delete(`agentic-evals-${index}`));
    };
  };

  ae.unpaintText = () => undo();
})();
