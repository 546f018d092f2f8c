// What a visitor can see and read. Steps, rendered rules and `healthy` all ask here.

// The same scale as `Sight` in artifact/html/snapshot.py, which says what each means.
const [NO_BOX, INVISIBLE, PUT_AWAY, UNSEEN, SHOWN] = [0, 1, 2, 3, 4];
const THINNEST_RIM = 2; // pixels at the edge of a box, which alone show nothing of it

function isLaidOut(node) {
  const parent = parentOf(node);
  if (node.parentElement?.shadowRoot && !node.assignedSlot) return false;
  if (parent instanceof HTMLSlotElement && parent === node.parentNode && parent.assignedNodes().length) return false;
  if (parent?.localName === "details" && !parent.open && node.localName !== "summary") return false;
  if (!(node instanceof Element)) return !node.assignedSlot || isLaidOut(node.assignedSlot);
  if (node instanceof HTMLAreaElement) return imagesUsing(node.closest("map")).some(isLaidOut);
  const display = getComputedStyle(node).display;
  if (display === "contents") return !parent || isLaidOut(parent);
  return display !== "none" && (node.checkVisibility() || Boolean(node.parentElement?.closest("select, svg")));
}

function imagesUsing(map) {
  const images = map ? [...map.getRootNode().querySelectorAll("img[usemap]")] : [];
  return images.filter((image) => [`#${map.name}`, `#${map.id}`].includes(image.useMap));
}

function boxOf(node) {
  if (node instanceof Element) return node.getBoundingClientRect();
  const range = new Range();
  range.selectNode(node);
  return range.getBoundingClientRect();
}

const hasArea = (box) => box.width > 0 && box.height > 0;
const isTransparent = (style) => Number(style.opacity) <= 0.01 || /opacity\(0\)/.test(style.filter);

// As a closed menu, or text for screen readers only, may be hidden.
function isClippedAway(style) {
  const inset = /^inset\(([^)]*?)(?: round|\))/.exec(style.clipPath)?.[1].split(" ") ?? [];
  const [top = 0, right = top, bottom = top, left = right] = inset.map((side) => side.endsWith("%") * parseFloat(side));
  if (top + bottom >= 100 || left + right >= 100 || /^circle\(0(?:px|%)?[ )]/.test(style.clipPath)) return true;
  return /absolute|fixed/.test(style.position) && /^rect\((\d)px, \1px, \1px, \1px\)/.test(style.clip);
}

function transformOf({ transform, rotate }) {
  const [, axis, angle] = /^([xy]) (\S+)$/.exec(rotate) ?? [];
  return new DOMMatrix(axis ? `rotate${axis}(${angle})` : "").multiply(new DOMMatrix(transform));
}

// The back of a card. Rotations add up for as long as the parents share one space.
function isTurnedAway(element, style) {
  if (style.backfaceVisibility !== "hidden") return false;
  const isFace = (child) => !transformOf(getComputedStyle(child)).isIdentity;
  if (style.transformStyle === "preserve-3d" && [...own(element, "children")].some(isFace)) return false;
  let matrix = transformOf(style);
  for (let node = parentOf(element); node; node = parentOf(node)) {
    const around = getComputedStyle(node);
    if (around.transformStyle !== "preserve-3d") break;
    matrix = transformOf(around).multiply(matrix);
  }
  return matrix.inverse().m33 < 0;
}

function insideBorders(element, style) {
  const { x, y, width, height } = element.getBoundingClientRect();
  const [top, right, bottom, left] = SIDES.map((side) => parseFloat(style[`border${side}Width`]));
  return new DOMRect(x + left, y + top, Math.max(0, width - left - right), Math.max(0, height - top - bottom));
}

// A box less its rim. A closed drawer often leaves its border or its padding in the window.
function coreOf({ x, y, width, height }, style) {
  const isPlain = !style || (style.padding === "0px" && style.borderWidth === "0px");
  const rim = (side) => (isPlain ? 0 : parseFloat(style[`border${side}Width`]) + parseFloat(style[`padding${side}`]));
  const [top, right, bottom, left] = SIDES.map((side) => Math.max(rim(side), THINNEST_RIM));
  const inner = (start, size, before, after) =>
    size > before + after + 1 ? [start + before, size - before - after] : [start, size];
  const [[coreX, coreWidth], [coreY, coreHeight]] = [inner(x, width, left, right), inner(y, height, top, bottom)];
  return new DOMRect(coreX, coreY, coreWidth, coreHeight);
}

// What an element does to all that is drawn inside it. Reading styles is slow, so one look reads each once.
function effectsOf(element, known) {
  if (!known.has(element)) {
    const style = getComputedStyle(element);
    const hasFrame = style.overflow !== "visible" && style.display !== "inline" && !standsForWindow(element);
    const effects = {
      style,
      position: style.position,
      conceals: isTransparent(style) || isTurnedAway(element, style),
      clips: isClippedAway(style),
      isTransformed: style.transform !== "none" || style.translate !== "none",
      frame: hasFrame ? insideBorders(element, style) : null,
      isOnTop: element.matches(":modal, :popover-open"),
    };
    known.set(element, style.display === "contents" ? null : effects);
  }
  return known.get(element);
}

// An ancestor cuts off or scrolls a positioned box only if it also places that box.
function isHolder(effects, position) {
  if (effects.isTransformed || (position !== "absolute" && position !== "fixed")) return true;
  return position === "absolute" && effects.position !== "static";
}

function isBeyond(box, frame, style) {
  if (!hasArea(frame)) return true;
  if (!hasArea(box) || (frame.width <= 1 && frame.height <= 1)) return false;
  return (
    (cuts(style.overflowX) && (box.right <= frame.left + 0.5 || box.left >= frame.right - 0.5)) ||
    (cuts(style.overflowY) && (box.bottom <= frame.top + 0.5 || box.top >= frame.bottom - 0.5))
  );
}

const isOutsideWindow = (box) => box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;

// The part of a pane's frame that a box can be scrolled into.
function reachIn(pane, frame, box) {
  const travel = pane.scrollHeight - pane.clientHeight;
  const [top, bottom] = [Math.max(frame.top, box.top - travel), Math.min(frame.bottom, box.bottom + travel)];
  return bottom > top ? new DOMRect(frame.x, top, frame.width, bottom - top) : frame;
}

function isPageLockedForGood(known) {
  if (!known.has(document)) known.set(document, isPageLocked("overflowY") && !isPageOverlaid());
  return known.get(document);
}

// Where no scrolling leads.
function isOffThePage(box, known) {
  if (box.right <= 0 || box.left >= innerWidth) {
    if (isPageLocked("overflowX")) return true;
    const isRightToLeft = document.body && getComputedStyle(document.body).direction === "rtl";
    if (isRightToLeft ? box.left + scrollX >= innerWidth : box.right + scrollX <= 0) return true;
  }
  if (box.bottom > 0 && box.top < innerHeight) return false;
  return box.bottom + scrollY <= 0 || isPageLockedForGood(known);
}

// The ways to put away a toast, drawer or slide that leave it a box: transparent, cut off or off the page.
function sightOfBox(element, ownBox, known) {
  let box = coreOf(ownBox, effectsOf(element, known)?.style);
  let sight = hasArea(box) ? SHOWN : UNSEEN;
  let position = "static";
  for (let node = element; node; node = parentOf(node)) {
    const effects = effectsOf(node, known);
    if (!effects) continue;
    const { style, frame } = effects;
    if (effects.conceals) return PUT_AWAY;
    if (effects.clips) sight = UNSEEN;
    const holds = isHolder(effects, position);
    if (holds && frame) {
      if (isBeyond(box, frame, style)) return PUT_AWAY;
      if (node !== element && /auto|scroll/.test(style.overflow)) {
        const isBeforeTheStart = style.direction === "ltr" && box.right + node.scrollLeft <= frame.left;
        if (box.width && isBeforeTheStart) return PUT_AWAY;
        box = reachIn(node, frame, box);
      }
    }
    if (holds) position = effects.position;
    if (effects.isOnTop) break; // drawn above its ancestors, whatever their style
  }
  const isOut = hasArea(box) && (position === "fixed" ? isOutsideWindow(box) : isOffThePage(box, known));
  return isOut ? PUT_AWAY : sight;
}

// A box may be partly in view while its words are not. Those that it cuts short, or indents away, still count.
function areWordsOffThePage(parent, drawn, known) {
  if (!hasArea(drawn) || !isOutsideWindow(drawn) || getComputedStyle(parent).textIndent !== "0px") return false;
  const isFramed = drawnLineage(parent).some((near) => near !== document.body && effectsOf(near, known)?.frame);
  return !isFramed && sightOfBox(parent, drawn, known) === PUT_AWAY;
}

function sightOfText(text, known) {
  const parent = parentOf(text);
  const field = parent.closest("select, textarea"); // which draws its text itself
  if (field) return Math.min(UNSEEN, sightOfBox(field, field.getBoundingClientRect(), known));
  if (!text.data.trim()) return UNSEEN;
  if (!hasInk(parent)) return PUT_AWAY;
  const [drawn, around] = [boxOf(text), boxOf(parent)];
  if (!hasArea(drawn) && !parent.matches("svg :is(title, desc)")) return PUT_AWAY;
  if (areWordsOffThePage(parent, drawn, known)) return PUT_AWAY;
  return sightOfBox(parent, hasArea(around) ? around : drawn, known);
}

// Of the node alone, whatever shows inside it. With no `known`, all that is laid out and visible counts as shown.
function sightOf(node, known) {
  if (!isLaidOut(node)) return NO_BOX;
  const styled = node instanceof Element ? node : parentOf(node);
  if (styled && getComputedStyle(styled).visibility !== "visible") return INVISIBLE;
  if (!known) return SHOWN;
  if (!(node instanceof Element)) return sightOfText(node, known);
  return isInkless(node) ? PUT_AWAY : sightOfBox(node, node.getBoundingClientRect(), known);
}

// The node and all inside it, as it is drawn: through shadow roots and slots.
function* drawnNodes(top) {
  const pending = [top];
  while (pending.length) {
    const node = pending.pop();
    yield node;
    if (!(node instanceof Element)) continue;
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    const children = assigned.length ? assigned : own(node.shadowRoot ?? node, "childNodes");
    for (let index = children.length - 1; index >= 0; index--) pending.push(children[index]);
  }
}

function* drawnLineage(node) {
  for (let near = node; near; near = parentOf(near)) yield near;
}
