
const candidates = [...document.querySelectorAll(".candidate")];
const selects = [...document.querySelectorAll("[data-filter]")];
const search = document.getElementById("search");

function filter() {
  const words = search.value.toLowerCase();
  for (const candidate of candidates) {
    const parts = candidate.querySelectorAll("summary, .rules > li:not(.rule-pass)");
    const found = [...parts].some((part) => part.textContent.toLowerCase().includes(words));
    candidate.hidden = !found || selects.some(({ value, dataset }) => value && value !== candidate.dataset[dataset.filter]);
  }
  const shown = candidates.filter((candidate) => !candidate.hidden).length;
  document.getElementById("count").textContent = `${shown} of ${candidates.length} shown`;
}

if (search) {
  document.querySelector(".filters").addEventListener("input", filter);
  filter();
}

// A preview is made only when it is opened, since hundreds of frames, even empty ones, would stall the page.
for (const candidate of candidates) {
  candidate.addEventListener("toggle", () => {
    const preview = candidate.querySelector("template");
    preview?.replaceWith(preview.content);
    const listing = candidate.querySelector("pre:has(mark)");
    if (listing) listing.scrollTop += listing.querySelector("mark").getBoundingClientRect().top - listing.getBoundingClientRect().top - 60;
  });
}
