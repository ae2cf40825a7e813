// What grader/_site/attempt_json.py sends. Times are milliseconds since 1970, by the server's clock.

/** A text of the bank, rendered and escaped by the server. Nothing that a student typed is ever of this type. */
type Html = string;

interface Field {
  /** The question's number and the field's name, as in "3/w1". */
  key: string;
  control: string;
  label: Html;
  hint: Html;
  maxLength: number;
  options: { id: string; html: Html }[];
}

interface Question {
  title: Html;
  prompt: Html;
  fields: Field[];
}

/** What the server has stored for one field. */
interface Answer {
  text: string;
  version: number;
  readAs: Html;
  problem: string;
  savedAt: number | null;
}

interface AttemptData {
  id: number;
  title: string;
  number: number;
  now: number;
  startedAt: number;
  deadline: number | null;
  finishedAt: number | null;
  submitted: boolean;
  sealed: boolean;
  held: boolean;
  hasResults: boolean;
  answered: boolean[];
  questions: Question[];
  answers: Record<string, Answer>;
}

/** An edit that the server has not confirmed. */
interface Draft {
  id: string;
  key: string;
  text: string;
  /** Of the stored answer that it replaces. */
  version: number;
  /** A text that was sent and got no reply. It may have been stored, so it is sent again before anything newer. */
  sent?: string;
  /** Why the server will not take it. It then waits for the student. */
  refusal?: Refusal;
  composing?: boolean;
  /** When it was first and last changed since it was sent, by this device's clock. */
  firstChange: number;
  lastChange: number;
}

interface Refusal {
  reason: string;
  message: string;
  answers?: Record<string, Answer>;
}

/** A field's inputs. `show` puts a stored text into them. */
interface Control {
  node: HTMLElement;
  show(text: string): void;
}

/** An edit is sent at once if "finished", after a pause if "typing", and not while an input method is "composing". */
type OnEdit = (text: string, stage: "finished" | "typing" | "composing") => void;
