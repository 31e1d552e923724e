// Runs in the page's own world, before any of its scripts: lets Date be put forward a little, so
// that a script's animation ends at once, as those of style sheets are made to.
(() => {
  // Some libraries discount a longer gap between two frames.
  const STEP_MS = 450;
  // A page that still reads its clock after these has no end to come to, and is left alone.
  const MAX_STEPS = 8;
  const { construct } = Reflect;
  const RealDate = Date;
  const realNow = Date.now;
  let ahead = 0;
  let steps = 0;
  let wasRead = false;

  const now = () => {
    wasRead = true;
    return realNow() + ahead;
  };
  RealDate.now = new Proxy(realNow, { apply: now });
  window.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    construct: (original, args, kind) => construct(original, args.length ? args : [now()], kind),
  });

  // Two versions of a page are compared as of the same moment.
  addEventListener("agentic-evals:shift-clock", (event) => (ahead = event.detail), { once: true });
  addEventListener("agentic-evals:watch-clock", () => (wasRead = false));
  addEventListener("agentic-evals:hurry", (event) => {
    if (steps === MAX_STEPS) return;
    steps = wasRead ? steps + 1 : 0;
    if (!wasRead) return;
    ahead += STEP_MS;
    event.preventDefault();
  });
})();
