// Shows the pages that quiz_app/_marking/ draws, and sends their links and forms back to it. It decides nothing.

import * as drafts from "./drafts.js";
import { onKey, showTotal } from "./keys.js";

const RENEW_CLAIM_AFTER = 60_000; // ms

/** @type {HTMLElement | null} */
let host = null;
/** From quiz_app/_pages/marking.py. */
let settings = { page: "", lang: "en", drafts: "", offline: "" };
/** The part of the address that says what is shown. @type {Record<string, string>} */
let place = {};
let lastContact = 0;
let newestRequest = 0;

/** @param {string} query */
function placeOf(query) {
  const { lang: _, ...rest } = Object.fromEntries(new URLSearchParams(query));
  return rest;
}

/** @param {string} page @param {object} content */
function post(page, content) {
  lastContact = Date.now();
  return fetch(`/api/staff/${page}`, { method: "POST", body: JSON.stringify({ lang: settings.lang, ...content }) });
}

/**
 * @param {Record<string, string>} wanted
 * @param {{form?: HTMLFormElement, button?: HTMLElement | null, newAddress?: boolean}} how
 */
async function load(wanted, { form, button, newAddress = false } = {}) {
  const [shownIn, request] = [host, ++newestRequest];
  if (!shownIn) return;
  const data = new FormData(form, button);
  const fields = Object.fromEntries([...data.keys()].map((name) => [name, data.getAll(name)]));
  shownIn.ariaBusy = "true";
  const label = button?.textContent ?? "";
  if (button?.dataset.busy) button.textContent = button.dataset.busy;
  const reply = await post(settings.page, { place: wanted, form: fields })
    .then((response) => response.json())
    .catch(() => ({ message: settings.offline }));
  if (button?.dataset.busy) button.textContent = label;
  if (form && !reply.message) {
    if (reply.conflict) drafts.keep(settings.drafts, form, true);
    else drafts.forget(settings.drafts, form);
  }
  if (shownIn !== host || request !== newestRequest) return;
  if (reply.message) complain(form ?? shownIn, reply.message);
  else show(shownIn, reply.html, reply.place, newAddress);
  shownIn.ariaBusy = "false";
}

/** @param {HTMLElement} shownIn @param {string} html @param {Record<string, string>} reached @param {boolean} newAddress */
function show(shownIn, html, reached, newAddress) {
  const address = `?${new URLSearchParams({ lang: settings.lang, ...reached })}`;
  history[newAddress && address !== location.search ? "pushState" : "replaceState"](null, "", address);
  place = reached;
  shownIn.innerHTML = html;
  for (const form of shownIn.querySelectorAll("form")) drafts.restore(settings.drafts, form);
  showTotal(shownIn, settings.lang);
  document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
  // With no item to tick, a digit can only be the points. A phone's keyboard would cover the answer.
  const typeAtOnce = !shownIn.querySelector("[name=tick]") && matchMedia("(pointer: fine)").matches;
  const start = shownIn.querySelector(typeAtOnce ? "[name=extra]" : ".gb-mark") ?? shownIn;
  if (start instanceof HTMLElement) start.focus({ preventScroll: true });
  if (start instanceof HTMLInputElement) start.select();
}

/** @param {HTMLElement} beside @param {string} message */
function complain(beside, message) {
  host?.querySelector(".gb-complaint")?.remove();
  const note = Object.assign(document.createElement("p"), { className: "gb-note gb-bad gb-complaint", role: "alert" });
  note.append(message);
  if (beside === host) beside.prepend(note);
  else beside.append(note);
  note.scrollIntoView({ block: "nearest" });
}

/** @param {MouseEvent} event */
function onClick(event) {
  const target = event.target instanceof Element ? event.target : null;
  const link = target?.closest('a[href^="?"]');
  if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
    event.preventDefault();
    load(placeOf(link.getAttribute("href") ?? ""), { newAddress: true });
  }
  const wanted = target?.closest("[data-show]")?.getAttribute("data-show");
  if (wanted) host?.querySelector(wanted)?.scrollIntoView({ block: "center" });
}

/** @param {SubmitEvent} event */
function onSubmit(event) {
  event.preventDefault();
  if (event.target instanceof HTMLFormElement && host?.ariaBusy !== "true") {
    load(place, { form: event.target, button: event.submitter, newAddress: true });
  }
}

/** @param {Event} event */
function onInput(event) {
  const form = event.target instanceof Element && event.target.closest("form");
  if (form) drafts.keep(settings.drafts, form);
  if (host) showTotal(host, settings.lang);
}

/** An answer stays this marker's for as long as they show signs of reading it. */
function onActivity() {
  if (host && place.answer && Date.now() > lastContact + RENEW_CLAIM_AFTER) post("active", {}).catch(() => {});
}

/** Streamlit makes a new host for each page and language. */
function findHost() {
  const found = document.querySelector(".gb-staff");
  if (found === host) return;
  const before = settings;
  host = found instanceof HTMLElement ? found : null;
  if (!host) return;
  settings = JSON.parse(host.dataset.settings ?? "");
  host.tabIndex = -1;
  host.addEventListener("click", onClick);
  host.addEventListener("submit", onSubmit);
  host.addEventListener("input", onInput);
  const newLanguage = before.page === settings.page && before.lang !== settings.lang;
  load(newLanguage ? place : placeOf(location.search));
}

/** Choosing the present page in the menu leads back to its list. @param {MouseEvent} event */
function onMenuClick(event) {
  const link = event.target instanceof Element && event.target.closest(".st-key-menu a");
  if (host && link instanceof HTMLAnchorElement && link.pathname === location.pathname) load({});
}

new MutationObserver(findHost).observe(document.body, { childList: true, subtree: true });
addEventListener("keydown", (event) => host && onKey(host, event), true);
addEventListener("click", onMenuClick, true);
addEventListener("popstate", () => location.pathname === `/${settings.page}` && load(placeOf(location.search)));
for (const sign of ["keydown", "pointermove", "scroll"]) addEventListener(sign, onActivity, true);
findHost();
