// Runs before the page, in an isolated world: it shares the DOM with the page's scripts, and nothing else.
globalThis.probe = (() => {
  const MARK = "data-htmleval-at";
  const offsets = new WeakMap();
  let picked = null;
  let lastChange = 0;

  function offset(element) {
    if (element.hasAttribute(MARK)) {
      offsets.set(element, Number(element.getAttribute(MARK)));
      element.removeAttribute(MARK);
    }
    return offsets.get(element) ?? null;
  }

  new MutationObserver((records) => {
    lastChange = performance.now();
    for (const { addedNodes } of records) {
      for (const node of addedNodes) if (node instanceof Element) offset(node);
    }
  }).observe(document, { childList: true, subtree: true });

  addEventListener("htmleval-pick", (event) => (picked = event.composedPath()[0]), true);

  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host ?? null;

  function selector(element) {
    const steps = [];
    for (let node = element; node && steps.length < 8; node = node.parentElement ?? node.parentNode?.host) {
      const id = node.getAttribute("id");
      const twins = [...(node.parentNode?.children ?? [])].filter((other) => other.localName === node.localName);
      const place = twins.length > 1 ? `:nth-of-type(${twins.indexOf(node) + 1})` : "";
      steps.unshift(id ? `#${CSS.escape(id)}` : node.localName + place);
      if (id && node.getRootNode() === document) break;
    }
    return steps.join(" > ");
  }

  function describe(element) {
    if (!(element instanceof Element)) return null;
    return { at: offset(element), selector: selector(element), html: element.outerHTML.slice(0, 120) };
  }

  function focused() {
    let element = document.activeElement;
    while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
    return describe(element);
  }

  // Until the DOM has been still for a moment. Animations are then ended, since a fade-in has poor contrast midway.
  async function settle() {
    const pause = () => new Promise((resolve) => setTimeout(resolve, 20));
    const start = performance.now();
    do await pause();
    while (performance.now() - Math.max(lastChange, start) < 100 && performance.now() - start < 1500);
    for (const animation of document.getAnimations()) {
      if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
    }
  }

  function isLaidOut(node) {
    const parent = parentOf(node);
    if (node.parentElement?.shadowRoot && !node.assignedSlot) return false;
    if (parent instanceof HTMLSlotElement && parent === node.parentNode && parent.assignedNodes().length) return false;
    if (parent?.localName === "details" && !parent.open && node.localName !== "summary") return false;
    if (!(node instanceof Element)) return true;
    const display = getComputedStyle(node).display;
    const hasNoBox = display === "contents" || node.closest("select, svg");
    return display !== "none" && (Boolean(hasNoBox) || node.checkVisibility());
  }

  // Each node as [parent's index, text or tag, attributes, source offset, laid out, visible], in document order.
  function snapshot(limit) {
    const rows = [];
    const pending = [[document.documentElement, -1]];
    while (pending.length && rows.length <= limit) {
      const [node, parent] = pending.pop();
      const isElement = node instanceof Element;
      if (!isElement && !(node instanceof Text)) continue;
      const styled = isElement ? node : parentOf(node);
      const state = [isLaidOut(node), !styled || getComputedStyle(styled).visibility === "visible"];
      if (!isElement) {
        rows.push([parent, node.data.toWellFormed(), null, null, ...state]);
        continue;
      }
      const at = offset(node);
      const attributes = [...node.attributes].map(({ name, value }) => [name, value.toWellFormed()]);
      rows.push([parent, node.localName, attributes, at, ...state]);
      const children = [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes];
      for (const child of children.reverse()) pending.push([child, rows.length - 1]);
    }
    return rows;
  }

  async function runAxe(engine, tags, rules) {
    const known = engine.getRules();
    const unknown = [
      ...tags.filter((tag) => !known.some((rule) => rule.tags.includes(tag))),
      ...Object.keys(rules).filter((id) => !known.some((rule) => rule.ruleId === id)),
    ];
    if (unknown.length) return { unknown };
    const wanted = Object.keys(rules).filter((id) => rules[id].enabled);
    const runOnly = tags.length ? { type: "tag", values: tags } : { type: "rule", values: wanted };
    const options = { runOnly, rules, iframes: false, elementRef: true, selectors: false, preload: false };
    const results = await engine.run(document, { ...options, resultTypes: ["violations", "incomplete"] });
    const summary = ({ id, help, nodes }) => ({
      id,
      help,
      count: nodes.length,
      nodes: nodes.slice(0, 10).map(({ element, any, all, none }) => ({
        ...describe(element),
        why: any.length + all.length + none.length === 1 ? [...any, ...all, ...none][0].message : help,
      })),
    });
    const ran = ["violations", "incomplete", "passes", "inapplicable"].some((kind) => results[kind].length);
    return { ran, violations: results.violations.map(summary), incomplete: results.incomplete.map(summary) };
  }

  const takePicked = () => describe([picked, (picked = null)][0]);
  return { focused, settle, snapshot, runAxe, takePicked };
})();
