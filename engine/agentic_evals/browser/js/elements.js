// Describes this frame's elements, and numbers them so that other scripts can point at one.
(() => {
  const { read, tidy, isVisible, DEV_TOOLS, PART } = ae;

  const STYLES = [
    "display",
    "position",
    "direction",
    "writing-mode",
    "overflow-x",
    "overflow-y",
    "white-space",
    "min-width",
    "max-width",
    "flex-wrap",
    "color",
    "background-color",
    "background-image",
    "opacity",
    "font-family",
    "font-size",
    "font-weight",
    "line-height",
    "text-decoration-line",
    "cursor",
    "fill",
    "stroke",
    "border-bottom-color",
    "border-bottom-width",
    "appearance",
  ];
  const WITHOUT_TEXT = new Set(["script", "style", "noscript", "template", "textarea"]);
  const SECRET_VALUES = "input[type=password], input[type=hidden]";

  const elements = [];
  const numbers = new Map();
  const styleNumbers = new Map();
  const chainNumbers = new Map();
  const unsent = { styles: [], chains: [], elements: [] };
  let hasCallSites = false;
  let selectors = [];

  // Of a masked element only these are read. Its words are replaced in the document, by mask.js.
  const STRUCTURAL =
    /^(id|class|role|type|name|for|lang|dir|tabindex|alt|title|placeholder|autocomplete|scope|headers|(col|row)span|width|height|aria-.*)$/;
  let mask = null;
  ae.setMask = (masked, mark) => void (mask = { selector: masked.join(), mark });
  ae.isMasked = (element) =>
    Boolean(mask) && Array.from(ae.lineage(element)).some((each) => each.matches(mask.selector));

  function styleNumber(element) {
    const computed = getComputedStyle(element);
    const values = STYLES.map((name) => computed.getPropertyValue(name).slice(0, 200));
    const key = values.join("|");
    if (!styleNumbers.has(key)) {
      styleNumbers.set(key, styleNumbers.size);
      unsent.styles.push(Object.fromEntries(STYLES.map((name, index) => [name, values[index]])));
    }
    return styleNumbers.get(key);
  }

  // call-sites-page.js answers while the event is being dispatched.
  function askPage(target, question) {
    let answer = null;
    const listen = (event) => (answer = event.detail);
    addEventListener("agentic-evals:answer", listen);
    const event = new CustomEvent(`agentic-evals:${question}`, { composed: true });
    EventTarget.prototype.dispatchEvent.call(target, event);
    removeEventListener("agentic-evals:answer", listen);
    return answer;
  }

  function chainNumber(element) {
    const chain = hasCallSites && askPage(element, "call-sites");
    if (!chain) return null;
    if (!chainNumbers.has(chain)) {
      chainNumbers.set(chain, chainNumbers.size);
      unsent.chains.push(JSON.parse(chain));
    }
    return chainNumbers.get(chain);
  }

  function textWithin(node, limit) {
    let text = "";
    for (
      let child = Reflect.get(Node.prototype, "firstChild", node);
      child && text.length < limit;
      child = child.nextSibling
    ) {
      if (child.nodeType === Node.TEXT_NODE) text += child.nodeValue.replace(/\s+/g, " ");
      else if (child instanceof Element && !WITHOUT_TEXT.has(child.localName))
        text += textWithin(child, limit - text.length);
    }
    return text;
  }

  function positionOf(element) {
    let position = 1;
    for (let other = element.previousElementSibling; other; other = other.previousElementSibling) {
      if (other.localName === element.localName) position += 1;
    }
    return position;
  }

  function describe(element, position) {
    const tag = read(element, "localName");
    const container = read(element, "parentNode");
    const inShadow = container instanceof ShadowRoot;
    const parent = inShadow ? container.host : container;
    const box = element.getBoundingClientRect();
    const hasText = !WITHOUT_TEXT.has(tag);
    const texts = Array.from(read(element, "childNodes")).filter(
      (node) => node.nodeType === Node.TEXT_NODE,
    );
    const isMasked = ae.isMasked(element);
    const attributes = Array.from(read(element, "attributes"))
      .filter(({ name }) => name !== "value" || !element.matches(SECRET_VALUES))
      .map(({ name, value }) => ({
        name,
        value: name === "value" && value && element.matches(ae.FIELD) ? "[hidden]" : value,
      }))
      .map(({ name, value }) => [
        name,
        isMasked && value && !STRUCTURAL.test(name) ? "masked" : value.slice(0, 500),
      ]);
    const { role, name } = ae.semanticsOf?.(element) ?? { role: "", name: "" };
    return {
      tag,
      role,
      // Masked text is disguised in the document already, but a button's value is not.
      name: isMasked && tag === "input" && name === element.value ? ae.disguise(name) : name,
      parent: parent instanceof Element ? ae.number(parent) : null,
      slot: numbers.get(element.assignedSlot) ?? null,
      in_shadow: inShadow,
      position: position ?? positionOf(element),
      attributes: Object.fromEntries(attributes),
      own_text: hasText ? tidy(texts.map((node) => node.nodeValue).join(" "), 300) : "",
      text: hasText ? tidy(textWithin(element, 200), 120) : "",
      box: [box.x + scrollX, box.y + scrollY, box.width, box.height].map(
        (value) => Math.round(value * 10) / 10,
      ),
      inset: [element.clientLeft, element.clientTop],
      scroll_width: element.scrollWidth,
      visible: isVisible(element),
      style: styleNumber(element),
      matches: [
        ...selectors.filter((selector) => element.matches(selector)),
        ...(isMasked ? [mask.mark] : []),
      ],
    };
  }

  ae.number = (element, position) => {
    if (!numbers.has(element)) {
      const description = { ...describe(element, position), chain: chainNumber(element) };
      numbers.set(element, elements.push(element) - 1);
      unsent.elements.push(description);
    }
    return numbers.get(element);
  };

  // Describes every numbered element again, as it is laid out now.
  ae.describeAgain = () =>
    elements.map((element) => (element.isConnected ? describe(element, 0) : null));

  ae.element = (number) => elements[number];

  ae.takeDescriptions = () => ({
    styles: unsent.styles.splice(0),
    chains: unsent.chains.splice(0),
    elements: unsent.elements.splice(0, PART),
    more: unsent.elements.length > 0,
  });

  ae.invalidSelectors = (candidates) =>
    candidates.filter((selector) => {
      try {
        document.documentElement.matches(selector);
        return false;
      } catch {
        return true;
      }
    });

  function startAgain(wanted) {
    selectors = wanted;
    elements.length = unsent.styles.length = unsent.chains.length = unsent.elements.length = 0;
    hasCallSites = askPage(window, "has-call-sites") === "true";
    chainNumbers.clear();
    numbers.clear();
    styleNumbers.clear();
  }

  // What the step that led to a state has brought into this document.
  ae.parts = [];

  ae.snapshot = (limit, wanted) => {
    startAgain(wanted);
    let truncated = false;
    const visitAll = (children) => {
      const seen = new Map();
      for (const child of children) {
        const tag = read(child, "localName");
        seen.set(tag, (seen.get(tag) ?? 0) + 1);
        if (elements.length >= limit) return void (truncated = true);
        if (child.matches(DEV_TOOLS)) continue;
        ae.number(child, seen.get(tag));
        visitAll(read(child, "shadowRoot")?.children ?? []);
        visitAll(read(child, "children"));
      }
    };
    visitAll([document.documentElement]);
    return {
      truncated,
      lacks_names: Boolean(ae.lacksNames?.()),
      url: location.href,
      ...ae.extent(),
      panes: ae.widePanes(),
      parts: ae.parts.splice(0).flatMap((part) => numbers.get(part) ?? []),
    };
  };

  // Gives elements the numbers that those in their spots had in an earlier snapshot.
  ae.adopt = (spots, wanted) => {
    startAgain(wanted);
    const byTag = new Map();
    const childrenOf = (holder) =>
      byTag.get(holder) ??
      byTag
        .set(
          holder,
          Map.groupBy(Array.from(holder.childNodes), (each) => each.localName),
        )
        .get(holder);
    return spots.map(([parent, tag, position, inShadow]) => {
      const holder =
        parent === null
          ? document
          : inShadow
            ? read(elements[parent], "shadowRoot")
            : elements[parent];
      const found = holder && childrenOf(holder).get(tag)?.[position - 1];
      const element = found ?? document.createElement("span");
      const number = elements.push(element) - 1;
      if (!numbers.has(element)) numbers.set(element, number);
      return Boolean(found);
    });
  };

  // A table, a listing or a row of cards may scroll in a box of its own. The page's main pane may not, and nor may prose.
  const SHORTEST_PROSE = 60;
  function mustFit(pane) {
    const holdsPage =
      pane.matches("main, [role=main]") || pane.querySelector("main, [role=main], h1");
    if (holdsPage && pane.clientWidth > innerWidth / 2 && pane.clientHeight > innerHeight / 2)
      return true;
    const isProse = (each) =>
      each.offsetWidth > pane.clientWidth + 1 &&
      ae.ownText(each).length >= SHORTEST_PROSE &&
      getComputedStyle(each).whiteSpace === "normal";
    return Array.from(ae.walk(pane)).some(
      (each) => isProse(each) && !each.closest("table, pre, code, [role=table], [role=grid]"),
    );
  }

  ae.widePanes = () =>
    Array.from(ae.walk(document))
      .filter((each) => ae.scrolls(each, "X") && each !== document.documentElement)
      .filter(
        (each) =>
          each !== document.body ||
          getComputedStyle(document.documentElement).overflow !== "visible",
      )
      .filter((each) => isVisible(each) && mustFit(each))
      .map((pane) => [ae.number(pane), pane.scrollWidth - pane.clientWidth]);

  // Where in this frame's window the document of one of its iframes begins.
  ae.corner = (number) => {
    const [frame, box] = [elements[number], elements[number].getBoundingClientRect()];
    const style = getComputedStyle(frame);
    return [
      box.x + frame.clientLeft + parseFloat(style.paddingLeft),
      box.y + frame.clientTop + parseFloat(style.paddingTop),
    ];
  };

  ae.extent = () => {
    const scroller = document.scrollingElement ?? document.documentElement;
    return {
      width: scroller.clientWidth,
      scroll_width: scroller.scrollWidth,
      scroll_height: scroller.scrollHeight,
      scrolled: [scrollX, scrollY],
    };
  };

  // Scrolls an element into the window, and says where it then is within this frame.
  ae.reveal = (number) => {
    const element = elements[number];
    const moved = Array.from(ae.lineage(element), (pane) => ({
      pane,
      left: pane.scrollLeft,
      top: pane.scrollTop,
    }));
    ae.scrollBack = () =>
      moved.forEach(({ pane, left, top }) => pane.scrollTo({ left, top, behavior: "instant" }));
    element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    const box = element.getBoundingClientRect();
    const isFrame = element.matches("iframe, frame");
    const [left, top] = isFrame ? [element.clientLeft, element.clientTop] : [0, 0];
    return [box.x + left, box.y + top, box.width, box.height];
  };
})();
