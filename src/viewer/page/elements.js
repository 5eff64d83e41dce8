/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 */
export function element(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${id}`);
  return found;
}

/** @param {string} id */
export const box = (id) => element(id, HTMLElement);
/** @param {string} id */
export const input = (id) => element(id, HTMLInputElement);

/**
 * Leaves equal text alone, so that a selection in it lasts.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  if (box(id).textContent !== text) box(id).textContent = text;
}

/**
 * Leaves a field alone while the user types in it.
 * @param {HTMLInputElement} field
 * @param {number} value
 */
export function setNumber(field, value) {
  if (field.type !== "number" || field !== document.activeElement) field.value = String(value);
}

/**
 * The nearest allowed number to what a field holds, if that is one. The field then shows it.
 * @param {HTMLInputElement} field
 * @param {number} least
 * @param {number} most
 * @param {boolean} isWhole
 */
export function takeNumber(field, least, most, isWhole) {
  if (!Number.isFinite(field.valueAsNumber)) return null;
  const value = Math.min(Math.max(isWhole ? Math.round(field.valueAsNumber) : field.valueAsNumber, least), most);
  field.value = String(value);
  return value;
}

/** A control that was clicked would keep the keys from the camera and the timeline. */
export function releaseClickedControls() {
  let isByPointer = false;
  addEventListener("pointerdown", () => (isByPointer = true));
  addEventListener("keydown", () => (isByPointer = false));
  for (const [type, kinds] of [["click", "a, button, input:not([type=number])"], ["change", "select"]]) {
    addEventListener(type, ({ target }) => {
      if (isByPointer && target instanceof HTMLElement && target.matches(kinds)) target.blur();
    });
  }
}

/** @param {number} value */
export const brief = (value) => Number(value.toPrecision(4));

/**
 * Calls `handle` for a key with no modifier, unless the control in focus has a use for it.
 * @param {(event: KeyboardEvent) => void} handle
 */
export function onKey(handle) {
  addEventListener("keydown", (event) => {
    const takesKey = event.target instanceof Element && event.target.matches(
      `select, [type=number]${/^(Arrow|Home|Space)/.test(event.code) ? ", :is(input, button, a):focus-visible" : ""}`,
    );
    if (!takesKey && !event.ctrlKey && !event.metaKey && !event.altKey) handle(event);
  });
}
