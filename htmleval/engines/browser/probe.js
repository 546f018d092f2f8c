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

  const CHANGES = { childList: true, subtree: true };
  const observer = new MutationObserver((records) => {
    lastChange = performance.now();
    for (const { addedNodes } of records) {
      for (const node of addedNodes) if (node instanceof Element) offset(node);
    }
  });
  observer.observe(document, CHANGES);

  // Neither an observer nor getAnimations() looks into shadow roots, so each must be found.
  const roots = new Set([document]);
  function watchShadowRoots() {
    for (const root of roots) {
      for (const { shadowRoot } of own(root, "querySelectorAll").call(root, "*")) {
        if (!(shadowRoot instanceof ShadowRoot) || roots.has(shadowRoot)) continue;
        roots.add(shadowRoot);
        observer.observe(shadowRoot, CHANGES);
        lastChange = performance.now();
      }
    }
  }

  function pick(event) {
    picked = event.composedPath()[0];
    event.stopImmediatePropagation();
  }
  addEventListener("htmleval-pick", pick, true);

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
    do {
      watchShadowRoots();
      await pause();
    } while (performance.now() - Math.max(lastChange, start) < 100 && performance.now() - start < 1500);
    for (const animation of [...roots].flatMap((root) => root.getAnimations())) {
      if (Number.isFinite(animation.effect?.getComputedTiming().endTime)) animation.finish();
    }
  }

  function isLaidOut(node) {
    const parent = parentOf(node);
    if (node.parentElement?.shadowRoot && !node.assignedSlot) return false;
    if (parent instanceof HTMLSlotElement && parent === node.parentNode && parent.assignedNodes().length) return false;
    if (parent?.localName === "details" && !parent.open && node.localName !== "summary") return false;
    if (!(node instanceof Element)) return !node.assignedSlot || isLaidOut(node.assignedSlot);
    const display = getComputedStyle(node).display;
    if (display === "contents") return !parent || isLaidOut(parent);
    return display !== "none" && (Boolean(node.closest("select, svg")) || node.checkVisibility());
  }

  // As a closed menu, or text for screen readers only, may be hidden.
  function isClippedAway(style) {
    const inset = /^inset\(([^)]*?)(?: round|\))/.exec(style.clipPath)?.[1].split(" ") ?? [];
    const [top = 0, right = top, bottom = top, left = right] = inset.map((side) => side.endsWith("%") * parseFloat(side));
    if (top + bottom >= 100 || left + right >= 100 || /^circle\(0(?:px|%)?[ )]/.test(style.clipPath)) return true;
    return /absolute|fixed/.test(style.position) && /^rect\((\d)px, \1px, \1px, \1px\)/.test(style.clip);
  }

  function insideBorders(node, style) {
    const { x, y, width, height } = node.getBoundingClientRect();
    const [top, right, bottom, left] = ["Top", "Right", "Bottom", "Left"].map((side) =>
      parseFloat(style[`border${side}Width`]),
    );
    return new DOMRect(x + left, y + top, Math.max(0, width - left - right), Math.max(0, height - top - bottom));
  }

  const cuts = (overflow) => overflow === "hidden" || overflow === "clip";

  function isBeyond(box, frame, style) {
    if (!(frame.width && frame.height)) return true;
    if (!(box.width && box.height) || (frame.width <= 1 && frame.height <= 1)) return false;
    return (
      (cuts(style.overflowX) && (box.right <= frame.left + 0.5 || box.left >= frame.right - 0.5)) ||
      (cuts(style.overflowY) && (box.bottom <= frame.top + 0.5 || box.top >= frame.bottom - 0.5))
    );
  }

  // The ways to put away a toast, drawer or slide that leave it a box: transparent, cut off or off the page.
  function isPutAway(element, toTheEye = false) {
    let box = element.getBoundingClientRect();
    let position = "static"; // an ancestor cuts off a positioned box only if it also places that box
    for (let node = element; node; node = parentOf(node)) {
      const style = getComputedStyle(node);
      if (style.display === "contents") continue;
      if (style.opacity === "0" || (toTheEye && isClippedAway(style))) return true;
      const places = style.transform !== "none" || (position === "absolute" && style.position !== "static");
      const holds = places || !/absolute|fixed/.test(position);
      if (holds && node !== document.body && node !== document.documentElement) {
        const frame = insideBorders(node, style);
        if (style.overflow !== "visible" && style.display !== "inline" && isBeyond(box, frame, style)) return true;
        if (node !== element && /auto|scroll/.test(style.overflow)) {
          const isBeforeTheStart = style.direction === "ltr" && box.right + node.scrollLeft <= frame.left;
          if (box.width && isBeforeTheStart) return true;
          box = frame; // it can be scrolled into that
        }
      }
      if (holds) position = style.position;
      if (node.matches(":modal, :popover-open")) break; // drawn above its ancestors, whatever their style
    }
    if (!(box.width && box.height)) return false;
    if (position === "fixed") return box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;
    const tops = [document.documentElement, document.body];
    const isPageCut = tops.some((node) => node && cuts(getComputedStyle(node).overflowX));
    if (isPageCut && (box.right <= 0 || box.left >= innerWidth)) return true;
    const isLeftToRight = getComputedStyle(document.body ?? element).direction === "ltr";
    return box.bottom + scrollY <= 0 || (isLeftToRight ? box.right + scrollX <= 0 : box.left + scrollX >= innerWidth);
  }

  // Unlike innerText, this follows slots and shadow roots, and ignores text-transform, which is not wording.
  function textOf(node, shownOnly) {
    if (shownOnly && !isLaidOut(node)) return "";
    if (node instanceof Text) {
      const parent = parentOf(node);
      return !shownOnly || (getComputedStyle(parent).visibility === "visible" && !isPutAway(parent)) ? node.data : "";
    }
    if (!(node instanceof Element) || node.matches("script, style")) return "";
    const assigned = node instanceof HTMLSlotElement ? node.assignedNodes() : [];
    const children = assigned.length ? assigned : own(node.shadowRoot ?? node, "childNodes");
    const text = [...children].map((child) => textOf(child, shownOnly)).join("");
    return node.localName !== "br" && /^(inline|contents)/.test(getComputedStyle(node).display) ? text : ` ${text} `;
  }

  // Slotted content stays with its host, as selectors expect, unless it gives the element around its slot a name.
  const givesName = (slot) => slot?.closest("button, a, label, legend, summary, h1, h2, h3, h4, h5, h6");

  function childrenOf(node) {
    const light = [...own(node, "childNodes")].filter((child) => !givesName(child.assignedSlot));
    const slotted = node instanceof HTMLSlotElement && givesName(node) ? node.assignedNodes() : [];
    return [...(node.shadowRoot?.childNodes ?? []), ...slotted, ...light];
  }

  // Each node as [parent's index, text or tag, attributes, source offset, block, laid out, visible], in document order.
  function snapshot(limit) {
    const rows = [];
    const pending = [[document.documentElement, -1]];
    while (pending.length && rows.length <= limit) {
      const [node, parent] = pending.pop();
      const isElement = node instanceof Element;
      if (!isElement && !(node instanceof Text)) continue;
      const styled = isElement ? node : parentOf(node);
      const style = styled && getComputedStyle(styled);
      const state = [isLaidOut(node), !style || style.visibility === "visible"];
      if (!isElement) {
        rows.push([parent, node.data.toWellFormed(), null, null, false, ...state]);
        continue;
      }
      const at = offset(node);
      const attributes = [...own(node, "attributes")].map(({ name, value }) => [name, value.toWellFormed()]);
      rows.push([parent, node.localName, attributes, at, !/^(inline|contents|none|ruby)/.test(style.display), ...state]);
      for (const child of childrenOf(node).reverse()) pending.push([child, rows.length - 1]);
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
  const pickedIsPutAway = (toTheEye) => isPutAway([picked, (picked = null)][0], toTheEye);
  const pickedText = (shownOnly) => textOf([picked, (picked = null)][0], shownOnly).toWellFormed();
  const isFocusOnPage = () => ![null, document.body].includes(document.activeElement);
  return { focused, isFocusOnPage, settle, snapshot, runAxe, takePicked, pickedIsPutAway, pickedText };
})();
