// What staff have entered and not yet saved. It outlasts a conflict, a reload, a change of language and a new sign-in.

/** @param {HTMLFormElement} form */
function controls(form) {
  return /** @type {HTMLInputElement[]} */ ([...form.querySelectorAll("input, textarea")]);
}

/** @param {HTMLInputElement} control */
function nameOf(control) {
  return control.type === "checkbox" ? `${control.name}=${control.value}` : control.name;
}

/** @param {string} owner @param {HTMLFormElement} form */
function keyOf(owner, form) {
  return `${owner}/${form.dataset.draft}`;
}

/**
 * A draft keeps the version that it was based on, so that saving it later still meets any conflict.
 * With `conflictShown`, it takes the version of the page that is about to be drawn.
 * @param {string} owner @param {HTMLFormElement} form
 */
export function keep(owner, form, conflictShown = false) {
  if (!form.dataset.draft) return;
  // Of a rubric, only what was edited is kept, so that a colleague's change to another item stands.
  const wanted = (/** @type {HTMLInputElement} */ control) =>
    control.type === "hidden"
      ? control.name === "seen" && !conflictShown
      : !("changesOnly" in form.dataset) || control.value !== control.defaultValue;
  const values = controls(form)
    .filter(wanted)
    .map((control) => [nameOf(control), control.type === "checkbox" ? control.checked : control.value]);
  sessionStorage.setItem(keyOf(owner, form), JSON.stringify(Object.fromEntries(values)));
}

/** @param {string} owner @param {HTMLFormElement} form */
export function restore(owner, form) {
  const values = JSON.parse(sessionStorage.getItem(keyOf(owner, form)) ?? "null");
  if (!values) return;
  for (const control of controls(form)) {
    const value = values[nameOf(control)];
    if (typeof value === "boolean") control.checked = value;
    if (typeof value === "string") control.value = value;
  }
  form.closest("details")?.setAttribute("open", "");
}

/** @param {string} owner @param {HTMLFormElement} form */
export function forget(owner, form) {
  sessionStorage.removeItem(keyOf(owner, form));
}
