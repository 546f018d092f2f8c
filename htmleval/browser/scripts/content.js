// What a page shows, for telling whether it is blank.

const DRAWINGS = "canvas, svg"; // which have a box whether or not anything is drawn in it
let veils = [];

function isContent(node) {
  if (node instanceof Text) return node.data.trim() !== "";
  if (!(node instanceof Element)) return false;
  const isPicture = getComputedStyle(node).backgroundImage.includes("url(");
  return isPicture || node.matches("img, video, audio, iframe, object, embed, input, select, textarea, button");
}

function shownNodes(isWanted) {
  const known = new Map();
  return drawnNodes(document.documentElement).filter((node) => isWanted(node) && sightOf(node, known) === SHOWN);
}

// Whether a visitor sees any words, picture or control, drawings aside.
const showsContent = () => shownNodes(isContent).some(() => true);
const shownDrawings = () => [...shownNodes((node) => node instanceof Element && node.matches(DRAWINGS))].map(idOf);

// An animation hides them without a change to the DOM, which the page could notice.
function veil(ids) {
  const drawings = ids.map(elementOf).filter(Boolean);
  veils = drawings.map((drawing) => drawing.animate({ opacity: [0, 0] }, { duration: Infinity }));
}

function unveil() {
  for (const animation of veils.splice(0)) animation.cancel();
}

// As the clip of a screenshot, which is measured from the corner of the page.
function partInWindow(id) {
  const box = elementOf(id)?.getBoundingClientRect();
  if (!box) return null;
  const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
  const [width, height] = [Math.min(box.right, innerWidth) - left, Math.min(box.bottom, innerHeight) - top];
  return width >= 1 && height >= 1 ? { x: left + scrollX, y: top + scrollY, width, height, scale: 1 } : null;
}

Object.assign(probe, { showsContent, shownDrawings, veil, unveil, partInWindow });
