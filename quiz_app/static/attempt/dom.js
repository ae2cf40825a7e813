// Words in the student's language, and elements. A string becomes text; only `rendered` takes HTML.

/** From quiz_app/_pages/attempt.py. @type {{lang: string, zone: string, words: Record<string, string>}} */
let settings = { lang: "en", zone: "UTC", words: {} };

/** @param {string} json */
export function configure(json) {
  settings = JSON.parse(json);
}

export function language() {
  return settings.lang;
}

/** @param {string} key @param {Record<string, string | number>} values */
export function say(key, values = {}) {
  return settings.words[key].replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/** In the course's time zone. @param {number} moment @param {"short"} [dateStyle] */
export function time(moment, dateStyle) {
  const locale = { en: "en-CA", pt: "pt-BR" }[settings.lang] ?? settings.lang;
  const style = { dateStyle, timeZone: settings.zone, hour12: false };
  return new Date(moment).toLocaleString(locale, { ...style, timeStyle: "medium" });
}

/** As "4:07", "2:04:07" or "6 d 2 h". @param {number} milliseconds */
export function duration(milliseconds) {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (hours >= 24) return say("days-and-hours", { days: Math.floor(hours / 24), hours: hours % 24 });
  const padded = (/** @type {number} */ count) => String(count % 60).padStart(2, "0");
  return hours ? `${hours}:${padded(minutes)}:${padded(seconds)}` : `${minutes}:${padded(seconds)}`;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Record<string, string | number | boolean>} attributes @param {(Node | string)[]} children
 */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== false) node.setAttribute(name, String(value));
  }
  node.append(...children);
  return node;
}

/** @param {keyof HTMLElementTagNameMap} tag @param {Html} html */
export function rendered(tag, html, className = "") {
  return Object.assign(document.createElement(tag), { innerHTML: html, className });
}

/** @param {"info" | "good" | "warn" | "bad"} tone @param {(Node | string)[]} children */
export function note(tone, ...children) {
  const role = tone === "warn" || tone === "bad" ? "alert" : "status";
  return element("div", { class: `gb-note gb-${tone}`, role }, ...children);
}

/** page.js carries out the action. @param {string} label @param {string} action @param {string | number} value */
export function button(label, action, value = "", { primary = false, disabled = false } = {}) {
  const className = primary ? "gb-button gb-primary" : "gb-button";
  return element("button", { type: "button", class: className, "data-action": action, value, disabled }, label);
}

/**
 * Replaces a slot's content only if it differs, so that a click or the focus is not lost to a redraw.
 * @param {HTMLElement} slot @param {(Node | string)[]} children
 */
export function fill(slot, ...children) {
  const fresh = element("div", {}, ...children);
  if (fresh.innerHTML !== slot.innerHTML) slot.replaceChildren(...fresh.childNodes);
}
