// Edits that the server has not confirmed. They are also in localStorage, so they outlive the tab.

export class Drafts {
  /** Oldest first. @type {Draft[]} */
  all = [];

  /** @param {AttemptData} attempt */
  constructor(attempt) {
    // The time tells apart attempts that have the same id in different stores.
    this.prefix = `gabarito-draft:${attempt.id}:${attempt.startedAt}:`;
  }

  /** The draft that a field shows. If other tabs left more, each waits for the one before. @param {string} key */
  of(key) {
    return this.all.find((draft) => draft.key === key);
  }

  /** @param {Omit<Draft, "id">} values */
  add(values) {
    const draft = { ...values, id: crypto.getRandomValues(new Uint32Array(2)).join("-") };
    this.all.push(draft);
    this.keep(draft);
    return draft;
  }

  /** @param {Draft} draft */
  keep(draft) {
    withStorage((storage) => storage.setItem(this.prefix + draft.id, JSON.stringify(draft)));
  }

  /** @param {Draft} draft */
  remove(draft) {
    this.all = this.all.filter((other) => other !== draft);
    withStorage((storage) => storage.removeItem(this.prefix + draft.id));
  }

  /** Lets the other fields' drafts be sent first. @param {string} key */
  putLast(key) {
    this.all.sort((a, b) => Number(a.key === key) - Number(b.key === key));
  }

  /** Takes over what other tabs left. If one is still open, both send the edit, which does no harm. */
  adopt() {
    withStorage((storage) => {
      const own = new Set(this.all.map((draft) => this.prefix + draft.id));
      for (const name of Object.keys(storage).filter((name) => name.startsWith(this.prefix) && !own.has(name))) {
        const left = JSON.parse(storage[name]);
        this.add({ ...left, composing: false, refusal: undefined, firstChange: 0 });
        storage.removeItem(name);
      }
    });
  }
}

/** @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(localStorage);
  } catch {
    // Storage is full or switched off. Drafts then last as long as the tab, which warns before it closes.
  }
}
