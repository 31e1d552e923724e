// Runs in the page's own world, before any of its scripts.
(() => {
  // A screenshot of the whole page fires a resize. Pages react to that, by folding a sidebar for
  // one, and would then differ from what was measured.
  let atRest = false;
  addEventListener("agentic-evals:at-rest", () => (atRest = true));
  addEventListener("agentic-evals:resizing", () => (atRest = false));
  addEventListener("resize", (event) => atRest && event.stopImmediatePropagation(), true);

  // The real window has a size of its own, while the emulated screen is as large as the page.
  Object.defineProperty(window, "outerWidth", { get: () => screen.width });
  Object.defineProperty(window, "outerHeight", { get: () => screen.height });

  const thrown = [];
  const { stringify } = JSON;
  const noteThrown = (value) => {
    if (typeof value !== "object" || value?.constructor !== Object || thrown.length > 50) return;
    try {
      thrown[thrown.length] = typeof value.message === "string" ? value.message : stringify(value);
    } catch {
      // An object that refers to itself cannot be written out.
    }
  };
  addEventListener("error", (event) => noteThrown(event.error));
  addEventListener("unhandledrejection", (event) => noteThrown(event.reason));
  Object.defineProperty(window, "__agenticEvalsThrown", { value: thrown });

  // The browser may refuse to play a sound unasked, but other browsers will not.
  const played = [];
  const { apply } = Reflect;
  HTMLMediaElement.prototype.play = new Proxy(HTMLMediaElement.prototype.play, {
    apply(original, self, args) {
      if (played.length < 20) played[played.length] = self;
      return apply(original, self, args);
    },
  });
  addEventListener("agentic-evals:what-played", () => {
    for (const media of played) {
      const detail = stringify({
        source: media.currentSrc || media.src,
        muted: media.muted || !media.volume,
        loops: media.loop,
        seconds: media.duration,
      });
      (media.isConnected ? media : document).dispatchEvent(
        new CustomEvent("agentic-evals:played", { detail, composed: true }),
      );
    }
  });
})();
