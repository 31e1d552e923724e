// Finds, from geometry alone, what may be wrong with the layout at the present width.
(() => {
  const { common, holds, isVisible, lineage, linesOf, walk } = ae;

  const CONTROL =
    "a[href], button, input:not([type=hidden]), select, textarea, [role=button], [role=tab]";
  const PICTURE = "img, svg, video, canvas, iframe";
  const BAR = "nav, header, footer, [role=navigation], [role=tablist], [role=toolbar], menu";
  const TOLERANCE = 3;
  const EVERYWHERE = { left: -1e7, top: -1e7, right: 1e7, bottom: 1e7 };

  const widthOf = (box) => box.right - box.left;
  const heightOf = (box) => box.bottom - box.top;
  const areaOf = (box) => Math.max(0, widthOf(box)) * Math.max(0, heightOf(box));
  const depthOf = (box) => Math.min(widthOf(box), heightOf(box));
  const SIDES = ["Left", "Top", "Right", "Bottom"];
  const beyond = (inner, outer) =>
    Math.max(
      outer.left - inner.left,
      inner.right - outer.right,
      outer.top - inner.top,
      inner.bottom - outer.bottom,
    );

  const isMoved = (style) => style.transform !== "none" || style.translate !== "none";
  const isPlaced = (style) =>
    isMoved(style) ||
    /absolute|fixed|sticky/.test(style.position) ||
    (style.position === "relative" && Boolean(parseFloat(style.top) || parseFloat(style.left)));

  function isPainted(style, ground) {
    const hasBorder = (side) =>
      parseFloat(style[`border${side}Width`]) > 0 && ae.alphaOf(style[`border${side}Color`]) > 0;
    return (
      (ae.alphaOf(style.backgroundColor) > 0 && style.backgroundColor !== ground) ||
      style.backgroundImage !== "none" ||
      SIDES.every(hasBorder)
    );
  }

  // Each element that shows, with its box, what clips it, and the drawn box that it lies in.
  function survey() {
    const nodes = new Map();
    const nodeAround = (element) => {
      for (const outer of lineage(element)) if (nodes.has(outer)) return nodes.get(outer);
      return null;
    };
    for (const element of walk(document)) {
      if (element.matches("svg *, select *") || !isVisible(element)) continue;
      const [style, parent] = [getComputedStyle(element), nodeAround(element)];
      const box = element.getBoundingClientRect();
      let holder = style.position === "fixed" ? null : parent;
      while (style.position === "absolute" && holder?.parent && !holder.isAnchor)
        holder = holder.parent;
      const clip = holder?.innerClip ?? EVERYWHERE;
      const isPage = element.matches("html, body");
      const clips = !isPage && style.display !== "inline" && ae.clips(element, style);
      // What a pane can scroll to is not lost, but lies on a layer of its own.
      const isPane = clips && (ae.scrolls(element, "X") || ae.scrolls(element, "Y"));
      const isPainting = !isPage && style.display !== "inline" && isPainted(style, parent?.ground);
      const node = {
        element,
        style,
        parent,
        box,
        clip,
        children: [],
        isPainting,
        isAnchor: style.position !== "static" || isMoved(style),
        isOut: parent?.isOut || style.clip !== "auto" || style.clipPath !== "none",
        innerClip: isPane ? EVERYWHERE : clips ? common(clip, box) : clip,
        ground: ae.alphaOf(style.backgroundColor) > 0 ? style.backgroundColor : parent?.ground,
        layer: /fixed|sticky/.test(style.position) ? element : parent?.innerLayer,
      };
      nodes.set(element, Object.assign(node, { innerLayer: isPane ? element : node.layer }));
      if (box.width > 1 && box.height > 1) parent?.children.push(node);
    }
    return Array.from(nodes.values()).filter((node) => !node.isOut);
  }

  // What a node puts on the screen: lines of text, and the box of a control, a picture or a fill.
  function marksOf(node) {
    const { element, style } = node;
    const size = parseFloat(style.fontSize);
    const marks = linesOf(element).map(({ left, right, top, bottom }) => {
      const middle = (top + bottom) / 2;
      const letters = { left, right, top: middle - size * 0.35, bottom: middle + size * 0.4 };
      return { kind: "text", whole: letters };
    });
    if (element.matches(PICTURE)) marks.push({ kind: "picture", whole: node.box });
    else if (element.matches(node.isPainting ? CONTROL : "input, select, textarea"))
      marks.push({ kind: "control", whole: node.box });
    else if (node.isPainting) marks.push({ kind: "fill", whole: node.box });
    return marks
      .map((mark) => ({ ...mark, node, box: common(mark.whole, node.clip) }))
      .filter(({ box }) => depthOf(box) > TOLERANCE && box.right > 0);
  }

  // The nodes from one up to, but without, the first that also holds another element.
  function pathOf(node, other) {
    const path = [];
    for (let outer = node; outer && !holds(outer.element, other); outer = outer.parent)
      path.push(outer);
    return path;
  }

  const pullOf = (path) =>
    Math.max(
      0,
      ...path.flatMap(({ style }) => SIDES.map((side) => -parseFloat(style[`margin${side}`]) || 0)),
    );

  // Whether the styles ask for two marks to overlap.
  function isMeant(first, second, shared) {
    const paths = [
      pathOf(first.node, second.node.element),
      pathOf(second.node, first.node.element),
    ];
    if (paths.some((path) => !path.length)) return true;
    const [ours, theirs] = paths.map((path) => path.at(-1));
    const isStacked =
      ours.parent.style.display.includes("grid") &&
      ours.style.gridArea === theirs.style.gridArea &&
      /\d/.test(ours.style.gridColumnStart);
    const all = paths.flat();
    if (isStacked || depthOf(shared) <= pullOf(all) + 1) return true;
    const isWithin = [first, second].some((mark) => areaOf(shared) > areaOf(mark.box) * 0.95);
    const kinds = [first.kind, second.kind];
    // Badges, icons in fields and shapes behind text are placed over other things by design.
    const isOfContent = kinds.includes("text") || kinds.every((kind) => kind === "control");
    const isBadge = (path, index) =>
      kinds[index] === "text" && path.some((node) => node.isPainting && isPlaced(node.style));
    if (all.some(({ style }) => isPlaced(style)))
      return isWithin || paths.some(isBadge) || kinds.includes("fill") || !isOfContent;
    // A block's fill runs on beneath whatever floats beside its text.
    const floats = paths.map((path) => path.some(({ style }) => style.float !== "none"));
    return (
      all.every(({ style }) => style.display === "inline") ||
      kinds.some((kind, index) => kind === "fill" && !floats[index] && floats[1 - index])
    );
  }

  function* collisions(marks) {
    const sorted = marks.toSorted((a, b) => a.box.top - b.box.top);
    for (const [index, first] of sorted.entries()) {
      for (let next = index + 1; sorted[next]?.box.top < first.box.bottom; next++) {
        const second = sorted[next];
        const shared = common(first.box, second.box);
        // Text that lies on text has rules of its own.
        if (depthOf(shared) <= TOLERANCE || (first.kind === "text" && second.kind === "text"))
          continue;
        if (first.node.layer !== second.node.layer || isMeant(first, second, shared)) continue;
        const [victim, other] = [first, second].toSorted((a, b) => rankOf(a) - rankOf(b));
        yield fault("collides", victim.node, other.node, depthOf(shared), shared, victim.kind);
      }
    }
  }

  const ORDER = ["text", "control", "picture", "fill"];
  const rankOf = (mark) => ORDER.indexOf(mark.kind) * 1e7 + ae.number(mark.node.element);

  function* spills(marks) {
    for (const { node, box, kind } of marks) {
      let outer = kind === "text" ? node : node.parent;
      while (outer && !outer.isPainting) outer = outer.parent;
      if (!outer || outer.innerLayer !== (kind === "text" ? node.innerLayer : node.layer)) continue;
      const path = pathOf(node, outer.element);
      const amount = beyond(box, outer.box);
      const isOffPage = outer.box.right >= innerWidth - 1 && box.right - outer.box.right >= amount;
      if (amount <= TOLERANCE + pullOf(path) || isOffPage || ae.clips(outer.element, outer.style))
        continue;
      if (!path.some(({ style }) => isPlaced(style)))
        yield fault("spills", node, outer, amount, box, kind);
    }
  }

  const isInPlay = (node) =>
    node.element.matches(CONTROL) &&
    depthOf(node.box) > 8 &&
    !node.element.matches(":disabled, [tabindex='-1'], [aria-hidden=true] *, [inert] *");

  const isFolded = ({ box, style }) =>
    heightOf(box) - parseFloat(style.paddingTop) - parseFloat(style.paddingBottom) < 8 ||
    widthOf(box) - parseFloat(style.paddingLeft) - parseFloat(style.paddingRight) < 8;

  // Slides and drawers are moved out of their box on purpose, and words may end in an ellipsis.
  function* clippedControls(nodes) {
    const hidesSideways = [document.documentElement, document.body].some((root) =>
      /hidden|clip/.test(getComputedStyle(root).overflowX),
    );
    for (const node of nodes.filter(isInPlay)) {
      const right = hidesSideways && !node.layer ? innerWidth : EVERYWHERE.right;
      const part = common(common(node.box, node.clip), { ...EVERYWHERE, right });
      const share = 1 - areaOf(part) / areaOf(node.box);
      if (share < 0.3 || node.style.display === "inline") continue;
      const path = [];
      for (let outer = node; outer; outer = outer.parent) path.push(outer);
      const clipper = path.find(
        (outer) =>
          outer !== node &&
          beyond(node.box, outer.innerClip) > 1 &&
          beyond(node.box, outer.clip) <= 1,
      );
      const isShut = clipper && (isFolded(clipper) || clipper.style.maxHeight !== "none");
      const slides = path.some(
        ({ style, box }) => isMoved(style) || (isPlaced(style) && !areaOf(common(box, part))),
      );
      if (!(isShut || slides || clipper?.style.textOverflow === "ellipsis"))
        yield fault("clipped", node, clipper ?? path.at(-1), share * 100, node.box, "control");
    }
  }

  function coverOf(element) {
    const { left, top, width, height } = element.getClientRects()[0];
    const covers = [0.25, 0.5, 0.75].map((share) => {
      const hit = element.getRootNode().elementFromPoint(left + width * share, top + height / 2);
      const isRelated =
        !hit ||
        holds(element, hit) ||
        holds(hit, element) ||
        hit.closest("label")?.contains(element) ||
        Array.from(element.labels ?? []).some((label) => label.contains(hit)) ||
        (element.href && hit.closest("a")?.getAttribute("href") === element.getAttribute("href"));
      return isRelated ? null : hit;
    });
    return covers.every(Boolean) ? covers[1] : null;
  }

  // What stays in the window covers for good only what cannot be scrolled out from under it.
  function* covered(nodes, marks) {
    const byElement = new Map(nodes.map((node) => [node.element, node]));
    const isTopBar = (layer) => {
      const { top, width, height } = layer.getBoundingClientRect();
      return top <= 1 && width > innerWidth * 0.8 && height < innerHeight / 2;
    };
    const texts = marks.filter(({ kind, box }) => kind === "text" && box.top < innerHeight / 2);
    const candidates = [...nodes.filter(isInPlay), ...texts.map(({ node }) => node)];
    for (const node of new Set(candidates)) {
      const { element, box } = node;
      if (beyond(box, node.clip) > TOLERANCE) continue;
      const wasInWindow = box.top >= 0 && box.bottom < innerHeight;
      if (!wasInWindow) ae.reveal(ae.number(element));
      const cover = byElement.get(coverOf(element));
      if (!wasInWindow) ae.scrollBack();
      const isBar = cover?.layer && !node.layer && wasInWindow && isTopBar(cover.layer);
      if (isBar || (cover && cover.layer === node.layer && isInPlay(node))) {
        const kind = isInPlay(node) ? "control" : "text";
        yield fault("covered", node, isBar ? byElement.get(cover.layer) : cover, 1, box, kind);
      }
    }
  }

  const rowsOf = (items) => {
    const rows = [];
    for (const item of items) {
      const last = rows.at(-1)?.at(-1);
      if (last && item.box.top < last.box.bottom - TOLERANCE) rows.at(-1).push(item);
      else rows.push([item]);
    }
    return rows;
  };
  const inFlow = (node) => node.children.filter(({ style }) => !isPlaced(style));

  function* loneWraps(nodes) {
    for (const node of nodes.filter(({ element }) => element.closest(BAR))) {
      const items = inFlow(node);
      const isItem = ({ element, box }) =>
        element.localName === items[0].element.localName &&
        box.height < 80 &&
        (element.matches(CONTROL) || element.querySelector(CONTROL));
      if (items.length < 3 || !items.every(isItem) || node.style.display.includes("grid")) continue;
      const [first, second, third] = rowsOf(items);
      if (second?.length === 1 && !third && second[0].box.width < node.box.width / 2)
        yield fault("wraps", second[0], node, first.length, node.box, "control");
    }
  }

  function* squeezed(nodes) {
    for (const node of nodes) {
      const { element, style, box } = node;
      const ems = box.width / parseFloat(style.fontSize);
      if (ems > 5 || beyond(box, node.clip) > 1 || style.writingMode !== "horizontal-tb") continue;
      const isField = element.matches(
        "input:is(:not([type]), [type=text], [type=search], [type=email], [type=password]), textarea",
      );
      const lines = isField || element.closest("td, th") ? [] : linesOf(element);
      const isColumn = lines.length >= 6 && style.display !== "inline";
      if (isColumn || (isField && ems < 3 && node.isPainting && depthOf(box) > 8))
        yield fault("squeezed", node, node, 6 - ems, box, isField ? "control" : "text");
    }
  }

  const fault = (kind, node, other, amount, area, what) => ({
    kind,
    element: node.element,
    other: other.element,
    amount,
    area,
    what,
  });

  // By width: the elements that showed, and how each laid out its children.
  const layouts = new Map();
  let latest = [];

  ae.layoutFaults = (width) => {
    const nodes = survey();
    const marks = nodes.flatMap(marksOf);
    const arrangement = (node) =>
      rowsOf(inFlow(node))
        .map((row) => row.map(({ element }) => ae.number(element)).join())
        .join("/");
    const showing = nodes.filter(({ box, clip }) => depthOf(common(box, clip)) > 1);
    layouts.set(width, new Map(showing.map((node) => [node.element, arrangement(node)])));
    latest = [
      ...covered(nodes, marks),
      ...collisions(marks),
      ...spills(marks),
      ...clippedControls(nodes),
      ...loneWraps(nodes),
      ...squeezed(nodes),
    ];
    return latest.map(({ kind, element, other, amount, what }) => [
      [kind, ae.number(element), ae.number(other), what],
      amount,
    ]);
  };

  // Those of the widths tried at which some elements all showed.
  ae.widthsShowing = (numbers) =>
    Array.from(layouts)
      .filter(([, shown]) => numbers.every((number) => shown.has(ae.element(number))))
      .map(([width]) => width);

  // Elements whose children are laid out in a way that holds for only a few pixels of width.
  const WIDEST_SLIVER = 5;
  ae.slivers = () => {
    const widths = Array.from(layouts.keys()).sort((a, b) => a - b);
    const found = [];
    for (const element of new Set(widths.flatMap((width) => [...layouts.get(width).keys()]))) {
      const at = (width) => layouts.get(width)?.get(element);
      for (const first of widths.filter((width) => at(width) !== at(width - 1))) {
        const next = widths.find((width) => width > first && at(width) !== at(first));
        const isExact = layouts.has(first - 1) && layouts.has(next - 1);
        const sides = [at(first - 1), at(first), at(next)];
        if (isExact && next - first <= WIDEST_SLIVER && !sides.includes(undefined))
          found.push([ae.number(element), first, next - 1]);
      }
    }
    return found;
  };

  // Scrolls to one of the latest faults. Gives its area, and the box of the other element.
  ae.showFault = (kind, number, other) => {
    const element = ae.element(number);
    const found = latest.find(
      (one) => one.kind === kind && one.element === element && one.other === ae.element(other),
    );
    const before = element.getBoundingClientRect();
    const { area } = found;
    // Scrolling would bring what is clipped into its box.
    ae.reveal(kind === "clipped" ? other : number);
    const { x, y } = element.getBoundingClientRect();
    return [
      [area.left + x - before.x, area.top + y - before.y, widthOf(area), heightOf(area)],
      ae.boxOf(found.other.getBoundingClientRect()),
    ];
  };

  // An animation hides an element without touching the markup.
  let hiding = [];
  ae.hideOnly = (numbers) => {
    hiding.forEach((animation) => animation.cancel());
    hiding = numbers.map((n) => ae.element(n).animate({ opacity: 0 }, { fill: "forwards" }));
  };
})();
