// Lists the page's links, with their addresses as the browser resolves them.
(() => {
  // These mark a link that a script turns into a tab, a dialog's opener or a request that writes.
  const isScripted = (link) =>
    link
      .getAttributeNames()
      .some((name) =>
        /^(onclick|role|aria-(controls|expanded|haspopup)|data-(.*(toggle|target|method|action|slide)))$/.test(
          name,
        ),
      );

  function missesFragment(link) {
    const isHere = link.href.split("#")[0] === location.href.split("#")[0];
    if (!isHere || !/^#(?!top$)[^/!=&]+$/i.test(link.hash)) return false;
    const names = [
      link.hash.slice(1),
      new URLSearchParams(`name=${link.hash.slice(1)}`).get("name"),
    ];
    return !names.some(
      (name) =>
        document.getElementById(name) ??
        link.getRootNode().getElementById(name) ??
        document.getElementsByName(name)[0],
    );
  }

  const SENDS =
    /^(data-(turbo-)?(method|confirm|remote)|data-ajax.*|(data-)?hx-(post|put|patch|delete|confirm)|wire:click|up-(method|confirm))$/;
  const isSent = (link) =>
    link
      .getAttributeNames()
      .some((name) => SENDS.test(name) && !/^(get|false)$/i.test(link.getAttribute(name))) ||
    /confirm\(|submit\(/.test(link.getAttribute("onclick"));

  // By its role or a class, or as utility classes draw one: a small, filled and rounded box outside any navigation.
  function isDressedAsButton(link) {
    if (link.matches("[role=button]") || /(^|[\s_-])(btn|button)/i.test(link.getAttribute("class")))
      return true;
    const style = getComputedStyle(link);
    const isDrawn =
      ae.alphaOf(style.backgroundColor) > 0 &&
      parseFloat(style.borderRadius) > 0 &&
      link.offsetHeight < 60;
    return isDrawn && !link.closest("nav, [role=navigation], [role=tablist]");
  }

  const factsOf = (link) => ({
    words: ae.wordsOn(link),
    hints: [
      link.title,
      link.id,
      link.className,
      link.querySelector("[class]")?.getAttribute("class"),
    ].join(" "),
    has_method: isSent(link),
    is_nofollow: /\bnofollow\b/i.test(link.rel),
    is_button: isDressedAsButton(link),
  });

  // Hidden links too, since a closed menu holds much of an app's navigation.
  ae.linksToCrawl = () =>
    Array.from(ae.walk(document))
      .filter(
        (link) =>
          link.matches("a[href], area[href]") &&
          URL.canParse(link.href) &&
          !link.matches("[download]"),
      )
      .map((link) => [link.href, factsOf(link)]);

  ae.withClickHandlers = (numbers) =>
    numbers.filter((number) => ae.listensFor(ae.element(number), /^click$/));

  ae.links = () =>
    Array.from(ae.walk(document))
      .filter(
        (element) =>
          element instanceof HTMLAnchorElement &&
          URL.canParse(element.href) &&
          !isScripted(element) &&
          !ae.isMasked(element),
      )
      .map((link) => ({
        number: ae.number(link),
        url: link.href,
        misses_fragment: missesFragment(link),
        facts: factsOf(link),
      }));
})();
