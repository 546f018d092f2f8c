// Running axe-core, and reducing its results to what a verdict shows.

const MOST_NODES = 10;

// axe leaves a contrast of exactly 1:1 undecided, as it may be meant to hide an icon or a placeholder.
function isInvisibleText({ element, any }) {
  if (!any.some((check) => check.data?.messageKey === "equalRatio")) return false;
  const style = getComputedStyle(element);
  const isDrawnOtherwise = parseFloat(style.webkitTextStrokeWidth) > 0 || style.webkitTextFillColor !== style.color;
  const text = [...own(element, "childNodes")].map((node) => (node instanceof Text ? node.data : "")).join("");
  return !isClear(style.color) && !isDrawnOtherwise && /[\p{L}\p{N}]/u.test(text);
}

function whyItFails(node, help) {
  if (isInvisibleText(node)) return "The text has the same colour as its background";
  const checks = [...node.any, ...node.all, ...node.none];
  return checks.length === 1 ? checks[0].message : help;
}

// `optionalTags` are those of a standard, not all of which have rules.
async function runAxe(tags, optionalTags, rules, revisits) {
  const known = axe.getRules();
  const unknown = [
    ...tags.filter((tag) => !known.some((rule) => rule.tags.includes(tag))),
    ...Object.keys(rules).filter((id) => !known.some((rule) => rule.ruleId === id)),
  ];
  if (unknown.length) return { unknown };
  const allTags = [...tags, ...optionalTags.filter((tag) => known.some((rule) => rule.tags.includes(tag)))];
  const wanted = Object.keys(rules).filter((id) => rules[id].enabled);
  const runOnly = allTags.length ? { type: "tag", values: allTags } : { type: "rule", values: wanted };
  const options = { runOnly, rules, iframes: false, elementRef: true, selectors: false, preload: false };

  const violations = new Map(); // by rule, then by element
  const undecided = new Set();
  let ran = false;
  function addViolation({ id, help }, node) {
    if (!violations.has(id)) violations.set(id, { help, reasons: new Map() });
    violations.get(id).reasons.set(node.element, whyItFails(node, help));
  }
  async function examine(context) {
    const results = await axe.run(context, { ...options, resultTypes: ["violations", "incomplete"] });
    ran ||= ["violations", "incomplete", "passes", "inapplicable"].some((kind) => results[kind].length);
    for (const rule of results.violations) for (const node of rule.nodes) addViolation(rule, node);
    for (const rule of results.incomplete) {
      for (const node of rule.nodes) isInvisibleText(node) ? addViolation(rule, node) : undecided.add(rule.id);
    }
  }
  await examine(document);
  if (revisits) await revisitHiddenAgain((elements) => examine({ include: elements }));

  const summary = ([id, { help, reasons }]) => ({
    id,
    help,
    count: reasons.size,
    nodes: [...reasons].slice(0, MOST_NODES).map(([element, why]) => ({ ...describe(element), why })),
  });
  return { version: axe.version, ran, violations: [...violations].map(summary), undecided: [...undecided] };
}

// An element whose id is "axe" is also a global of that name.
Object.assign(probe, { runAxe, hasAxe: () => Object.hasOwn(globalThis, "axe") });
