// Keeps one attempt in step with the server. Only a student's own edit is ever sent. It draws nothing.

import { say } from "./dom.js";
import { Drafts } from "./drafts.js";
import { asRefused, Refused, request } from "./server.js";

const PAUSE_MS = 700; // in the typing, after which an edit is sent
const LONGEST_TYPING_MS = 5000; // without such a pause
const LAST_MOMENTS_MS = 3000; // before the deadline, in which nothing waits
const RETRY_MS = 2000;
const FIRST_TRY_MS = 10_000; // after which the connection may be dead; a second try waits longer, for a busy server
const SLOW_MS = 3000;
const POLL_MS = 60_000;
const POLL_AFTER_END_MS = 20_000; // sooner, since time that is granted then runs from the grant

export class Attempt {
  /** Why the server cannot be reached just now. @type {Refusal | undefined} */
  #failure;
  #clockOffset = 0;
  #sendingSince = 0;
  #retryAt = 0;
  #polling = false;
  #pollAt = 0;

  /** @param {AttemptData} data @param {() => void} onChange */
  constructor(data, onChange) {
    this.data = data;
    this.onChange = onChange;
    this.drafts = new Drafts(data);
    this.drafts.adopt();
    this.#take(data);
  }

  /** By the server's clock, so a wrong clock on this device does no harm. */
  get millisecondsLeft() {
    return (this.data.deadline ?? Infinity) - (Date.now() + this.#clockOffset);
  }

  /** What the student must know about the connection, if anything. @returns {Refusal | undefined} */
  get trouble() {
    const waiting = this.#sendingSince > 0 && Date.now() - this.#sendingSince > SLOW_MS;
    const slow = this.#failure ? this.#failure.reason === "busy" : waiting;
    return slow ? { reason: "busy", message: say("slow") } : this.#failure;
  }

  /** There is none once the attempt has ended, or the exercise is gone. @param {string} key */
  field(key) {
    return this.data.questions.flatMap((question) => question.fields).find((field) => field.key === key);
  }

  /** What a field shows. @param {string} key */
  text(key) {
    return (this.drafts.of(key) ?? this.data.answers[key]).text;
  }

  /** @param {string} key @param {string} text @param {boolean} composing in an input method, and not yet chosen */
  edit(key, text, composing) {
    const now = Date.now();
    const version = this.data.answers[key].version;
    const draft = this.drafts.of(key) ?? this.drafts.add({ key, text, version, firstChange: now, lastChange: now });
    Object.assign(draft, { text, composing, lastChange: now });
    if (draft.refusal?.reason !== "stale") draft.refusal = undefined;
    this.drafts.keep(draft);
    this.onChange();
  }

  /** Replaces the stored answer that the student has just been shown. @param {Draft} draft */
  insist(draft) {
    Object.assign(draft, { version: this.data.answers[draft.key].version, refusal: undefined });
    this.drafts.keep(draft);
    this.sendNow();
  }

  /** Stops waiting for a pause in the typing. */
  sendNow() {
    for (const draft of this.drafts.all) draft.firstChange = 0;
    this.#retryAt = 0;
    void this.#sendDue();
  }

  /** To be called several times a second. */
  tick() {
    if (Date.now() >= this.#retryAt) void this.#sendDue();
    if (Date.now() >= this.#pollAt && !this.#polling) void this.refresh("/poll");
  }

  /** Learns of other tabs' answers, of more time, and of the end. A busy server refuses a "/poll" first. */
  async refresh(suffix = "") {
    this.#polling = true;
    try {
      this.#take(await request(`attempts/${this.data.id}${suffix}`));
    } catch (error) {
      this.#failure = asRefused(error).refusal;
      this.#pollAt = Date.now() + spread(this.#failure.reason === "busy" ? POLL_MS / 3 : RETRY_MS);
    }
    this.#polling = false;
    this.onChange();
  }

  /** The server refuses unless it holds exactly the answers that this tab shows. */
  async handIn() {
    const versions = Object.values(this.data.answers).reduce((sum, answer) => sum + answer.version, 0);
    try {
      this.#take(await request(`attempts/${this.data.id}/hand-in`, { versions }));
    } catch (error) {
      await this.refresh();
      throw error;
    }
  }

  async #sendDue() {
    const draft = this.drafts.all.find((each) => this.#isDue(each));
    if (!draft || this.#sendingSince || this.data.finishedAt) return;
    this.#sendingSince = Date.now();
    const goOn = await this.#send(draft);
    this.#sendingSince = 0;
    this.onChange();
    if (goOn) await this.#sendDue();
  }

  /** @param {Draft} draft */
  #isDue(draft) {
    if (draft.refusal || draft !== this.drafts.of(draft.key)) return false;
    if (this.millisecondsLeft < LAST_MOMENTS_MS) return !draft.composing || this.#differs(draft);
    if (draft.composing) return false;
    return Date.now() >= Math.min(draft.lastChange + PAUSE_MS, draft.firstChange + LONGEST_TYPING_MS);
  }

  /** @param {Draft} draft */
  #differs(draft) {
    return draft.text.trim() !== this.data.answers[draft.key]?.text;
  }

  /** Returns whether the next draft can be sent at once. @param {Draft} draft */
  async #send(draft) {
    const { key, version } = draft;
    const text = draft.sent ?? draft.text;
    const timeout = draft.sent === undefined ? FIRST_TRY_MS : undefined;
    Object.assign(draft, { sent: text, firstChange: draft.sent === undefined ? Date.now() : 0 });
    this.drafts.keep(draft);
    try {
      this.#requireFits(key, text.trim());
      const edit = { key, text: text.trim(), version };
      const { answers } = await request(`attempts/${this.data.id}/answers`, edit, timeout);
      this.#takeAnswers(answers);
      draft.version = answers[key]?.version ?? version;
    } catch (error) {
      const { refusal, temporary } = asRefused(error);
      if (temporary) {
        this.#failure = refusal;
        this.#retryAt = Date.now() + (this.millisecondsLeft < 10 * RETRY_MS ? RETRY_MS / 4 : spread(RETRY_MS));
        draft.firstChange = 0;
        this.drafts.putLast(key); // in case it is this answer that the server fails on
        return false;
      }
      this.#takeAnswers(refusal.answers ?? {});
      // A text typed since then deserves its own try, unless it would replace an answer that the student has not seen.
      if (draft.text === text || refusal.reason === "stale") draft.refusal = refusal;
      if (!refusal.answers) this.#pollAt = 0; // the attempt may have ended
    }
    this.#failure = undefined;
    draft.sent = undefined;
    const saved = !draft.refusal && draft.text === text && !draft.composing;
    if (saved || !this.drafts.all.includes(draft)) this.drafts.remove(draft);
    else this.drafts.keep(draft);
    return true;
  }

  /** A far longer request would be cut off, which looks like a lost connection. @param {string} key @param {string} text */
  #requireFits(key, text) {
    const limit = this.field(key)?.maxLength ?? Infinity;
    if ([...text].length > limit) throw new Refused({ reason: "too-long", message: say("too-long", { limit }) }, false);
  }

  /** @param {AttemptData} data */
  #take(data) {
    if (this.data.sealed && !data.sealed) return; // a reply that was overtaken by the hand-in
    const reopened = this.data.finishedAt && !data.finishedAt;
    this.#takeAnswers(data.answers);
    const answers = Object.fromEntries(Object.keys(data.answers).map((key) => [key, this.data.answers[key]]));
    this.data = { ...data, answers };
    this.#failure = undefined;
    this.#clockOffset = data.now - Date.now();
    const untilEnd = data.finishedAt ? spread(POLL_AFTER_END_MS) : Math.max(this.millisecondsLeft, 500);
    this.#pollAt = data.sealed ? Infinity : Date.now() + Math.min(spread(POLL_MS), untilEnd);
    for (const draft of this.drafts.all) {
      const willNotBeSent = data.finishedAt || draft.refusal;
      if (willNotBeSent && !this.#differs(draft)) this.drafts.remove(draft); // it is stored after all
      if (reopened || (!data.finishedAt && draft.refusal?.reason === "time-up")) draft.refusal = undefined;
    }
  }

  /** Replies can arrive out of order, so an answer never goes back a version. @param {Record<string, Answer>} answers */
  #takeAnswers(answers) {
    for (const [key, answer] of Object.entries(answers)) {
      if (answer.version >= (this.data.answers[key]?.version ?? 0)) this.data.answers[key] = answer;
    }
  }
}

/** About this long, so that a whole class does not ask at the same instant. @param {number} milliseconds */
function spread(milliseconds) {
  return milliseconds * (0.75 + Math.random() / 2);
}
