// Tells whether the page has changed its theme.
(() => {
  const SAMPLES = 40;
  const coloursOf = (element) => `${getComputedStyle(element).color} ${ae.onScreen(element)}`;

  function isDark() {
    const ground = ae.onScreen(document.querySelector("main") ?? document.body) ?? "#ffffff";
    return ground.match(/\w\w/g).reduce((sum, part) => sum + parseInt(part, 16), 0) < 384;
  }

  let before = { colours: new Map(), wasDark: false };
  ae.keepPalette = () => {
    const texts = Array.from(ae.walk(document)).filter(
      (each) => ae.ownText(each) && ae.isVisible(each),
    );
    const step = Math.ceil(texts.length / SAMPLES);
    const samples = [document.body, ...texts.filter((_, index) => index % step === 0)];
    before = {
      colours: new Map(samples.map((each) => [each, coloursOf(each)])),
      wasDark: isDark(),
    };
  };

  // "dark" or "light" if the page has turned so, "other" if most of it has new colours, or null.
  const FEWEST = 3;
  ae.newTheme = () => {
    if (isDark() !== before.wasDark) return isDark() ? "dark" : "light";
    const kept = Array.from(before.colours).filter(([each]) => each.isConnected);
    const changed = kept.filter(([each, colours]) => coloursOf(each) !== colours);
    const hasNewGround = changed[0]?.[0] === document.body;
    return changed.length >= (hasNewGround ? 1 : FEWEST) && changed.length * 2 > kept.length
      ? "other"
      : null;
  };

  // axe takes a page with no background of its own to be white.
  ae.paintCanvas = () => {
    ae.unpaintCanvas();
    const isBare = [document.documentElement, document.body].every(
      (each) => !each || !ae.alphaOf(getComputedStyle(each).backgroundColor),
    );
    if (isBare) ae.unpaintCanvas = ae.restyle(":where(html) { background-color: Canvas }");
  };
  ae.unpaintCanvas = () => {};

  // Every colour of the page, to tell whether a preference changes any.
  ae.allColours = () =>
    Array.from(ae.walk(document))
      .slice(0, 3000)
      .map((each) => getComputedStyle(each))
      .map((style) => style.color + style.backgroundColor)
      .join() + ae.onScreen(document.documentElement);

  // The selector of a dark theme that the page's styles define.
  ae.darkSelector = () => {
    const DARK = /\.(theme-)?dark(-theme|-mode)?(?![\w\\-])|\[data-[\w-]+=["']?dark["']?\]/;
    const within = (rules) => {
      for (const rule of rules) {
        const found = DARK.exec(rule.selectorText ?? "")?.[0] ?? within(rule.cssRules ?? []);
        if (found) return found;
      }
      return null;
    };
    const isReadable = (sheet) => !sheet.href || new URL(sheet.href).origin === location.origin;
    const sheets = isDark() ? [] : Array.from(document.styleSheets).filter(isReadable);
    return sheets.map((sheet) => within(sheet.cssRules)).find(Boolean) ?? null;
  };
})();
