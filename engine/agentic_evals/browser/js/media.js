// Describes the page's sounds, films and drawings.
(() => {
  const { isVisible, tidy, walk } = ae;

  const played = new Map();
  addEventListener(
    "agentic-evals:played",
    (event) => played.set(event.composedPath()[0], JSON.parse(event.detail)),
    true,
  );

  function hasSound(media) {
    if (media.readyState < HTMLMediaElement.HAVE_METADATA) return null;
    try {
      return media.matches("audio") || media.captureStream().getAudioTracks().length > 0;
    } catch {
      // A film from another origin cannot be captured.
      return media.webkitAudioDecodedByteCount > 0 || null;
    }
  }

  function secondsOf(source, duration) {
    const [, start, end] = /#t=([\d.]*)(?:,([\d.]+))?/.exec(source) ?? [];
    return (+end || duration || 0) - (+start || 0);
  }

  // The most words in one passage of the part of the page that holds it.
  function wordsNear(element) {
    const around = element.parentElement?.closest("section, article, main, body");
    const passages = Array.from(
      around?.querySelectorAll(
        "p, li, dd, td, pre, blockquote, figcaption, details, div:not(:has(*))",
      ) ?? [],
    );
    const counts = passages
      .filter((each) => !each.contains(element))
      .map((each) => tidy(each.textContent, 2000).split(" ").length);
    return Math.max(0, ...counts, counts.reduce((sum, count) => sum + count, 0) / 2);
  }

  function isDrawnOn(canvas) {
    if (!canvas.width || !canvas.height) return false;
    try {
      const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d", {
        willReadFrequently: true,
      });
      copy.drawImage(canvas, 0, 0);
      return new Uint32Array(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer).some(
        Boolean,
      );
    } catch {
      // Only a canvas with something on it can be tainted.
      return true;
    }
  }

  ae.media = () => {
    dispatchEvent(new Event("agentic-evals:what-played"));
    const all = Array.from(walk(document));
    const unseen = played.get(document);
    const players = all
      .filter((each) => each.matches("audio, video"))
      .map((each) => ({
        number: ae.number(each),
        has_sound: hasSound(each),
        starts_aloud: (each.autoplay || played.has(each)) && !each.muted && each.volume > 0,
        seconds: each.loop ? 3600 : secondsOf(each.currentSrc, each.duration),
        words_near: wordsNear(each),
      }));
    return {
      players,
      sound_by_script:
        unseen && !unseen.muted && (unseen.loops || unseen.seconds > 3) ? unseen.source : null,
      can_be_silenced: ae.hasControlNamed(ae.phrases.controls_sound),
      mentions_transcript: ae.phrases.transcript.test(document.body?.textContent),
      drawings: all
        .filter(
          (each) =>
            each.matches("canvas") &&
            isVisible(each) &&
            each.offsetWidth >= 100 &&
            each.offsetHeight >= 60,
        )
        .slice(0, 20)
        .filter(isDrawnOn)
        .map((each) => ae.number(each)),
    };
  };
})();
