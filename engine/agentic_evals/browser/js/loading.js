// Reads what the browser recorded while the page loaded, before the review touched it.
(() => {
  const { isVisible, walk } = ae;

  /** @returns {any[]} Entries of kinds that only Chromium has. */
  function recorded(type) {
    const observer = new PerformanceObserver(() => {});
    observer.observe({ type, buffered: true });
    const entries = observer.takeRecords();
    observer.disconnect();
    return entries.filter((entry) => entry.startTime < (ae.scrolledAt ?? ae.restedAt));
  }

  const numberOf = (node) => {
    const element = node instanceof Element ? node : node?.parentElement;
    return element?.isConnected ? ae.number(element) : null;
  };

  // The worst run of shifts that follow each other within a second, for five seconds at most.
  function worstShifts() {
    const runs = [];
    for (const shift of recorded("layout-shift")) {
      const run = runs.at(-1);
      if (
        run &&
        shift.startTime - run.at(-1).startTime < 1000 &&
        shift.startTime - run[0].startTime < 5000
      )
        run.push(shift);
      else runs.push([shift]);
    }
    const total = (run) => run.reduce((sum, shift) => sum + shift.value, 0);
    const [worst = []] = runs.sort((a, b) => total(b) - total(a));
    const [largest] = worst.toSorted((a, b) => b.value - a.value);
    return { score: total(worst), element: numberOf(largest?.sources[0]?.node) };
  }

  ae.loading = () => {
    const paint = recorded("largest-contentful-paint").at(-1);
    const files = /** @type {PerformanceResourceTiming[]} */ (
      performance.getEntriesByType("resource")
    );
    const bytes = new Map(files.map((file) => [file.name, file.encodedBodySize]));
    // Chromium calls one of these blocking whenever its parser gets there before its look-ahead does.
    const inBody = new Set(
      Array.from(document.querySelectorAll("body script[src]"), (script) => script.src),
    );
    const blocks = (file) => file.renderBlockingStatus === "blocking" && !inBody.has(file.name);
    const hasRoomKept = (image) =>
      ["height", "aspect-ratio"].some(
        (name) => String(image.computedStyleMap().get(name)) !== "auto",
      );
    return {
      paint: paint ? { seconds: paint.startTime / 1000, element: numberOf(paint.element) } : null,
      shift: worstShifts(),
      tasks: recorded("long-animation-frame")
        .flatMap((frame) => frame.scripts)
        .map((run) => ({
          source: run.sourceURL,
          name: run.sourceFunctionName,
          seconds: run.duration / 1000,
        })),
      files: files.map((file) => ({
        url: file.name,
        bytes: file.encodedBodySize,
        blocks: blocks(file),
        kind: file.initiatorType,
      })),
      images: Array.from(walk(document))
        .filter((each) => each.matches("img") && each.naturalWidth && isVisible(each))
        .map((image) => ({
          element: ae.number(image),
          url: image.currentSrc.slice(0, 500),
          width: image.naturalWidth,
          bytes: bytes.get(image.currentSrc) ?? 0,
          has_room_kept:
            hasRoomKept(image) || /absolute|fixed/.test(getComputedStyle(image).position),
        })),
    };
  };
})();
