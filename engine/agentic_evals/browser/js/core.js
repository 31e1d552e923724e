// Runs first in our isolated world: what the other scripts share.
globalThis.ae = (() => {
  // A form's fields shadow its properties, so <input name="children"> would break a plain read.
  const read = (element, name) => Reflect.get(Element.prototype, name, element);

  const tidy = (text, limit) =>
    text.slice(0, limit * 20).replace(/\s+/g, " ").trim().slice(0, limit).replace(/[\ud800-\udbff]$/, "");

  const isVisible = (element) =>
    Element.prototype.checkVisibility.call(element, { visibilityProperty: true, opacityProperty: true });

  // Dev servers add these to the page, and they are no part of the product.
  const DEV_TOOLS = [
    "nextjs-portal",
    "astro-dev-toolbar",
    "#nuxt-devtools-container",
    "#__vue-devtools-container__",
    "#__bs_notify__",
  ].join();

  function* walk(root) {
    for (const element of root.querySelectorAll("*")) {
      if (element.matches(DEV_TOOLS)) continue;
      yield element;
      const shadow = read(element, "shadowRoot");
      if (shadow) yield* walk(shadow);
    }
  }

  return { read, tidy, isVisible, walk, DEV_TOOLS };
})();
