// Runs in the page's own world, before any of its scripts: notes what it still listens to or reads.
(() => {
  const { apply, construct, defineProperty, getOwnPropertyDescriptor } = Reflect;
  const { stringify } = JSON;
  const now = performance.now.bind(performance);

  const HOT_RELOAD = /hmr|hot[-_]?reload|livereload|sockjs-node|browser-sync|vite-ping|ng-cli-ws/i;
  const HOT_RELOAD_GREETING = /^\{"type":"(hot|liveReload|hash|connected)"/;

  // Each open socket, event stream or streamed body, with its address and when it was opened.
  const streams = new Map();
  const reading = new Map();

  function follow(stream, url, protocols) {
    if (HOT_RELOAD.test(`${url} ${protocols}`)) return;
    streams.set(stream, { url: String(url), openedAt: now(), hasSpoken: false });
    stream.addEventListener("message", ({ data }) => {
      if (typeof data === "string" && HOT_RELOAD_GREETING.test(data) && /\/ws$/.test(url))
        streams.delete(stream);
      heard(stream);
    });
  }

  function heard(stream) {
    if (streams.has(stream)) streams.get(stream).hasSpoken = true;
  }

  for (const name of ["WebSocket", "EventSource"]) {
    window[name] = new Proxy(window[name], {
      construct(original, args, kind) {
        const stream = construct(original, args, kind);
        follow(stream, stream.url, args[1]);
        return stream;
      },
    });
  }

  // An event stream may name its events.
  const { addEventListener: listen } = EventTarget.prototype;
  EventSource.prototype.addEventListener = function (type, ...rest) {
    if (type !== "open" && type !== "error") apply(listen, this, [type, () => heard(this)]);
    return apply(listen, this, [type, ...rest]);
  };

  for (const name of ["json", "text", "arrayBuffer", "blob", "bytes", "formData"]) {
    if (!Response.prototype[name]) continue;
    Response.prototype[name] = new Proxy(Response.prototype[name], {
      apply(original, response, args) {
        const result = apply(original, response, args);
        if (!response.url) return result;
        reading.set(response, response.url);
        return result.finally(() => reading.delete(response));
      },
    });
  }

  // A body that is read piece by piece is open until the browser has timed its request.
  const body = getOwnPropertyDescriptor(Response.prototype, "body");
  const ended = new Set();
  new PerformanceObserver((list) =>
    list.getEntries().forEach((entry) => ended.add(entry.name)),
  ).observe({ type: "resource" });
  const get = new Proxy(body.get, {
    apply(original, response, args) {
      const stream = apply(original, response, args);
      if (stream && response.url && !streams.has(stream))
        streams.set(stream, { url: response.url, openedAt: now(), hasSpoken: false });
      return stream;
    },
  });
  defineProperty(Response.prototype, "body", { ...body, get });

  const isOpen = (stream, url) =>
    stream instanceof ReadableStream ? stream.locked && !ended.has(url) : stream.readyState < 2;

  // Whether content may come as the page is scrolled.
  let observesScrolling = false;
  let keepsInView = false;
  addEventListener("agentic-evals:keep-in-view", (event) => (keepsInView = event.detail));
  window.IntersectionObserver = new Proxy(IntersectionObserver, {
    construct(original, [callback, ...rest], kind) {
      observesScrolling = true;
      function report(entries, ...others) {
        const told = keepsInView ? entries.filter((entry) => entry.isIntersecting) : entries;
        if (told.length) apply(callback, this, [told, ...others]);
      }
      return construct(
        original,
        [typeof callback === "function" ? report : callback, ...rest],
        kind,
      );
    },
  });

  addEventListener("agentic-evals:what-is-open", () => {
    // Put together by hand, since the page may have changed how arrays and objects behave.
    let open = "";
    let urls = "";
    streams.forEach(({ url, openedAt, hasSpoken }, stream) => {
      if (isOpen(stream, url))
        open += `${open && ","}{"url":${stringify(url)},"silentFor":${hasSpoken ? null : (now() - openedAt) / 1000}}`;
    });
    reading.forEach((url) => (urls += `${urls && ","}${stringify(url)}`));
    const detail = `{"open":[${open}],"reading":[${urls}],"observesScrolling":${observesScrolling}}`;
    dispatchEvent(new CustomEvent("agentic-evals:open", { detail }));
  });
})();
