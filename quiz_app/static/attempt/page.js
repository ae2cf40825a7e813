// The exams page. Streamlit draws the list and an empty `.gb-attempt`; this starts an attempt and shows it there.

import { Attempt } from "./attempt.js";
import { configure, element, language, note, say } from "./dom.js";
import { asRefused, request } from "./server.js";
import { Sheet } from "./sheet.js";

const root = element("div"); // outlives any redraw by Streamlit
/** @type {Sheet | undefined} */
let sheet;
let opening = false;
let nextTryAt = 0;

/** What a button with `data-action` does with its value. @type {Record<string, (value: string) => unknown>} */
const ACTIONS = {
  start: (name) => open(`exams/${encodeURIComponent(name)}/start`, {}),
  resume: (id) => open(`attempts/${id}`),
  go: (page) => sheet?.go(Number(page)),
  insist: (id) => withDraft(id, (attempt, draft) => attempt.insist(draft)),
  discard: (id) => withDraft(id, (attempt, draft) => attempt.drafts.remove(draft)),
  "hand-in": handIn,
};

/** @param {string} path @param {object} [body] */
async function open(path, body) {
  if (opening) return;
  opening = true;
  const page = new URLSearchParams(location.search).get("q") ?? "";
  const waiting = setTimeout(() => showAlone(note("info", say("opening"))), 1000);
  try {
    const attempt = new Attempt(await request(path, body), () => sheet?.draw());
    sheet = new Sheet(attempt, /^\d+$/.test(page) ? Number(page) : 1);
    root.replaceChildren(sheet.node);
    sheet.go(sheet.page);
  } catch (error) {
    const { refusal, temporary } = asRefused(error);
    showAlone(note("warn", refusal.reason === "offline" ? say("not-opened") : refusal.message));
    nextTryAt = temporary ? Date.now() + 3000 : Infinity;
  } finally {
    clearTimeout(waiting);
    opening = false;
  }
}

/** @param {HTMLElement} message */
function showAlone(message) {
  root.replaceChildren(message);
  message.scrollIntoView({ block: "nearest" });
}

async function handIn() {
  if (!sheet || sheet.attempt.drafts.all.length) return;
  try {
    await sheet.attempt.handIn();
  } catch (error) {
    const { refusal, temporary } = asRefused(error);
    sheet.failure = temporary ? say("not-handed-in") : refusal.message;
    root.scrollIntoView();
  }
}

/** @param {string} id @param {(attempt: Attempt, draft: Draft) => void} use */
function withDraft(id, use) {
  const draft = sheet?.attempt.drafts.all.find((each) => each.id === id);
  if (sheet && draft) use(sheet.attempt, draft);
}

/** The address names the attempt and the question, so a reload comes back to them. @param {Sheet} shown */
function updateAddress(shown) {
  const address = new URL(location.href);
  address.searchParams.set("attempt", String(shown.attempt.data.id));
  address.searchParams.set("q", String(shown.page));
  if (address.href !== location.href) history.replaceState(history.state, "", address);
}

/** Whether the `data-seconds` that the server gave an element have passed. @param {HTMLElement} node */
function isDue(node) {
  node.dataset.due ??= String(Date.now() + 1000 * Number(node.dataset.seconds));
  return Date.now() >= Number(node.dataset.due);
}

/** An exam opens on the list without a request, which a whole class would make at once. */
function updateList() {
  for (const node of document.querySelectorAll("[data-seconds]")) {
    if (!(node instanceof HTMLElement) || !isDue(node)) continue;
    node.removeAttribute("data-seconds");
    if (node.matches(".gb-outdated")) location.reload();
    else if (node instanceof HTMLButtonElement) node.disabled = false;
    else node.textContent = node.dataset.next ?? "";
  }
}

function tick() {
  sheet?.attempt.tick();
  const host = document.querySelector(".gb-attempt");
  if (!(host instanceof HTMLElement)) return;
  if (root.parentNode !== host) {
    const before = language();
    configure(host.dataset.settings ?? "");
    host.replaceChildren(root);
    sheet?.draw();
    if (language() !== before) void sheet?.attempt.refresh();
  }
  const id = new URLSearchParams(location.search).get("attempt");
  if (sheet) {
    sheet.tick();
    updateAddress(sheet);
  } else if (id === null) {
    updateList();
  } else if (Date.now() >= nextTryAt) {
    void open(`attempts/${/^\d{1,9}$/.test(id) ? id : 0}`);
  }
}

function catchUp() {
  sheet?.attempt.sendNow();
  if (!document.hidden) void sheet?.attempt.refresh("/poll");
}

document.addEventListener("click", async (event) => {
  const clicked = event.target instanceof Element && event.target.closest("button[data-action]");
  if (!(clicked instanceof HTMLButtonElement)) return;
  // The second half of a double click lands on whatever the first has put there.
  if (event.detail > 1 && clicked.dataset.action === "hand-in") return;
  await ACTIONS[clicked.dataset.action ?? ""]?.(clicked.value);
  sheet?.draw();
  tick();
});
root.addEventListener("focusout", () => sheet?.attempt.sendNow());
root.addEventListener("keydown", (event) => event.key === "Enter" && sheet?.attempt.sendNow());
document.addEventListener("visibilitychange", catchUp);
addEventListener("online", catchUp);
addEventListener("popstate", () => sheet && location.reload());
addEventListener("beforeunload", (event) => {
  if (sheet?.attempt.drafts.all.length && !sheet.attempt.data.finishedAt) event.preventDefault();
});
setInterval(tick, 200);
tick();
