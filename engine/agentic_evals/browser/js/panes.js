// Which elements clip or scroll what they hold.
(() => {
  const SCROLLING = /auto|scroll/;

  // Whether it would scroll on an axis, "X" or "Y", if its content were too large.
  ae.mayScroll = (style, axis) => SCROLLING.test(axis ? style[`overflow${axis}`] : style.overflow);

  ae.scrolls = (element, axis) => {
    const [content, room] =
      axis === "X"
        ? [element.scrollWidth, element.clientWidth]
        : [element.scrollHeight, element.clientHeight];
    return content > room + 1 && room > 0 && ae.mayScroll(getComputedStyle(element), axis);
  };

  // The overflow of html and body is the window's.
  ae.clips = (element, style = getComputedStyle(element)) =>
    style.overflow !== "visible" && !element.matches("html, body");

  // The element itself may be among them.
  ae.clippersOf = (element) => Array.from(ae.lineage(element)).filter((outer) => ae.clips(outer));
})();
