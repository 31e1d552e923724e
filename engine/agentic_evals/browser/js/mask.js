// Replaces what must stay private in the document itself, so that no later reading can see it.
// A field's value is hidden by a style instead, since the page would send whatever stood in it.
(() => {
  const { disguise, walk, lineage, read } = ae;
  const WORDED = [
    "alt",
    "title",
    "aria-label",
    "aria-description",
    "aria-valuetext",
    "placeholder",
    "label",
  ];
  const MEDIA = "img, svg, canvas, video, iframe, embed, object, input[type=image]";
  const FIELDS = "input, textarea";

  let undo = [];

  function sheetFor(scope, hidesValues) {
    const all = `:is(${scope}, :is(${scope}) *)`;
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(`
      ${hidesValues ? ae.FIELD : ":not(*)"} { -webkit-text-security: disc !important }
      ${all} { background-image: none !important }
      ${all}:is(${MEDIA}) { filter: contrast(0) !important; background: grey !important }
      ${all}:is(${FIELDS}), ${all}::before, ${all}::after { -webkit-text-security: disc !important }`);
    return sheet;
  }

  function change(read, write, value) {
    const before = read();
    if (value === before) return;
    write(value);
    undo.push(() => read() === value && write(before));
  }

  ae.unmask = () => {
    for (const step of undo.reverse()) step();
    undo = [];
  };

  ae.mask = (selectors, secrets, hidesValues) => {
    ae.unmask();
    const scope = selectors.join() || ":not(*)";
    const isMasked = (element) => Array.from(lineage(element)).some((each) => each.matches(scope));
    const withoutSecrets = (text) =>
      secrets.reduce((rest, secret) => rest.replaceAll(secret, disguise(secret)), text);
    const roots = new Set();
    const observer = new MutationObserver((records) => {
      for (const target of new Set(records.map((record) => record.target)))
        cover(target instanceof Text ? target.parentNode : target);
      observer.takeRecords();
    });

    function watch(root) {
      if (roots.has(root)) return;
      roots.add(root);
      const sheet = sheetFor(root.host && isMasked(root.host) ? "*" : scope, hidesValues);
      root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
      observer.observe(root, {
        attributes: true,
        characterData: true,
        childList: true,
        subtree: true,
      });
      undo.push(
        () => (root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet)),
      );
    }

    function coverOne(element) {
      const shadow = read(element, "shadowRoot");
      if (shadow) watch(shadow);
      if (element.matches("script, style")) return;
      const hide = selectors.length && isMasked(element) ? disguise : withoutSecrets;
      if (element.matches(FIELDS) && withoutSecrets(element.value) !== element.value) {
        const { style } = element;
        change(
          () => style.webkitTextSecurity,
          (value) => (style.webkitTextSecurity = value),
          "disc",
        );
      }
      for (const node of element.matches("textarea")
        ? []
        : [...read(element, "childNodes"), ...(shadow?.childNodes ?? [])]) {
        if (node instanceof Text)
          change(
            () => node.data,
            (value) => (node.data = value),
            hide(node.data),
          );
      }
      for (const name of WORDED.filter((each) => element.hasAttribute(each))) {
        change(
          () => element.getAttribute(name),
          (value) => element.setAttribute(name, value),
          hide(element.getAttribute(name)),
        );
      }
    }

    function cover(node) {
      const top = node instanceof ShadowRoot ? node.host : node;
      const shadow = top instanceof Element && read(top, "shadowRoot");
      if (top instanceof Element) coverOne(top);
      for (const element of top ? [...walk(top), ...(shadow ? walk(shadow) : [])] : [])
        coverOne(element);
    }

    watch(document);
    cover(document);
    observer.takeRecords();
    undo.push(() => observer.disconnect());

    ae.unmasked = () =>
      Array.from(walk(document))
        .filter((element) => element.matches(`${FIELDS}, a[href]`) && isMasked(element))
        .map((element) =>
          ae.tidy(element.matches(FIELDS) ? element.value : element.getAttribute("href"), 100_000),
        );
  };
})();
