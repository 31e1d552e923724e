// Runs first in our isolated world: what the other scripts share.
globalThis.ae = /** @type {Shared} */ ({});
(() => {
  // In a frame that is sandboxed without scripts no timer fires, not even ours. A task does.
  if (origin === "null") {
    const waiting = new Set();
    let newest = 0;
    globalThis.setTimeout = (/** @type {Function} */ run, delay = 0, ...parameters) => {
      const id = ++newest;
      waiting.add(id);
      scheduler.postTask(() => waiting.delete(id) && run(...parameters), {
        delay: Math.max(0, delay),
      });
      return id;
    };
    globalThis.clearTimeout = (id) => void waiting.delete(id);
  }

  // A form's fields shadow its properties, so <input name="children"> would break a plain read.
  const read = (element, name) => Reflect.get(Element.prototype, name, element);

  const tidy = (text, limit) =>
    text
      .slice(0, limit * 20)
      .replace(/\s+/g, " ")
      .trim()
      .slice(0, limit)
      .replace(/[\ud800-\udbff]$/, "");

  // Dev servers add these to the page, or we do, and they are no part of the product.
  const DEV_TOOLS = [
    "nextjs-portal",
    "astro-dev-toolbar",
    "#nuxt-devtools-container",
    "#__vue-devtools-container__",
    "#__bs_notify__",
    "[data-agentic-evals]",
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
  function container(element) {
    const root = element.parentNode;
    return (
      element.assignedSlot ??
      element.parentElement ??
      (root instanceof ShadowRoot ? root.host : null)
    );
  }

  function* lineage(element) {
    for (let each = element; each; each = container(each)) yield each;
  }

  const holds = (outer, inner) => Array.from(lineage(inner)).includes(outer);

  const boxOf = ({ x, y, width, height }) => [x, y, width, height];

  const textNodes = (element) =>
    Array.from(read(element, "childNodes")).filter(
      (node) => node.nodeType === Node.TEXT_NODE && node.data.trim(),
    );

  const ownText = (element) =>
    [...read(element, "childNodes"), ...(read(element, "shadowRoot")?.childNodes ?? [])]
      .map((node) => (node.nodeType === Node.TEXT_NODE ? node.data : ""))
      .join("")
      .trim();

  const disguise = (text) =>
    text
      .replace(/\p{Lu}/gu, "X")
      .replace(/[^\P{L}X]/gu, "x")
      .replace(/\p{N}/gu, "0");
  function rectsOf(node) {
    const range = new Range();
    range.selectNodeContents(node);
    return Array.from(range.getClientRects());
  }

  // The boxes of the lines of an element's own text.
  function linesOf(element) {
    const range = new Range();
    return textNodes(element).flatMap((node) => {
      // Trailing spaces hang beyond a line without being seen.
      range.setStart(node, node.data.search(/\S/));
      range.setEnd(node, node.data.trimEnd().length);
      return Array.from(range.getClientRects()).filter((line) => line.width > 1 && line.height > 1);
    });
  }

  const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

  const CONTROL =
    "a[href], button, input:not([type=hidden]), select, textarea, summary, [tabindex], [role=button]";

  // What a field holds is somebody's data. A button's value is its name, and a choice's is the app's.
  const FIELD =
    "textarea, input:not([type=submit], [type=reset], [type=button], [type=image], [type=checkbox], [type=radio], [type=range], [type=color])";

  // A message is copied several times on its way, so a long list leaves in parts.
  const PART = 1000;
  const lists = [];
  const nextPart = (list) => ({
    items: lists[list].splice(0, PART),
    list,
    more: lists[list].length > 0,
  });
  const firstPart = async (name, parameters) =>
    nextPart(lists.push(await /** @type {Function} */ (ae[name])(...parameters)) - 1);

  Object.assign(ae, {
    read,
    tidy,
    walk,
    lineage,
    holds,
    boxOf,
    textNodes,
    ownText,
    disguise,
    rectsOf,
    linesOf,
    pause,
    firstPart,
    nextPart,
    CONTROL,
    DEV_TOOLS,
    FIELD,
    PART,
  });
})();
