// What surrounds every screen of an attempt: the title, the clock, warnings and the questions' numbers.

import { button, duration, element, fill, language, note, say } from "./dom.js";
import { questionOf, questionScreen, receiptScreen, SUMMARY, stateOf, summaryScreen } from "./screens.js";

export class Sheet {
  #title = element("h2", { class: "gb-heading" });
  #clock = element("span", { role: "timer", class: "gb-clock" });
  #status = element("div", { class: "gb-status", tabindex: -1 }, this.#title, this.#clock);
  #back = element("a", { class: "gb-link" });
  #warnings = element("div", { class: "gb-warnings" });
  #jumps = element("nav", { class: "gb-jumps" });
  #body = element("div");
  /** @type {import("./screens.js").Screen | undefined} */
  #screen;
  #screenIsFor = "";
  /** Why the last click failed. */
  failure = "";
  node = element("div", { class: "gb-sheet" }, this.#back, this.#status, this.#warnings, this.#jumps, this.#body);

  /** @param {import("./attempt.js").Attempt} attempt @param {number} page a question's number, or SUMMARY */
  constructor(attempt, page) {
    this.attempt = attempt;
    this.page = page;
  }

  /** @param {number} page */
  go(page) {
    this.page = page;
    this.failure = "";
    if (page === SUMMARY) {
      this.attempt.drafts.adopt();
      void this.attempt.refresh();
    }
    this.draw();
    this.attempt.sendNow();
    // A new question starts at its top, for the eye and for the Tab key.
    this.#status.focus({ preventScroll: true });
    this.#back.scrollIntoView({ block: "nearest" });
  }

  draw() {
    const { title, finishedAt, questions } = this.attempt.data;
    if (!finishedAt) this.page = Math.min(this.page, questions.length);
    this.#back.href = `/exams?lang=${language()}`;
    fill(this.#back, `← ${say("all-exams")}`);
    fill(this.#title, title);
    this.#jumps.ariaLabel = say("go-to");
    fill(this.#jumps, ...questions.map((question, i) => this.#jump(question, i + 1)));
    const wanted = JSON.stringify([language(), finishedAt ? "receipt" : this.page, questions[this.page - 1]]);
    if (wanted !== this.#screenIsFor) {
      this.#screenIsFor = wanted;
      this.#screen = this.#newScreen();
      this.#body.replaceChildren(this.#screen.node);
    }
    this.#screen?.update();
    this.tick();
  }

  /** What changes with time alone. */
  tick() {
    const { deadline, finishedAt } = this.attempt.data;
    const left = this.attempt.millisecondsLeft;
    this.#clock.hidden = !deadline || Boolean(finishedAt);
    this.#clock.ariaLabel = say("time-left");
    this.#clock.classList.toggle("gb-urgent", left < 60_000);
    fill(this.#clock, deadline ? duration(left) : "");
    fill(this.#warnings, ...(finishedAt ? [] : this.#currentWarnings()));
  }

  #newScreen() {
    if (this.attempt.data.finishedAt) return receiptScreen(this.attempt);
    return this.page === SUMMARY ? summaryScreen(this.attempt) : questionScreen(this.attempt, this.page);
  }

  /** @param {Question} question @param {number} number */
  #jump(question, number) {
    const jump = button(String(number), "go", number);
    const unsaved = this.attempt.drafts.all.some((draft) => questionOf(draft) === number);
    jump.dataset.state = unsaved ? "unsaved" : stateOf(this.attempt, question);
    jump.title = say(unsaved ? "saving" : `answer-${jump.dataset.state}`);
    jump.ariaCurrent = String(number === this.page);
    return jump;
  }

  /** The connection, and whatever is wrong with questions that are out of sight. */
  #currentWarnings() {
    const { trouble, drafts, data } = this.attempt;
    const warnings = this.failure ? [note("bad", this.failure)] : [];
    if (trouble?.reason === "students-only") {
      warnings.push(note("bad", `${say("signed-out")} `, element("a", { href: location.href }, say("sign-in"))));
    } else if (trouble && this.attempt.millisecondsLeft <= 0) {
      warnings.push(note("bad", say("time-up-offline")));
    } else if (trouble) {
      warnings.push(note("warn", trouble.message));
    }
    if (this.page === SUMMARY) return warnings;
    for (const [i, question] of data.questions.entries()) {
      const number = i + 1;
      const own = drafts.all.filter((draft) => questionOf(draft) === number);
      if (number === this.page) continue;
      if (own.some((draft) => draft.refusal)) warnings.push(note("bad", say("go-back", { number })));
      else if (own.length && trouble) warnings.push(note("warn", say("waiting", { number })));
      else if (!own.length && stateOf(this.attempt, question) === "unreadable") {
        warnings.push(note("warn", say("left-unreadable", { number })));
      }
    }
    return warnings;
  }
}
