// Finds the forms that a script checks, and tells how one took being sent empty.
(() => {
  const { isVisible, lineage, walk } = ae;

  const fieldsOf = (form) =>
    Array.from(walk(form)).filter(
      (each) =>
        each.matches("input:not([type=hidden], [type=submit], [type=button]), select, textarea") &&
        isVisible(each),
    );
  const senderOf = (form) =>
    Array.from(walk(form)).find(
      (each) =>
        each.matches(":is(button, input):enabled") && each.type === "submit" && isVisible(each),
    );
  const isTyped = (field) => !field.matches("select, [type=checkbox], [type=radio]");

  // One that holds values might be accepted, so it is left alone.
  ae.emptyForms = () =>
    Array.from(walk(document))
      .filter(
        (form) =>
          form.matches("form:not([role=search], search *, :has([type=search]))") &&
          senderOf(form) &&
          fieldsOf(form).length,
      )
      .filter((form) =>
        fieldsOf(form)
          .filter(isTyped)
          .some((field) => !field.value),
      )
      .filter((form) => form.hasAttribute("novalidate") || form.matches(":valid"))
      .filter(
        (form) =>
          [...lineage(form), document].some((each) => ae.listensFor(each, /^submit$/)) ||
          ae.listensFor(senderOf(form), /^click$/),
      )
      .map((form) => ({
        number: ae.number(senderOf(form)),
        name: ae.labelOf(senderOf(form)),
        markup: `${form.getAttribute("action")} ${senderOf(form).outerHTML.slice(0, 1000)}`,
      }));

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

  let before = new Map();
  ae.beforeSending = (number) => {
    before = new Map(
      fieldsOf(ae.element(number).form).map((field) => [field, [looksOf(field), signsOf(field)]]),
    );
  };

  ae.recolouredFields = () => {
    ae.blur();
    ae.finishAnimations(ae.roots());
    const recoloured = Array.from(before).filter(
      ([field, [looks, signs]]) =>
        field.isConnected && looksOf(field) !== looks && signsOf(field) === signs,
    );
    return recoloured.map(([field]) => ae.number(field));
  };
})();
