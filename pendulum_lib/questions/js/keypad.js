/** Buttons that type what a phone's keyboard hides. */

import { button, html } from "../../widgets/js/dom.js";

/**
 * What a key types before the selection, and after it if it makes a pair.
 * @typedef {{face: Node | string, label: string, before: string, after?: string}} Key
 */

/**
 * One stop for the Tab key; the arrows move along it.
 * @param {HTMLInputElement[]} fields It types in the last that had the focus.
 * @param {Key[]} keys
 */
export function keypad(fields, keys) {
  let [field] = fields;
  for (const each of fields) each.addEventListener("focus", () => (field = each));
  const buttons = keys.map(({ face, label, before, after = "" }, i) => {
    const key = button("", () => {
      const [start, end] = [field.selectionStart ?? 0, field.selectionEnd ?? 0];
      const kept = after ? field.value.slice(start, end) : "";
      // Two symbols side by side must not read as a third.
      const gap = /^\p{L}/u.test(before) && /[\p{L}\d']$/u.test(field.value.slice(0, start)) ? " " : "";
      field.setRangeText(gap + before + kept + after, start, end, "end");
      const caret = (field.selectionStart ?? 0) - (kept ? 0 : after.length);
      field.focus();
      field.setSelectionRange(caret, caret);
      field.dispatchEvent(new Event("input", { bubbles: true }));
    });
    key.append(face);
    return Object.assign(key, { ariaLabel: label, title: label, tabIndex: i ? -1 : 0 });
  });
  const bar = html(
    "div",
    { class: "pl-keys", role: "toolbar", "aria-label": "Symboles à insérer" },
    ...buttons,
  );
  // The field keeps the focus, and so a phone keeps its keyboard open.
  bar.addEventListener("mousedown", (event) => event.preventDefault());
  bar.addEventListener("keydown", (event) => {
    const step = event.key === "ArrowRight" ? 1 : event.key === "ArrowLeft" ? -1 : 0;
    const current = buttons.findIndex((key) => key === event.target);
    if (!step || current < 0) return;
    event.preventDefault();
    const next = buttons[(current + step + buttons.length) % buttons.length];
    for (const key of buttons) key.tabIndex = key === next ? 0 : -1;
    next.focus();
  });
  return bar;
}
