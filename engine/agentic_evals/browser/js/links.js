// Lists the page's links, with their addresses as the browser resolves them.
(() => {
  // These mark a link that a script turns into a tab, a dialog's opener or a request that writes.
  const isScripted = (link) => link.getAttributeNames().some((name) => /^(onclick|role|aria-(controls|expanded|haspopup)|data-(.*(toggle|target|method|action|slide)))$/.test(name));

  function missesFragment(link) {
    const isHere = link.href.split("#")[0] === location.href.split("#")[0];
    if (!isHere || !/^#(?!top$)[^/!=&]+$/i.test(link.hash)) return false;
    const names = [link.hash.slice(1), new URLSearchParams(`name=${link.hash.slice(1)}`).get("name")];
    return !names.some((name) => document.getElementById(name) ?? link.getRootNode().getElementById(name) ?? document.getElementsByName(name)[0]);
  }

  // Hidden links too, since a closed menu holds much of an app's navigation.
  ae.linksToCrawl = () =>
    Array.from(ae.walk(document))
      .filter((link) => link.matches("a[href], area[href]") && URL.canParse(link.href) && !link.matches("[download], [data-method], [data-turbo-method]"))
      .map((link) => [link.href, [ae.nameOf(link), link.title, link.id, link.className, link.querySelector("[class]")?.getAttribute("class")].join(" ")]);

  ae.links = () =>
    Array.from(ae.walk(document))
      .filter((element) => element instanceof HTMLAnchorElement && URL.canParse(element.href) && !isScripted(element) && !ae.isMasked(element))
      .map((link) => ({ number: ae.number(link), url: link.href, misses_fragment: missesFragment(link), markup: link.outerHTML.slice(0, 1000) }));
})();
