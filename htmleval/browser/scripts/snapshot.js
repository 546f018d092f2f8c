// The live DOM as plain data, for rendered rules and steps. artifact/html/snapshot.py names the fields.

// An element keeps its id from one snapshot to the next, so that Python can point back at it.
const elementIds = new WeakMap();
const elementsById = new Map();
const FIRST_ID = Math.floor(Math.random() * 2 ** 24) * 2 ** 28; // so that the next page has other ids
let lastSnapshot = [];

function idOf(element) {
  if (!elementIds.has(element)) {
    elementIds.set(element, FIRST_ID + elementsById.size);
    elementsById.set(elementIds.get(element), new WeakRef(element));
  }
  return elementIds.get(element);
}

function elementOf(id) {
  const element = elementsById.get(id)?.deref();
  return element?.isConnected ? element : null;
}

// Slotted content stays with its host, as selectors expect, unless it gives the element around its slot a name.
const givesName = (slot) => slot?.closest("button, a, label, legend, summary, h1, h2, h3, h4, h5, h6");

function childrenOf(node) {
  const light = [...own(node, "childNodes")].filter((child) => !givesName(child.assignedSlot));
  const slotted = node instanceof HTMLSlotElement && givesName(node) ? node.assignedNodes() : [];
  return [...(node.shadowRoot?.childNodes ?? []), ...slotted, ...light];
}

// What a field holds now. Its attributes say only what it held at first.
function valueOf(element) {
  if (element.matches("input:is([type=checkbox], [type=radio])")) return element.checked;
  if (element instanceof HTMLOptionElement) return element.selected;
  return element.matches("input, select, textarea, progress, meter") ? String(element.value).toWellFormed() : null;
}

function elementFields(element, isMeasured) {
  const box = isMeasured ? element.getBoundingClientRect() : null;
  return [
    idOf(element),
    [...own(element, "attributes")].map(({ name, value }) => [name, value.toWellFormed()]),
    locate(element),
    !/^(inline|contents|none|ruby)/.test(getComputedStyle(element).display),
    element instanceof HTMLLabelElement && element.control ? idOf(element.control) : null,
    valueOf(element),
    box && [box.left, box.top, box.right, box.bottom],
  ];
}

// Null where Playwright's engine must answer: it reaches into shadow roots, and has pseudo-classes of its own.
function selectedIds(selector, hasShadowRoots) {
  try {
    return hasShadowRoots ? null : [...Document.prototype.querySelectorAll.call(document, selector)].map(idOf);
  } catch {
    return null;
  }
}

// Not `:focus`, which a date field loses while its picker button has focus.
function focusedIds() {
  const ids = [];
  for (let element = document.activeElement; element; element = element.shadowRoot?.activeElement) {
    if (element !== document.body || element.matches(":focus")) ids.push(idOf(element));
  }
  return ids;
}

function snapshot(limit, byEye, selectors) {
  const nodes = [];
  const known = byEye ? new Map() : null;
  const pending = [[document.documentElement, -1]];
  lastSnapshot = [];
  if (byEye) noteMotions();
  while (pending.length && nodes.length <= limit) {
    const [node, parent] = pending.pop();
    if (!(node instanceof Element || node instanceof Text)) continue;
    const slot = node.assignedSlot ? idOf(node.assignedSlot) : null;
    if (node instanceof Text) {
      nodes.push([parent, node.data.toWellFormed(), sightOf(node, known), slot]);
      continue;
    }
    nodes.push([parent, node.localName, sightOf(node, known), slot, ...elementFields(node, byEye)]);
    lastSnapshot.push(node);
    for (const child of childrenOf(node).reverse()) pending.push([child, nodes.length - 1]);
  }
  const hasShadowRoots = lastSnapshot.some((element) => element.shadowRoot);
  const modals = lastSnapshot.filter((element) => element.matches(":modal")).map(idOf);
  const selected = selectors.map((selector) => selectedIds(selector, hasShadowRoots));
  return JSON.stringify({ nodes, selected, focused: focusedIds(), modals });
}

// Playwright tells this world which elements it found by sending each an event.
const pickedIds = [];
function pick(event) {
  pickedIds.push(idOf(event.composedPath()[0]));
  event.stopImmediatePropagation();
}
addEventListener("htmleval-pick", pick, true);

Object.assign(probe, { snapshot, elementOf, lastSnapshot: () => lastSnapshot, takePickedIds: () => pickedIds.splice(0) });
