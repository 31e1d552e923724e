// Tells what a person has lost, or has been offered, since the clock was put forward.
(() => {
  const { isVisible, textOf, walk } = ae;

  const usable = () =>
    Array.from(walk(document)).filter(
      (each) =>
        each.matches("input:enabled, select:enabled, textarea:enabled, form button:enabled") &&
        isVisible(each),
    );

  let before = null;
  ae.startClock = () => void (before = { ...ae.moment(), fields: usable().length });

  ae.offersTime = () => ae.hasControlNamed(ae.phrases.offers_time);

  ae.whatRanOut = () => {
    const { appeared, reworded } = ae.since(before);
    const notice = [...appeared, ...reworded]
      .map(textOf)
      .find((text) => ae.phrases.time_is_up.test(text));
    if (notice) return `says "${ae.tidy(notice, 60)}"`;
    return usable().length < before.fields ? "takes fields away" : null;
  };
})();
