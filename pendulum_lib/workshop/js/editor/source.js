/** The text field. Behind it, a copy of each line wraps as it does, and carries its number and its marks. */

import { html, setAttribute, setText } from "../../../widgets/js/dom.js";
import { clamp } from "./camera.js";
import { VERBATIM } from "./controls.js";
import { plainLine } from "./formulas.js";
import { mentions } from "./outline.js";

/** @import { Session } from "./session.js" */

/**
 * Writes the text, and leaves the caret at the end of what changed.
 * @type {(field: HTMLTextAreaElement, text: string) => void}
 */
function write(field, text) {
  const old = field.value;
  if (old === text) return;
  const shortest = Math.min(old.length, text.length);
  let [start, end] = [0, 0];
  while (start < shortest && old[start] === text[start]) start++;
  while (end < shortest - start && old.at(-1 - end) === text.at(-1 - end)) end++;
  field.value = text;
  if (document.activeElement === field) field.setSelectionRange(text.length - end, text.length - end);
}

/**
 * What was just typed or pasted lies before the caret, so the rest keeps its length.
 * @param {HTMLTextAreaElement} field
 */
function retype(field) {
  const text = field.value.split("\n").map(plainLine).join("\n");
  if (text === field.value) return;
  const caret = field.selectionEnd + text.length - field.value.length;
  field.value = text;
  field.setSelectionRange(caret, caret);
}

/** @param {Session} session */
export function sourceField(session) {
  const placeholder = "Ou écrivez ici, comme\nSe:F > 1:v > I:m";
  const field = html("textarea", { "aria-label": "Texte du graphe", placeholder, ...VERBATIM });
  const rows = html("div", { class: "pl-bg-rows", "aria-hidden": "true" });
  const scroller = html("div", {}, html("div", { class: "pl-bg-page" }, rows, field));
  field.addEventListener("input", (event) => {
    const { inputType = "" } = /** @type {InputEvent} */ (event);
    retype(field);
    session.type(field.value, /^(?:insert(?:Composition)?Text|deleteContent)/.test(inputType));
  });
  // The browser's own undo, from a menu or a shake of the phone, knows nothing of the board.
  field.addEventListener("beforeinput", (event) => {
    if (!event.inputType.startsWith("history")) return;
    event.preventDefault();
    session.travel(event.inputType === "historyUndo" ? "past" : "future");
  });

  function show() {
    const { state, item, marks } = session;
    const { lines } = state.outline;
    write(field, state.text);
    while (rows.children.length > lines.length) rows.lastElementChild?.remove();
    lines.forEach((line, i) => {
      const row = rows.children[i] ?? rows.appendChild(html("div"));
      const isChosen = item && ("tail" in item ? item.line === line : mentions(line, item));
      const mark =
        marks.faulty?.line === i + 1 ? "faulty" : line.unreadable ? "unreadable" : isChosen ? "chosen" : "";
      setText(row, line.origin?.raw ?? "");
      setAttribute(row, "data-mark", mark);
    });
    setAttribute(field, "aria-invalid", Boolean(marks.faulty?.line));
    const row = rows.querySelector("[data-mark=chosen]") ?? rows.querySelector("[data-mark=faulty]");
    if (!(row instanceof HTMLElement) || document.activeElement === field) return;
    const below = row.offsetTop + row.offsetHeight - scroller.clientHeight;
    scroller.scrollTop = clamp(below, scroller.scrollTop, row.offsetTop);
  }
  return { element: html("div", { class: "pl-bg-source" }, scroller), show };
}
