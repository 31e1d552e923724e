// Accessibility failures to plant in real pages, named after W3C's WCAG 2.2 failure techniques.
//
// Run one plant() on a freshly loaded page. It changes the page's own content where it can and
// returns the element at fault, the root element for a page-level failure, or null where the
// failure cannot apply. `wcag` lists the success criteria an auditor would report it under.
(() => {
  const CONTROLS = "a[href], button, input, select, textarea, summary, [tabindex]";
  const TEXT_FIELDS = "input:not([type]), input[type=text], input[type=email], input[type=tel]";
  const LOOK = `display color background font letter-spacing text-transform text-align
    text-decoration margin padding border border-radius align-items gap`.split(/\s+/);

  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const text = (el) => el.textContent.replace(/\s+/g, " ").trim();
  const box = (el) => el.getBoundingClientRect();
  const force = (el, styles) => {
    for (const [name, value] of Object.entries(styles))
      el.style.setProperty(name, value, "important");
    return el;
  };
  const stylesOf = (el, names) =>
    Object.fromEntries(names.map((name) => [name, getComputedStyle(el).getPropertyValue(name)]));
  const make = (html) => {
    const template = document.createElement("template");
    template.innerHTML = html.trim();
    return template.content.firstElementChild;
  };

  const rendered = (el) =>
    el.checkVisibility({ opacityProperty: true, visibilityProperty: true }) &&
    !el.closest("[aria-hidden=true], [inert], :disabled") &&
    box(el).width >= 8 &&
    box(el).height >= 8 &&
    box(el).left >= 0 &&
    box(el).left < innerWidth;

  // Rendered, and not covered once scrolled to. Scroll positions are put back.
  function visible(el) {
    if (!rendered(el)) return false;
    const saved = [];
    for (let up = el; up; up = up.parentElement) saved.push([up, up.scrollLeft, up.scrollTop]);
    el.scrollIntoView({ block: "center", behavior: "instant" });
    const { x, y, width, height } = el.getClientRects()[0];
    const hit = document.elementFromPoint(x + width / 2, y + height / 2);
    for (const [up, left, top] of saved) up.scrollTo({ left, top, behavior: "instant" });
    return el.contains(hit);
  }

  const main = () =>
    all("main, [role=main], #content, #page-content").find(rendered) ?? document.body;

  // The first visible match in the main content, or failing that anywhere in the page.
  const find = (selector, test = () => true) =>
    [...all(selector, main()), ...all(selector)].find((el) => test(el) && visible(el)) ?? null;

  // Adds accessible markup to the main content and returns its first element, or null where the
  // layout has no visible place for it.
  function insert(html) {
    const block = make(`<div lang="en" style="position: relative; flex: none; margin: 8px 0;
      padding: 8px; color: #111; background: #fff; font: 1rem/1.5 sans-serif">${html}</div>`);
    for (const control of all("input, select, button", block)) {
      control.style.cssText += `; min-height: 28px; padding: 2px 8px; border: 1px solid #555;
        color: #111; background: #fff; font: inherit`;
    }
    const anchor = find("p", (p) => !p.closest("a, button, label, header, nav, footer, li, td"));
    for (const place of [() => anchor?.after(block), () => main().prepend(block)]) {
      place();
      if (visible(block)) return block.firstElementChild;
    }
    block.remove();
    return null;
  }

  // Replaces an element with one of another tag that looks the same.
  function retag(el, tag) {
    const other = force(document.createElement(tag), stylesOf(el, LOOK));
    for (const name of ["id", "class", "colspan", "rowspan"]) {
      if (el.hasAttribute(name)) other.setAttribute(name, el.getAttribute(name));
    }
    other.append(...el.childNodes);
    el.replaceWith(other);
    return other;
  }

  // Puts a focusable span in a control's place. The hidden control still does the work.
  function standIn(control) {
    const span = force(document.createElement("span"), stylesOf(control, [...LOOK, "cursor"]));
    span.append(...control.cloneNode(true).childNodes);
    span.tabIndex = 0;
    control.before(span);
    force(control, { display: "none" });
    return span;
  }

  function rgb(color) {
    const pen = document.createElement("canvas").getContext("2d");
    pen.fillStyle = color;
    pen.fillRect(0, 0, 1, 1);
    return [...pen.getImageData(0, 0, 1, 1).data].slice(0, 3);
  }
  const hasDarkText = (el) => rgb(getComputedStyle(el).color).reduce((a, b) => a + b) < 450;

  function chart() {
    const canvas = Object.assign(document.createElement("canvas"), { width: 240, height: 120 });
    const pen = canvas.getContext("2d");
    pen.font = "14px sans-serif";
    pen.fillText("Visits per month", 8, 18);
    ["May 40", "June 95", "July 150"].forEach((label, i) => {
      pen.fillText(label, 8, 48 + i * 28);
      pen.fillRect(80, 34 + i * 28, 40 + i * 55, 18);
    });
    return `<img src="${canvas.toDataURL()}" width="240" height="120"
      alt="Visits per month: May 40, June 95, July 150">`;
  }

  const plain = (el) => !el.children.length && !el.closest("a, button, label, [role=button]");
  const worded = (el) => el.tabIndex >= 0 && /\p{L}{3}/u.test(el.innerText) && text(el).length < 60;
  const leadsAway = (a) => /^https?:/.test(a.href) && !a.getAttribute("href").startsWith("#");
  const isOnlyWay = (a) =>
    leadsAway(a) && all("a[href]").filter((b) => b.href === a.href).length === 1;
  const labelled = (el) => el.labels.length === 1 && rendered(el.labels[0]) && text(el.labels[0]);
  const unname = (el) => {
    for (const name of ["aria-label", "aria-labelledby", "title"]) el.removeAttribute(name);
    return el;
  };

  const link = (test = () => true) => find("a[href]", (a) => worded(a) && test(a));
  const button = () => find("button", worded);
  const control = () => link() ?? button();
  const paragraph = () =>
    find("p", (p) => plain(p) && text(p).length >= 40) ??
    insert("<div>Support is open from Monday to Friday, and closed on public holidays.</div>");
  const image = () =>
    find(
      "img[alt]",
      (img) =>
        img.alt.trim().length > 3 &&
        img.naturalWidth &&
        box(img).width >= 64 &&
        box(img).height >= 48 &&
        !img.useMap &&
        !img.closest("a, button, figure") &&
        !/avatar|user/i.test(img.alt),
    ) ?? insert(chart());
  const field = (test = () => true) =>
    find(TEXT_FIELDS, (el) => !el.readOnly && labelled(el) && test(el)) ??
    insert(`<label for="contact-email">Your email</label>
      <input id="contact-email" type="email" autocomplete="email">`)?.control ??
    null;

  // Applies a change to a target, if there is one. The change may return another element at fault.
  const on = (target, change) => (target ? (change(target) ?? target) : null);

  globalThis.plants = {
    // Perceivable

    "F65-image-without-alt": {
      wcag: ["1.1.1"],
      plant: () => on(image(), (img) => unname(img).removeAttribute("alt")),
    },

    "F30-file-name-as-alt": {
      wcag: ["1.1.1"],
      plant: () => on(image(), (img) => unname(img).setAttribute("alt", "IMG_4032.png")),
    },

    "F3-informative-css-image": {
      wcag: ["1.1.1"],
      plant: () =>
        on(image(), (img) => {
          const picture = force(document.createElement("span"), {
            ...stylesOf(img, ["width", "height", "margin", "float"]),
            display: "inline-block",
            "max-width": "100%",
            background: `url("${img.currentSrc || img.src}") center / contain no-repeat`,
          });
          img.replaceWith(picture);
          return picture;
        }),
    },

    "F2-heading-by-style-only": {
      wcag: ["1.3.1"],
      plant() {
        const heading =
          find(
            "h2, h3, h4",
            (h) => text(h) && !h.closest("a, button") && !h.hasAttribute("role"),
          ) ??
          insert(`<h2 style="font: bold 1.5rem sans-serif; color: #111">Opening hours</h2>
            <div>Support is open from Monday to Friday.</div>`);
        return on(heading, (h) => retag(h, "div"));
      },
    },

    "F91-table-headers-unmarked": {
      wcag: ["1.3.1"],
      plant() {
        const hasHeaders = (t) =>
          t.rows.length > 2 &&
          !t.querySelector("table") &&
          !t.hasAttribute("role") &&
          all("th", t.rows[0]).filter(text).length > 1;
        const table =
          find("table", hasHeaders) ??
          insert(`<table style="color: #111">
          <tr><th>Plan</th><th>Seats</th><th>Projects</th></tr>
          <tr><td>Basic</td><td>5</td><td>10</td></tr>
          <tr><td>Team</td><td>25</td><td>50</td></tr></table>`);
        return on(table, () => all("th", table).forEach((th) => retag(th, "td")));
      },
    },

    "F34-table-by-spaces": {
      wcag: ["1.3.1", "1.3.2"],
      plant: () =>
        insert(`<pre style="color: #111; background: #fff; white-space: pre">
Day        Opens    Closes
Monday     08:00    17:00
Tuesday    08:00    19:00
Saturday   10:00    14:00</pre>`),
    },

    "F32-word-spaced-out": {
      wcag: ["1.3.2"],
      plant: () =>
        on(find("h1, h2, h3, h4", (h) => /^\p{L}{4}/u.test(text(h))) ?? paragraph(), (el) => {
          el.textContent = [...text(el).split(" ")[0].toUpperCase()].join(" ");
        }),
    },

    // The heading is shown above its paragraph but read after it.
    "F1-css-changes-reading-order": {
      wcag: ["1.3.2"],
      plant() {
        const opensText = (h) =>
          h.nextElementSibling?.matches("p") && rendered(h.nextElementSibling);
        const heading =
          find("h2, h3, h4", opensText) ??
          insert(`<h2 style="color: #111">Before you reset</h2><p>Export your data first.</p>
            <h2 style="color: #111">After you reset</h2><p>Import your data again.</p>`);
        return on(heading, () => {
          const pair = make(`<div style="display: flex; flex-direction: column-reverse"></div>`);
          const body = heading.nextElementSibling;
          heading.before(pair);
          pair.append(body, heading);
          return pair;
        });
      },
    },

    "F14-instruction-by-shape-and-place": {
      wcag: ["1.3.3"],
      plant: () =>
        insert(`<div>To keep your settings, press the round button on the right.</div>
        <button type="button" style="border-radius: 0">Option A</button>
        <button type="button" style="border-radius: 50%">Option B</button>`),
    },

    "F107-wrong-autocomplete": {
      wcag: ["1.3.5"],
      plant: () =>
        on(
          field((el) => el.type === "email"),
          (el) => el.setAttribute("autocomplete", "mail-address"),
        ),
    },

    "F73-link-by-colour-only": {
      wcag: ["1.4.1"],
      plant() {
        const inProse = (a) =>
          !a.children.length &&
          a.parentElement.matches("p, dd, li") &&
          getComputedStyle(a).display === "inline" &&
          [...a.parentElement.childNodes].some(
            (n) => n.nodeType === Node.TEXT_NODE && text(n).length > 30,
          );
        const target =
          link(inProse) ??
          insert(`<div>If you lose your way, go back to the <a href="/">start page</a> and
            try again.</div>`)?.firstElementChild;
        return on(target, (a) =>
          force(a, {
            ...stylesOf(a.parentElement, ["font"]),
            color: hasDarkText(a.parentElement) ? "#1a3fa0" : "#a8d1ff",
            "text-decoration": "none",
            background: "none",
            border: "none",
            "box-shadow": "none",
          }),
        );
      },
    },

    "F81-required-by-colour-only": {
      wcag: ["1.4.1"],
      plant: () =>
        on(
          field((el) => !/\*|required/i.test(text(el.labels[0]))),
          (el) => {
            const label = el.labels[0];
            const color = hasDarkText(label) ? "#b00020" : "#ff9c9c";
            label.parentElement.before(
              make(`<p lang="en">Fields labelled in red are required.</p>`),
            );
            el.required = true;
            return force(label, { color });
          },
        ),
    },

    "F83-text-lost-on-background-image": {
      wcag: ["1.4.3"],
      plant: () =>
        on(paragraph(), (p) => {
          const picture = `<svg xmlns="http://www.w3.org/2000/svg" width="60" height="60">
          <rect width="60" height="60" fill="rgb(${rgb(getComputedStyle(p).color)})"/>
          <g fill="${hasDarkText(p) ? "white" : "black"}" opacity="0.22">
          <rect width="60" height="60" opacity="0.7"/><circle cx="30" cy="30" r="24"/></g></svg>`;
          force(p, {
            "background-image": `url("data:image/svg+xml,${encodeURIComponent(picture)}")`,
          });
        }),
    },

    "F94-text-sized-in-viewport-units": {
      wcag: ["1.4.4"],
      plant: () =>
        on(paragraph(), (p) => {
          const size = (100 * parseFloat(getComputedStyle(p).fontSize)) / innerWidth;
          force(p, { "font-size": `${size.toFixed(3)}vw` });
        }),
    },

    "F102-content-lost-on-reflow": {
      wcag: ["1.4.10"],
      plant: () =>
        on(paragraph(), (p) => {
          p.classList.add("wide-only");
          document.head.append(
            make(`<style>
          @media (max-width: 480px) { .wide-only { display: none !important } }</style>`),
          );
        }),
    },

    // The text fits its box exactly, until the reader widens the spacing.
    "F104-clipped-by-text-spacing": {
      wcag: ["1.4.12"],
      plant() {
        const short = (el) =>
          plain(el) &&
          text(el).length >= 12 &&
          text(el).length <= 28 &&
          getComputedStyle(el).letterSpacing === "normal";
        const target =
          find("h2, h3, h4, p, dt", short) ?? insert("<div>Closed on public holidays</div>");
        return on(target, (el) => {
          force(el, {
            "white-space": "nowrap",
            overflow: "hidden",
            "padding-right": "0",
            "box-sizing": "content-box",
            width: "max-content",
          });
          const { width, fontSize } = getComputedStyle(el);
          force(el, { width: `${(parseFloat(width) + 1) / parseFloat(fontSize)}em`, flex: "none" });
        });
      },
    },

    "F95-tooltip-not-hoverable": {
      wcag: ["1.4.13"],
      plant: () =>
        on(control(), (el) => {
          const tip =
            make(`<div id="more-info" role="tooltip" lang="en" hidden style="position: fixed;
          z-index: 99999; padding: 8px; color: #fff; background: #222">Updated every Monday</div>`);
          const show = () => {
            force(tip, { left: `${box(el).left}px`, top: `${box(el).bottom + 12}px` }).hidden =
              false;
          };
          const hide = () => (tip.hidden = true);
          document.body.append(tip);
          el.setAttribute("aria-describedby", tip.id);
          for (const type of ["mouseenter", "focus"]) el.addEventListener(type, show);
          for (const type of ["mouseleave", "blur"]) el.addEventListener(type, hide);
          addEventListener("keydown", (event) => event.key === "Escape" && hide());
        }),
    },

    // Operable

    "F54-mouse-only": {
      wcag: ["2.1.1"],
      plant() {
        return on(link(isOnlyWay) ?? button(), (el) => {
          const span = standIn(el);
          span.setAttribute("role", el.matches("a") ? "link" : "button");
          span.addEventListener("mouseup", () => el.click());
          return span;
        });
      },
    },

    "F42-span-as-link": {
      wcag: ["2.1.1"],
      plant: () =>
        on(link(isOnlyWay), (a) => {
          const span = standIn(a);
          span.removeAttribute("tabindex");
          span.setAttribute("onclick", `location.href = ${JSON.stringify(a.href)}`);
          return span;
        }),
    },

    "F101-acts-on-mouse-down": {
      wcag: ["2.5.2"],
      plant: () =>
        on(link(leadsAway), (a) => a.addEventListener("mousedown", () => location.assign(a.href))),
    },

    // The technique describes a plug-in. Here a scripted control keeps the focus in the same way.
    "F10-keyboard-trap": {
      wcag: ["2.1.2"],
      plant: () =>
        on(find(TEXT_FIELDS, (el) => el.tabIndex >= 0) ?? control(), (el) =>
          el.addEventListener("keydown", (event) => event.key === "Tab" && event.preventDefault()),
        ),
    },

    "F55-focus-thrown-away": {
      wcag: ["2.1.1", "2.4.7", "3.2.1"],
      plant: () => on(control(), (el) => el.addEventListener("focus", () => el.blur())),
    },

    "F99-single-key-shortcut": {
      wcag: ["2.1.4"],
      plant: () =>
        on(find(TEXT_FIELDS) ?? control(), (el) => {
          document.addEventListener("keydown", (event) => {
            if (event.key !== "s" || event.ctrlKey || event.altKey || event.metaKey) return;
            if (event.target.matches("input, textarea, select, [contenteditable]")) return;
            event.preventDefault();
            el.focus();
          });
          return document.documentElement;
        }),
    },

    "F16-scrolling-text-without-pause": {
      wcag: ["2.2.2"],
      plant: () =>
        on(paragraph(), (p) => {
          const strip = make(`<span style="display: inline-block; white-space: nowrap"></span>`);
          strip.append(...p.childNodes);
          force(p, { overflow: "hidden", contain: "inline-size" }).append(strip);
          strip.animate(
            { transform: ["translateX(20%)", "translateX(-100%)"] },
            { duration: 15000, iterations: Infinity },
          );
        }),
    },

    "F25-title-says-nothing": {
      wcag: ["2.4.2"],
      plant() {
        document.title = "Untitled Document";
        return document.documentElement;
      },
    },

    "F44-tabindex-scrambles-order": {
      wcag: ["2.4.3"],
      plant() {
        const stops = (el) => all(CONTROLS, el).filter((c) => c.tabIndex === 0 && rendered(c));
        const longEnough = (el) => stops(el).length >= 4;
        const group = find("form", longEnough) ?? find("ol, ul, nav, dl", longEnough) ?? main();
        if (!longEnough(group)) return null;
        const [a, b, c, d] = stops(group);
        [c, a, d, b].forEach((el, i) => (el.tabIndex = i + 1));
        return c;
      },
    },

    "F89-image-link-without-name": {
      wcag: ["2.4.4", "2.4.9", "4.1.2", "1.1.1"],
      plant() {
        const pictured = (a) => !text(a) && a.children.length === 1 && a.querySelector("img")?.alt;
        const arrow = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">
          <circle cx="12" cy="12" r="12" fill="navy"/><path d="M9 6l8 6-8 6z" fill="white"/></svg>`;
        return on(find("a[href]", pictured) ?? link(), (a) => {
          if (!pictured(a)) {
            a.innerHTML = `<img width="24" height="24" src="data:image/svg+xml,${encodeURIComponent(arrow)}">`;
          }
          unname(unname(a).querySelector("img")).alt = "";
        });
      },
    },

    "F78-focus-indicator-removed": {
      wcag: ["2.4.7", "1.4.11"],
      plant() {
        const atRest = [
          "color",
          "background",
          "border",
          "box-shadow",
          "text-decoration",
          "opacity",
        ];
        const target =
          find("a[href], button", (el) => worded(el) && !el.children.length) ?? control();
        return on(target, (el) => force(el, { ...stylesOf(el, atRest), outline: "none" }));
      },
    },

    // Applies where a control lies wholly under the banner, at the top or the end of the page.
    "F110-sticky-footer-hides-focus": {
      wcag: ["2.4.11", "2.4.12"],
      plant() {
        const height = 180;
        const ends = [innerHeight, document.documentElement.scrollHeight - scrollY];
        const covered = (el) =>
          ends.some((end) => box(el).top > end - height && box(el).bottom <= end);
        if (!find(CONTROLS, (el) => el.tabIndex >= 0 && covered(el))) return null;
        return document.body.appendChild(
          make(`<aside lang="en" aria-label="Cookies"
          style="position: fixed; inset: auto 0 0; z-index: 99999; box-sizing: border-box;
          height: ${height}px; padding: 24px; color: #fff; background: #222">
          This site uses cookies to remember your settings.</aside>`),
        );
      },
    },

    "F96-name-lacks-visible-label": {
      wcag: ["2.5.3"],
      plant: () =>
        on(button() ?? link(), (el) =>
          unname(el).setAttribute("aria-label", /proceed/i.test(text(el)) ? "Continue" : "Proceed"),
        ),
    },

    // Understandable

    "F37-choice-opens-window": {
      wcag: ["3.2.2"],
      plant() {
        const choice =
          find("select", (el) => el.length > 1) ??
          find("input[type=checkbox]") ??
          insert(
            `<label>Sort by <select><option>Date</option><option>Name</option></select></label>`,
          )?.control;
        return on(choice, (el) => el.addEventListener("change", () => open(location.href)));
      },
    },

    "F82-phone-fields-without-label": {
      wcag: ["3.3.2"],
      plant: () =>
        insert(`<div>
        (<input aria-label="Area code" size="3" autocomplete="tel-area-code">)
        <input aria-label="Prefix" size="3" autocomplete="tel-local-prefix"> -
        <input aria-label="Line number" size="4" autocomplete="tel-local-suffix"></div>`),
    },

    "F109-password-asked-in-pieces": {
      wcag: ["3.3.8", "3.3.9"],
      plant() {
        const pieces = ["2nd", "5th", "7th"].map(
          (place) =>
            `<label>${place} character <input type="password" size="1" maxlength="1"></label>`,
        );
        const html = `<fieldset lang="en"><legend>To sign in, enter these characters of your
          password</legend>${pieces.join(" ")}</fieldset>`;
        const password = find("input[type=password]");
        if (!password) return insert(`${html}<button type="button">Sign in</button>`);
        const group = make(html);
        const labels = [...password.labels];
        (password.closest("label") ?? password).replaceWith(group);
        for (const label of labels) label.remove();
        return group;
      },
    },

    // Robust

    "F68-field-label-not-associated": {
      wcag: ["4.1.2", "1.3.1"],
      plant: () =>
        on(field(), (el) => {
          retag(el.labels[0], "span");
          unname(el).removeAttribute("placeholder");
        }),
    },

    "F59-scripted-control-without-role": {
      wcag: ["4.1.2"],
      plant: () =>
        on(button() ?? link(), (el) => {
          const span = standIn(el);
          span.addEventListener("click", () => el.click());
          span.addEventListener("keydown", (event) => {
            if (event.key !== "Enter" && event.key !== " ") return;
            event.preventDefault();
            el.click();
          });
          return span;
        }),
    },

    // The message has no box until it is shown, so the control that shows it is returned.
    "F103-status-not-announced": {
      wcag: ["4.1.3"],
      plant() {
        const silent = (el) => !el.closest("[aria-live], [role=status], [role=alert], [role=log]");
        const trigger =
          find("input[type=checkbox]", silent) ??
          insert(`<button type="button">Save for later</button>`);
        return on(trigger, (el) => {
          const status = make(`<div lang="en"></div>`);
          (el.closest("label") ?? el).parentElement.append(status);
          el.addEventListener("click", () => (status.textContent = "Your choice has been saved."));
        });
      },
    },
  };
})();
