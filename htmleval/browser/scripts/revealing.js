// Scrolling to the parts of some elements that a page fades in only when they come into view.

const REVEAL_TICKS = 6;
const LONGEST_FADE_MS = 3000;
const scrolledTo = new WeakSet();

function mayAwaitScrolling(element) {
  const style = getComputedStyle(element);
  if (!(isTransparent(style) || style.visibility === "hidden") || style.position === "fixed") return false;
  const box = element.getBoundingClientRect();
  return hasArea(box) && (box.top > 0.7 * innerHeight || box.bottom <= 0); // pages wait until it is well inside
}

const isShortFade = (animation) => animation.effect?.getComputedTiming().endTime <= LONGEST_FADE_MS;

// Null if nothing is left to scroll to. Otherwise whether that revealed anything; if not, the page is scrolled back.
async function scrollToUnrevealed(ids) {
  const elements = ids.map(elementOf).filter(Boolean);
  const parts = elements.flatMap((element) => [...drawnLineage(element), ...elementsIn(element)]);
  const waiting = [...new Set(parts)].filter((part) => !scrolledTo.has(part) && mayAwaitScrolling(part));
  if (!waiting.length) return null;
  const starts = [...drawnLineage(waiting[0])].map((near) => [near, near.scrollLeft, near.scrollTop]);
  scrollTowards(waiting[0]);
  const inView = waiting.filter((part) => part === waiting[0] || !mayAwaitScrolling(part));
  for (const part of inView) scrolledTo.add(part);
  await nextFrame();
  for (let ticks = 0; ticks < REVEAL_TICKS; ticks++) {
    const fades = inView.flatMap((part) => part.getAnimations()).filter(isShortFade);
    for (const fade of fades) fade.finish();
    if (inView.some(canBeSeen)) return true;
    await tick();
  }
  for (const [near, left, top] of starts) near.scrollTo({ left, top, behavior: "instant" });
  return false;
}

// To the first of the elements, if none is in the window. A counter, say, starts only once it is seen.
function scrollToOutlying(ids) {
  const elements = ids.map(elementOf).filter((element) => element && hasArea(element.getBoundingClientRect()));
  if (!elements.length || elements.some(isInWindow)) return false;
  scrollTowards(elements[0]);
  return true;
}

Object.assign(probe, { scrollToUnrevealed, scrollToOutlying });
