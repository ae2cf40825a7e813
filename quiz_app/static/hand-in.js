// Sends a chosen file, says what became of it, and keeps the list of versions up to date. It decides nothing.

const STALL_MS = 60_000; // with no progress for this long, the connection counts as cut
const FIRST_POLL_MS = 400;
const LONGEST_POLL_MS = 10_000;

/** @typedef {{status: number, reason?: string, message?: string}} Reply */

let sending = 0;
/** @type {WeakSet<Element>} */
const known = new WeakSet();

/** @param {string} tag @param {string} className @param {string} textContent */
function element(tag, className, textContent = "") {
  return Object.assign(document.createElement(tag), { className, textContent });
}

/**
 * Not `fetch`, which cannot tell a slow upload from a dead one. Status 0 means that no answer came.
 * @param {string} address @param {File} file @returns {Promise<Reply>}
 */
function post(address, file) {
  return new Promise((resolve) => {
    const request = new XMLHttpRequest();
    let timer = 0;
    const progressed = () => {
      clearTimeout(timer);
      timer = setTimeout(() => request.abort(), STALL_MS);
    };
    request.upload.onprogress = progressed;
    request.onloadend = () => {
      clearTimeout(timer);
      resolve({ ...request.response, status: request.status });
    };
    request.open("POST", address);
    request.responseType = "json";
    request.send(file);
    progressed();
  });
}

class HandIn {
  /** @param {HTMLElement} place */
  constructor(place) {
    /** @type {{address: string, maxBytes: number, words: Record<string, string>}} */
    this.settings = JSON.parse(place.dataset.settings ?? "");
    this.place = place;
    this.input = /** @type {HTMLInputElement} */ (place.querySelector("input"));
    this.outcome = /** @type {HTMLElement} */ (place.querySelector(".gb-outcome"));
    this.versions = /** @type {HTMLElement} */ (place.querySelector(".gb-versions"));
    this.round = 0;
    this.shown = "";
    // Choosing a file hands it in: a second step would be one to forget, and every version is kept anyway.
    this.input.onchange = () => this.takeFile();
    this.takeFile();
    this.refresh();
  }

  takeFile() {
    const file = this.input.files?.[0];
    if (file) this.send(file, false);
    this.input.value = ""; // so that the same file can be chosen again
  }

  /** @param {"info" | "good" | "warn" | "bad"} tone @param {string} key @param {File} file @param {string} more */
  tell(tone, key, file, more = "") {
    const text = (this.settings.words[key] ?? "{file}").replace("{file}", () => file.name);
    this.outcome.replaceChildren(element("p", `gb-note gb-${tone}`, `${text}\n${more}`.trim()));
  }

  /** @param {File} file @param {boolean} confirmed */
  async send(file, confirmed) {
    const { address, maxBytes, words } = this.settings;
    if (file.size > maxBytes) return this.tell("bad", "not-handed-in", file, words["too-large"]);
    this.tell("info", "sending", file);
    this.input.disabled = true;
    sending += 1;
    const reply = await post(confirmed ? `${address}&confirmed=yes` : address, file);
    sending -= 1;
    this.input.disabled = false;
    if (reply.status === 200 && reply.message) this.tell("good", "name-only", file, reply.message);
    else if (reply.reason?.startsWith("untouched")) this.askFirst(file, reply.message);
    else if (reply.reason) this.tell("bad", "not-handed-in", file, reply.message);
    else if (reply.status === 413) this.tell("bad", "not-handed-in", file, words["too-large"]);
    else this.tell("bad", "not-confirmed", file);
    this.refresh();
  }

  /** @param {File} file @param {string | undefined} why */
  askFirst(file, why) {
    this.tell("warn", "not-handed-in", file, why);
    const keep = element("button", "gb-button gb-primary", this.settings.words["keep-my-work"]);
    const replace = element("button", "gb-button", this.settings.words["replace-anyway"]);
    keep.onclick = () => this.tell("info", "kept", file);
    replace.onclick = () => this.send(file, true);
    const row = element("p", "gb-row");
    row.append(keep, replace);
    this.outcome.append(row);
    keep.focus();
  }

  /** Asks until no version is being marked. A later call ends this one, so an old reply never replaces a newer. */
  async refresh() {
    const round = ++this.round;
    for (let pause = FIRST_POLL_MS; this.place.isConnected; pause = Math.min(pause * 1.2, LONGEST_POLL_MS)) {
      const list = await fetch(this.settings.address, { signal: AbortSignal.timeout(STALL_MS) })
        .then((response) => response.json())
        .catch(() => null);
      if (round !== this.round) return;
      if (list?.html && list.html !== this.shown) this.versions.innerHTML = this.shown = list.html;
      if (!list?.html && (list || !this.shown)) {
        this.shown = "";
        this.versions.replaceChildren(
          element("p", "gb-note gb-warn", list?.message ?? this.settings.words["list-failed"]),
        );
      }
      if (list && !list.marking) return;
      await new Promise((resolve) => setTimeout(resolve, pause));
      if (round !== this.round) return;
    }
  }
}

function adopt() {
  for (const place of document.querySelectorAll(".gb-hand-in")) {
    if (place instanceof HTMLElement && !known.has(place)) {
      known.add(place);
      const handIn = new HandIn(place);
      // Another tab may have handed in meanwhile.
      document.addEventListener("visibilitychange", () => document.hidden || handIn.refresh());
    }
  }
}

new MutationObserver(adopt).observe(document.body, { childList: true, subtree: true });
addEventListener("beforeunload", (event) => {
  if (sending) event.preventDefault();
});
adopt();
