// Keeps this tab's practice questions (see _cards.py), and makes Enter check an answer.

const CARD = '[class*="st-key-card-"]';
const KEEPER = '[class*="st-key-page-cards-"]';

/** @typedef {{cards: Record<string, {answers: Record<string, string>}>}} PageCards */
/** @typedef {{name: string, kept?: PageCards, inputs?: Record<string, Record<string, string>>}} Data */

/** What the server last sent. @type {Data} */
let open = { name: "" };

/**
 * Called whenever the server draws the page. On arrival it has no cards, and is sent those kept here.
 * @param {{data: Data, setStateValue: (name: string, value: string) => void}} view
 */
export function keep({ data, setStateValue }) {
  open = data;
  if (data.kept) store();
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
  const { name, kept, inputs } = open;
  if (!kept || !inputs) return;
  for (const [place, keys] of Object.entries(inputs)) {
    for (const [part, key] of Object.entries(keys)) {
      const box = document.querySelector(`.st-key-${key.replace(/[^\w-]/g, "-")} input[type=text]`);
      if (box instanceof HTMLInputElement) kept.cards[place].answers[part] = box.value;
    }
  }
  try {
    sessionStorage.setItem(name, JSON.stringify(kept));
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
document.head.append(Object.assign(document.createElement("style"), { textContent: `${KEEPER} { display: none; }` }));
document.addEventListener("input", store);
document.addEventListener("keydown", checkOnEnter, true);
