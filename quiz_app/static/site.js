// What would cost the server a rerun a second, or what only the browser knows. It decides nothing.

document.head.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href: "/site/site.css" }));

const LANGUAGE_TAGS = { en: "en", pt: "pt-BR", zh: "zh-CN" };
const JUMPS = '[class*="st-key-jump-"] button';
const QUESTION = '[class*="st-key-jump-"], .st-key-all-topics ~ * [class*="st-key-card-"]';
let clockSetTo, deadline, shownQuestion;

function tick() {
  const clock = document.querySelector(".gb-clock");
  if (!clock) return;
  // The server sends the seconds left, so a wrong clock on this device does no harm.
  if (clock.dataset.left !== clockSetTo) {
    clockSetTo = clock.dataset.left;
    deadline = Date.now() + 1000 * clockSetTo;
  }
  const left = Math.max(0, Math.floor((deadline - Date.now()) / 1000));
  const text = `${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
  if (clock.textContent !== text) clock.textContent = text;
  clock.classList.toggle("gb-urgent", left < 60);
}

// Whether an exam's inputs hold anything other than what the store returned.
function unsaved() {
  const status = document.querySelector(".gb-saved");
  if (!status) return false;
  const values = [...document.querySelectorAll('[class*="st-key-answer-"]')].map((field) => {
    const radios = [...field.querySelectorAll("input[type=radio]")];
    return radios.length ? radios.findIndex((radio) => radio.checked) : field.querySelector("input")?.value.trim();
  });
  const stored = JSON.parse(status.dataset.values).map((value) => value.trim?.() ?? value);
  return JSON.stringify(values) !== JSON.stringify(stored);
}

function refresh() {
  const lang = LANGUAGE_TAGS[document.querySelector(".gb-title")?.dataset.lang];
  if (lang && document.documentElement.lang !== lang) document.documentElement.lang = lang;
  tick();
  document.body.classList.toggle("gb-unsaved", unsaved());
  const answered = [...document.querySelectorAll("[data-marks]")].at(-1)?.dataset.marks ?? "";
  document.querySelectorAll(JUMPS).forEach((jump, i) => jump.toggleAttribute("data-answered", answered[i] === "1"));
  // A phone would otherwise "correct" a formula.
  for (const input of document.querySelectorAll("input[type=text]:not([autocapitalize])")) {
    for (const [name, value] of [["autocapitalize", "off"], ["autocorrect", "off"], ["spellcheck", "false"]]) {
      input.setAttribute(name, value);
    }
  }
  // A new question starts at its top, for the eye and for the Tab key.
  const question = document.querySelector(QUESTION)?.className.match(/st-key-\S+/)[0];
  if (question && shownQuestion && question !== shownQuestion) {
    const start = document.querySelector(".gb-status, .st-key-all-topics") ?? document.body;
    start.tabIndex = -1;
    start.focus({ preventScroll: true });
    document.querySelector('[data-testid="stMain"]').scrollTo(0, 0);
  }
  shownQuestion = question ?? shownQuestion;
}

new MutationObserver(refresh).observe(document.body, { childList: true, subtree: true });
for (const name of ["input", "change"]) document.addEventListener(name, refresh);
// On some phones a tap on a button leaves the focus in the input, whose text is only sent after a pause or a blur.
document.addEventListener("click", (event) => {
  if (event.target.closest("button, a") && document.activeElement.matches("input[type=text]:not([role=combobox])")) {
    document.activeElement.blur();
  }
}, true);
setInterval(refresh, 250);
addEventListener("beforeunload", (event) => unsaved() && event.preventDefault());
