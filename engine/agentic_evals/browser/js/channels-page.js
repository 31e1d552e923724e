// Runs in every frame before its scripts, which could otherwise keep a way to send of their own.
// Once the guard is up, it closes the channels whose writes no request shows.
(() => {
  const { apply, construct, getOwnPropertyDescriptor, defineProperty } = Reflect;
  let isGuarded = false;
  addEventListener("agentic-evals:guarded", () => (isGuarded = true));

  // What a page sends as it is left would outlive the guard.
  for (const type of ["beforeunload", "pagehide", "unload", "visibilitychange"]) {
    addEventListener(type, (event) => isGuarded && event.stopImmediatePropagation(), true);
  }

  /** @param {(self: any, ...args: any[]) => boolean} isClosed */
  function gate(kind, name, isClosed = () => true) {
    if (!kind) return;
    kind.prototype[name] = new Proxy(kind.prototype[name], {
      apply: (original, self, args) =>
        isGuarded && isClosed(self, ...args) ? undefined : apply(original, self, args),
    });
  }

  // A heartbeat stores nothing, and without it the server would hang up.
  const HEARTBEAT = /^([23]|p[io]ng|\{"type":"p[io]ng"\})$/i;
  gate(window.WebSocket, "send", (socket, message) => {
    if (typeof message === "string" && HEARTBEAT.test(message)) return false;
    return dispatchEvent(new CustomEvent("agentic-evals:unsent", { detail: socket.url }));
  });
  gate(window.RTCDataChannel, "send");
  gate(window.ServiceWorker, "postMessage");
  gate(window.BroadcastChannel, "postMessage");

  // A shared worker is out of the guard's reach, so it is told nothing.
  if (window.SharedWorker) {
    const shared = new WeakSet();
    const port = getOwnPropertyDescriptor(SharedWorker.prototype, "port");
    const get = new Proxy(port.get, {
      apply(original, self, args) {
        shared.add(apply(original, self, args));
        return apply(original, self, args);
      },
    });
    defineProperty(SharedWorker.prototype, "port", { ...port, get });
    gate(MessagePort, "postMessage", (each) => shared.has(each));
  }

  // A new worker could write before it is disarmed, so it is given nothing to do.
  for (const name of ["Worker", "SharedWorker"]) {
    if (!window[name]) continue;
    window[name] = new Proxy(window[name], {
      construct(original, args, target) {
        if (isGuarded)
          dispatchEvent(new CustomEvent("agentic-evals:refused", { detail: "starts a worker" }));
        return construct(original, isGuarded ? ["data:text/javascript,"] : args, target);
      },
    });
  }
})();
