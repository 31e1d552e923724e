// Runs in the page's own world: notes the time limits on requests that are not timers of its own.
(() => {
  const note = () => Reflect.set(window, "__agenticEvalsHasDeadline", true);
  AbortSignal.timeout = new Proxy(AbortSignal.timeout, {
    apply: (original, self, args) => note() && Reflect.apply(original, self, args),
  });
  XMLHttpRequest.prototype.send = new Proxy(XMLHttpRequest.prototype.send, {
    apply(original, self, args) {
      if (self.timeout) note();
      return Reflect.apply(original, self, args);
    },
  });
})();
