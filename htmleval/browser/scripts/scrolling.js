// Scrolling through the page as a visitor does, since pages load and reveal content as it comes into view.

const MOST_STOPS = 40;
const LINGER_TICKS = 8; // for scroll handlers that are throttled
let revealed = null; // what was hidden at first, and the stop at which it showed

// Intersection observers are told after a frame has been drawn.
const nextFrame = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
const canBeSeen = (element) => element.checkVisibility({ opacityProperty: true, visibilityProperty: true });

function isInWindow(element) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

// The page itself, unless it is locked as behind a dialog, and any pane that is large enough to stand for it.
function scrollers(elements) {
  const page = isPageLocked("overflowY") ? [] : [pageScroller()];
  const panes = elements.filter((element) => element.clientHeight >= innerHeight / 2 && isPane(element));
  return [...page, ...panes].filter(overflowsDown);
}

async function stopAt({ scroller, top }, awaited = []) {
  scroller.scrollTo({ top, behavior: "instant" });
  await nextFrame();
  for (let ticks = 0; ticks < LINGER_TICKS; ticks++) {
    if (!awaited.some((element) => !canBeSeen(element) && isInWindow(element))) break;
    await tick();
    finishAnimations();
  }
}

// It ends where it began, and gives whether the page reacted.
async function scrollThrough() {
  if (revealed || !(mayRunCode() || allElements("[loading=lazy]").length)) return false;
  revealed = new Map();
  const changesBefore = changeCount;
  const elements = allElements();
  let hidden = elements.filter((element) => element.checkVisibility() && !canBeSeen(element));
  let stopsLeft = MOST_STOPS;
  for (const scroller of scrollers(elements)) {
    const start = { scroller, top: scroller.scrollTop };
    const end = scroller.scrollHeight - scroller.clientHeight; // as it is now, since a feed has no end
    const stride = Math.max(0.8 * scroller.clientHeight, end / stopsLeft);
    let reached = new Set(hidden.filter(isInWindow)); // what stays hidden in plain view is a menu or a tooltip
    for (let top = 0; top < end && stopsLeft > 0; stopsLeft--) {
      top = Math.min(end, top + stride);
      const stop = { scroller, top };
      await stopAt(stop, hidden.filter((element) => !reached.has(element)));
      if (changeCount > changesBefore) finishAnimations();
      for (const element of hidden.filter(canBeSeen)) revealed.set(element, stop);
      hidden = hidden.filter((element) => !revealed.has(element));
      reached = new Set(hidden.filter(isInWindow));
    }
    await stopAt(start);
  }
  return changeCount > changesBefore || revealed.size > 0;
}

// Some pages hide a section again once it is out of view. This goes back to each, and gives it to `look`.
async function revisitHiddenAgain(look) {
  const hiddenAgain = [...(revealed?.keys() ?? [])].filter((element) => element.isConnected && !canBeSeen(element));
  for (const stop of new Set(hiddenAgain.map((element) => revealed.get(element)))) {
    const start = { scroller: stop.scroller, top: stop.scroller.scrollTop };
    const elements = hiddenAgain.filter((element) => revealed.get(element) === stop);
    await stopAt(stop, elements);
    finishAnimations();
    await look(elements);
    await stopAt(start);
  }
}

Object.assign(probe, { scrollThrough });
