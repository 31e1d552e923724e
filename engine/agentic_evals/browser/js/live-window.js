// In a window that a person looks at: outlines an element, and says that the page is guarded.
(() => {
  const COLOUR = "#ff1f6b";
  const GAP = 5;
  const CAPTION_ROOM = 90;
  let clear = () => {};

  /** Each selector but the last names a shadow host or a frame. */
  function find(selectors) {
    /** @type {ParentNode} */
    let root = document;
    const path = [];
    for (const selector of selectors) {
      const element = root?.querySelector(selector);
      if (!element) return [];
      path.push(element);
      root = element.shadowRoot ?? element.contentDocument;
      // What another site's frame holds is out of reach, so the frame stands for it.
      if (!root && element.matches("iframe")) break;
    }
    return path;
  }

  function boxInWindow(path) {
    const box = path.at(-1).getBoundingClientRect();
    for (const frame of path.slice(0, -1).filter((each) => each.contentDocument)) {
      const corner = frame.getBoundingClientRect();
      box.x += corner.x + frame.clientLeft;
      box.y += corner.y + frame.clientTop;
    }
    return box;
  }

  // A popover lies above the page's dialogs, and nothing clips it.
  function overlay(name, css) {
    const element = document.createElement(name);
    element.popover = "manual";
    element.style.cssText = `all: initial; position: fixed; pointer-events: none; ${css}`;
    document.documentElement.append(element);
    element.showPopover();
    return element;
  }

  ae.outline = (selectors, words) => {
    clear();
    const outline = overlay(
      "agentic-evals-outline",
      `outline: 3px solid ${COLOUR}; box-shadow: 0 0 0 5px white; border-radius: 2px`,
    );
    const caption = overlay(
      "agentic-evals-caption",
      `max-width: calc(100vw - 40px); padding: 6px 10px; white-space: pre-line;
       font: 13px/1.4 system-ui, sans-serif; color: white; background: #16181f;
       border-left: 4px solid ${COLOUR}; border-radius: 4px`,
    );
    caption.textContent = words;
    let path = find(selectors);
    path.at(-1)?.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });

    let frame = 0;
    const follow = () => {
      if (!path.at(-1)?.isConnected) path = find(selectors);
      const box = path.length ? boxInWindow(path) : new DOMRect();
      const isCovered = box.bottom > innerHeight - CAPTION_ROOM && box.top > CAPTION_ROOM;
      Object.assign(outline.style, {
        display: box.width || box.height ? "block" : "none",
        left: `${box.x - GAP}px`,
        top: `${box.y - GAP}px`,
        width: `${box.width + 2 * GAP}px`,
        height: `${box.height + 2 * GAP}px`,
      });
      caption.style.inset = isCovered ? "8px auto auto 8px" : "auto auto 8px 8px";
      frame = requestAnimationFrame(follow);
    };
    follow();
    clear = () => {
      cancelAnimationFrame(frame);
      outline.remove();
      caption.remove();
    };
    // A title or a meta tag has no box, and is not missing for that.
    return outline.style.display === "block" || Boolean(path.at(-1)?.closest("head"));
  };

  // A link's menu can save what it leads to, by a request that the guard never sees.
  addEventListener(
    "contextmenu",
    (event) => {
      if (event.composedPath().some((each) => each instanceof Element && each.matches(":any-link")))
        event.preventDefault();
    },
    true,
  );

  // A review hides what is typed, and the caret, from its screenshots.
  ae.showTyping = () =>
    void ae.restyle(`* { caret-color: auto !important }
      :is(${ae.FIELD}):not([type=password]) { -webkit-text-security: none !important }`);
})();
