// Marking by keyboard. An element names its own key in `data-key`.

/** @param {HTMLElement} host @param {KeyboardEvent} event */
export function onKey(host, event) {
  const target = event.target instanceof HTMLElement ? event.target : host;
  const form = /** @type {HTMLFormElement | null} */ (host.querySelector(".gb-mark"));
  const typing = target.matches("textarea, input:not([type=checkbox])");
  const modified = event.ctrlKey || event.metaKey;
  const key = event.key.toLowerCase();
  const named = host.querySelector(`[data-key="${CSS.escape(key)}"]`);
  /** @type {(() => void) | undefined} */
  let act;
  if (event.isComposing || event.altKey) return;
  if (key === "enter" && modified) act = () => (target.closest("form") ?? form)?.requestSubmit();
  else if (key === "escape" && typing) act = () => (form ?? host).focus({ preventScroll: true });
  else if (typing || modified) return;
  else if (key === "enter" && form && !target.matches("a, button, summary")) act = () => form.requestSubmit();
  else if (key === "0" && form) act = () => giveNothing(form);
  else if (named instanceof HTMLElement) act = () => use(named);
  if (!act) return;
  event.preventDefault();
  event.stopPropagation(); // Streamlit has keys of its own
  if (!event.repeat && host.ariaBusy !== "true") act();
}

/** @param {HTMLElement} element */
function use(element) {
  if (element.matches("textarea, input[type=text]")) {
    element.focus();
    if (element instanceof HTMLInputElement) element.select();
  } else {
    element.click();
    if (element.matches("summary")) element.parentElement?.querySelector("textarea")?.focus();
  }
}

/** @param {HTMLFormElement} form */
function giveNothing(form) {
  for (const input of form.querySelectorAll("input")) {
    input.checked = false;
    if (input.name === "extra") input.value = "0";
  }
  form.dispatchEvent(new Event("input", { bubbles: true }));
}

/** A preview only: the server reads the number and works out the points. @param {HTMLElement} host @param {string} lang */
export function showTotal(host, lang) {
  const output = host.querySelector("output");
  const extra = host.querySelector("[name=extra]");
  if (!output || !(extra instanceof HTMLInputElement)) return;
  const ticked = [...host.querySelectorAll("[name=tick]:checked")].map((box) =>
    Number(box.getAttribute("data-points")),
  );
  const typed = Number(extra.value.replace(",", "."));
  let total = ticked.reduce((sum, points) => sum + points, typed);
  if (!typed) total = Math.min(Math.max(total, 0), Number(output.dataset.worth));
  const known = (ticked.length > 0 || extra.value.trim() !== "") && Number.isFinite(total);
  output.value = known ? total.toLocaleString(lang, { maximumFractionDigits: 2 }) : "—";
}
