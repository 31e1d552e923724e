// Finds whatever can be operated, and tells what operating it did.
(() => {
  const { hasHand, holds, isVisible, labelOf, lineage, listensFor, phrases, textOf, walk } = ae;

  const BUTTON =
    "button, summary, [role=button][tabindex], [role=tab], [role=switch], [role=checkbox], input[type=button]";
  const ITEM =
    "[role^=menuitem], [role=treeitem][aria-expanded], [role=combobox]:not(input, select), [role=link][tabindex]:not(a)";
  const NATIVE = "a[href], button, input, select, textarea, summary, option, label, video, audio";
  const ROW = "tr, li, article, [role=row], [role=listitem]";
  const DIALOG = "dialog, [role$=dialog]";
  const OUT_OF_PLAY =
    ":disabled, [aria-disabled=true], [aria-disabled=true] *, [inert] *, [aria-hidden=true] *, [role=tab][aria-selected=true]";
  const STATES = ["aria-expanded", "aria-pressed", "aria-checked", "aria-selected", "aria-current"];
  const PRESS = /^(click|mousedown|mouseup|pointerdown|pointerup)$/;
  const THEME_ICON = /(?<![a-z])(moon|sun|theme|dark-?mode|color-?mode)(?![a-z])/i;

  const announcesItself = (element) =>
    element
      .getAttributeNames()
      .some((name) =>
        /^(aria-(haspopup|expanded|controls)|commandfor|popovertarget|data-.*(toggle|target|modal|dialog))/.test(
          name,
        ),
      );

  const controlsIn = (element) =>
    Array.from(walk(element)).filter((each) => each.matches(`${NATIVE}, ${BUTTON}, ${ITEM}`));

  // Delegated handlers leave no trace on an element, but the hand cursor starts at it.
  function isHandMade(element) {
    if (element.matches(`html, body, svg *, [role=option], [role=option] *, ${NATIVE}`))
      return false;
    const startsHand = hasHand(element) && !hasHand(element.parentElement ?? document.body);
    const isMarked = startsHand || element.matches("a, [role=button], [onclick]");
    if (!isMarked && (element.matches("td") || !listensFor(element, /^click$/))) return false;
    const { width, height } = element.getBoundingClientRect();
    const [, ...outers] = lineage(element);
    return (
      width * height < (innerWidth * innerHeight) / 2 &&
      !outers.some((outer) => outer.matches(`${NATIVE}, ${BUTTON}, ${ITEM}`)) &&
      (isMarked || element.matches(ROW) || !controlsIn(element).length)
    );
  }

  function namesTheme(element) {
    const label = labelOf(element);
    const icon = element.querySelector("svg, i, img")?.cloneNode().outerHTML ?? "";
    return phrases.names_theme.test(label) || (!label && THEME_ICON.test(`${element.id} ${icon}`));
  }

  // How it is worked, if it is a control that might show something.
  function wayOf(element) {
    if (element.matches("select, input:is([type=checkbox], [type=radio])")) return null;
    if (element.matches("label")) {
      const { control } = element;
      const isSwitch = control?.matches("[type=checkbox]:enabled") && !ae.isShown(control);
      return isSwitch && (!control.form || namesTheme(control)) ? "click" : null;
    }
    if (element.matches("a[href]") && !element.matches(BUTTON)) {
      const goesNowhere = /^(#(?![/!]\w)|javascript:|$)/.test(element.getAttribute("href"));
      const acts = announcesItself(element) || (goesNowhere && listensFor(element, /^click$/));
      return acts || element.matches("[href='#'], [href^='javascript:']") ? "Enter" : null;
    }
    if (element.matches("[role=switch], [role=checkbox]")) return "Space";
    if (element.matches(`${BUTTON}, ${ITEM}`)) {
      if (element.form && element.type !== "button") return null;
      return element.matches("button, summary, input, a[href], [tabindex]") ? "Enter" : "click";
    }
    if (!isHandMade(element)) return null;
    return element.tabIndex >= 0 && element.matches("[tabindex]") ? "Enter" : "click";
  }

  // A field is left to its form, unless it chooses the theme.
  function themeWays(field) {
    if (field.matches("select")) {
      const options = Array.from(field.querySelectorAll("option:not(:checked)"));
      const isOfThemes = options.some((option) => phrases.names_theme.test(option.textContent));
      return isOfThemes ? options.slice(0, 3).map((option) => ["select", textOf(option)]) : [];
    }
    const isChoice = field.matches("input:is([type=checkbox], [type=radio]:not(:checked))");
    return isChoice && namesTheme(field) ? [["Space", ""]] : [];
  }

  // What the first release pressed. Its baselines know no other state.
  const isOfFormat1 = (element, by) =>
    by !== "click" &&
    !element.closest(DIALOG) &&
    (element.matches("[role=tab]") ||
      (element.tabIndex >= 0 &&
        (element.matches(BUTTON) ||
          (element.matches("a[href^='#']") &&
            (announcesItself(element) || listensFor(element, /^click$/))))));

  // The markup of what it opens, if that is in the page already.
  function targetOf(element) {
    const id = element.getAttribute("aria-controls");
    const named = id ? element.getRootNode().getElementById(id) : null;
    const target = named ?? (element.matches("summary") ? element.parentElement : null);
    const parts = target ? Array.from(walk(target), (each) => each.localName) : [];
    return Array.from(new Set(parts)).join();
  }

  // The words of a row are data, and its buttons answer for themselves.
  // The words come first, since utility classes and an icon can fill any length.
  function markupOf(element) {
    const own = element.matches(ROW) || controlsIn(element).length ? element.cloneNode() : element;
    return `${own.textContent.slice(0, 200)} ${own.outerHTML.slice(0, 1000)}`;
  }

  ae.openers = () => {
    const shown = ae.shownNow();
    const modal = document.querySelector("dialog:modal");
    const rows = [];
    for (const element of walk(modal ?? document)) {
      if (!isVisible(element) || element.matches(OUT_OF_PLAY)) continue;
      const way = wayOf(element);
      for (const [by, option] of way ? [[way, ""]] : themeWays(element)) {
        const isOld = Boolean(way) && isOfFormat1(element, by);
        const name = labelOf(element);
        const onlyCloses = element.closest(DIALOG) && phrases.closes_dialog.test(name);
        if (onlyCloses || !(isOld || shown.has(element))) continue;
        rows.push({
          number: ae.number(element),
          name,
          by,
          option,
          markup: markupOf(element),
          target: targetOf(element),
          is_announced: announcesItself(element),
          is_of_format_1: isOld,
          is_in_keyed_box: ae.isInKeyedBox(element),
          names_theme: !way || namesTheme(element.control ?? element),
        });
      }
    }
    return rows;
  };

  ae.isCalled = (number, name) => {
    const plain = (words) => words.replace(/\d+/g, "");
    return isVisible(ae.element(number)) && plain(labelOf(ae.element(number))) === plain(name);
  };

  // A point on it that belongs to none of the controls inside it.
  ae.aimBesideControls = (number) => {
    const element = ae.element(number);
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    const isPlain = (hit) => {
      const between = Array.from(lineage(hit));
      const isOwn = (each) => each.matches(`${NATIVE}, ${BUTTON}`) || listensFor(each, PRESS);
      return holds(element, hit) && !between.slice(0, between.indexOf(element)).some(isOwn);
    };
    for (const part of [...Array.from(walk(element)).filter(ae.ownText), element]) {
      const point = ae.pointOn(part);
      if (point && isPlain(element.getRootNode().elementFromPoint(point[0], point[1])))
        return point;
    }
    return null;
  };

  // Focus alone selects a tab, so it is only scrolled to.
  ae.approach = async (number) => {
    const element = ae.element(number);
    if (!element.matches("[role=tab]")) return ae.goTo(number);
    element.scrollIntoView({ block: "nearest", inline: "nearest", behavior: "instant" });
    await ae.standStill(400);
    return true;
  };

  ae.selectOption = (number, text) => {
    const field = ae.element(number);
    field.value = Array.from(field.querySelectorAll("option")).find(
      (o) => textOf(o) === text,
    ).value;
    for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
  };

  // What a screen reader is told of it, and what can be seen of it.
  const told = (element) => [
    ...STATES.map((name) => element.getAttribute(name)),
    element.parentElement?.getAttribute("aria-expanded"),
    element.closest("th")?.ariaSort,
    element.disabled,
    element.checked,
  ];
  const looks = (element) =>
    [element, ...element.children]
      .flatMap((each) => [null, "::before", "::after"].map((part) => getComputedStyle(each, part)))
      .map((style) =>
        [
          style.color,
          style.backgroundColor,
          style.borderBottomColor,
          style.fontWeight,
          style.fill,
          style.opacity,
          style.content,
          style.transform,
          style.left,
          style.marginLeft,
        ].join(),
      )
      .join();
  const called = (element) =>
    [labelOf(element), textOf(element).replace(/[^\p{L}\p{N}]/gu, ""), element.title].join();

  function formerTab(tab) {
    const list = tab.closest("[role=tablist]");
    return tab.matches("[role=tab]") ? list?.querySelector("[aria-selected=true]") : null;
  }

  // Numbers change with each snapshot, so the elements of the latest press are kept here.
  let before = null;
  let shown = { appeared: [], reworded: [] };
  ae.beforePressing = (number) => {
    ae.finishAnimations(ae.roots());
    const element = ae.element(number);
    before = {
      element,
      formerTab: formerTab(element),
      told: told(element).join(),
      looks: looks(element),
      called: called(element),
    };
    ae.mark();
    ae.noteDialogs();
    ae.keepPalette();
  };

  // The focus brings it, and not the press. A popover may have that role too, but holds more.
  const isTooltip = (element) =>
    element.matches("[role=tooltip], [role=tooltip] *, :has(> [role=tooltip]:only-child)") &&
    !element.querySelector(`${ae.CONTROL}, h1, h2, h3, h4`) &&
    element.textContent.length < LONGEST_TOOLTIP;

  // A control in a dialog may lay out the page behind it anew.
  function isBehindBackdrop(element) {
    const isFixed = (each) => getComputedStyle(each).position === "fixed";
    const { x, y, width, height } = element.getBoundingClientRect();
    const hit = document.elementFromPoint(x + width / 2, y + height / 2);
    const layer = hit && Array.from(lineage(hit)).findLast(isFixed);
    return (
      Boolean(layer) &&
      ae.fillsWindow(layer) &&
      !Array.from(lineage(element)).some(isFixed) &&
      !holds(element, hit) &&
      !isFloating(element)
    );
  }
  const isFloating = (element) => /absolute|fixed/.test(getComputedStyle(element).position);

  const LONGEST_TOOLTIP = 60;
  const MAX_PARTS = 200;
  function sincePress() {
    const { element } = before;
    const { appeared, vanished, reworded, isAnnounced } = ae.sinceMark();
    // A framework may replace an element with its very like.
    const markup = (each) => each.outerHTML.replace(/ (id|for|style|aria-\w+by)="[^"]*"/g, "");
    const gone = new Set(vanished.filter((each) => !each.isConnected).map(markup));
    const redrawn = new Set(appeared.map(markup).filter((each) => gone.has(each)));
    const isNews = (each) =>
      !(holds(element, each) || isTooltip(each) || redrawn.has(markup(each)));
    const others = (all) => all.filter(isNews).slice(0, MAX_PARTS);
    return {
      appeared: others(appeared).filter((each) => !isBehindBackdrop(each)),
      vanished: others(vanished),
      reworded: others(reworded),
      isAnnounced,
    };
  }

  ae.afterPressing = () => {
    const { element } = before;
    const { appeared, vanished, reworded, isAnnounced } = (shown = sincePress());
    const dialog = ae.openedDialog();
    ae.parts = [...(dialog ? [dialog] : []), ...appeared, ...reworded];
    ae.hideValues();
    return {
      shows: appeared.length > 0 || Boolean(dialog),
      hides: vanished.length > 0,
      rewords: reworded.length > 0,
      floats: appeared.some(isFloating),
      is_announced: isAnnounced,
      focus_moved: ae.hasFocusMovedSinceMark() && Boolean(ae.active()),
      is_gone: !element.isConnected || !isVisible(element),
      state_changed:
        told(element).join() !== before.told ||
        element.matches("summary, [popovertarget], [commandfor]"),
      looks_changed: looks(element) !== before.looks,
      name_changed: called(element) !== before.called,
      theme: ae.newTheme(),
    };
  };

  ae.pressed = () => {
    const numbered = (all) =>
      all.filter((each) => each?.isConnected).map((each) => ae.number(each));
    return {
      control: numbered([before.element])[0] ?? null,
      former_tab: numbered([before.formerTab])[0] ?? null,
      appeared: numbered(shown.appeared),
      reworded: numbered(shown.reworded),
    };
  };

  ae.focusPressed = () => {
    before.element.focus();
    return ae.active() === before.element;
  };

  // From now on, only what changes next counts as the control's doing.
  ae.markAgain = () => {
    ae.mark();
    ae.noteDialogs();
  };

  ae.isUndone = () => {
    const { appeared, vanished } = sincePress();
    const looksAsBefore = looks(before.element) === before.looks && !ae.newTheme();
    return !appeared.length && !vanished.length && looksAsBefore;
  };
})();
