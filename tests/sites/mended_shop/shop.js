"use strict";

const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const money = (pounds) => `£${pounds.toFixed(2)}`;

const FREE_DELIVERY_FROM = 50;
const SAMPLE_BASKET = [
  { id: "monstera", name: "Monstera", size: "Medium", tint: "sage", price: 38, quantity: 1 },
  { id: "money-plant", name: "Money plant", size: "Small", tint: "blush", price: 14, quantity: 1 },
];

function loadBasket() {
  try {
    return JSON.parse(sessionStorage.getItem("basket")) || SAMPLE_BASKET;
  } catch {
    return SAMPLE_BASKET;
  }
}

let basket = loadBasket();

function saveBasket() {
  const count = basket.reduce((sum, line) => sum + line.quantity, 0);
  $("#count").textContent = count;
  $("#basket").setAttribute("aria-label", `Basket, ${count} ${count === 1 ? "item" : "items"}`);
  try {
    sessionStorage.setItem("basket", JSON.stringify(basket));
  } catch {
    // Without storage the basket lasts until the next page.
  }
}

let toastTimer;
function announce(message) {
  $("#toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("#toast").textContent = ""), 5000);
}

function addToBasket({ id, name, size, tint, price }, quantity = 1) {
  const line = basket.find((item) => item.id === id && item.size === size);
  if (line) line.quantity += quantity;
  else basket.push({ id, name, size, tint, price: Number(price), quantity });
  saveBasket();
  announce(`${name} added to your basket.`);
}

function element(html) {
  const template = document.createElement("template");
  template.innerHTML = html.trim();
  return template.content.firstChild;
}

function askForConsent() {
  if (localStorage.getItem("consent")) return;
  const dialog = element(`
    <dialog class="dialog consent" aria-labelledby="consent-title">
      <h2 id="consent-title">Cookies on Fernhill</h2>
      <p>We would like to count visits, to learn which plants people look for.</p>
      <p class="small-print">This is a demo, so nothing is counted either way.</p>
      <form class="inline" method="dialog">
        <button class="button" value="all">Accept all</button>
        <button class="button quiet" value="none">Reject all</button>
      </form>
    </dialog>`);
  dialog.addEventListener("close", () => {
    localStorage.setItem("consent", dialog.returnValue || "none");
    dialog.remove();
  });
  document.body.append(dialog);
  dialog.showModal();
}

function openBasket() {
  const drawer = element(`
    <dialog class="drawer" aria-labelledby="drawer-title">
      <div class="dialog-head">
        <h2 id="drawer-title">Your basket</h2>
        <button class="icon-button" type="button" aria-label="Close"><svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d="m6 6 12 12M18 6 6 18"/></svg></button>
      </div>
      <ul></ul>
      <a class="button" href="checkout.html">Go to the checkout</a>
    </dialog>`);
  for (const line of basket) {
    const row = element("<li><span></span><strong></strong></li>");
    $("span", row).textContent = `${line.quantity} × ${line.name}`;
    $("strong", row).textContent = money(line.price * line.quantity);
    $("ul", drawer).append(row);
  }
  $("button", drawer).addEventListener("click", () => drawer.close());
  drawer.addEventListener("close", () => drawer.remove());
  document.body.append(drawer);
  drawer.showModal();
}

async function showReviews() {
  try {
    const response = await fetch("data/reviews.json", { signal: AbortSignal.timeout(20000) });
    if (!response.ok) throw new Error(response.statusText);
    const { reviews } = await response.json();
    const stars = reviews.reduce((sum, review) => sum + review.stars, 0) / reviews.length;
    $("#rating").textContent = reviews.length ? `${stars.toFixed(1)} out of 5` : "No reviews yet.";
    $(".reviews").append(...reviews.map(renderReview));
  } catch {
    $("#rating").textContent = "The reviews could not be loaded. Please try again later.";
  }
  $("#reviews-loading").remove();
}

function renderReview({ name, words }) {
  const item = element("<li><p></p><strong></strong></li>");
  $("p", item).textContent = words;
  $("strong", item).textContent = name;
  return item;
}

function setUpHeader() {
  $("#search-toggle").addEventListener("click", (event) => {
    const search = $("#search");
    search.hidden = !search.hidden;
    event.currentTarget.setAttribute("aria-expanded", !search.hidden);
    if (!search.hidden) $("#query").focus();
  });
  $("#basket").addEventListener("click", openBasket);
  saveBasket();
}

function setUpCards() {
  for (const card of $$(".card")) {
    $("button", card).addEventListener("click", () => addToBasket(card.dataset));
  }
}

function setUpHome() {
  showReviews();
  $("#newsletter").addEventListener("submit", (event) => {
    event.preventDefault();
    $(".status", event.target).textContent = "Thank you. This is a demo, so nothing was sent.";
  });
}

function setUpShop() {
  const cards = $$(".card");
  const filters = $$("[data-filter]");
  let query = (new URLSearchParams(location.search).get("q") || "").trim().toLowerCase();
  let filter = "all";

  function render() {
    const direction = Number($("#sort").value);
    const sorted = [...cards].sort((a, b) => direction * (a.dataset.price - b.dataset.price));
    for (const card of sorted) {
      const { name, tags } = card.dataset;
      const inFilter = filter === "all" || tags.split(" ").includes(filter);
      card.hidden = !inFilter || !`${name} ${tags}`.toLowerCase().includes(query);
    }
    if (sorted.some((card, i) => card !== $(".grid").children[i])) $(".grid").append(...sorted);
    const shown = cards.filter((card) => !card.hidden).length;
    $("#results").textContent =
      `Showing ${shown} of ${cards.length} products` + (query ? ` for “${query}”` : "");
  }

  for (const button of filters) {
    button.addEventListener("click", () => {
      filter = button.dataset.filter;
      query = "";
      filters.forEach((other) => other.setAttribute("aria-pressed", other === button));
      render();
    });
  }
  $("#sort").addEventListener("change", render);
  render();
}

function setUpProduct() {
  const form = $("#buy");
  const chosen = () => $("[name=size]:checked").dataset;
  const add = (event) => {
    event.preventDefault();
    if (!form.reportValidity()) return;
    addToBasket({ ...form.dataset, ...chosen() }, $("#quantity").valueAsNumber);
  };
  form.addEventListener("change", () => ($("#price").textContent = money(Number(chosen().price))));
  form.addEventListener("submit", add);

  const guide = $("#size-guide");
  $("#open-guide").addEventListener("click", () => guide.showModal());
  $("#close-guide").addEventListener("click", () => guide.close());
}

function setUpCheckout() {
  const form = $("#order");

  function renderLine(line) {
    const row = $("#line").content.cloneNode(true);
    Object.assign($("img", row), { src: `images/${line.id}.svg`, className: line.tint });
    $("strong", row).textContent = line.name;
    $(".note", row).textContent = `${line.size}, quantity ${line.quantity}`;
    $(".price", row).textContent = money(line.price * line.quantity);
    $("button", row).setAttribute("aria-label", `Remove ${line.name}, ${line.size}`);
    $("button", row).addEventListener("click", () => {
      basket = basket.filter((other) => other !== line);
      saveBasket();
      render();
      $("#summary-title").focus();
      announce(`${line.name} removed from your basket.`);
    });
    return row;
  }

  function render() {
    const subtotal = basket.reduce((sum, line) => sum + line.price * line.quantity, 0);
    const standard = subtotal >= FREE_DELIVERY_FROM ? 0 : 4.5;
    const rate = form.elements.speed.value === "next-day" ? 7 : standard;
    const delivery = basket.length ? rate : 0;
    $("#lines").replaceChildren(...basket.map(renderLine));
    $("#empty").hidden = basket.length > 0;
    $("#subtotal").textContent = money(subtotal);
    $("#shipping").textContent = delivery ? money(delivery) : "Free";
    $("#total").textContent = money(subtotal + delivery);
  }

  $("#speed").addEventListener("change", render);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    $(".status", form).textContent = basket.length
      ? "Thank you. This is a demo, so no order was placed."
      : "Your basket is empty. Add a plant first.";
  });
  render();
}

askForConsent();
setUpHeader();
setUpCards();
const pages = { home: setUpHome, shop: setUpShop, product: setUpProduct, checkout: setUpCheckout };
pages[document.body.dataset.page]();
