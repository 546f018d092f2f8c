// Telling when the page has finished drawing itself.

// Stillness is counted in ticks of a timer, not by the clock, so that a slow machine waits longer.
const TICK_MS = 20;
const STILL_TICKS = 5;
const ROUND_MS = 500;
let stillTicks = 0;

const CHANGES = { childList: true, subtree: true };
const observer = new MutationObserver((records) => {
  stillTicks = 0;
  for (const { addedNodes } of records) {
    for (const node of addedNodes) if (node instanceof Element) offset(node);
  }
});
observer.observe(document, CHANGES);

// Neither an observer nor getAnimations() looks into shadow roots, so each must be found.
const roots = new Set([document]);
function watchShadowRoots() {
  for (const root of roots) {
    for (const { shadowRoot } of own(root, "querySelectorAll").call(root, "*")) {
      if (!(shadowRoot instanceof ShadowRoot) || roots.has(shadowRoot)) continue;
      roots.add(shadowRoot);
      observer.observe(shadowRoot, CHANGES);
      changeObserver.observe(shadowRoot, ALL_CHANGES);
      stillTicks = 0;
    }
  }
}

const pause = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const tick = () => pause(TICK_MS);

function allElements(selector = "*") {
  const elements = [...roots].flatMap((root) => [...own(root, "querySelectorAll").call(root, selector)]);
  return elements.filter((element) => own(element, "isConnected"));
}

function undefinedElements() {
  if (!hasScripts) return [];
  return [...new Set(allElements(":not(:defined)").map((element) => element.localName))];
}

// One round of waiting for the DOM to be still. It gives whether it is, and the custom elements that lack a definition.
async function waitUntilStill() {
  const start = performance.now();
  document.documentElement?.getBoundingClientRect(); // fonts are asked for only once the page is laid out
  if (document.fonts.status === "loading") await Promise.race([document.fonts.ready, pause(ROUND_MS)]);
  watchShadowRoots();
  stillTicks = mayRunCode() ? 0 : STILL_TICKS;
  while (stillTicks < STILL_TICKS && (stillTicks || performance.now() - start < ROUND_MS)) {
    stillTicks++;
    await tick();
    watchShadowRoots();
  }
  return [stillTicks >= STILL_TICKS, undefinedElements()];
}

// A fade-in has poor contrast midway.
function finishAnimations() {
  for (const animation of [...roots].flatMap((root) => root.getAnimations())) {
    if (animation.playbackRate && Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
  }
}

Object.assign(probe, { waitUntilStill, finishAnimations });
