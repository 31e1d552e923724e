// Finds the fields that a script watches, changes them, and puts them back.
(() => {
  const { lineage, isVisible, walk } = ae;

  const TYPED =
    "textarea, input:is(:not([type]), [type=text], [type=search], [type=tel], [type=email], [type=number], [type=password])";
  const isWatched = (field, types) =>
    [...lineage(field), document].some((each) => ae.listensFor(each, types));
  const fields = (selector) =>
    Array.from(walk(document)).filter(
      (each) =>
        each.matches(selector) && each.matches(":enabled:not([readonly])") && ae.isRendered(each),
    );

  function keysFor(field) {
    if (field.matches("select"))
      return (
        field.length > 1 && [field.selectedIndex === field.length - 1 ? "ArrowUp" : "ArrowDown"]
      );
    if (field.matches("[type=radio]")) return !field.checked && ["Space"];
    if (field.matches("[type=checkbox]")) return ["Space"];
    const isShort = field.maxLength > 0 && field.maxLength <= 16;
    if (field.value) return null;
    return isShort
      ? Array(field.maxLength).fill("1")
      : ae.listensFor(field, /^(input|keyup)$/) &&
          !field.matches("textarea, [type=password]") && ["z"];
  }

  ae.watchedFields = () =>
    fields(`select:not([multiple]), [type=radio], [type=checkbox], ${TYPED}`)
      .filter((field) => keysFor(field) && isWatched(field, /^(change|input|click|keyup)$/))
      .map((field) => ({
        number: ae.number(field),
        keys: keysFor(field),
        words: ae.wordsOn(field),
        around: ae.tidy((field.form ?? field.parentElement?.parentElement)?.innerText ?? "", 600),
      }));

  ae.keepValue = (number) => {
    const field = ae.element(number);
    const { value } = field;
    const choices = Array.from(
      document.querySelectorAll("[type=radio], [type=checkbox]"),
      (choice) => ({ choice, checked: choice.checked }),
    );
    ae.restoreValue = () => {
      field.value = value;
      for (const { choice, checked } of choices) choice.checked = checked;
      for (const type of ["input", "keyup", "change"])
        field.dispatchEvent(new Event(type, { bubbles: true }));
    };
  };

  ae.saidSinceMark = () => {
    const { appeared, reworded, isAnnounced } = ae.sinceMark();
    return isAnnounced
      ? []
      : [...appeared, ...reworded].slice(0, 10).map((each) => ae.number(each));
  };

  ae.focusHasLeft = (number) =>
    Boolean(ae.active()) && !ae.hasFocus(number) && ae.element(number).isConnected;

  // A page may cancel the paste and place the text itself, as fields for a code do.
  ae.fieldsThatRefusePaste = () =>
    fields(TYPED)
      .filter((field) => isVisible(field) && isWatched(field, /^paste$/))
      .filter((field) => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text/plain", "123456");
        const before = new Map(fields(TYPED).map((each) => [each, each.value]));
        const isAllowed = field.dispatchEvent(
          new ClipboardEvent("paste", {
            clipboardData,
            bubbles: true,
            cancelable: true,
            composed: true,
          }),
        );
        const filled = Array.from(before).filter(([each, value]) => each.value !== value);
        for (const [each, value] of filled) each.value = value;
        return !isAllowed && !filled.length;
      })
      .map((field) => ae.number(field));
})();
