// Runs in the page's own world, where a development build of React, Vue or Svelte notes on each
// element where it was written. Tells our world, innermost first, of the tags that led to one.
(() => {
  const MAX_SITES = 40;
  const SAMPLE = 500;
  const FRAME = /^\s*at (?:.*? \()?(.+):(\d+):(\d+)\)?$/;
  const { stringify } = JSON;

  const fiberOf = (element) =>
    element[Object.keys(element).find((key) => key.startsWith("__reactFiber$"))];

  // React 19 keeps a stack, whose first frame is React's own. React 18 keeps a position.
  const reactSites = new WeakMap();
  function reactSite(fiber) {
    const name = typeof fiber.type === "string" ? fiber.type : "";
    if (fiber._debugSource) {
      const { fileName, lineNumber, columnNumber = 1 } = fiber._debugSource;
      const position = { line: lineNumber - 1, column: columnNumber - 1 };
      return { name, file: fileName, ...position, may_be_shifted: true };
    }
    const error = fiber._debugStack ?? fiber.debugStack;
    // A library is compiled with no positions.
    if (!error) return { name, file: "" };
    const frames = String(error.stack).split("\n").slice(1);
    const found = !frames[1]?.includes("UnknownOwner") && FRAME.exec(frames[1]);
    if (!found) return { name, file: null };
    const [, file, line, column] = found;
    return { name, file, line: Number(line) - 1, column: Number(column) - 1, is_compiled: true };
  }

  function* inReact(fiber) {
    // A server component is no fiber, and names its owner otherwise.
    for (; fiber; fiber = fiber._debugOwner ?? fiber.owner) {
      if (!reactSites.has(fiber)) reactSites.set(fiber, reactSite(fiber));
      yield reactSites.get(fiber);
    }
  }

  // Vue keeps only the file, so the tag is described for finding in its template.
  const vueName = (type) =>
    typeof type === "string"
      ? type
      : String(type?.name ?? type?.__name ?? type?.__file?.match(/([^/\\]+)\.vue$/)?.[1] ?? "");

  function vueSite(vnode, owner, element) {
    const around = [];
    for (let outer = element?.parentElement; outer; outer = outer.parentElement) {
      if (outer.__vnode?.ctx === owner) around.push([outer.localName, outer.className + ""]);
    }
    const siblings = element?.parentElement?.__vnode?.children;
    const twins = Array.isArray(siblings) ? siblings.filter((s) => s?.type === vnode.type) : [];
    const props = Object.entries(vnode.props ?? {}).map(([name, value]) => [
      name,
      typeof value === "string" ? value.slice(0, 500) : null,
    ]);
    return {
      name: vueName(vnode.type),
      file: owner.type.__file ?? "",
      props,
      around,
      text: element?.textContent.trim().slice(0, 80) ?? "",
      rank: twins.findIndex((twin) => twin === vnode || twin.el === element),
      twins: twins.length,
    };
  }

  function* inVue(element) {
    let holder = element;
    while (holder && !holder.__vnode) holder = holder.parentElement;
    if (!holder) return;
    let owner = holder.__vnode.ctx ?? holder.__vueParentComponent;
    // A long static part of a template is made from one string, and has no vnodes.
    const attributes = Array.from(element.attributes, ({ name, value }) => [name, value]);
    let vnode = element.__vnode ?? {
      type: element.localName,
      props: Object.fromEntries(attributes),
    };
    while (owner) {
      yield vueSite(vnode, owner, element);
      vnode = owner.vnode;
      element = vnode.el instanceof Element ? vnode.el : null;
      owner = vnode.ctx ?? owner.parent;
    }
  }

  function* inSvelte(element) {
    const { loc, parent } = element.__svelte_meta;
    const site = (name, { file, line, column }) => ({ name, file, line: line - 1, column });
    yield site(element.localName, loc);
    // The blocks around it include those of any component that it was only passed to.
    let [wanted, within] = [loc.file, loc.file];
    for (let block = parent; block; block = block.parent) {
      if (block.type === "component" && within === wanted) {
        yield site("", block);
        wanted = block.file;
      }
      within = block.file;
    }
  }

  const isOfReact = (fiber) => Boolean(fiber && "_debugOwner" in fiber);

  function sitesOf(element) {
    const fiber = fiberOf(element);
    if (isOfReact(fiber)) return inReact(fiber);
    return element.__svelte_meta ? inSvelte(element) : inVue(element);
  }

  const answer = (value) =>
    dispatchEvent(new CustomEvent("agentic-evals:answer", { detail: stringify(value) }));

  addEventListener("agentic-evals:has-call-sites", () => {
    const sample = Array.from(document.querySelectorAll("body *")).slice(0, SAMPLE);
    const isMarked = (element) =>
      element.__vnode || element.__svelte_meta || isOfReact(fiberOf(element));
    answer(sample.some(isMarked));
  });

  addEventListener(
    "agentic-evals:call-sites",
    (event) => {
      const sites = [];
      try {
        for (const site of sitesOf(event.composedPath()[0])) {
          if (sites.push(site) === MAX_SITES) break;
        }
      } catch {
        // These are the frameworks' internals, and another version may keep them otherwise.
      }
      answer(sites);
    },
    true,
  );
})();
