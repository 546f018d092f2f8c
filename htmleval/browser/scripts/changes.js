// Counting what happens to the page, so that a rule can tell whether it is still as it loaded.

let changeCount = 0;
let hasScripts = false;

const ALL_CHANGES = { childList: true, subtree: true, attributes: true, characterData: true };
const RUNS_CODE = "script, iframe, object, embed, meta[http-equiv=refresh i]";
const runsCode = (node) =>
  node instanceof Element &&
  (Element.prototype.matches.call(node, RUNS_CODE) ||
    Element.prototype.getAttributeNames.call(node).some((name) => name.startsWith("on")));

const changeObserver = new MutationObserver((records) => {
  changeCount += records.some((record) => record.attributeName !== MARK);
  hasScripts ||= records.some((record) => [...record.addedNodes].some(runsCode));
});
changeObserver.observe(document, ALL_CHANGES);

for (const type of ["pointermove", "pointerdown", "keydown", "click", "input", "change", "focusin", "wheel"]) {
  addEventListener(type, () => changeCount++, { capture: true, passive: true });
}
addEventListener("scroll", (event) => (changeCount += event.target !== document), true);

// The parser fills a declarative shadow root unobserved, so any root may hold a script.
const mayRunCode = () => hasScripts || roots.size > 1;

Object.assign(probe, { state: () => [changeCount, scrollX, scrollY, location.href] });
