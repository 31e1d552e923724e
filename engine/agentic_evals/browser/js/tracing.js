// What it takes to trace an element to its source, beside the browser's own account of its styles.
(() => {
  ae.controlAround = (number) =>
    Array.from(ae.lineage(ae.element(number))).find((each) => each.matches(ae.CONTROL)) ??
    ae.element(number);

  ae.naturalSize = (number) => [ae.element(number).naturalWidth, ae.element(number).naturalHeight];
})();
