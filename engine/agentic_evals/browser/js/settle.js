// Tells whether the page has rendered, and brings it to rest.
(() => {
  const { isInWindow, hasBox, isVisible, ownText, read, tidy, walk } = ae;

  // Libraries measure things with an element that they add and take out again at once.
  function leavesTrace(records) {
    const added = new Set(records.flatMap((record) => [...record.addedNodes]));
    const isLoss = (record) =>
      record.type === "characterData" || [...record.removedNodes].some((node) => !added.has(node));
    return [...added].some((node) => node.isConnected) || records.some(isLoss);
  }

  let changedAt = performance.now();
  new MutationObserver(
    (records) => leavesTrace(records) && (changedAt = performance.now()),
  ).observe(document, {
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
    [
      "nextjs-portal",
      "[data-nextjs-dialog] :is(#nextjs__container_errors_desc, [data-nextjs-codeframe], [data-nextjs-terminal])",
    ],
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

  const LOADING_CLASS = /(^|[\s_-])(spinner|skeleton|(pre)?loader)($|[\s_-])/i;
  const SKELETON = /skeleton|shimmer|placeholder-(glow|wave)|content-loader/i;
  const CONTENT =
    "img, svg, canvas, video, audio, iframe, frame, embed, object, input, select, textarea, button, a, h1, h2, h3, h4, h5, h6, table, li, [role], [tabindex]";
  const MAIN = "main, [role=main]";
  const MOUNTS = "#root, #app, #__next, #__nuxt, app-root, main";

  function showsLoading(element) {
    if (
      element.matches(
        "[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:not([value])",
      )
    )
      return true;
    const isNamedSo = LOADING_CLASS.test(
      `${element.getAttribute("class")} ${element.getAttribute("id")}`,
    );
    return (
      (isNamedSo && tidy(element.textContent, 41).length <= 40) ||
      ae.phrases.only_loading.test(ownText(element))
    );
  }

  const holdsNothing = (element) =>
    !element.innerText?.trim() && !Array.from(element.querySelectorAll(CONTENT)).some(isVisible);

  // It stands where content is to come, by ARIA or by its name.
  function isPlaceholder(element) {
    if (element.matches("[aria-busy=true]")) return true;
    const names = ["class", "data-slot", "data-testid"]
      .map((name) => element.getAttribute(name))
      .join();
    return SKELETON.test(names) && holdsNothing(element);
  }

  // By behaviour: an empty bar in the page's flow that pulses or shimmers, or a small thing that turns.
  const SMALLEST_BAR = 32;
  const LARGEST_SPINNER = 96;
  function animatedIndicators() {
    const endless = document
      .getAnimations()
      .filter(({ effect }) => effect?.target && effect.getComputedTiming().endTime === Infinity);
    return endless.flatMap(({ effect }) => {
      const isFloating = (each) => /absolute|fixed/.test(getComputedStyle(each).position);
      const element = (isFloating(effect.target) && effect.target.parentElement) || effect.target;
      const turns = effect
        .getKeyframes()
        .some((frame) => /rotate|deg/.test(`${frame.transform} ${frame.rotate}`));
      if (turns)
        return effect.target.getBoundingClientRect().width <= LARGEST_SPINNER
          ? [effect.target]
          : [];
      const isBar =
        element.offsetWidth >= SMALLEST_BAR && !element.matches(CONTENT) && !isFloating(element);
      return isBar && holdsNothing(element) ? [element] : [];
    });
  }

  function survey(region) {
    const indicators = [];
    let content = ownText(region) && !showsLoading(region) ? 1 : 0;
    if (showsLoading(region)) indicators.push(region);
    const shadow = read(region, "shadowRoot");
    const elements = [...walk(region), ...(shadow ? walk(shadow) : [])];
    for (const element of elements) {
      if (!isVisible(element)) continue;
      if (showsLoading(element) || isPlaceholder(element)) {
        if (hasBox(element)) indicators.push(element);
      } else if (content < 20 && (ownText(element) || element.matches(CONTENT))) {
        const isPartOfIndicator = indicators.some((indicator) => indicator.contains(element));
        const onlyWrapsOthers =
          !ownText(element) && element.matches("[role=status], [role=main], [role=alert]");
        if (!isPartOfIndicator && !onlyWrapsOthers) content += 1;
      }
    }
    return { content, indicators, size: elements.length };
  }

  // A splash screen: a logo and something that moves, with nothing to read or to use.
  const isSplash = (body) =>
    !body.innerText?.trim() &&
    document
      .getAnimations()
      .some(({ effect }) => effect?.getComputedTiming().endTime === Infinity) &&
    !Array.from(walk(body)).some(
      (inner) =>
        isVisible(inner) &&
        (ownText(inner) || inner.matches(`${ae.CONTROL}, iframe, canvas, video`)),
    );

  function coversPage(indicator) {
    for (let element = indicator; element; element = element.parentElement) {
      if (getComputedStyle(element).position !== "fixed") continue;
      const box = element.getBoundingClientRect();
      const onTop = element.contains(document.elementFromPoint(innerWidth / 2, innerHeight / 2));
      return (
        onTop &&
        box.width >= innerWidth &&
        box.height >= innerHeight &&
        tidy(element.innerText ?? "", 81).length <= 80
      );
    }
    return false;
  }

  // Whether a dialog or a banner has shut the rest of the page away, so that no check would see it.
  function isBehindWall() {
    if (document.querySelector("dialog:modal")) return true;
    const SHUT = "[inert], [aria-hidden=true]";
    const shut = Array.from(document.querySelectorAll(SHUT)).filter(
      (each) => isVisible(each) && isInWindow(each) && !each.parentElement?.closest(SHUT),
    );
    if (!shut.length) return false;
    const isOpen = (each) => isVisible(each) && !each.closest(SHUT);
    const hasPart = (each, parts) => each.matches(parts) || each.querySelector(parts);
    const hasOpen = (parts) => Array.from(document.querySelectorAll(parts)).some(isOpen);
    if (shut.some((each) => hasPart(each, MAIN)) && !hasOpen(MAIN)) return true;
    if (hasOpen("dialog[open], [role$=dialog]") && shut.some((each) => hasPart(each, "h1, nav")))
      return true;
    const floats = (control) =>
      Array.from(ae.lineage(control)).some((each) =>
        /fixed|absolute/.test(getComputedStyle(each).position),
      );
    const controls = Array.from(walk(document)).filter(
      (each) => each.matches(`${ae.CONTROL}, iframe`) && isOpen(each),
    );
    const length = (each) => each.innerText?.length ?? 0;
    const holdsThePage =
      shut.some((each) => hasPart(each, "h1") && !hasOpen("h1")) ||
      shut.reduce((sum, each) => sum + length(each), 0) * 2 > length(document.body);
    return holdsThePage && !hasOpen(MAIN) && controls.length > 0 && controls.every(floats);
  }

  ae.whatIsOpen = () => {
    let open = { open: [], reading: [], observesScrolling: false };
    addEventListener("agentic-evals:open", (event) => (open = JSON.parse(event.detail)), {
      once: true,
    });
    dispatchEvent(new Event("agentic-evals:what-is-open"));
    return open;
  };

  const hasTimer = (milliseconds) =>
    !dispatchEvent(
      new CustomEvent("agentic-evals:has-no-timer", { cancelable: true, detail: milliseconds }),
    );

  // Until the page has been scrolled through, what lies outside the window has had no cause to load.
  ae.state = (timeoutSeconds, expectsErrors) => {
    // A dev server covers the page for an error of our making, which no user would see.
    for (const [host] of expectsErrors ? OVERLAYS : []) document.querySelector(host)?.remove();
    const body = document.body ?? document.documentElement;
    const page = survey(body);
    const main = document.querySelector(MAIN);
    const inMain = main && page.indicators.length ? survey(main) : page;
    const hasScripts = document.scripts.length > 0;
    const isEmpty = (mount) =>
      !mount.firstElementChild && !mount.shadowRoot && !mount.textContent.trim();
    const isDue = (each) =>
      hasScripts && isVisible(each) && (ae.scrolledAt !== undefined || isInWindow(each));
    const indicators = page.indicators.filter(isDue);
    const placeholder = indicators.find(isPlaceholder);
    const { open, reading } = ae.whatIsOpen();
    return {
      overlay: errorOverlay(),
      loaded: document.readyState === "complete",
      blank: hasScripts && !page.content && !page.indicators.length,
      only_loading:
        (inMain.indicators.length > 0 && !inMain.content) ||
        page.indicators.some(coversPage) ||
        (hasScripts && isSplash(body)),
      placeholder: placeholder
        ? tidy(placeholder.cloneNode().outerHTML.replace(/ style="[^"]*"|<\/[^>]*>$/g, ""), 80)
        : null,
      has_indicator:
        indicators.length > 0 ||
        (hasScripts && Array.from(document.querySelectorAll(MOUNTS)).some(isEmpty)),
      moves_like_loading: animatedIndicators().some((each) => isDue(each) && hasBox(each)),
      reading,
      streams: open.map((each) => each.url),
      newest_silence: Math.min(timeoutSeconds, ...open.map((each) => each.silentFor ?? Infinity)),
      has_short_timer: hasTimer(0),
      has_timer: hasTimer(timeoutSeconds * 1000),
      unchanged_for:
        document.fonts.status === "loading" ? 0 : (performance.now() - changedAt) / 1000,
      since_restyled: (performance.now() - restyledAt) / 1000,
      elements: page.size,
      behind_wall: isBehindWall(),
      asks_password: Array.from(document.querySelectorAll("input[type=password]")).some(isVisible),
    };
  };

  // Storybook says by a class on the body what its frame shows.
  ae.storyState = () => {
    const shows = (what) => document.body?.classList.contains(`sb-show-${what}`);
    const said = document.querySelector("#error-message")?.textContent;
    if (shows("errordisplay")) return { error: tidy(said || "It failed.", 200) };
    if (shows("nopreview")) return { error: "No preview" };
    return { is_shown: shows("main") && !shows("preparing-story") };
  };

  ae.loadingIndicators = () =>
    [...survey(document.body ?? document.documentElement).indicators, ...animatedIndicators()]
      .filter(hasBox)
      .map((each) => ae.number(each));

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

  // For as long as the page reads its clock in every frame.
  ae.hurry = async () => {
    do {
      dispatchEvent(new Event("agentic-evals:watch-clock"));
      await frames(1);
    } while (!dispatchEvent(new Event("agentic-evals:hurry", { cancelable: true })));
  };

  // Whether two frames pass with no change, and with nothing that could make one in some time.
  ae.isIdle = async (milliseconds) => {
    const hasNoScriptDue = () =>
      dispatchEvent(
        new CustomEvent("agentic-evals:is-idle", { cancelable: true, detail: milliseconds }),
      );
    const isRunning = (each) =>
      each.playState === "running" && each.effect?.getComputedTiming().endTime < Infinity;
    await ae.hurry();
    hasNoScriptDue();
    const began = performance.now();
    await frames(1);
    return (
      hasNoScriptDue() &&
      Math.max(changedAt, restyledAt) < began &&
      !document.getAnimations().some(isRunning)
    );
  };

  // A pause that ends early on a page that is idle.
  ae.calm = async (milliseconds) => {
    const end = performance.now() + milliseconds;
    while (performance.now() < end && !(await ae.isIdle(end - performance.now())));
  };

  // Ends each transition at once, until the page starts no more of them.
  const STEP_MS = 50;
  ae.standStill = async (milliseconds) => {
    const end = performance.now() + milliseconds;
    do ae.finishEndingAnimations();
    while (!(await ae.isIdle(STEP_MS)) && performance.now() < end);
  };

  let isLeaving = false;
  ae.leavePage = () => {
    isLeaving = true;
    setTimeout(() => location.replace("about:blank"));
  };

  Object.assign(ae, { frames, painted, showsLoading, isPlaceholder, isBehindWall });

  ae.roots = () => [
    document,
    ...Array.from(walk(document), (element) => read(element, "shadowRoot")).filter(Boolean),
  ];

  // The end of a transition starts one in each child that inherits the value and has its own.
  const MAX_CHAINED_TRANSITIONS = 5;
  ae.finishAnimations = (roots = [document]) => {
    for (let round = 0; round < MAX_CHAINED_TRANSITIONS; round++) {
      const animations = roots.flatMap((root) => root.getAnimations());
      for (const animation of animations) {
        try {
          animation.finish();
        } catch {
          // An endless animation has no end to jump to.
          animation.pause();
          animation.currentTime = 0;
        }
      }
      if (!animations.some((animation) => animation instanceof CSSTransition)) return;
    }
  };

  ae.finishEndingAnimations = () =>
    document
      .getAnimations()
      .forEach(
        (each) =>
          each.effect?.getComputedTiming().endTime < Infinity && each.playbackRate && each.finish(),
      );

  // Applies CSS that no CSP can refuse, to shadow roots too, and gives the function that removes it.
  ae.restyle = (css) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    const roots = ae.roots();
    for (const root of roots) root.adoptedStyleSheets = [...root.adoptedStyleSheets, sheet];
    return () => {
      for (const root of roots)
        root.adoptedStyleSheets = root.adoptedStyleSheets.filter((each) => each !== sheet);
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

  ae.hideValues = () => {
    if (Array.from(walk(document)).some((each) => each.matches(ae.FIELD) && each.value))
      ae.restyle(`${ae.FIELD} { -webkit-text-security: disc !important }`);
  };

  // An app's own shell may fill the window too.
  let backdropAtRest = null;
  ae.isNewlyCovered = () => {
    const backdrop = ae.backdrop();
    return Boolean(backdrop) && backdrop !== backdropAtRest;
  };

  ae.comeToRest = () => {
    ae.restedAt = performance.now();
    ae.hideValues();
    ae.animationsAtLoad = ae
      .roots()
      .flatMap((root) => root.getAnimations())
      .filter((each) => each.playState === "running");
    ae.finishAnimations(ae.roots());
    backdropAtRest = ae.backdrop();
    dispatchEvent(new Event("agentic-evals:at-rest"));
    // A hot reload or a timed refresh must not take the page away while it is being read.
    globalThis.navigation?.addEventListener("navigate", (event) => {
      if (isLeaving || !event.cancelable || event.destination.sameDocument) return;
      event.preventDefault();
      ae.triedToLeave ??= new URL(event.destination.url).pathname;
    });
  };
})();
