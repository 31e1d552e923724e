// Tells what each picture is made from, so that a new picture under the old name can be noticed.
(() => {
  const BACKGROUND = /url\("(.+?)"\)/;

  ae.pictureSources = (numbers) =>
    numbers.map(ae.element).map((element) => {
      if (element.localName === "svg")
        return {
          drawing: element.innerHTML.replace(/\b(id|class|style)="[^"]*"|#[\w:«»-]{7,}/g, ""),
        };
      const behind = getComputedStyle(element).backgroundImage.match(BACKGROUND)?.[1];
      return { url: element.currentSrc || behind || "" };
    });
})();
