// Reads CSS colours, and works out which reach the screen where only plain layers are involved.
(() => {
  // Red, green and blue from 0 to 255 and alpha from 0 to 1, for any CSS colour.
  let pen;
  function channels(colour) {
    const plain = /^rgba?\((\d+), (\d+), (\d+)(?:, ([\d.]+))?\)$/.exec(colour);
    if (plain) return [+plain[1], +plain[2], +plain[3], +(plain[4] ?? 1)];
    pen ??= new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    pen.clearRect(0, 0, 1, 1);
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [red, green, blue, alpha] = pen.getImageData(0, 0, 1, 1).data;
    return [red, green, blue, alpha / 255];
  }

  const alphaOf = (colour) => channels(colour)[3];
  ae.alphaOf = alphaOf;

  function over(top, below) {
    const alpha = top[3] + below[3] * (1 - top[3]);
    const mixed = [0, 1, 2].map((index) =>
      alpha ? (top[index] * top[3] + below[index] * below[3] * (1 - top[3])) / alpha : 0,
    );
    return [...mixed, alpha];
  }

  // What shows where no element has a background.
  ae.hasDarkCanvas = () => {
    const declared = `${getComputedStyle(document.documentElement).colorScheme} ${document.querySelector("meta[name=color-scheme]")?.content}`;
    return (
      declared.includes("dark") &&
      (!declared.includes("light") || matchMedia("(prefers-color-scheme: dark)").matches)
    );
  };

  ae.inkOf = (element) =>
    getComputedStyle(element)[element instanceof SVGElement ? "fill" : "color"];

  // What a colour that is painted within an element becomes, or null if a picture or filter has a part.
  ae.onScreen = (element, colour = "transparent") => {
    let layer = channels(colour);
    for (const outer of ae.lineage(element)) {
      const style = getComputedStyle(outer);
      if (
        (layer[3] < 1 && style.backgroundImage !== "none") ||
        style.filter !== "none" ||
        style.mixBlendMode !== "normal"
      )
        return null;
      layer = over(layer, channels(style.backgroundColor));
      layer[3] *= Number(style.opacity);
    }
    const canvas = ae.hasDarkCanvas() ? [18, 18, 18, 1] : [255, 255, 255, 1];
    const opaque = over(layer, canvas).slice(0, 3);
    return `#${opaque.map((value) => Math.round(value).toString(16).padStart(2, "0")).join("")}`;
  };

  ae.textColours = (numbers) =>
    numbers
      .map(ae.element)
      .map((element) => [ae.onScreen(element, ae.inkOf(element)), ae.onScreen(element)]);

  // For each link its colour, that of its block, and whether nothing else sets it apart.
  ae.linkColours = (numbers) =>
    numbers.map(ae.element).map((link) => {
      const block = Array.from(ae.lineage(link))
        .slice(1)
        .find((outer) => getComputedStyle(outer).display !== "inline");
      const looks = (each) =>
        ["fontFamily", "fontWeight", "fontStyle", "textDecorationLine"]
          .map((name) => getComputedStyle(each)[name])
          .join();
      const isPlain = [link, ...ae.walk(link)].every(
        (each) => ae.onScreen(each) === ae.onScreen(block) && looks(each) === looks(block),
      );
      const pair = [link, block].map((each) => ae.onScreen(each, getComputedStyle(each).color));
      return pair.every(Boolean) ? [...pair, isPlain] : null;
    });
})();
