// Runs in the page's own world, before any of its scripts: notes its timers, and can run them early.
(() => {
  const now = performance.now.bind(performance);
  const { apply } = Reflect;

  let atRest = false;
  addEventListener("agentic-evals:at-rest", () => (atRest = true));

  // Loading waits for short timers, since a page may render or fail in one.
  const LONGEST_AWAITED_MS = 2000;
  const MAX_REPEATS = 3;
  const awaited = { __proto__: null };
  const uses = { __proto__: null };

  const SHORTEST_NOTED_MS = 100;
  const timers = { __proto__: null };
  const note = (id, [callback, wait, ...rest], repeats) => {
    const delay = +wait > 4 ? +wait : 4;
    if (delay >= SHORTEST_NOTED_MS || repeats)
      timers[id] = { id, callback, rest, delay, repeats, dueAt: now() + delay };
  };

  // When the latest brief timer or callback of a frame is due.
  let briefUntil = 0;
  const noteBrief = (delay) => {
    if (now() + delay > briefUntil) briefUntil = now() + delay;
  };

  const [realSetTimeout, realClearTimeout] = [setTimeout, clearTimeout];
  const watch = (owner, name, seen) => {
    owner[name] = new Proxy(owner[name], {
      apply(original, self, args) {
        const result = apply(original, self, args);
        seen(result, args);
        return result;
      },
    });
  };
  watch(window, "setInterval", (id, args) => note(id, args, true));
  watch(window, "setTimeout", (id, args) => {
    const delay = +args[1];
    note(id, args, false);
    if (!timers[id]) noteBrief(delay || 0);
    // The same delay again and again is a clock or a poll, which never ends.
    if (
      !atRest &&
      delay <= LONGEST_AWAITED_MS &&
      (uses[delay] = (uses[delay] ?? 0) + 1) <= MAX_REPEATS
    )
      awaited[id] = now() + delay;
  });
  watch(window, "requestAnimationFrame", () => noteBrief(0));
  watch(window, "requestIdleCallback", () => noteBrief(50));
  for (const name of ["clearTimeout", "clearInterval"]) {
    watch(
      window,
      name,
      (_, [id]) => typeof id === "number" && delete awaited[id] && delete timers[id],
    );
  }

  // Cancelled if a short timer of the load is due, or with a number any single one within that time.
  addEventListener("agentic-evals:has-no-timer", (event) => {
    for (const id in awaited) if (awaited[id] > now()) event.preventDefault();
    for (const id in timers) {
      const { delay, dueAt, repeats } = timers[id];
      if (!repeats && delay <= event.detail && dueAt > now()) event.preventDefault();
    }
  });

  // Takes account of the timers that have run by themselves.
  function catchUp() {
    for (const id in timers) {
      const timer = timers[id];
      if (timer.heldFor !== undefined) timer.dueAt = now() + timer.heldFor;
      const late = now() - timer.dueAt;
      if (late > 0 && timer.repeats) timer.dueAt += late + timer.delay - (late % timer.delay);
      if (late > 0 && !timer.repeats) delete timers[id];
    }
  }

  // Cancelled if a script was due since the last asking, or is due within some milliseconds.
  let askedAt = 0;
  addEventListener("agentic-evals:is-idle", (event) => {
    if (briefUntil >= askedAt) event.preventDefault();
    for (const id in timers) if (timers[id].dueAt < now() + event.detail) event.preventDefault();
    catchUp();
    askedAt = now();
  });

  function run(timer) {
    if (timer.repeats) timer.dueAt += timer.delay;
    else clearTimeout(timer.id);
    try {
      if (typeof timer.callback === "function") apply(timer.callback, window, timer.rest);
      else setTimeout(timer.callback);
    } catch {
      // The page's own errors were collected while it loaded.
    }
  }

  const MAX_RUNS = 4000;
  const MAX_BUSY_MS = 1000;
  Object.defineProperty(window, "__agenticEvalsTimers", {
    value: {
      pending() {
        const rows = [];
        catchUp();
        for (const key in timers) {
          const { id, delay, dueAt, repeats } = timers[key];
          rows[rows.length] = [id, delay / 1000, (dueAt - now()) / 1000, repeats];
        }
        return rows;
      },
      // So that a toast stays for as long as it is being reviewed. Only `skip` runs a held timer.
      hold(after, shortest) {
        catchUp();
        for (const id in timers) {
          const timer = timers[id];
          if (timer.id <= after || timer.repeats || timer.delay < shortest) continue;
          realClearTimeout(timer.id);
          timer.heldFor = timer.dueAt - now() + 1;
        }
      },
      release() {
        for (const id in timers) {
          const timer = timers[id];
          if (timer.heldFor === undefined || timer.isReleased) continue;
          timer.isReleased = true;
          realSetTimeout(() => timers[id] && run(timer), timer.heldFor);
        }
      },
      skip(milliseconds, after) {
        const start = now();
        const pass = (time) => {
          milliseconds -= time;
          for (const id in timers) {
            const timer = timers[id];
            if (timer.id <= after) continue;
            timer.dueAt -= time;
            if (timer.heldFor !== undefined)
              timer.heldFor = timer.heldFor > time ? timer.heldFor - time : 0;
          }
        };
        catchUp();
        for (let runs = 0; runs < MAX_RUNS && now() - start < MAX_BUSY_MS; runs++) {
          let next = null;
          for (const id in timers) {
            const timer = timers[id];
            if (timer.id > after && !(next?.dueAt <= timer.dueAt)) next = timer;
          }
          if (!next || next.dueAt - start > milliseconds) return pass(milliseconds);
          pass(next.dueAt - start);
          run(next);
        }
      },
    },
  });
})();
