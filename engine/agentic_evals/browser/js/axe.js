// Runs axe-core on this frame, with elements named by our own numbers instead of selectors.
(() => {
  // axe's own path to an element takes as long as it has siblings. Only these are looked up by it.
  const needsPath = (element) =>
    !(element instanceof Element) ||
    element.matches("html, h1, h2, h3, h4, h5, h6, [role], iframe, frame") ||
    element.localName.includes?.("-");

  axe.configure({ noHtml: true });
  axe.utils.nodeSerializer.update({
    toSpec: (node) => ({
      selector: node.element instanceof Element ? [ae.number(node.element)] : node.selector,
      get ancestry() {
        return needsPath(node.element) ? node.ancestry : [String(ae.number(node.element))];
      },
      nodeIndexes: node.nodeIndexes,
      fromFrame: node.fromFrame,
      source: "",
      xpath: ["/"],
    }),
  });

  // axe works contrast out from `color` and a white canvas, and knows no filter.
  const RECOLOURS = /brightness|contrast|grayscale|hue-rotate|invert|opacity|saturate|sepia|url/;
  let hasDarkCanvas = false;
  let looks = new Map();
  function lookOf(element) {
    if (!element) return { isFiltered: false, hasGround: false };
    if (!looks.has(element)) {
      const [, container] = ae.lineage(element);
      const [outer, style] = [lookOf(container), getComputedStyle(element)];
      looks.set(element, {
        isFiltered: outer.isFiltered || RECOLOURS.test(style.filter),
        hasGround: outer.hasGround || ae.alphaOf(style.backgroundColor) === 1,
      });
    }
    return looks.get(element);
  }

  function needsPixels(element) {
    const { isFiltered, hasGround } = lookOf(element);
    return element instanceof SVGElement || isFiltered || (hasDarkCanvas && !hasGround);
  }

  // WCAG exempts a control that takes neither a pointer nor the keyboard.
  function isInactive(element) {
    const control = element.closest("a, button, [role=button], [role=link], [role=tab]");
    return (
      control &&
      getComputedStyle(control).pointerEvents === "none" &&
      !control.matches("[href], :enabled, [tabindex]")
    );
  }

  // Text that is left undecided goes to its pixels. axe throws on some in a scrolling box, and would drop the rule for the whole page.
  for (const check of [
    axe._audit.checks["color-contrast"],
    axe._audit.checks["color-contrast-enhanced"],
  ]) {
    const { evaluate } = check;
    check.evaluate = function (element, ...parameters) {
      try {
        if (isInactive(element)) return true;
        const passes = evaluate.call(this, element, ...parameters);
        return needsPixels(element) && ae.isShown(element) ? undefined : passes;
      } catch {
        return undefined;
      }
    };
  }

  // axe measures a target's own box, though a pseudo-element may take the clicks around it.
  const TARGET = 24;
  function hasLargerHitArea(target) {
    const reaches = (part) => getComputedStyle(target, part).position === "absolute";
    if (!["::before", "::after"].some(reaches)) return false;
    ae.reveal(ae.number(target));
    const box = target.getBoundingClientRect();
    const [x, y] = [box.x + box.width / 2, box.y + box.height / 2];
    const isHit = (across, down) => {
      const hit = target.getRootNode().elementFromPoint(x + across, y + down);
      return hit && ae.holds(target, hit);
    };
    const reach = (across, down) => {
      let steps = 0;
      while (steps < TARGET && isHit(across * (steps + 1), down * (steps + 1))) steps++;
      return steps;
    };
    const spans = [reach(-1, 0) + reach(1, 0), reach(0, -1) + reach(0, 1)];
    const isLarge = isHit(0, 0) && Math.min(...spans) + 1 >= TARGET;
    ae.scrollBack();
    return isLarge;
  }
  ae.withLargerHitAreas = (numbers) => numbers.filter((n) => hasLargerHitArea(ae.element(n)));

  // axe takes text that is narrower than its letters for an icon font's ligature, and leaves its
  // contrast unchecked. In scripts whose letters join, that is all text. Only our world sees this.
  const JOINING = /[\u0600-\u08ff\u0900-\u0dff\u1800-\u18af]/;
  const { measureText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.measureText = function (text) {
    if (!JOINING.test(text)) return measureText.call(this, text);
    return {
      width: text.split("").reduce((sum, letter) => sum + measureText.call(this, letter).width, 0),
    };
  };

  // axe takes all that lies outside a box with overflow: hidden for unseen, though a pane in it scrolls there.
  const { getComputedStylePropertyValue } = axe.VirtualNode.prototype;
  let shells = new Set();
  axe.VirtualNode.prototype.getComputedStylePropertyValue = function (name) {
    return name === "overflow" && shells.has(this.actualNode)
      ? "clip auto"
      : getComputedStylePropertyValue.call(this, name);
  };

  function findShells() {
    const hides = (each) => getComputedStyle(each).overflow === "hidden";
    const overlaps = (a, b) =>
      Math.min(a.right, b.right) - Math.max(a.left, b.left) > 1 &&
      Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 1;
    const scrolls = (each) => ae.scrolls(each, "Y") || ae.scrolls(each, "X");
    const around = Array.from(ae.walk(document))
      .filter((each) => scrolls(each) && ae.isVisible(each))
      .map((pane) => ({ pane, outers: Array.from(ae.lineage(pane)).filter(hides) }));
    const shows = ({ pane, outers }) =>
      outers.every(
        (outer) =>
          overlaps(pane.getBoundingClientRect(), outer.getBoundingClientRect()) ||
          around.some((other) => other.pane !== pane && ae.holds(other.pane, pane)),
      );
    shells = new Set(around.filter(shows).flatMap(({ outers }) => outers));
  }

  ae.axeRules = () => axe._audit.rules.map(({ id, tags }) => ({ id, tags }));

  ae.hasCustomElements = () =>
    Array.from(ae.walk(document)).some((element) => element.localName.includes?.("-"));

  // On a large page the passes run to a hundred megabytes. Only checks that compare elements need them.
  function dropPasses(result) {
    const checksOf = (node) => [...node.any, ...node.all, ...node.none];
    if (
      result.error ||
      result.nodes.some((node) => checksOf(node).some(({ id }) => axe._audit.checks[id]?.after))
    )
      return;
    const holds = (check) => check.result === true;
    const passes = ({ any, all, none }) =>
      (!any.length || any.some(holds)) &&
      all.every(holds) &&
      none.every((check) => check.result === false);
    result.nodes = result.nodes.filter((node) => !passes(node));
  }

  let ownPartial;

  ae.axeOnFrame = async (frameContext, options, internals, isOutermost) => {
    // axe refuses an empty context, and a passing part may have gone already.
    const parts = frameContext?.numbers?.map(ae.element).filter((part) => part.isConnected);
    const context = parts
      ? { include: parts.length ? parts : [document.head] }
      : (frameContext ?? { exclude: [ae.DEV_TOOLS] });
    axe.externalAPIs({ getElementInternals: internals ? async () => internals : null });
    findShells();
    [hasDarkCanvas, looks] = [ae.hasDarkCanvas(), new Map()];
    const partial = await axe.runPartial(context, options);
    const contexts = partial.frames.length
      ? axe.utils.getFrameContexts(context, options).map((frame) => frame.frameContext)
      : [];
    axe.teardown();
    const frames = partial.frames.map((frame, index) => ({
      number: frame.selector[0],
      context: contexts[index],
    }));
    partial.results.forEach(dropPasses);
    if (!isOutermost) return { partial: JSON.stringify(partial), frames };
    // The outermost frame draws the verdicts, so its part need not leave it.
    ownPartial = JSON.stringify(partial);
    return { partial: "", frames };
  };

  ae.axeVerdicts = async (partials, options) => {
    const report = await axe.finishRun(
      partials.map((partial) => JSON.parse(partial || ownPartial)),
      options,
    );
    ownPartial = undefined;
    const check = ({ id, message, data, relatedNodes }) => ({
      id,
      message,
      data: data && typeof data === "object" && !Array.isArray(data) ? data : { value: data },
      related: (relatedNodes ?? []).slice(0, 5).map((node) => node.target),
    });
    const results = (rules, decided) =>
      rules.flatMap((rule) =>
        rule.nodes.map((node) => ({
          rule: rule.id,
          help: rule.help,
          tags: rule.tags,
          impact: node.impact ?? rule.impact ?? "moderate",
          decided,
          crashed: Boolean(rule.error),
          target: node.target,
          checks: [...node.any, ...node.all, ...node.none].map(check),
        })),
      );
    return [...results(report.violations, true), ...results(report.incomplete, false)];
  };
})();
