// Filters the findings. Without this script they are all shown, and the filters are not.
const filters = document.querySelector(".filters");
const cards = Array.from(document.querySelectorAll("article"), (element) => ({
  element,
  facets: JSON.parse(element.dataset.facets),
  text: element.textContent.toLowerCase(),
}));

function applyFilters() {
  const words = filters.querySelector("input").value.toLowerCase().split(/\s+/);
  const choices = Array.from(filters.querySelectorAll("select")).filter((select) => select.value);
  for (const { element, facets, text } of cards) {
    const isChosen = choices.every((select) => facets[select.name].includes(select.value));
    element.hidden = !(isChosen && words.every((word) => text.includes(word)));
  }
  for (const heading of document.querySelectorAll("#others, #opinions, #unsure")) {
    let next = heading.nextElementSibling;
    while (next?.matches("article[hidden]")) next = next.nextElementSibling;
    heading.hidden = !next?.matches("article");
  }
  const shown = cards.filter((card) => !card.element.hidden).length;
  document.getElementById("shown").textContent = `Showing ${shown} of ${cards.length}.`;
}

filters?.addEventListener("input", applyFilters);
