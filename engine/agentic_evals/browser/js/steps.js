// Notes when the browser itself refuses a form, since its bubble is in no document and no picture.
(() => {
  let refusals = [];
  addEventListener("invalid", (event) => refusals.push(event), true);

  ae.takeRefusal = () => {
    const refusal = refusals.find((event) => !event.defaultPrevented);
    refusals = [];
    return refusal?.target.validationMessage ?? "";
  };
})();
