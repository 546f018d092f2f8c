// A tour of a page: it uses each control in turn, in an order that depends on nothing but the page.
// Each call takes one step and says what it was, or gives null when nothing is left to try.
(isFirst) => {
  const tour = (globalThis.htmlevalTour ??= { used: new Set(), openers: new Map(), last: null, read: [] });
  const CONTROLS = "button, input:not([type=hidden], [type=file]), select, textarea, summary, [onclick], [role=button]";
  const SAMPLES = { email: "ada@example.com", number: "7", date: "2030-01-15", url: "https://example.com" };
  const TEXT_TYPES = /^(text|search|email|url|tel|password|number|date|textarea)$/;

  const modal = document.querySelector(":modal");
  const canUse = (control) => control.checkVisibility() && !control.disabled && (!modal || modal.contains(control));
  const all = [...document.querySelectorAll(CONTROLS)];
  const takesText = (control) => TEXT_TYPES.test(control.type ?? "");

  function locator(control) {
    const label = control.labels?.[0]?.innerText.trim().split("\n")[0];
    const words = control.innerText?.trim().split("\n")[0];
    if (control.localName === "button" && words) return { role: "button", hasName: words };
    if (label) return { selector: control.localName, hasLabel: label };
    return control.id ? `#${CSS.escape(control.id)}` : { selector: control.localName, ...(words && { hasText: words }) };
  }

  function use(control) {
    const target = locator(control);
    tour.used.add((tour.last = control));
    control.focus();
    if (!takesText(control) && control.localName !== "select") {
      control.click();
      return { click: target };
    }
    const option = control.options?.[control.options.length - 1];
    const value = option ? option.label : (SAMPLES[control.type] ?? "sample");
    // Through the prototype, since React ignores a value that is set on the element itself.
    Reflect.set(Object.getPrototypeOf(control), "value", option?.value ?? value, control);
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type, { bubbles: true }));
    return { fill: target, value };
  }

  if (isFirst) {
    // A field's name matters once the form's data is read, by the browser to send it or by a script.
    addEventListener("formdata", ({ formData }) => tour.read.push([...formData]), true);
    const isTraced = (field) => field.hasAttribute("data-htmleval-mutant");
    addEventListener("submit", ({ target }) => (globalThis.htmlevalMutantRan ||= [...target].some(isTraced)), true);
    return {};
  }
  const usable = all.filter(canUse);
  for (const control of usable) if (!tour.openers.has(control)) tour.openers.set(control, tour.last);
  const fresh = usable.filter((control) => !tour.used.has(control));
  // A form is filled in before it is sent. Any other field is likely a filter, which would hide what the buttons do.
  const rank = (control) => (takesText(control) ? (control.form ? 0 : 2) : control.localName === "select" ? 2 : 1);
  if (fresh.length) return use(fresh.reduce((best, control) => (rank(control) < rank(best) ? control : best)));

  // A dialog that has closed may have buttons that were not tried.
  const waiting = all.find((control) => !tour.used.has(control) && usable.includes(tour.openers.get(control)));
  if (!waiting) return null;
  const opener = tour.openers.get(waiting);
  tour.openers.delete(waiting);
  return use(opener);
}
