// Whether text, or an element's own box, puts any colour on the screen.

const COLORS = /(?:rgba?|color|(?:ok)?l(?:ab|ch))\([^)]*\)/g;
const MEDIA = "img, svg, svg *, canvas, video, audio, iframe, object, embed";
const FIELDS = "input, select, textarea, progress, meter, [contenteditable]";
const SIDES = ["Top", "Right", "Bottom", "Left"];

const isClear = (color) => /^rgba\(.*, 0\)$|\/ 0\)$|^transparent$/.test(color);
const hasColor = (shadows) => (shadows.match(COLORS) ?? []).some((color) => !isClear(color));
const hasBackground = (style) => style.backgroundImage !== "none" || !isClear(style.backgroundColor);

function drawsLetters(style) {
  const hasStroke = () => parseFloat(style.webkitTextStrokeWidth) > 0 && !isClear(style.webkitTextStrokeColor);
  return !isClear(style.webkitTextFillColor) || hasColor(style.textShadow) || hasStroke();
}

function generatedStyles(element) {
  const styles = ["::before", "::after"].map((pseudo) => getComputedStyle(element, pseudo));
  return styles.filter((style) => style.content !== "none");
}

// Transparent letters may still be filled with a background, or be drawn again by a pseudo-element.
function hasInk(element) {
  const drawn = getComputedStyle(element);
  const isPaint = (paint) => paint !== "none" && !isClear(paint);
  if (element instanceof SVGTextContentElement) return isPaint(drawn.fill) || isPaint(drawn.stroke);
  if (drawsLetters(drawn)) return true;
  const fillsLetters = (style) => style.backgroundClip.includes("text") && hasBackground(style);
  const words = element.textContent.trim();
  const repeatsWords = (style) => style.content.includes(words) && (drawsLetters(style) || fillsLetters(style));
  return (
    drawnLineage(element).some((near) => fillsLetters(getComputedStyle(near))) ||
    (words !== "" && generatedStyles(element).some(repeatsWords))
  );
}

// Apart from its text and its children.
function paintsItself(element) {
  const style = getComputedStyle(element);
  const hasBorder = (side) => parseFloat(style[`border${side}Width`]) > 0 && !isClear(style[`border${side}Color`]);
  return (
    element.matches(`${MEDIA}, ${FIELDS}`) ||
    hasBackground(style) ||
    SIDES.some(hasBorder) ||
    hasColor(style.boxShadow) ||
    generatedStyles(element).length > 0
  );
}

// An element that has nothing to show but words, and those in no colour.
const isInkless = (element) => !hasInk(element) && element.textContent.trim() !== "" && !paintsItself(element);
