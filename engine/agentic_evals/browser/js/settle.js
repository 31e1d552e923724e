// Tells whether the page has rendered, and brings it to rest.
(() => {
  const { read, tidy, isVisible, walk } = ae;

  // Libraries measure things with an element that they add and take out again at once.
  function leavesTrace(records) {
    const added = new Set(records.flatMap((record) => [...record.addedNodes]));
    const isLoss = (record) => record.type === "characterData" || [...record.removedNodes].some((node) => !added.has(node));
    return [...added].some((node) => node.isConnected) || records.some(isLoss);
  }

  let changedAt = performance.now();
  new MutationObserver((records) => leavesTrace(records) && (changedAt = performance.now())).observe(document, {
    childList: true,
    characterData: true,
    subtree: true,
  });

  // A script's own animation, such as a button that fades as the page scrolls, shows only here.
  let restyledAt = 0;
  new MutationObserver(() => (restyledAt = performance.now())).observe(document, {
    attributeFilter: ["style", "class"],
    subtree: true,
  });

  const OVERLAYS = [
    ["vite-error-overlay", ".message"],
    ["nextjs-portal", "[data-nextjs-dialog] :is(#nextjs__container_errors_desc, [data-nextjs-codeframe], [data-nextjs-terminal])"],
    ["bun-hmr", ".error-content"],
    ["#webpack-dev-server-client-overlay, #react-refresh-overlay", "body"],
    ["[data-parcel-error-overlay], parcel-error-overlay", "*"],
  ];

  function errorOverlay() {
    for (const [hostSelector, messageSelector] of OVERLAYS) {
      for (const host of document.querySelectorAll(hostSelector)) {
        const inside = host.shadowRoot ?? host.contentDocument ?? host;
        const message = inside.querySelector(messageSelector);
        // Next.js and Bun keep their element in a healthy page; the others add theirs on an error.
        const alwaysPresent = host.matches("nextjs-portal, bun-hmr");
        // webpack covers a working page for mere warnings too.
        if (message && /WARNING/.test(message.textContent) && !/ERROR/.test(message.textContent)) {
          host.remove();
        } else if (!alwaysPresent || (message && isVisible(message))) {
          return tidy((message ?? inside).textContent ?? "", 200) || "no message";
        }
      }
    }
    return null;
  }

  const LOADING_TEXT = /^(loading|please wait)(\s+[\p{L} ]{1,24}(?=…|\.{3}))?[\s.…]*$/iu;
  const LOADING_CLASS = /(^|[\s_-])(spinner|skeleton|(pre)?loader)($|[\s_-])/i;
  const CONTENT =
    "img, svg, canvas, video, audio, iframe, frame, embed, object, input, select, textarea, button, a, h1, h2, h3, h4, h5, h6, table, li, [role], [tabindex]";
  const MOUNTS = "#root, #app, #__next, #__nuxt, app-root, main";

  const ownText = (element) =>
    [...read(element, "childNodes"), ...(read(element, "shadowRoot")?.childNodes ?? [])]
      .map((node) => (node.nodeType === Node.TEXT_NODE ? node.data : ""))
      .join("")
      .trim();

  function showsLoading(element) {
    if (element.matches("[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])")) return true;
    const isNamedSo = LOADING_CLASS.test(`${element.getAttribute("class")} ${element.getAttribute("id")}`);
    return (isNamedSo && tidy(element.textContent, 41).length <= 40) || LOADING_TEXT.test(ownText(element));
  }

  function survey(region) {
    const indicators = [];
    let content = ownText(region) && !showsLoading(region) ? 1 : 0;
    if (showsLoading(region)) indicators.push(region);
    const shadow = read(region, "shadowRoot");
    const elements = [...walk(region), ...(shadow ? walk(shadow) : [])];
    for (const element of elements) {
      if (!isVisible(element)) continue;
      if (showsLoading(element)) {
        const box = element.getBoundingClientRect();
        if (box.width && box.height) indicators.push(element);
      } else if (content < 20 && (ownText(element) || element.matches(CONTENT))) {
        const isPartOfIndicator = indicators.some((indicator) => indicator.contains(element));
        const onlyWrapsOthers = !ownText(element) && element.matches("[role=status], [role=main], [role=alert]");
        if (!isPartOfIndicator && !onlyWrapsOthers) content += 1;
      }
    }
    return { content, indicators, size: elements.length };
  }

  function coversPage(indicator) {
    for (let element = indicator; element; element = element.parentElement) {
      if (getComputedStyle(element).position !== "fixed") continue;
      const box = element.getBoundingClientRect();
      const onTop = element.contains(document.elementFromPoint(innerWidth / 2, innerHeight / 2));
      return onTop && box.width >= innerWidth && box.height >= innerHeight && tidy(element.innerText ?? "", 81).length <= 80;
    }
    return false;
  }

  // Whether a dialog makes the rest of the page inert, so that no check would see it.
  function isBehindDialog() {
    if (document.querySelector("dialog:modal")) return true;
    const dialog = Array.from(document.querySelectorAll("dialog[open], [role$=dialog]")).find(
      (each) => isVisible(each) && !each.closest("[inert], [aria-hidden=true]"),
    );
    const hidden = Array.from(document.querySelectorAll("[inert], [aria-hidden=true]"));
    return Boolean(dialog) && hidden.some((each) => isVisible(each) && !dialog.contains(each) && (each.matches("main") || each.querySelector("main, h1, nav")));
  }

  ae.state = () => {
    const body = document.body ?? document.documentElement;
    const page = survey(body);
    const main = document.querySelector("main, [role=main]");
    const inMain = main && page.indicators.length ? survey(main) : page;
    const hasScripts = document.scripts.length > 0;
    const isEmpty = (mount) => !mount.firstElementChild && !mount.shadowRoot && !mount.textContent.trim();
    return {
      overlay: errorOverlay(),
      loaded: document.readyState === "complete",
      blank: hasScripts && !page.content && !page.indicators.length,
      only_loading: (inMain.indicators.length > 0 && !inMain.content) || page.indicators.some(coversPage),
      partly_loading: hasScripts && (page.indicators.length > 0 || Array.from(document.querySelectorAll(MOUNTS)).some(isEmpty)),
      unchanged_for: document.fonts.status === "loading" ? 0 : (performance.now() - changedAt) / 1000,
      since_restyled: (performance.now() - restyledAt) / 1000,
      elements: page.size,
      behind_dialog: isBehindDialog(),
      asks_password: Array.from(document.querySelectorAll("input[type=password]")).some(isVisible),
    };
  };

  ae.isErrorPage = () => location.protocol === "chrome-error:";

  // A timer covers a throttled tab.
  const frames = (count) =>
    new Promise((resolve) => {
      const next = () => (count-- ? requestAnimationFrame(next) : resolve());
      next();
      setTimeout(resolve, 200);
    });

  // Two frames, so that intersection observers have reported.
  const painted = () => frames(2);

  // To the end of one frame, in which they look. They report later.
  const seen = () => frames(1).then(() => ae.pause(0));

  // Returns whether the end was reached, which it never is on a page that keeps growing.
  ae.scrollThrough = async (mostSteps) => {
    const isPane = (element) =>
      element.clientHeight > innerHeight / 2 &&
      element.scrollHeight > element.clientHeight + 1 &&
      /auto|scroll/.test(getComputedStyle(element).overflowY);
    const panes = Array.from(walk(document)).filter(isPane).slice(0, 3);
    let reachedEnd = true;
    ae.scrolledAt = performance.now();
    for (const pane of new Set([document.scrollingElement ?? document.documentElement, ...panes])) {
      const start = pane.scrollTop;
      const step = Math.max(Math.min(pane.clientHeight, innerHeight), pane.scrollHeight / (mostSteps - 4));
      let top = 0;
      for (let steps = 0; top + pane.clientHeight < pane.scrollHeight - 1; steps++) {
        if (steps === mostSteps) {
          reachedEnd = false;
          break;
        }
        top += step;
        pane.scrollTo({ top, behavior: "instant" });
        // At its end the page is given time to grow.
        await (top + pane.clientHeight < pane.scrollHeight - 1 ? seen() : painted());
      }
      if (top) {
        pane.scrollTo({ top: start, behavior: "instant" });
        await seen();
      }
    }
    return reachedEnd;
  };

  // For as long as the page reads its clock in every frame.
  ae.hurry = async () => {
    do {
      dispatchEvent(new Event("agentic-evals:watch-clock"));
      await frames(1);
    } while (!dispatchEvent(new Event("agentic-evals:hurry", { cancelable: true })));
  };

  // Whether two frames pass with no change, and with nothing that could make one in some time.
  ae.isIdle = async (milliseconds) => {
    const hasNoScriptDue = () => dispatchEvent(new CustomEvent("agentic-evals:is-idle", { cancelable: true, detail: milliseconds }));
    const isRunning = (each) => each.playState === "running" && each.effect?.getComputedTiming().endTime < Infinity;
    await ae.hurry();
    hasNoScriptDue();
    const began = performance.now();
    await frames(1);
    return hasNoScriptDue() && Math.max(changedAt, restyledAt) < began && !document.getAnimations().some(isRunning);
  };

  // A pause that ends early on a page that is idle.
  ae.calm = async (milliseconds) => {
    const end = performance.now() + milliseconds;
    while (performance.now() < end && !(await ae.isIdle(end - performance.now())));
  };

  let isLeaving = false;
  ae.leavePage = () => {
    isLeaving = true;
    setTimeout(() => location.replace("about:blank"));
  };

  ae.painted = painted;
  ae.showsLoading = showsLoading;
  ae.ownText = ownText;

  ae.roots = () => [document, ...Array.from(walk(document), (element) => read(element, "shadowRoot")).filter(Boolean)];

  ae.finishAnimations = (roots = [document]) => {
    for (const animation of roots.flatMap((root) => root.getAnimations())) {
      try {
        animation.finish();
      } catch {
        // An endless animation has no end to jump to.
        animation.pause();
        animation.currentTime = 0;
      }
    }
  };

  // Applies CSS that no CSP can refuse, to shadow roots too, and gives the function that removes it.
  ae.restyle = (css) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    const roots = ae.roots();
    for (const root of roots) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    return () => {
      for (const root of roots) root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet);
    };
  };

  // A picture of the whole page resizes the window for a moment, which would start transitions.
  ae.holdStill = () => {
    const unstyle = ae.restyle("*, ::before, ::after { transition: none !important }");
    ae.letGo = async () => {
      await painted();
      unstyle();
    };
  };

  ae.comeToRest = () => {
    ae.restedAt = performance.now();
    ae.animationsAtLoad = ae.roots().flatMap((root) => root.getAnimations()).filter((each) => each.playState === "running");
    ae.finishAnimations(ae.roots());
    dispatchEvent(new Event("agentic-evals:at-rest"));
    // A hot reload or a timed refresh must not take the page away while it is being read.
    globalThis.navigation?.addEventListener("navigate", (event) => {
      if (isLeaving || !event.cancelable || event.destination.sameDocument) return;
      event.preventDefault();
      ae.triedToLeave ??= new URL(event.destination.url).pathname;
    });
  };
})();
