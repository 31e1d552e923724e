// Finds the things that act like controls without being ones that the browser provides.
(() => {
  const { lineage, holds, isVisible, walk } = ae;

  const listeners = new Map();
  addEventListener("agentic-evals:listens", (event) => listeners.set(event.composedPath()[0], event.detail.split(",")), true);

  const NATIVE = "a[href], area[href], button, input, select, textarea, summary, label, option, video, audio, iframe, [contenteditable]";
  // Their items are reached with the arrows, or from another element that keeps the focus.
  const COMPOSITES = ["listbox", "menu", "menubar", "tablist", "radiogroup", "tree", "grid", "treegrid", "toolbar", "combobox"]
    .map((role) => `[role=${role}]`)
    .join();
  const ROLES = "[role=button], [role=link], [role=checkbox], [role=switch]";

  const takesTab = (element) => element.tabIndex >= 0 && (element.hasAttribute("tabindex") || element.matches(NATIVE));
  const hasControl = (element) => [element, element.shadowRoot].some((root) => root && Array.from(walk(root)).some((inner) => takesTab(inner) || inner.matches(NATIVE)));
  const isClicked = (element) => listeners.get(element)?.some((type) => /^(click|mousedown|mouseup|pointerdown|pointerup)$/.test(type));

  // Delegated handlers leave no trace on an element, but the hand cursor starts at it.
  const startsHand = (element) =>
    getComputedStyle(element).cursor === "pointer" && getComputedStyle(element.parentElement ?? document.documentElement).cursor !== "pointer";

  function isCandidate(element) {
    if (element.matches(`html, body, ${NATIVE}`) || !isVisible(element)) return false;
    if (!(isClicked(element) || element.matches(ROLES) || startsHand(element))) return false;
    const { width, height } = element.getBoundingClientRect();
    if (width < 4 || height < 4 || width * height > (innerWidth * innerHeight) / 3) return false;
    const [, ...outers] = lineage(element);
    if (outers.some((outer) => outer.matches(`${NATIVE}, ${COMPOSITES}, ${ROLES}`))) return false;
    return !element.matches(`[aria-disabled=true], [inert] *, ${COMPOSITES}`) && !hasControl(element);
  }

  ae.customControls = () => {
    const found = Array.from(walk(document)).filter(isCandidate);
    return found
      .filter((element) => !found.some((other) => other !== element && holds(element, other)))
      .map((element) => ({
        number: ae.number(element),
        takes_tab: takesTab(element),
        invites: element.matches(`${ROLES}, a, [onclick]`) || getComputedStyle(element).cursor === "pointer",
        markup: element.outerHTML.slice(0, 1000),
      }));
  };

  // A point at which a pointer would really hit the element.
  ae.aimAt = (number) => {
    const element = ae.element(number);
    if (!element.isConnected) return null;
    element.scrollIntoView({ block: "center", inline: "nearest", behavior: "instant" });
    const box = element.getClientRects()[0];
    const point = box && [box.x + box.width / 2, box.y + box.height / 2];
    const hit = point && element.getRootNode().elementFromPoint(...point);
    return hit && holds(element, hit) ? point : null;
  };

  ae.dropDowns = () =>
    Array.from(walk(document))
      .filter((element) => element.matches("select:enabled:not([multiple])") && isVisible(element) && element.length > 1)
      .map((element) => ({
        number: ae.number(element),
        key: element.selectedIndex === element.length - 1 ? "ArrowUp" : "ArrowDown",
        around: ae.tidy((element.form ?? element.parentElement)?.innerText ?? "", 600),
      }));
})();
