// What Streamlit's pages need and only the browser can do. It decides nothing.

document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: "/site/site.css" }));

/** @type {Record<string, string>} */
const LANGUAGE_TAGS = { en: "en", pt: "pt-BR", zh: "zh-CN" };
const QUESTION = '.st-key-all-topics ~ * [class*="st-key-card-"]';
/** @type {string | undefined} */
let shownQuestion;

function refresh() {
  const lang = LANGUAGE_TAGS[document.querySelector(".gb-title")?.getAttribute("data-lang") ?? ""];
  if (lang && document.documentElement.lang !== lang) document.documentElement.lang = lang;
  // Streamlit's link for keyboards and screen readers is in English.
  const skipLink = document.querySelector('[data-testid="stSkipToContent"]');
  const skipText = document.querySelector(".gb-title")?.getAttribute("data-skip");
  if (skipLink && skipText && skipLink.textContent !== skipText) skipLink.textContent = skipText;
  // A phone would otherwise "correct" a formula.
  for (const input of document.querySelectorAll("input[type=text]:not([autocapitalize])")) {
    for (const [name, value] of [
      ["autocapitalize", "off"],
      ["autocorrect", "off"],
      ["spellcheck", "false"],
    ]) {
      input.setAttribute(name, value);
    }
  }
  // A new question starts at its top, for the eye and for the Tab key.
  const question = document.querySelector(QUESTION)?.className.match(/st-key-\S+/)?.[0];
  if (question && shownQuestion && question !== shownQuestion) {
    const start = document.querySelector(".st-key-all-topics");
    if (start instanceof HTMLElement) {
      start.tabIndex = -1;
      start.focus({ preventScroll: true });
    }
    document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
  }
  shownQuestion = question ?? shownQuestion;
}

new MutationObserver(refresh).observe(document.body, { childList: true, subtree: true });
// On some phones a tap on a button leaves the focus in the input, whose text is only sent after a pause or a blur.
document.addEventListener(
  "click",
  (event) => {
    // Enter in a form also clicks its button, with a `detail` of 0. The focus must then stay, to correct a refused entry.
    const onButton = event.detail > 0 && event.target instanceof Element && event.target.closest("button, a");
    const focused = document.activeElement;
    if (onButton && focused instanceof HTMLInputElement && focused.matches("[type=text]:not([role=combobox])")) {
      focused.blur();
    }
  },
  true,
);
refresh();
