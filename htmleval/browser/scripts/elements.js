// Walking the DOM, and telling Python which element is meant and where it stands in the source.

const MARK = "data-htmleval-at";
const DIALOGS = "dialog, [role=dialog], [role=alertdialog]";
const offsets = new WeakMap();

function offset(element) {
  if (element.hasAttribute(MARK)) {
    offsets.set(element, Number(element.getAttribute(MARK)));
    element.removeAttribute(MARK);
  }
  return offsets.get(element) ?? null;
}

// A bundled component knows which line drew an element, and sets the mark when it is asked.
function locate(element) {
  if (offset(element) === null) element.dispatchEvent(new Event("htmleval-locate", { composed: true }));
  return offset(element);
}

// A form's fields shadow its properties, and "children" or "attributes" is a likely name for one.
const own = (node, name) => Reflect.get(Object.getPrototypeOf(node), name, node);

const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;

function selector(element) {
  const steps = [];
  for (let node = element; node && steps.length < 8; node = node.parentElement ?? node.parentNode?.host) {
    const id = node.getAttribute("id");
    const twins = [...(node.parentNode ? own(node.parentNode, "children") : [])].filter(
      (other) => other.localName === node.localName,
    );
    const place = twins.length > 1 ? `:nth-of-type(${twins.indexOf(node) + 1})` : "";
    steps.unshift(id ? `#${CSS.escape(id)}` : node.localName + place);
    if (id && node.getRootNode() === document) break;
  }
  return steps.join(" > ");
}

function describe(element) {
  if (!(element instanceof Element)) return null;
  return { at: locate(element), selector: selector(element), html: element.outerHTML.slice(0, 120) };
}
