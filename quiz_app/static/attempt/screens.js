// The three screens of an attempt: a question, the last look before handing in, and the receipt.

import { CONTROLS, describe } from "./controls.js";
import { button, element, fill, language, note, rendered, say, time } from "./dom.js";

/** @typedef {import("./attempt.js").Attempt} Attempt */
/** @typedef {{node: HTMLElement, update: () => void}} Screen */

export const SUMMARY = 0; // in place of a question's number

/** Its inputs are made once, so that typing is never disturbed. @param {Attempt} attempt @param {number} number */
export function questionScreen(attempt, number) {
  const { title, prompt, fields } = attempt.data.questions[number - 1];
  const parts = fields.map((field) => {
    const control = CONTROLS[field.control](field, (text, stage) => {
      attempt.edit(field.key, text, stage === "composing");
      if (stage === "finished") attempt.sendNow();
    });
    return { field, control, remarks: element("div", { class: `gb-remarks gb-after-${field.control}` }) };
  });
  const status = element("p", { class: "gb-saved", role: "status" });
  const isLast = number === attempt.data.questions.length;
  const node = element(
    "div",
    {},
    rendered("h3", `${number}. ${title}`, "gb-heading"),
    rendered("div", prompt, "gb-prompt"),
    ...parts.map(({ control, remarks }) => element("div", { class: "gb-field" }, control.node, remarks)),
    status,
    element(
      "p",
      { class: "gb-turn" },
      button(say("previous"), "go", number - 1, { disabled: number === 1 }),
      button(say(isLast ? "to-summary" : "next"), "go", isLast ? SUMMARY : number + 1, { primary: true }),
    ),
  );
  function update() {
    for (const { field, control, remarks } of parts) {
      control.show(attempt.text(field.key));
      fill(remarks, remark(attempt, field));
    }
    fill(status, savedLine(attempt, fields), element("span", { class: "gb-count" }, answeredCount(attempt)));
  }
  return { node, update };
}

/** Shows only what the server has stored, and names whatever else is waiting. @param {Attempt} attempt */
export function summaryScreen(attempt) {
  const [table, warnings, handIn] = [element("div", { class: "gb-table" }), element("div"), element("span")];
  const node = element(
    "div",
    {},
    element("h3", { class: "gb-heading" }, say("summary")),
    element("p", { class: "gb-detail" }, say("summary-intro")),
    table,
    warnings,
    element("p", { class: "gb-turn" }, button(say("previous"), "go", attempt.data.questions.length), handIn),
  );
  function update() {
    const { questions } = attempt.data;
    const head = ["column-question", "column-state", "your-answer"].map((key) => element("th", {}, say(key)));
    const rows = questions.map((question, i) => summaryRow(attempt, question, i + 1));
    fill(table, element("table", {}, element("tr", {}, ...head), ...rows));
    const open = questions.flatMap((question, i) => (stateOf(attempt, question) === "complete" ? [] : [i + 1]));
    const waiting = attempt.drafts.all.length > 0;
    fill(
      warnings,
      open.length ? note("warn", say("summary-warning", { numbers: open.join(", ") })) : "",
      ...attempt.drafts.all.map((draft) => unsavedChange(attempt, draft)),
      waiting ? note("warn", say("cannot-hand-in")) : "",
    );
    fill(handIn, button(say("hand-in"), "hand-in", "", { primary: true, disabled: waiting }));
  }
  return { node, update };
}

/** It never opens the results, since that would end the chance of more time. @param {Attempt} attempt */
export function receiptScreen(attempt) {
  const node = element("div");
  function update() {
    const { id, number, finishedAt, submitted, answered, held, hasResults } = attempt.data;
    const count = say("answered-count", { done: answered.filter(Boolean).length, total: answered.length });
    const results = { class: "gb-button gb-primary", href: `/exams?lang=${language()}&results=${id}` };
    fill(
      node,
      element("p", { class: "gb-detail" }, say("ended", { number, date: time(finishedAt ?? 0, "short") })),
      note(submitted ? "good" : "warn", `${say(submitted ? "handed-in" : "time-is-up")} (${count})`),
      ...attempt.drafts.all.map((draft) =>
        note(
          "bad",
          say("not-saved", { number: questionOf(draft) }),
          " ",
          element("span", { class: "gb-typed" }, draft.text),
        ),
      ),
      hasResults
        ? element("p", {}, element("a", results, say("see-results")))
        : note("info", say(held ? "held" : "no-results")),
    );
  }
  return { node, update };
}

/** @param {Draft} draft */
export function questionOf(draft) {
  return Number.parseInt(draft.key, 10);
}

/** Of what is stored. @param {Attempt} attempt @param {Question} question */
export function stateOf(attempt, question) {
  const answers = question.fields.map((field) => attempt.data.answers[field.key]);
  if (answers.some((answer) => answer.problem)) return "unreadable";
  if (!answers.some((answer) => answer.text)) return "missing";
  return answers.every((answer) => answer.text) ? "complete" : "partial";
}

/** @param {Attempt} attempt */
function answeredCount(attempt) {
  const { questions } = attempt.data;
  const done = questions.filter((question) => stateOf(attempt, question) !== "missing").length;
  return say("answered-count", { done, total: questions.length });
}

/** @param {Attempt} attempt @param {Field[]} fields */
function savedLine(attempt, fields) {
  if (fields.some((field) => attempt.drafts.of(field.key)))
    return element("span", { class: "gb-saving" }, say("saving"));
  const given = fields.map((field) => attempt.data.answers[field.key]).find((answer) => answer.text);
  if (!given?.savedAt) return element("span", { class: "gb-blank" }, say("saves-itself"));
  return element("span", { class: "gb-stored" }, say("saved-at", { time: time(given.savedAt) }));
}

/** What stands under a field. @param {Attempt} attempt @param {Field} field */
function remark(attempt, field) {
  const draft = attempt.drafts.of(field.key);
  if (draft) return draft.refusal ? unsavedChange(attempt, draft) : "";
  return reading(attempt.data.answers[field.key]);
}

/** @param {Answer} answer */
function reading({ problem, readAs }) {
  if (problem) return element("p", { class: "gb-problem", role: "alert" }, problem);
  return readAs ? element("p", { class: "gb-read-as" }, `${say("read-as")} `, rendered("span", readAs)) : "";
}

/** Both values, and the choice between them if the server has refused. @param {Attempt} attempt @param {Draft} draft */
function unsavedChange(attempt, draft) {
  const field = attempt.field(draft.key);
  const { refusal } = draft;
  const heading = say(refusal ? "not-saved" : "waiting", { number: questionOf(draft) });
  const value = (/** @type {string} */ label, /** @type {string} */ text) =>
    element("p", {}, element("b", {}, say(label)), " ", field ? describe(field, text) : text);
  const choices = refusal ? [button(say("keep-saved"), "discard", draft.id)] : [];
  if (refusal?.reason === "stale") choices.push(button(say("keep-mine"), "insist", draft.id));
  return note(
    "bad",
    element("p", {}, `${heading} ${refusal?.message ?? ""}`),
    value("saved-value", attempt.data.answers[draft.key]?.text ?? ""),
    value("this-value", draft.text),
    element("p", { class: "gb-row" }, ...choices),
  );
}

/** @param {Attempt} attempt @param {Question} question @param {number} number */
function summaryRow(attempt, question, number) {
  const state = stateOf(attempt, question);
  const given = question.fields.map((field) => {
    const answer = attempt.data.answers[field.key];
    return element("div", {}, describe(field, answer.text), reading(answer));
  });
  return element(
    "tr",
    {},
    element("td", {}, String(number)),
    element("td", { class: state === "complete" ? "gb-stored" : "gb-problem" }, say(`answer-${state}`)),
    element("td", {}, ...given),
  );
}
