// Telling whether a visitor would have to scroll sideways, and which elements are the cause.

const MOST_CULPRITS = 5;

function sidewaysOverflow() {
  const page = pageScroller();
  const overflowOf = (element) => getComputedStyle(element).overflowX;
  const { scrollWidth: width, clientWidth: windowWidth } = page;
  if (width <= windowWidth + 1 || isPageLocked("overflowX")) return null;

  const isRightToLeft = getComputedStyle(document.body ?? page).direction === "rtl";
  const isBeyond = (box) => (isRightToLeft ? box.left + scrollX < -1 : box.right + scrollX > windowWidth + 1);
  function isCutOff(element) {
    for (let node = element; node && node !== document.body; node = parentOf(node)) {
      if (getComputedStyle(node).position === "fixed") return true;
      if (node !== element && overflowOf(node) !== "visible") return true;
    }
    return false;
  }
  const elements = allElements().filter((element) => element !== document.documentElement);
  const boxes = new Set(elements.filter((element) => isBeyond(element.getBoundingClientRect()) && !isCutOff(element)));
  const outermost = [...boxes].filter((element) => !boxes.has(parentOf(element)));
  // Where no box sticks out, text does, from the innermost element that is too narrow for it.
  const spills = (element) =>
    element.clientWidth && element.scrollWidth > element.clientWidth + 1 && overflowOf(element) === "visible";
  const culprits = outermost.length ? outermost : elements.filter(spills).slice(-1);
  return { width, windowWidth, culprits: culprits.slice(0, MOST_CULPRITS).map(describe) };
}

Object.assign(probe, { sidewaysOverflow });
