/** A question in Jupyter: anywidget's entry point. */

import { startQuestion } from "./question.js";

/** @param {{model: {get: (name: string) => string}, el: HTMLElement}} widget */
export function render({ model, el }) {
  // The author's markup, escaped by Python. Nothing that a student types takes this path.
  el.innerHTML = model.get("_html");
  startQuestion(/** @type {HTMLElement} */ (el.firstElementChild));
}
