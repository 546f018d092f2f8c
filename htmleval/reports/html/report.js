
// The address holds the page's whole state, as in #model=a&status=fail, so links, reloading and Back all work.
const PAGE_SIZE = 100;
const FILTERS = ["status", "model", "eval", "rule", "change", "row", "q"];

const byId = (id) => document.getElementById(id);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const state = () => new URLSearchParams(location.hash.includes("=") ? location.hash.slice(1) : "");
const pictures = JSON.parse(byId("pictures").textContent);
const rows = all("#rows > .candidate");
const controls = all("#candidates .filters [name]");
const wordsOf = new Map();
let matching = [];
let shown = [];

function searchText(row) {
  if (!wordsOf.has(row)) {
    const parts = all(".words", row).map((part) => part.textContent);
    wordsOf.set(row, [...parts, ...JSON.parse(row.dataset.rules)].join(" ").toLowerCase());
  }
  return wordsOf.get(row);
}

function matches(row, name, value) {
  if (name === "q") return value.toLowerCase().split(/\s+/).every((word) => searchText(row).includes(word));
  if (name === "rule") return JSON.parse(row.dataset.rules).includes(value);
  return row.dataset[name] === value;
}

function showRows(count) {
  for (const row of shown) row.hidden = true;
  shown = matching.slice(0, count);
  for (const row of shown) row.hidden = false;
  const [found, listed] = [matching, rows].map((list) => list.length.toLocaleString("en"));
  const more = matching.length > shown.length;
  byId("count").textContent = `${found} of ${listed} rows match.` + (more ? ` The first ${shown.length} are shown.` : "");
  byId("more").hidden = !more;
}

function filterRows(now) {
  const active = [...now].filter(([name, value]) => FILTERS.includes(name) && value);
  for (const control of controls) {
    const value = now.get(control.name) ?? "";
    if (control.value !== value) control.value = value;
  }
  matching = rows.filter((row) => active.every(([name, value]) => matches(row, name, value)));
  showRows(PAGE_SIZE);
  byId("clear").hidden = !active.length;
  if (now.has("row") && shown.length) shown[0].open = true;
}

function showGallery(now) {
  const choice = byId("gallery-eval");
  choice.value = now.get("gallery");
  if (choice.selectedIndex < 0) choice.selectedIndex = 0;
  for (const gallery of all(".gallery")) {
    gallery.hidden = gallery.dataset.eval !== choice.value;
    if (!gallery.hidden) loadPictures(gallery);
  }
}

function apply() {
  if (rows.length) filterRows(state());
  if (byId("gallery")) showGallery(state());
}

function go(next, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", `#${next}`);
  apply();
}

function change(name, value, { whileTyping = false } = {}) {
  const next = state();
  const replace = whileTyping && next.has(name); // a search is one step of the history, not one for each letter
  if (name !== "gallery") next.delete("row");
  if (value) next.set(name, value);
  else next.delete(name);
  go(next, { replace });
}

// Bring what the address asks for into view, and the keyboard's focus with it.
function reveal(now) {
  const section = byId(FILTERS.some((name) => now.has(name)) ? "candidates" : "gallery");
  const row = now.has("row") && shown[0];
  (row ? row.querySelector("summary") : section?.querySelector("h2"))?.focus({ preventScroll: true });
  (row || section)?.scrollIntoView();
}

function loadPictures(root) {
  for (const image of all("img[data-picture]:not([src])", root)) image.src = pictures[image.dataset.picture];
}

// Pictures and previews are made only on opening, since hundreds of frames, even empty ones, would stall the page.
function prepare(row) {
  loadPictures(row);
  for (const preview of all("template", row)) preview.replaceWith(preview.content);
  for (const listing of all("pre:has(mark)", row)) {
    const offset = listing.querySelector("mark").getBoundingClientRect().top - listing.getBoundingClientRect().top;
    listing.scrollTop += offset - listing.clientHeight / 4;
  }
}

document.addEventListener("toggle", ({ target }) => target.matches(".candidate[open]") && prepare(target), true);
all(".candidate[open]").forEach(prepare);

document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"][href*="="]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  go(link.hash.slice(1));
  reveal(state());
});
for (const control of controls) {
  control.addEventListener("input", () => change(control.name, control.value, { whileTyping: control.name === "q" }));
}
byId("gallery-eval")?.addEventListener("input", ({ target }) => change("gallery", target.value));
byId("more")?.addEventListener("click", () => {
  const next = matching[shown.length];
  showRows(shown.length + PAGE_SIZE);
  next.querySelector("summary").focus();
});
addEventListener("popstate", apply);

apply();
if ([...state()].length) reveal(state());
