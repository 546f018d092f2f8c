// Keeping count of the page's timers. This runs in the page's own world, since no other can see them.
// A timer's age is the sum of the delays that led to it, so it is the same on a slow machine as on a fast one.

(function trackTimers(oldestAge) {
  "use strict";
  const SHORTEST_DELAY = 4; // as the browser has it for timers that repeat
  const AFTERMATH_MS = 100; // in which a rejection is reported, and a request arrives
  const { apply } = Reflect;
  const now = performance.now.bind(performance);
  const postTask = scheduler.postTask.bind(scheduler);
  const pending = new Map(); // by id
  let age = 0; // of the timer that is running
  let firedAt = -Infinity;
  let isLastWait = false; // in which older timers do not run, or a slow machine would see more of them

  function fire(timer, repeats) {
    age = timer.age;
    postTask(() => (age = 0), { priority: "user-blocking" }); // after the promises that awaited the timer
    if (age <= oldestAge) firedAt = now();
    if (repeats) timer.age += timer.delay;
    else pending.delete(timer.id);
  }

  const setter = (repeats) => ({
    apply(set, self, [handler, delay, ...rest]) {
      if (typeof handler !== "function") {
        setTrackedTimeout(() => {}, delay); // code in a string cannot be wrapped, so this is waited for in its place
        return apply(set, self, [handler, delay]);
      }
      const timer = { delay: Math.max(delay | 0, SHORTEST_DELAY) };
      timer.age = age + timer.delay;
      function tracked(...given) {
        if (isLastWait && timer.age > oldestAge) return;
        fire(timer, repeats);
        apply(handler, this, given);
      }
      timer.id = apply(set, self, [tracked, delay, ...rest]);
      pending.set(timer.id, timer);
      return timer.id;
    },
  });
  const clearer = {
    apply(clear, self, given) {
      pending.delete(given[0] | 0);
      return apply(clear, self, given);
    },
  };
  const setTrackedTimeout = new Proxy(setTimeout, setter(false));
  setTimeout = setTrackedTimeout;
  setInterval = new Proxy(setInterval, setter(true));
  clearTimeout = new Proxy(clearTimeout, clearer);
  clearInterval = new Proxy(clearInterval, clearer);

  // What a visitor does can break the next tick of a timer that has long been running.
  for (const type of ["click", "keydown", "input"]) {
    addEventListener(type, (event) => event.isTrusted && pending.forEach((timer) => (timer.age = timer.delay)), true);
  }

  function timers(isHeld) {
    let isDue = now() - firedAt < AFTERMATH_MS;
    pending.forEach((timer) => (isDue ||= timer.age <= oldestAge));
    isLastWait ||= isHeld && isDue;
    return isDue ? "due" : pending.size ? "later" : "none";
  }
  Object.defineProperty(window, "__htmlevalTimers", { value: timers });
})
