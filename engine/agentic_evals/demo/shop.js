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

function setUpHeader() {
  $("#search-toggle").addEventListener("click", (event) => {
    const search = $("#search");
    search.hidden = !search.hidden;
    event.currentTarget.setAttribute("aria-expanded", !search.hidden);
    if (!search.hidden) $("#query").focus();
  });
  $("#basket").addEventListener("click", () => (location.href = "checkout.html"));
  saveBasket();
}

function setUpCards() {
  for (const card of $$(".card")) {
    $("button", card).addEventListener("click", () => addToBasket(card.dataset));
  }
}

function setUpHome() {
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
  form.addEventListener("submit", (event) => event.preventDefault());
  $("#add").addEventListener("click", add);

  const guide = $("#size-guide");
  $("#open-guide").addEventListener("click", () => (guide.hidden = false));
  $("#close-guide").addEventListener("click", () => (guide.hidden = true));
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

  $("#gift-wrap").addEventListener("change", render);
}

setUpHeader();
setUpCards();
const pages = { home: setUpHome, shop: setUpShop, product: setUpProduct, checkout: setUpCheckout };
pages[document.body.dataset.page]();
