// Notes what a step set off that leaves no trace in the document.
(() => {
  let refusals = [];
  let stirs = 0;
  let pressed = null;
  // The browser's bubble is in no picture, and its words may repeat what the field holds.
  addEventListener("invalid", (event) => refusals.push(event), true);
  addEventListener("pointerdown", (event) => (pressed = event.composedPath()), true);
  for (const type of ["scroll", "agentic-evals:shared"])
    addEventListener(type, () => (stirs += pressed ? 1 : 0), true);
  addEventListener(
    "focusin",
    (event) => (stirs += pressed && !pressed.includes(event.composedPath()[0]) ? 1 : 0),
    true,
  );

  ae.takeTraces = () => {
    const field = refusals.find((event) => !event.defaultPrevented)?.target;
    const fault = field?.validity.valueMissing ? "a required field is empty" : "a value is invalid";
    const traces = { refusal: field ? fault : "", stirs };
    [refusals, stirs, pressed] = [[], 0, null];
    return traces;
  };
})();
