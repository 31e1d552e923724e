// Finds what turns when the screen does, and requests to turn the device.
(() => {
  const { isVisible, lineage, textNodes, walk } = ae;
  ae.requestToTurn = () => {
    const texts = Array.from(walk(document)).filter(
      (each) => textNodes(each).length && isVisible(each),
    );
    const request = texts.find((each) => ae.phrases.asks_to_turn.test(ae.ownText(each)));
    const isOverAll =
      request &&
      Array.from(lineage(request)).some(
        (each) =>
          getComputedStyle(each).position === "fixed" && each.offsetHeight >= innerHeight * 0.9,
      );
    return {
      request: request ? ae.number(request) : null,
      texts: isOverAll ? [] : texts.map((each) => ae.number(each)),
    };
  };

  // The angles of the elements that fill much of the window.
  ae.angles = () =>
    Array.from(walk(document))
      .filter((element) => {
        const { width, height } = element.getBoundingClientRect();
        return (
          isVisible(element) &&
          (element.matches("html, body, main") || width * height > (innerWidth * innerHeight) / 2)
        );
      })
      .slice(0, 50)
      .map((element) => {
        const style = getComputedStyle(element);
        const { a, b } = new DOMMatrix(style.transform);
        const own = parseFloat(/(-?[\d.]+)deg$/.exec(style.rotate)?.[1] ?? "0");
        return [ae.number(element), (Math.atan2(b, a) * 180) / Math.PI + own];
      });
})();
