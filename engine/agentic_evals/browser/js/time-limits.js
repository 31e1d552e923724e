// Tells what a person has lost, or has been offered, since the clock was put forward.
(() => {
  const { isVisible, textOf, walk } = ae;

  const OFFERS_TIME = /extend|more time|stay (signed|logged|connected)|keep (me|working|my)|still (here|there)|continue (the |my )?(session|working)|(turn off|disable|remove|no).{0,12}(limit|timer)|pause|(add|need).{0,12}(time|minutes)/i;
  const SAYS_OVER = /expired|timed? out|time is up|time's up|out of time|(signed|logged) out|session (has )?ended/i;

  const usable = () => Array.from(walk(document)).filter((each) => each.matches("input:enabled, select:enabled, textarea:enabled, form button:enabled") && isVisible(each));

  let before = null;
  ae.startClock = () => void (before = { ...ae.moment(), fields: usable().length });

  ae.offersTime = () => ae.hasControlNamed(OFFERS_TIME);

  ae.whatRanOut = () => {
    const { appeared, reworded } = ae.since(before);
    const notice = [...appeared, ...reworded].map(textOf).find((text) => SAYS_OVER.test(text));
    if (notice) return `says "${ae.tidy(notice, 60)}"`;
    return usable().length < before.fields ? "takes fields away" : null;
  };
})();
