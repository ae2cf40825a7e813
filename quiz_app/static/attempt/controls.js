// The inputs for each `Field.control`. Whatever the control, an answer is one text, and "" is blank.

import { element, rendered, say } from "./dom.js";

/** @type {Record<string, (field: Field, onEdit: OnEdit) => Control>} */
export const CONTROLS = {
  radio: (field, onEdit) => choices("radio", field, onEdit),
  checkboxes: (field, onEdit) => choices("checkbox", field, onEdit),
  order,
  line,
  textarea: (field, onEdit) => typed(element("textarea", { rows: 10 }), field, onEdit),
};

// A phone would otherwise "correct" a formula.
const UNCORRECTED = { autocapitalize: "off", autocorrect: "off", spellcheck: "false" };

const BETWEEN_IDS = ", ";

/** An answer as the student would recognise it. @param {Field} field @param {string} text */
export function describe(field, text) {
  if (!text.trim()) return element("em", {}, say("blank"));
  const chosen = field.options.filter(({ id }) => text.split(BETWEEN_IDS).includes(id));
  if (field.control === "order" || !chosen.length) return element("span", { class: "gb-typed" }, text);
  return rendered("span", chosen.map(({ html }) => html).join("<br>"));
}

/** @param {"radio" | "checkbox"} type @param {Field} field @param {OnEdit} onEdit @returns {Control} */
function choices(type, field, onEdit) {
  const inputs = field.options.map(({ id }) => element("input", { type, name: field.key, value: id }));
  const options = inputs.map((input, i) => element("label", {}, input, rendered("span", field.options[i].html)));
  const clear = element("button", { type: "button", class: "gb-link" }, say("clear-choice"));
  const node = element(
    "fieldset",
    {},
    rendered("legend", field.label),
    rendered("small", field.hint),
    ...options,
    clear,
  );
  if (!field.label) node.ariaLabel = say("your-answer");
  node.addEventListener("change", () => {
    const ticked = inputs.filter((input) => input.checked).map((input) => input.value);
    onEdit(ticked.join(BETWEEN_IDS), "finished");
  });
  clear.addEventListener("click", () => onEdit("", "finished"));
  return {
    node,
    show(text) {
      for (const input of inputs) input.checked = text.split(BETWEEN_IDS).includes(input.value);
      clear.style.visibility = text ? "" : "hidden";
    },
  };
}

/** The options with their letters, and a line in which to type those in order. @param {Field} field @param {OnEdit} onEdit */
function order(field, onEdit) {
  const { node, show } = line(field, onEdit);
  const options = field.options.map(({ id, html }) => rendered("p", `<b>${id})</b> ${html}`));
  return { node: element("div", {}, element("div", { class: "gb-prompt gb-lettered" }, ...options), node), show };
}

/** @param {Field} field @param {OnEdit} onEdit */
function line(field, onEdit) {
  return typed(element("input", { type: "text", ...UNCORRECTED }), field, onEdit);
}

/** @param {HTMLInputElement | HTMLTextAreaElement} input @param {Field} field @param {OnEdit} onEdit @returns {Control} */
function typed(input, field, onEdit) {
  // No maxlength: it would cut pasted text short without a word, whereas a refusal says why.
  input.autocomplete = "off";
  let composing = false;
  const report = (/** @type {boolean} */ nowComposing) => {
    composing = nowComposing;
    onEdit(input.value, composing ? "composing" : "typing");
  };
  input.addEventListener("input", () => report(composing));
  input.addEventListener("compositionstart", () => report(true));
  input.addEventListener("compositionend", () => report(false));
  input.addEventListener("blur", () => composing && report(false));
  const label = field.label ? rendered("span", field.label) : element("span", {}, say("your-answer"));
  return {
    node: element("label", { class: "gb-typing" }, label, rendered("small", field.hint), input),
    show(text) {
      // The server trims what it stores. Setting the value needlessly would move the caret.
      if (!composing && input.value.trim() !== text.trim()) input.value = text;
    },
  };
}
