/** The fields of the inspector. Each keeps its element from one showing to the next, and so its focus. */

import { button, html, onEnter, setAttribute } from "../../../widgets/js/dom.js";

/**
 * @typedef {object} Control
 * @property {string} key Tells it from the others. One key always has one `type`.
 * @property {"field" | "menu" | "button"} type
 * @property {(Node | string)[]} caption
 * @property {(value: string) => unknown} act A field's returns false if its text was refused.
 * @property {string} [value]
 * @property {string} [name] For a screen reader, where the caption does not say enough.
 * @property {string} [placeholder]
 * @property {string[][]} [options] Of a menu: values and their titles.
 * @property {boolean} [pressed]
 * @property {boolean} [wide]
 */

export const VERBATIM = {
  autocomplete: "off",
  autocapitalize: "off",
  autocorrect: "off",
  spellcheck: "false",
};

/** @type {(current: () => Control) => { element: HTMLElement, update: () => void }} */
function field(current) {
  const [caption, input] = [html("span"), html("input", { type: "text", enterkeyhint: "done", ...VERBATIM })];
  /** @type {AbortController | null} */
  let typing = null;
  function settle() {
    typing?.abort();
    typing = null;
  }
  function commit() {
    if (!typing) return;
    const typed = input.value;
    settle();
    if (current().act(typed) !== false) return;
    input.value = typed;
    setAttribute(input, "aria-invalid", true);
  }
  function update() {
    const control = current();
    caption.replaceChildren(...control.caption);
    input.placeholder = control.placeholder ?? "";
    if (typing) return;
    input.value = control.value ?? "";
    input.removeAttribute("aria-invalid");
  }
  input.addEventListener("input", () => {
    if (typing) return;
    typing = new AbortController();
    // On an iPhone, touching a button does not take the focus from a field.
    const leave = (/** @type {Event} */ event) => event.target !== input && commit();
    addEventListener("pointerdown", leave, { capture: true, signal: typing.signal });
  });
  input.addEventListener("blur", commit);
  onEnter(input, commit);
  input.addEventListener("keydown", (event) => {
    if (event.key === "Escape") settle();
    if (event.key === "Escape") update();
    // Until it is committed, the text has the browser's own undo.
    else if (typing) event.stopPropagation();
  });
  return { element: html("label", {}, caption, input), update };
}

/** @type {typeof field} */
function menu(current) {
  const [caption, select] = [html("span"), html("select")];
  select.addEventListener("change", () => current().act(select.value));
  let listed = "";
  function update() {
    const { options = [], value = "" } = current();
    caption.replaceChildren(...current().caption);
    if (listed !== String(options))
      select.replaceChildren(...options.map(([each, title]) => new Option(title, each)));
    [listed, select.value] = [String(options), value];
  }
  return { element: html("label", {}, caption, select), update };
}

/** @type {typeof field} */
function pushButton(current) {
  const element = button("", () => current().act(""));
  function update() {
    const { caption, name, pressed } = current();
    element.replaceChildren(...caption);
    if (name) setAttribute(element, "aria-label", name);
    if (pressed !== undefined) setAttribute(element, "aria-pressed", pressed);
  }
  return { element, update };
}

/** @param {string} className */
export function controlRow(className) {
  const element = html("div", { class: className });
  /** @type {Map<string, ReturnType<typeof field>>} */
  const made = new Map();
  /** @type {Map<string, Control>} */
  const latest = new Map();

  /** @param {Control[]} controls */
  function show(controls) {
    for (const [key, each] of made)
      if (!controls.some((control) => control.key === key)) each.element.remove();
    controls.forEach((control, rank) => {
      const { key, type } = control;
      latest.set(key, control);
      const make = { field, menu, button: pushButton }[type];
      const each = made.get(key) ?? make(() => /** @type {Control} */ (latest.get(key)));
      made.set(key, each);
      each.update();
      each.element.classList.toggle("pl-bg-long", Boolean(control.wide));
      if (element.children[rank] !== each.element)
        element.insertBefore(each.element, element.children[rank] ?? null);
    });
    element.hidden = !controls.length;
  }
  return { element, show };
}
