// Keeps this tab's practice questions (see _cards.py), and makes Enter check an answer.

const CARD = '[class*="st-key-card-"]';
const DESK = '[class*="st-key-desk-"]';

/** @typedef {{cards: Record<string, {answers: Record<string, string>}>}} Desk */
/** @typedef {{name: string, desk?: Desk, inputs?: Record<string, Record<string, string>>}} Data */

/** What the server last sent. @type {Data} */
let open = { name: "" };

/**
 * Called whenever the server draws the page. On arrival it has no desk, and is sent the one kept here.
 * @param {{data: Data, setStateValue: (name: string, value: string) => void}} view
 */
export function keep({ data, setStateValue }) {
  open = data;
  if (data.desk) store();
  else setStateValue("text", stored(data.name));
}

/** @param {string} name */
function stored(name) {
  try {
    return sessionStorage.getItem(name) ?? "";
  } catch {
    return ""; // storage is switched off: practice still works, but starts afresh
  }
}

/** Takes typed text from the page itself, since the server hears of it only after a pause. */
function store() {
  const { name, desk, inputs } = open;
  if (!desk || !inputs) return;
  for (const [place, keys] of Object.entries(inputs)) {
    for (const [part, key] of Object.entries(keys)) {
      const box = document.querySelector(`.st-key-${key.replace(/[^\w-]/g, "-")} input[type=text]`);
      if (box instanceof HTMLInputElement) desk.cards[place].answers[part] = box.value;
    }
  }
  try {
    sessionStorage.setItem(name, JSON.stringify(desk));
  } catch {
    // as in stored()
  }
}

/**
 * Goes to a box that is still empty, if there is one, since checking shows every part's answer.
 * @param {KeyboardEvent} event
 */
function checkOnEnter(event) {
  const input = event.target;
  // In an input method, Enter picks a word. Safari says so only by the code 229.
  if (event.key !== "Enter" || event.isComposing || event.keyCode === 229 || event.repeat) return;
  if (!(input instanceof HTMLInputElement)) return;
  const card = input.closest(CARD);
  if (!card) return;
  const boxes = [...card.querySelectorAll("input")].filter((box) => box.type === "text");
  const empty = boxes.slice(boxes.indexOf(input) + 1).find((box) => !box.value.trim());
  const check = card.querySelector('[class*="st-key-check-"] button');
  // Later, so that Streamlit has taken the text first.
  if (empty) setTimeout(() => empty.focus());
  else if (check instanceof HTMLElement) setTimeout(() => check.click());
}

// The element that calls keep() shows nothing, and must not add a gap to the page.
document.head.append(Object.assign(document.createElement("style"), { textContent: `${DESK} { display: none; }` }));
document.addEventListener("input", store);
document.addEventListener("keydown", checkOnEnter, true);
