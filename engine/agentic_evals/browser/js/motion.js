// Finds what moves, blinks or changes by itself.
(() => {
  const { isVisible, lineage, textOf, walk } = ae;

  const LASTING_MS = 5000;
  const MOVES =
    /^(transform|translate|rotate|scale|left|right|top|bottom|margin|inset|backgroundPosition|offsetDistance)/;
  const BLINKS = /^(opacity|visibility|color|background(Color)?)$/;
  const WAITING = /spin|progress|load|skeleton|shimmer|placeholder|caret|cursor/i;

  const areaOf = (element) =>
    element.getBoundingClientRect().width * element.getBoundingClientRect().height;
  const showsWaiting = (element) =>
    Array.from(lineage(element))
      .slice(0, 3)
      .some(
        (each) =>
          ae.showsLoading(each) ||
          each.matches("[role=progressbar]") ||
          WAITING.test(each.getAttribute("class")),
      );

  function brightnessOf(element) {
    const style = getComputedStyle(element);
    const colour = ae.onScreen(
      style.visibility === "hidden" || style.display === "none" ? element.parentElement : element,
    );
    return colour ?? "#808080";
  }

  const describe = (element, how, more) => ({
    number: ae.number(element),
    how,
    has_words: Boolean(textOf(element)),
    area: areaOf(element),
    colours: [],
    lasts: true,
    ...more,
  });

  // The colours of one second of an animation.
  function coloursOf(animation) {
    const { currentTime } = animation;
    const colours = Array.from({ length: 60 }, (_, frame) => {
      animation.currentTime = animation.effect.getComputedTiming().delay + (frame * 1000) / 60;
      return brightnessOf(animation.effect.target);
    });
    animation.currentTime = currentTime;
    return colours;
  }

  // A shorthand in a keyframe names many properties that do not change.
  function propertiesOf(animation) {
    const frames = animation.effect.getKeyframes();
    return frames
      .flatMap(Object.keys)
      .filter((name) => new Set(frames.map((frame) => frame[name])).size > 1);
  }

  const running = () =>
    ae.animationsAtLoad.filter(({ effect, timeline, playState }) => {
      const target = effect?.target;
      // The page has called off an idle one.
      if (playState === "idle") return false;
      if (
        !target?.isConnected ||
        timeline !== document.timeline ||
        !ae.isRendered(target) ||
        showsWaiting(target)
      )
        return false;
      return effect.getComputedTiming().activeDuration >= 1000 && areaOf(target) > 0;
    });

  ae.animations = () =>
    running().flatMap((animation) => {
      const properties = propertiesOf(animation);
      const moves = properties.some((name) => MOVES.test(name));
      const { target, pseudoElement } = animation.effect;
      if (!moves && !properties.some((name) => BLINKS.test(name))) return [];
      const words =
        pseudoElement || properties.some((name) => name.startsWith("background"))
          ? { has_words: false }
          : {};
      const lasts = animation.effect.getComputedTiming().activeDuration > LASTING_MS;
      return [
        describe(target, moves ? "moves" : "blinks", {
          colours: moves || pseudoElement ? [] : coloursOf(animation),
          lasts,
          ...words,
        }),
      ];
    });

  // Asked while less motion is preferred. A style sheet's answer restarts or ends its animations.
  ae.stillAnimated = () =>
    ae
      .roots()
      .flatMap((root) => root.getAnimations())
      .filter(
        ({ effect }) =>
          effect?.target &&
          effect.getComputedTiming().activeDuration > LASTING_MS &&
          effect.getComputedTiming().duration > 50,
      )
      .map(({ effect }) => ae.number(effect.target));

  // What a script restyles many times a second, watched for as long as it goes on, up to a limit.
  ae.restyledByScript = async () => {
    const counts = new Map();
    const observer = new MutationObserver((records) =>
      records.forEach(({ target }) => counts.set(target, (counts.get(target) ?? 0) + 1)),
    );
    observer.observe(document, { attributeFilter: ["style", "class"], subtree: true });
    const busy = async (milliseconds) => {
      counts.clear();
      await ae.calm(milliseconds);
      return Array.from(counts.keys())
        .filter((each) => counts.get(each) > 1 && ae.isRendered(each) && !showsWaiting(each))
        .slice(0, 10);
    };
    const found = await busy(350);
    const samples = found.map(() => []);
    for (
      const end = performance.now() + 1000;
      found.length && performance.now() < end;
      await ae.pause(12)
    ) {
      found.forEach((each, index) =>
        samples[index].push([brightnessOf(each), ae.boxOf(each.getBoundingClientRect()).join()]),
      );
    }
    let lasting = found;
    while (lasting.length && performance.now() < LASTING_MS) lasting = await busy(500);
    if (lasting.length) lasting = await busy(500);
    observer.disconnect();
    return found.flatMap((element, index) => {
      const [colours, places] = [0, 1].map((part) => samples[index].map((sample) => sample[part]));
      const moves = new Set(places).size > 3;
      return moves || new Set(colours).size > 1
        ? [
            describe(element, moves ? "moves" : "blinks", {
              colours,
              lasts: lasting.includes(element),
            }),
          ]
        : [];
    });
  };

  ae.filmsAndPictures = () =>
    Array.from(walk(document))
      .filter(
        (each) =>
          each.matches("img, video[autoplay]:not([controls])") &&
          isVisible(each) &&
          !showsWaiting(each),
      )
      .filter((each) =>
        each.matches("img")
          ? /\.gif($|\?)|^data:image\/gif/i.test(each.currentSrc)
          : each.videoWidth && (each.loop || each.duration > 5),
      )
      .map((each) => ({
        ...describe(each, "plays"),
        picture: each.matches("img") ? each.currentSrc : null,
      }));

  ae.canBePaused = () => ae.hasControlNamed(ae.phrases.pauses_motion);

  // Each turn is some seconds of the page's timers. What changes in several turns goes on for ever.
  const turns = new Map();

  ae.noteTurn = () => {
    const { appeared, vanished, reworded } = ae.sinceMark();
    const swapped = Map.groupBy(
      [...appeared, ...vanished.filter((each) => each.isConnected)],
      (each) => each.parentElement,
    ).keys();
    for (const element of new Set([...swapped, ...reworded]))
      turns.set(element, (turns.get(element) ?? 0) + 1);
    ae.mark();
  };

  ae.selfUpdating = () =>
    ae
      .outermost(
        Array.from(turns.keys()).filter(
          (each) => each?.isConnected && turns.get(each) > 1 && !showsWaiting(each),
        ),
      )
      .map((each) => describe(each, "changes"));

  ae.triesToLeave = () => (ae.triedToLeave ? [`goes to ${ae.triedToLeave}`] : []);

  ae.goneAmong = (numbers) => {
    const isGone = (each) => !each.isConnected || !isVisible(each) || !textOf(each);
    return ae.outermost(numbers.map(ae.element).filter(isGone)).map((each) => ae.number(each));
  };
})();
