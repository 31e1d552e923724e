// Reads the page's text as it is laid out: in passages, each a run of lines within one block.
(() => {
  const { boxOf, holds, isVisible, lineage, read, DEV_TOOLS } = ae;

  const LONGEST = 3000;
  const UNREAD = `script, style, noscript, template, select, textarea, svg, math, ${DEV_TOOLS}`;
  const NOT_PROSE = "code, kbd, samp, var, tt, pre, [translate=no]";

  function runsOfText() {
    const runs = [];
    let current = null;
    const visit = (node, block) => {
      if (node.nodeType === Node.TEXT_NODE) {
        if (!current && node.data.trim()) runs.push((current = { block, nodes: [] }));
        current?.nodes.push(node);
      } else if (node instanceof Element && !node.matches(UNREAD)) {
        if (node.localName === "br") return void current?.nodes.push(node);
        const { display } = getComputedStyle(node);
        if (display === "none") return;
        const isBlock = !/^(inline|inline-block|contents|ruby)$/.test(display);
        if (isBlock) current = null;
        const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
        for (const child of assigned.length
          ? assigned
          : (read(node, "shadowRoot")?.childNodes ?? read(node, "childNodes")))
          visit(child, isBlock ? node : block);
        if (isBlock) current = null;
      }
    };
    if (document.body) visit(document.body, document.body);
    return runs;
  }

  const ownerOf = (node) => node.parentElement ?? node.getRootNode().host;

  function written(node) {
    if (node.localName === "br") return "\n";
    const { whiteSpaceCollapse } = getComputedStyle(ownerOf(node));
    if (whiteSpaceCollapse === "preserve-breaks") return node.data.replace(/[ \t]+/g, " ");
    return whiteSpaceCollapse === "collapse" ? node.data.replace(/[ \t\r\n]+/g, " ") : node.data;
  }

  function proseOf(nodes) {
    const pieces = [];
    for (const node of nodes) {
      const owner = ownerOf(node);
      const language = Array.from(lineage(owner)).find((outer) => outer.hasAttribute("lang"));
      const text = owner.closest(NOT_PROSE) ? " " : written(node);
      if (pieces.length && pieces.at(-1).language === language) pieces.at(-1).text += text;
      else pieces.push({ language, text });
    }
    return pieces.map(({ language, text }) => [
      language ? ae.number(language) : null,
      text.replace(/\s+/g, " ").trim().slice(0, LONGEST).toWellFormed(),
    ]);
  }

  function describe({ block, nodes }) {
    const words = nodes.filter((node) => node.data?.trim());
    const owners = Array.from(new Set(words.map(ownerOf)));
    const element = Array.from(lineage(owners[0])).find((outer) =>
      owners.every((owner) => holds(outer, owner)),
    );
    const rects = words.flatMap(ae.rectsOf);
    const isUnseen = (outer) =>
      outer.offsetWidth <= 1 && getComputedStyle(outer).overflow !== "visible";
    if (
      !element ||
      !rects.length ||
      !owners.some(isVisible) ||
      rects[0].right + scrollX < 0 ||
      isUnseen(block) ||
      isUnseen(element)
    )
      return null;
    const styles = owners.map((owner) => getComputedStyle(owner));
    const [left, top] = [
      Math.min(...rects.map((each) => each.left)),
      Math.min(...rects.map((each) => each.top)),
    ];
    const [right, bottom] = [
      Math.max(...rects.map((each) => each.right)),
      Math.max(...rects.map((each) => each.bottom)),
    ];
    const style = getComputedStyle(block);
    return {
      element: ae.number(element),
      block: ae.number(block),
      box: boxOf({
        x: left + scrollX,
        y: top + scrollY,
        width: right - left,
        height: bottom - top,
      }),
      prose: proseOf(nodes),
      text: nodes
        .map(written)
        .join("")
        .slice(0, LONGEST)
        .toWellFormed()
        .replace(/^[ \n]+|[ \n]+$/g, ""),
      lines:
        1 +
        rects.filter((rect, index) => index && rect.top + rect.height / 2 > rects[index - 1].bottom)
          .length,
      size: Math.min(...styles.map((each) => parseFloat(each.fontSize))),
      weight: Math.min(...styles.map((each) => +each.fontWeight)),
      is_italic: styles.every((each) => each.fontStyle !== "normal"),
      is_capitals: styles.every((each) => each.textTransform === "uppercase"),
      is_justified: style.textAlign === "justify",
      finds_direction: style.unicodeBidi === "plaintext",
    };
  }

  ae.passages = () => {
    const runs = runsOfText();
    return runs.map(describe).filter(Boolean);
  };

  // The text that stylesheets put before and after elements.
  ae.generatedContent = () =>
    Array.from(ae.walk(document)).flatMap((element) =>
      ["::before", "::after"].flatMap((side) => {
        const style = getComputedStyle(element, side);
        if (
          !style.content.startsWith('"') ||
          style.display === "none" ||
          style.visibility !== "visible" ||
          style.opacity === "0" ||
          style.width === "1px"
        )
          return [];
        const [, text, alternative] = /^"(.*?)"(?: \/ "(.*)")?$/s.exec(style.content) ?? [];
        if (!text?.trim() || !isVisible(element)) return [];
        return [
          {
            element: ae.number(element),
            side,
            text: text.slice(0, 200).toWellFormed(),
            alternative: alternative ?? null,
          },
        ];
      }),
    );
})();
