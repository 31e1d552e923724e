// Recognises what a server shows instead of the page, while it answers 200.
(() => {
  const { tidy, isVisible, phrases, walk } = ae;
  const CHALLENGE_PARTS =
    "#challenge-form, #challenge-running, #cf-challenge-running, #px-captcha, iframe[src*=captcha-delivery], iframe[src*=_Incapsula_Resource]";
  const FIELDS =
    "input:not([type=hidden], [type=submit], [type=button], [type=checkbox], [type=radio], [type=image]), select, textarea";

  const shown = (selector, root = document) =>
    Array.from(walk(root)).filter((each) => each.matches(selector) && isVisible(each));
  const wordsOf = (region) => tidy(region.innerText ?? "", 5000);

  function isSignInForm(region) {
    const fields = shown(FIELDS, region);
    const passwords = fields.filter((field) => field.type === "password");
    if (passwords.length !== 1 || fields.length > 3 || passwords[0].autocomplete === "new-password")
      return false;
    const names = shown("h1, h2, h3, legend, button, input[type=submit]", region).map(ae.labelOf);
    return (
      wordsOf(region).length < 800 &&
      [document.title, ...names].some((name) => phrases.sign_in.test(name))
    );
  }

  // An app's shell may stand around an error boundary, so only the main region is read.
  function saidInstead(region, pattern) {
    const words = wordsOf(region);
    const isBrief =
      words.length < 400 ||
      (words.length < 5000 && shown("pre", region).length > 0 && /\bat .+:\d+/.test(words));
    if (!isBrief || shown(FIELDS, region).length) return null;
    const lines = [words, ...shown("h1, h2, h3", region).slice(0, 1).map(wordsOf)];
    return lines.some((line) => pattern.test(line)) ? words.slice(0, 100) : null;
  }

  ae.has = (selector) => Array.from(walk(document)).some((each) => each.matches(selector));

  ae.walls = (errorSelectors) => {
    const body = document.body ?? document.documentElement;
    const region = document.querySelector("main, [role=main]") ?? body;
    const words = wordsOf(body);
    const opening = [
      document.title,
      ...Array.from(document.querySelectorAll("h1, h2"), wordsOf).slice(0, 2),
      words.slice(0, 60),
    ];
    const marked = errorSelectors.length ? shown(errorSelectors.join())[0] : null;
    return {
      is_sign_in: isSignInForm(region),
      is_challenge:
        words.length < 800 &&
        (ae.has(CHALLENGE_PARTS) || opening.some((line) => phrases.bot_challenge.test(line))),
      marked: marked ? wordsOf(marked).slice(0, 100) : null,
      failure: saidInstead(region, phrases.error_page),
      missing: saidInstead(region, phrases.not_found_page),
    };
  };
})();
