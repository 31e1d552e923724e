import "bootstrap";
import "bootstrap/dist/css/bootstrap.css";
import { ACTIONS, CHANNELS, FRUITS, SECTIONS, SETTINGS, SIZES, STYLES } from "./content.js";
import "./page.css";

const html = String.raw;
const each = (items, render) => items.map(render).join("");

const choices = (legend, names, attributes, variant = "") =>
  html`<fieldset>
    <legend class="fs-6">${legend}</legend>
    ${each(
      names,
      (name, i) =>
        html`<div class="form-check ${variant}">
          <input
            class="form-check-input"
            id="choice-${i}"
            ${attributes}
            ${i === 1 ? "checked" : ""}
          />
          <label class="form-check-label" for="choice-${i}">${name}</label>
        </div>`,
    )}
  </fieldset>`;

const carouselControl = (direction, name) =>
  html`<button
    class="carousel-control-${direction}"
    type="button"
    data-bs-target="#policies"
    data-bs-slide="${direction}"
  >
    <span class="carousel-control-${direction}-icon" aria-hidden="true"></span>
    <span class="visually-hidden">${name}</span>
  </button>`;

const widgets = {
  select: html`<label class="form-label" for="fruit">Fruit</label>
    <select class="form-select" id="fruit">
      ${each(FRUITS, (fruit) => `<option>${fruit}</option>`)}
    </select>`,
  menu: html`<div class="dropdown">
    <button
      class="btn btn-secondary dropdown-toggle"
      type="button"
      data-bs-toggle="dropdown"
      aria-expanded="false"
    >
      Actions
    </button>
    <ul class="dropdown-menu">
      ${each(ACTIONS, (action) => html`<li><button class="dropdown-item" type="button">${action}</button></li>`)}
    </ul>
  </div>`,
  tabs: html`<ul class="nav nav-tabs" role="tablist" aria-label="Shop policies">
      ${each(
        SECTIONS,
        ([name], i) =>
          html`<li class="nav-item" role="presentation">
            <button
              class="nav-link ${i ? "" : "active"}"
              id="tab-${i}"
              type="button"
              role="tab"
              data-bs-toggle="tab"
              data-bs-target="#panel-${i}"
              aria-controls="panel-${i}"
              aria-selected="${!i}"
            >
              ${name}
            </button>
          </li>`,
      )}
    </ul>
    <div class="tab-content">
      ${each(SECTIONS, ([, text], i) => html`<div class="tab-pane fade py-3 ${i ? "" : "show active"}" id="panel-${i}" role="tabpanel" aria-labelledby="tab-${i}" tabindex="0">${text}</div>`)}
    </div>`,
  radio: choices("Size", SIZES, 'type="radio" name="size"'),
  slider: html`<label class="form-label" for="volume">Volume</label>
    <input type="range" class="form-range" id="volume" />`,
  switch: choices("Connections", SETTINGS, 'type="checkbox" role="switch"', "form-switch"),
  checkbox: choices("Contact me by", CHANNELS, 'type="checkbox"'),
  toggle: each(
    STYLES,
    (style) =>
      html`<button type="button" class="btn me-2" data-bs-toggle="button" aria-pressed="false">
        ${style}
      </button>`,
  ),
  carousel: html`<div id="policies" class="carousel slide">
    <div class="carousel-indicators">
      ${each(SECTIONS, (_, i) => html`<button type="button" data-bs-target="#policies" data-bs-slide-to="${i}" aria-label="Slide ${i + 1}" ${i ? "" : 'class="active" aria-current="true"'}></button>`)}
    </div>
    <div class="carousel-inner">
      ${each(
        SECTIONS,
        ([name, text], i) =>
          html`<div class="carousel-item text-bg-dark text-center p-5 ${i ? "" : "active"}">
            <h2>${name}</h2>
            <p>${text}</p>
          </div>`,
      )}
    </div>
    ${carouselControl("prev", "Previous")} ${carouselControl("next", "Next")}
  </div>`,
  accordion: html`<div class="accordion" id="policies">
    ${each(
      SECTIONS,
      ([name, text], i) =>
        html`<div class="accordion-item">
          <h2 class="accordion-header">
            <button
              class="accordion-button ${i ? "collapsed" : ""}"
              type="button"
              data-bs-toggle="collapse"
              data-bs-target="#panel-${i}"
              aria-expanded="${!i}"
              aria-controls="panel-${i}"
            >
              ${name}
            </button>
          </h2>
          <div
            id="panel-${i}"
            class="accordion-collapse collapse ${i ? "" : "show"}"
            data-bs-parent="#policies"
          >
            <div class="accordion-body">${text}</div>
          </div>
        </div>`,
    )}
  </div>`,
};

const root = document.getElementById("root");
root.innerHTML = widgets[root.dataset.widget];
