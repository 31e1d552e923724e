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

  ae.links = () =>
    Array.from(ae.walk(document))
      .filter((element) => element instanceof HTMLAnchorElement && URL.canParse(element.href) && !isScripted(element))
      .map((link) => ({ number: ae.number(link), url: link.href, misses_fragment: missesFragment(link), markup: link.outerHTML.slice(0, 1000) }));
})();
