// Runs in the page's own world: tells when it copies, shares or saves, which fire no event.
(() => {
  const tell = () => {
    dispatchEvent(new Event("agentic-evals:shared"));
    return Promise.resolve();
  };
  if (navigator.clipboard) Object.assign(navigator.clipboard, { write: tell, writeText: tell });
  const { click } = HTMLElement.prototype;
  HTMLAnchorElement.prototype.click = function () {
    tell();
    click.call(this);
  };
  if (navigator.share) navigator.share = tell;
})();
