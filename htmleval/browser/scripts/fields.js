// Filling in fields, and seeing what a form submits.

const PICKED_TYPES = ["color", "date", "datetime-local", "month", "range", "time", "week"]; // not typed in as text
const TEXTLESS_TYPES = ["button", "checkbox", "file", "hidden", "image", "radio", "reset", "submit"];

function isField(element) {
  if (element instanceof HTMLInputElement) return !TEXTLESS_TYPES.includes(element.type);
  return element.matches("select, textarea") || element.isContentEditable;
}

// A label stands for its control, and a component for the first field inside it.
function fieldOf(element) {
  const inside = isComponent(element) ? elementsIn(element).filter(isLaidOut) : [];
  return [element, element.closest("label")?.control, ...inside].find((near) => near && isField(near));
}

function announceChange(field) {
  field.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  field.dispatchEvent(new Event("change", { bubbles: true }));
}

function chooseOption(select, wanted) {
  const options = [...select.options];
  const label = (option) => option.label.replace(/\s+/g, " ").trim();
  const isListed = (part) => getComputedStyle(part).display !== "none";
  const isOffered = (option) => !option.matches(":disabled") && isListed(option) && isListed(option.parentElement);
  const chosen = options.filter(isOffered).find((option) => option.value === wanted || label(option) === wanted.trim());
  if (!chosen) return { obstacle: "no option" };
  for (const option of options) if (option !== chosen) option.selected = false;
  chosen.selected = true;
  announceChange(select);
  return {};
}

function pickValue(input, wanted) {
  input.value = wanted.trim();
  if (input.value !== wanted.trim().replace(/^#\w+$/, (color) => color.toLowerCase())) return { obstacle: "bad value" };
  announceChange(input);
  return {};
}

// Gives the field focus. A value that is picked is set here; for one that is typed, the old text is selected.
function beginFill(id, value) {
  const element = elementOf(id);
  if (!element) return { obstacle: "removed" };
  const field = fieldOf(element);
  if (!field) return { obstacle: "no field" };
  if (isDisabled(field)) return { obstacle: "disabled" };
  if (sightOf(field) !== SHOWN || !hasArea(field.getBoundingClientRect())) return { obstacle: "hidden" };
  const obstacle = obstacleToMouse(field);
  if (obstacle) return obstacle;
  field.focus({ preventScroll: true });
  if (isFieldUnseen(field)) return { obstacle: "transparent" };
  if (!field.matches(":focus") && !field.closest("[contenteditable]:focus")) return { obstacle: "no focus" };
  if (field.readOnly) return { obstacle: "read-only" };
  if (field instanceof HTMLSelectElement) return chooseOption(field, value);
  if (PICKED_TYPES.includes(field.type)) return pickValue(field, value);
  if (field.isContentEditable) getSelection().selectAllChildren(field);
  else field.select();
  return { wantsKeys: true };
}

let formWatch = null;

const fieldsOf = (data) => [...data].map(([name, value]) => [name, value instanceof File ? value.name : value]);

// While forms are watched, one that is submitted does not take the page away, so that the steps can go on.
function watchForms() {
  formWatch?.stop.abort();
  const watch = (formWatch = { stop: new AbortController(), submitted: null, gathered: null, refused: null });
  const options = { capture: true, signal: watch.stop.signal };
  const onSubmit = ({ target, submitter, isTrusted }) => {
    if (isTrusted) watch.submitted = fieldsOf(new FormData(target, submitter));
  };
  // A script may add fields as the form is sent, or send it with submit(), which fires no submit event.
  const onNavigate = (event) => {
    const isFromForm = event.formData || event.sourceElement?.matches("form, button, input");
    if (isFromForm && watch.gathered) watch.submitted = fieldsOf(event.formData ?? watch.gathered);
    if (watch.submitted && !event.destination.sameDocument) event.preventDefault();
  };
  const shadowRoots = elementsIn(document.documentElement).flatMap((element) => element.shadowRoot ?? []);
  for (const root of [window, ...shadowRoots]) {
    root.addEventListener("submit", onSubmit, options);
    root.addEventListener("formdata", (event) => (watch.gathered = event.formData), options);
    root.addEventListener("invalid", ({ target }) => (watch.refused ??= target), options);
  }
  navigation.addEventListener("navigate", onNavigate, options);
}

Object.assign(probe, {
  beginFill,
  watchForms,
  submittedFields: () => formWatch?.submitted ?? null,
  refusedField: () => formWatch?.refused && [formWatch.refused.name, formWatch.refused.validationMessage],
  stopWatchingForms: () => formWatch?.stop.abort(),
});
