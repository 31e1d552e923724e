// Finds forms and search fields, fills them in, and tells how a form answered.
(() => {
  const { isVisible, labelOf, lineage, listensFor, phrases, walk } = ae;

  const FIELD =
    "input:not([type=hidden], [type=submit], [type=button], [type=reset], [type=image]), select, textarea";
  const MAX_LEVELS = 4;

  const fieldsOf = (form) =>
    Array.from(walk(form)).filter(
      (each) =>
        each.matches(FIELD) &&
        !each.matches(":disabled, [readonly], [aria-hidden=true]") &&
        (isVisible(each) || each.matches(":required")),
    );
  const isTyped = (field) => !field.matches("select, [type=checkbox], [type=radio], [type=file]");
  const isInPlay = (element) =>
    isVisible(element) &&
    !element.matches("[inert] *, [aria-hidden=true] *") &&
    ae.holds(document.querySelector("dialog:modal") ?? document.documentElement, element);
  const wordsOf = (field) =>
    [labelOf(field), ...["name", "placeholder", "autocomplete"].map((n) => field.getAttribute(n))]
      .filter(Boolean)
      .join(" ");

  const isSearch = (field) =>
    field.matches("input") &&
    (field.matches("[type=search], [role=searchbox], [role=search] *, search *") ||
      phrases.search_field.test(wordsOf(field))) &&
    isTyped(field);

  // Without a <form>, it is the nearest box around a button such as Save that holds fields.
  function formOf(button) {
    if (button.form && button.type === "submit") return button.form;
    if (!phrases.sends_form.test(labelOf(button)) || button.matches("[aria-haspopup]")) return null;
    const boxes = Array.from(lineage(button)).slice(1, MAX_LEVELS + 1);
    const box = boxes.find((each) => fieldsOf(each).length);
    const isOwn = box && !box.matches("body, :has(form, table, nav), :has([type=submit][form])");
    const hasSubmit = button.form?.querySelector("[type=submit], button:not([type])");
    if (!isOwn || hasSubmit) return null;
    const row = button.closest("li, tr, article");
    const isOfRow = row && !row.contains(box);
    return !isOfRow && fieldsOf(box).some((field) => isTyped(field) && !isSearch(field))
      ? box
      : null;
  }

  function describe(form, button) {
    const fields = fieldsOf(form);
    const isNative = button.form && button.type === "submit";
    return {
      number: ae.number(button),
      name: labelOf(button),
      markup: `${form.getAttribute("action")} ${labelOf(button)} ${button.outerHTML.slice(0, 1000)}`,
      is_native: Boolean(isNative),
      is_enabled: button.matches(":enabled"),
      has_script:
        !isNative ||
        [...lineage(form), document].some((each) => listensFor(each, /^submit$/)) ||
        listensFor(button, /^click$/),
      browser_checks: Boolean(isNative) && !form.hasAttribute("novalidate"),
      is_valid: !fields.some((field) => field.matches(":invalid")),
      fields: fields.map((field) => ({
        number: ae.number(field),
        words: wordsOf(field),
        is_typed: isTyped(field),
        is_empty: field.matches("[type=checkbox], [type=radio]") ? !field.checked : !field.value,
      })),
    };
  }

  ae.forms = () => {
    const forms = new Map();
    for (const button of walk(document)) {
      const form =
        button.matches("button, input[type=submit]") && isInPlay(button) && formOf(button);
      const fields = form ? fieldsOf(form) : [];
      const isSearchForm = fields.some(isSearch) && fields.filter(isTyped).length === 1;
      if (fields.length && !isSearchForm && !forms.has(form)) forms.set(form, button);
    }
    return Array.from(forms, ([form, button]) => describe(form, button));
  };

  ae.searchFields = () =>
    Array.from(walk(document))
      .filter((each) => each.matches(`${FIELD}`) && isInPlay(each) && isSearch(each))
      .filter((each) => each.matches(":enabled:not([readonly])") && ae.isShown(each))
      .map((field) => ({ number: ae.number(field), name: labelOf(field) }));

  // Our world has its own view of a field, so frameworks take this for a person's input.
  function enter(field, value) {
    field.focus();
    field.value = value;
    for (const type of ["input", "change"])
      field.dispatchEvent(new Event(type, { bubbles: true, composed: true }));
  }

  // With the first of some values that it accepts. Gives what was entered, if anything was.
  ae.fill = (number, values) => {
    const field = ae.element(number);
    if (field.matches("[type=file], [type=range], [type=color]")) return null;
    if (field.matches("[type=checkbox], [type=radio]")) {
      const group = `[type=radio][name="${CSS.escape(field.name)}"]:checked`;
      const isNeeded = field.matches("[type=radio]")
        ? !(field.form ?? document).querySelector(group)
        : field.matches(":required") || phrases.accepts.test(labelOf(field));
      if (isNeeded) field.click();
      return isNeeded ? "" : null;
    }
    if (field.matches("select")) {
      const option = Array.from(field.querySelectorAll("option:enabled")).find((o) => o.value);
      if (option) enter(field, option.value);
      return option ? ae.textOf(option) : null;
    }
    const trial = /** @type {PageElement} */ (field.cloneNode());
    const fits = (value) => (trial.value = value) && trial.value && trial.matches(":valid");
    const value = values.find(fits) ?? values[0];
    enter(field, value);
    return value;
  };

  const looksOf = (field) =>
    [field, ...(field.labels ?? [])]
      .map((each) => getComputedStyle(each))
      .map((style) => [style.borderBottomColor, style.backgroundColor, style.color].join())
      .join();
  const signsOf = (field) =>
    [
      getComputedStyle(field).backgroundImage,
      ...[field.parentElement, ...(field.labels ?? [])].map(
        (each) => getComputedStyle(each, "::after").content,
      ),
    ].join();
  const signsOfWaiting = (button, fields) =>
    [
      button.outerHTML.replace(/ (data-(focus|hover|pressed)[\w-]*|style)="[^"]*"/g, ""),
      fields.filter((field) => field.matches(":disabled, [readonly]") || !field.value).length,
      document.querySelectorAll("[aria-busy=true]").length,
      ae.loadingIndicators().length,
    ].join();

  let before = null;
  ae.beforeSending = (number, numbers) => {
    const [button, fields] = [ae.element(number), numbers.map(ae.element)];
    const looks = new Map(fields.map((field) => [field, [looksOf(field), signsOf(field)]]));
    before = { button, fields, looks, signs: signsOfWaiting(button, fields) };
  };

  ae.looksBusy = () => signsOfWaiting(before.button, before.fields) !== before.signs;

  ae.recolouredFields = () => {
    ae.blur();
    ae.finishAnimations(ae.roots());
    const recoloured = Array.from(before.looks).filter(
      ([field, [looks, signs]]) =>
        field.isConnected && looksOf(field) !== looks && signsOf(field) === signs,
    );
    return recoloured.map(([field]) => ae.number(field));
  };
})();
