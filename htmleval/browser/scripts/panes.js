// What a visitor can scroll, and scrolling only that. scrollIntoView() would also move what `overflow: hidden` locks.

const cuts = (overflow) => overflow === "hidden" || overflow === "clip";
const scrolls = (overflow) => overflow === "auto" || overflow === "scroll";
const pageScroller = () => document.scrollingElement ?? document.documentElement;
const overflowsDown = (element) => element.scrollHeight > element.clientHeight + 1;

// The window takes its overflow from the root element or, if that has none of its own, from the body.
function overflowSource() {
  const { documentElement: html, body } = document;
  return body && getComputedStyle(html).overflow === "visible" ? body : html;
}

const standsForWindow = (element) =>
  element === document.documentElement || (element === document.body && element === overflowSource());
const isPageLocked = (axis) => cuts(getComputedStyle(overflowSource())[axis]);
const isPane = (element) => !standsForWindow(element) && scrolls(getComputedStyle(element).overflowY);

// A page is often locked only for as long as a dialog, a drawer or a menu lies over it.
function isPageOverlaid() {
  const isOpen = (dialog) => canBeSeen(dialog) && !isOutsideWindow(dialog.getBoundingClientRect());
  const isFixed = (element) => getComputedStyle(element).position === "fixed";
  return (
    drawnLineage(elementAt(innerWidth / 2, innerHeight / 2)).some(isFixed) ||
    allElements(DIALOGS).some(isOpen) ||
    getComputedStyle(document.body ?? document.documentElement).pointerEvents === "none"
  );
}

// What a visitor would scroll to get to the element, from the inside out, and along which axes.
function* scrollersAround(element) {
  const known = new Map();
  let position = "static";
  for (const node of drawnLineage(element)) {
    const effects = effectsOf(node, known);
    if (!effects || !isHolder(effects, position)) continue;
    const { style, frame } = effects;
    if (frame && node !== element) yield { node, frame, across: scrolls(style.overflowX), down: scrolls(style.overflowY) };
    position = effects.position;
    if (effects.isOnTop) break;
  }
  if (position === "fixed") return;
  const { clientWidth, clientHeight } = pageScroller();
  const frame = new DOMRect(0, 0, clientWidth, clientHeight);
  yield { node: pageScroller(), frame, across: !isPageLocked("overflowX"), down: !isPageLocked("overflowY") };
}

// `share` says where in the frame it should end up: 0 is the top, and 1 the bottom.
function scrollTowards(element, share = 0.5) {
  for (const { node, frame, across, down } of scrollersAround(element)) {
    const box = element.getBoundingClientRect();
    const isAside = box.left < frame.left !== box.right > frame.right;
    const left = across && isAside ? box.left - frame.left + (box.width - frame.width) / 2 : 0;
    const top = down ? box.top - frame.top + (box.height - frame.height) * share : 0;
    if (left || top) node.scrollTo({ left: node.scrollLeft + left, top: node.scrollTop + top, behavior: "instant" });
  }
}

function scrollToElement(element) {
  const drawn = element && elementsIn(element).find((part) => part.getClientRects().length);
  if (!drawn) return { obstacle: "hidden" };
  scrollTowards(drawn);
  const { top, bottom, left, right } = drawn.getBoundingClientRect();
  // Touching is enough, since a marker with no height may lie on the very edge.
  const touches = ({ frame }) =>
    top <= frame.bottom + 1 && bottom >= frame.top - 1 && left <= frame.right + 1 && right >= frame.left - 1;
  return scrollersAround(drawn).every(touches) ? {} : { obstacle: "cut off" };
}

// To an element, or to an end of the page. An app's layout often scrolls its largest pane, and not the window.
function scrollToPlace(place) {
  if (typeof place === "number") return scrollToElement(elementOf(place));
  const area = (element) => element.clientWidth * element.clientHeight;
  const isUsable = (element) => overflowsDown(element) && isPane(element) && canBeSeen(element);
  const pageScrolls = overflowsDown(pageScroller()) && !isPageLocked("overflowY");
  const panes = pageScrolls ? [pageScroller()] : elementsIn(document.documentElement).filter(isUsable);
  const [pane] = panes.sort((one, other) => area(other) - area(one));
  pane?.scrollTo({ top: place === "top" ? 0 : pane.scrollHeight, behavior: "instant" });
  return {};
}

Object.assign(probe, { scrollToPlace });
