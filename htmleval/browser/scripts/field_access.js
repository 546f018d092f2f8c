// Whether a person could get into a field. Many a field is hidden on purpose, behind a styled stand-in.

const TALLEST_WIDGET = 160; // anything taller is a part of the page, and not the frame of one field
const POPUP_GAP = 24;

const overlaps = (one, other) =>
  one.left < other.right && other.left < one.right && one.top < other.bottom && other.top < one.bottom;
const isAsLowAsAWidget = (element) => !element.matches("html, body") && boxOf(element).height <= TALLEST_WIDGET;
const neighboursOf = (field) => [field.nextElementSibling, field.previousElementSibling].filter(Boolean);
const areaOf = (box) => box.width * box.height;
const isPutAside = (field) => boxOf(field).width <= 2 || getComputedStyle(field).pointerEvents === "none";

// Whether something is drawn in the place of a transparent field, as the boxes of a one-time code are.
function liesOverStandIn(field) {
  const known = new Map();
  const surroundings = [...drawnLineage(parentOf(field)).take(3)].findLast(isAsLowAsAWidget) ?? parentOf(field);
  const isBackdrop = (element) => areaOf(boxOf(element)) > 2 * areaOf(boxOf(field)) && isWithin(field, element);
  const isDrawn = (node) =>
    node instanceof Element ? isAsLowAsAWidget(node) && paintsItself(node) && !isBackdrop(node) : node instanceof Text;
  const isInPlace = (node) => overlaps(boxOf(node), boxOf(field)) && sightOf(node, known) === SHOWN;
  return drawnNodes(surroundings).some((node) => isDrawn(node) && isInPlace(node));
}

// The suggestions under the field that was filled last go away as the person leaves it.
function hangsFromFocus(cover, field) {
  const focused = elementOf(focusedIds().at(-1));
  if (!focused || focused === field || !isField(focused)) return false;
  const isPopup = (near) =>
    /absolute|fixed/.test(getComputedStyle(near).position) &&
    !isWithin(focused, near) &&
    Math.abs(boxOf(near).top - boxOf(focused).bottom) <= POPUP_GAP;
  return drawnLineage(cover).some(isPopup);
}

// A library may keep the real select out of sight, and show a combobox of its own next to it.
function comboboxesBeside(field) {
  const parts = field instanceof HTMLSelectElement ? neighboursOf(field).flatMap(elementsIn) : [];
  return parts.filter((part) => part.matches("[role=combobox]"));
}

// Where a click may hand focus on to a field: its small wrapper and, if it is hidden on purpose, its neighbours.
function spotsOnStandIns(field) {
  const wrapper = drawnLineage(parentOf(field)).find((near) => boxOf(near).width > 2 && boxOf(near).height > 2);
  const isHidden = isPutAside(field) || isTransparent(getComputedStyle(field));
  return [wrapper, ...(isHidden ? neighboursOf(field) : [])]
    .filter((standIn) => standIn && isAsLowAsAWidget(standIn) && !isFadedOut(standIn))
    .map((standIn) => findSpot(standIn, field).spot)
    .filter((spot) => spot && isAsLowAsAWidget(elementAt(spot.x, spot.y)));
}

// Null if the mouse can get to the field or to its label.
function obstacleToMouse(field) {
  const found = aimAtAny([field, ...(field.labels ?? []), ...comboboxesBeside(field)], field, false);
  if (found.spot || (found.cover && hangsFromFocus(elementOf(found.cover), field))) return null;
  // A field that the mouse is not meant to hit needs no click while it has focus.
  const isOutOfTheWay = !found.cover || isAsLowAsAWidget(elementOf(found.cover));
  if (field.matches(":focus") && isOutOfTheWay && isInWindow(field)) return null;
  return { ...found, waysIn: spotsOnStandIns(field) };
}

// Asked once it has focus, which may be what shows it.
function isFieldUnseen(field) {
  if (isFadedOut(field)) return true;
  if (!isTransparent(getComputedStyle(field)) || comboboxesBeside(field).length) return false;
  const isAside = isPutAside(field) || isOutsideWindow(boxOf(field));
  return !liesOverStandIn(field) && !(isAside && spotsOnStandIns(field).length);
}
