// Runs first in our isolated world: what the other scripts share.
globalThis.ae = (() => {
  // In a frame that is sandboxed without scripts no timer fires, not even ours. A task does.
  if (origin === "null") {
    const waiting = new Set();
    let newest = 0;
    globalThis.setTimeout = (run, delay = 0, ...parameters) => {
      const id = ++newest;
      waiting.add(id);
      scheduler.postTask(() => waiting.delete(id) && run(...parameters), { delay: Math.max(0, delay) });
      return id;
    };
    globalThis.clearTimeout = (id) => void waiting.delete(id);
  }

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

  // The parent as it is laid out, which leads through slots and out of shadow roots.
  const container = (element) => element.assignedSlot ?? element.parentElement ?? element.getRootNode().host ?? null;

  function* lineage(element) {
    for (let each = element; each; each = container(each)) yield each;
  }

  const holds = (outer, inner) => Array.from(lineage(inner)).includes(outer);

  const boxOf = ({ x, y, width, height }) => [x, y, width, height];

  const textNodes = (element) =>
    Array.from(read(element, "childNodes")).filter((node) => node.nodeType === Node.TEXT_NODE && node.data.trim());

  function rectsOf(node) {
    const range = new Range();
    range.selectNodeContents(node);
    return Array.from(range.getClientRects());
  }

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

  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  // What a control is called, near enough to tell one from another and to match words in.
  const nameOf = (element) =>
    tidy(
      element.getAttribute("aria-label") ||
        element.labels?.[0]?.textContent ||
        (element.localName !== "textarea" && element.textContent.trim()) ||
        element.getAttribute("title") ||
        element.querySelector("[alt]")?.getAttribute("alt") ||
        (element.matches("[type=submit], [type=reset], [type=button], [type=checkbox], [type=radio]") && element.getAttribute("value")) ||
        "",
      80,
    );

  const CONTROL = "a[href], button, input:not([type=hidden]), select, textarea, summary, [tabindex], [role=button]";

  const hasControlNamed = (pattern) =>
    Array.from(walk(document)).some((element) => element.matches(CONTROL) && pattern.test(nameOf(element)) && element.checkVisibility());

  // A message is copied several times on its way, so a long list leaves in parts.
  const PART = 1000;
  const lists = [];
  const nextPart = (list) => ({ items: lists[list].splice(0, PART), list, more: lists[list].length > 0 });
  const firstPart = async (name, parameters) => nextPart(lists.push(await ae[name](...parameters)) - 1);

  return { read, tidy, isVisible, walk, lineage, holds, boxOf, textNodes, rectsOf, channels, alphaOf, pause, nameOf, hasControlNamed, firstPart, nextPart, CONTROL, DEV_TOOLS, PART };
})();
