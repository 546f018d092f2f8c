// Finding the place where a hand would put the mouse to use an element.

const CONTROLS = "a[href], button, input:not([type=hidden]), select, summary, textarea";
const SPOTS = [0.5, 0.2, 0.8, 0.03, 0.97]; // across a box, the likeliest first
const THUMB_WIDTH = 16;
let aimed = null; // the surface that the mouse is about to press, and the animations that are held still for it

const isWithin = (node, ancestor) => drawnLineage(node).some((near) => near === ancestor);
const elementsIn = (element) => [...drawnNodes(element)].filter((node) => node instanceof Element);
const isComponent = (element) => Boolean(element.shadowRoot) || element.localName.includes("-");

// A component that is nothing but one control, such as a design system's button, stands for that control.
function controlOf(element) {
  const controls = isComponent(element) ? elementsIn(element).filter((inner) => inner.matches(CONTROLS)) : [];
  if (controls.length !== 1) return element;
  const parts = [controls[0], ...(controls[0].labels ?? [])];
  const words = [...drawnNodes(element)].filter((node) => node instanceof Text && isContent(node));
  const isShown = (text) => isLaidOut(text) && isLaidOut(parentOf(text));
  return words.filter(isShown).every((text) => parts.some((part) => isWithin(text, part))) ? controls[0] : element;
}

function isDisabled(element) {
  const disabled = ":is(button, input, select, textarea, option):disabled, [aria-disabled=true]";
  const control = element instanceof HTMLLabelElement ? (element.control ?? element) : element;
  return control.matches(":disabled") || drawnLineage(control).some((near) => near.matches(disabled));
}

// A field or an empty link is often laid, transparent, over a drawing of itself.
function isFadedOut(element) {
  const isOverlay = element.matches("input, select") || !element.textContent.trim();
  for (const near of drawnLineage(element)) {
    if (isTransparent(getComputedStyle(near)) && !(near === element && isOverlay)) return true;
    if (near.matches(":modal, :popover-open")) break;
  }
  return isInkless(element) && !drawnNodes(element).some((node) => sightOf(node, new Map()) === SHOWN);
}

function elementAt(x, y) {
  let found = document.elementFromPoint(x, y);
  while (found?.shadowRoot) {
    const root = found.shadowRoot;
    const [top, next] = root.elementsFromPoint(x, y);
    const inner = top === found ? next : top; // slotted text answers with the host
    if (inner?.getRootNode() !== root) break;
    found = inner;
  }
  return found;
}

function* spotsOn(surface) {
  // A wrapper may have no box of its own.
  const parts = hasArea(surface.getBoundingClientRect()) ? [surface] : elementsIn(surface).slice(0, 50);
  const contents = new Range();
  contents.selectNodeContents(surface);
  for (const box of [...parts.flatMap((part) => [...part.getClientRects()]), ...contents.getClientRects()].slice(0, 20)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
    if (width < 2 || height < 2) continue;
    for (const down of SPOTS) for (const across of SPOTS) yield { x: left + width * across, y: top + height * down };
  }
  if (surface.matches("input[type=range]")) yield thumbOf(surface);
}

// It may be all of a slider that the mouse can hit, as where two share one track.
function thumbOf(slider) {
  const { left, top, width, height } = slider.getBoundingClientRect();
  const [min, max] = [Number(slider.min), Number(slider.max || 100)];
  const share = (slider.valueAsNumber - min) / (max - min) || 0;
  return { x: left + THUMB_WIDTH / 2 + (width - THUMB_WIDTH) * share, y: top + height / 2 };
}

// The spot, or else what lies over the surface. A link inside a label does not work the label's control.
function findSpot(surface, target) {
  let cover = null;
  for (const spot of spotsOn(surface)) {
    const hit = elementAt(spot.x, spot.y);
    const isOtherControl = surface !== target && ![null, target].includes(hit?.closest(CONTROLS) ?? null);
    if (hit && isWithin(hit, surface) && !isOtherControl) return { spot };
    if (hit && !isWithin(surface, hit)) cover ??= hit;
  }
  return { cover };
}

// A sticky header or footer may cover one place in the window and not another.
function reach(surface, target) {
  let found = findSpot(surface, target);
  const drawn = elementsIn(surface).find((part) => hasArea(part.getBoundingClientRect())) ?? surface;
  for (const share of [0.5, 1, 0]) {
    if (found.spot) break;
    scrollTowards(drawn, share);
    found = findSpot(surface, target);
  }
  return found;
}

// A hand follows a moving target. We hold it still instead, which does not depend on the machine's speed.
function holdStill(surface) {
  const animations = [...drawnLineage(surface)].flatMap((near) => near.getAnimations());
  const held = animations.map((animation) => [animation, animation.playbackRate]);
  for (const animation of animations) animation.playbackRate = 0;
  return held;
}

// Whether the press fell beside the target, and so was kept from the page.
function endAim() {
  for (const [animation, rate] of aimed?.held ?? []) animation.playbackRate = rate;
  const missed = aimed?.missed ?? false;
  aimed = null;
  return missed;
}

function guardPress(event) {
  if (!aimed || !event.isTrusted) return;
  aimed.missed ??= !event.composedPath().includes(aimed.surface);
  if (!aimed.missed) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}
for (const type of ["pointerdown", "mousedown", "pointerup", "mouseup", "click"]) addEventListener(type, guardPress, true);

// The first of the surfaces that the mouse can get to and a spot on it, or else an obstacle.
function aimAtAny(surfaces, target, mustBeSeen) {
  let obstacle = { obstacle: "hidden" };
  for (const surface of new Set(surfaces)) {
    if (sightOf(surface) !== SHOWN) continue;
    const { spot, cover } = reach(surface, target);
    if (spot && mustBeSeen && isFadedOut(surface)) obstacle = { obstacle: "transparent" };
    else if (spot) return { surface, spot };
    else if (obstacle.obstacle === "hidden") {
      obstacle = cover ? { obstacle: "covered", cover: idOf(cover) } : { obstacle: "unreachable" };
    }
  }
  return obstacle;
}

// A spot, or an obstacle. A control that cannot be hit is used through its label, as a styled checkbox is.
function aim(id, toPress) {
  endAim();
  const element = elementOf(id);
  if (!element) return { obstacle: "removed" };
  const target = controlOf(element);
  if (toPress && isDisabled(target)) return { obstacle: "disabled" };
  const found = aimAtAny([target, ...(target.labels ?? []), element], target, toPress);
  if (found.spot && toPress) aimed = { surface: found.surface, held: holdStill(found.surface) };
  return found.spot ? { ...found.spot, isOnCanvas: target instanceof HTMLCanvasElement } : found;
}

// The nearest thing around an unseen element that can be seen, such as its row. No hovering opens a dialog.
function hoverHostOf(element, known) {
  const isSeen = (near) => sightOf(near, known) === SHOWN;
  if (!element || isSeen(element)) return null;
  const host = drawnLineage(element).find((near) => isSeen(near) || near.matches(`body, ${DIALOGS}`));
  return host && isSeen(host) && !host.matches("body, :hover") ? host : null;
}

function hoverHosts(ids) {
  const known = new Map();
  return ids.flatMap((id) => hoverHostOf(elementOf(id), known) ?? []).map(idOf);
}

Object.assign(probe, { aim, endAim, hoverHosts });
