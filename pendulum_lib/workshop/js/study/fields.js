/** What the reader chooses for a stage: its curves, its duration, its input and output. */

/** @import { Field } from "./types.js" */
import { html } from "../../../widgets/js/dom.js";

/**
 * The controls outlast each answer, so that the focus stays where it is.
 * @param {() => void} changed
 */
export function fieldRow(changed) {
  const element = html("div", { class: "pl-study-fields" });
  /** @type {Record<string, string>} Only what the reader has set. */
  const choices = {};
  /** @type {Map<string, HTMLInputElement | HTMLSelectElement>} */
  const controls = new Map();

  /** @type {(name: string, value: string) => void} */
  const choose = (name, value) => {
    choices[name] = value;
    changed();
  };

  /** @param {Field} field */
  function add({ name, label, options }) {
    const control = options
      ? html("select", { name })
      : html("input", { type: "text", name, maxlength: 24, autocomplete: "off", spellcheck: "false" });
    control.addEventListener("change", () => choose(name, control.value));
    element.append(html("label", {}, html("span", {}, label), control));
    controls.set(name, control);
    return control;
  }

  /** @param {Field[]} fields */
  function show(fields) {
    element.hidden = !fields.length;
    for (const field of fields) {
      const control = controls.get(field.name) ?? add(field);
      if (control instanceof HTMLInputElement) control.placeholder = field.placeholder ?? "";
      else {
        control.replaceChildren(
          ...(field.options ?? []).map(([value, words]) => html("option", { value }, words)),
        );
        control.value = field.value ?? "";
      }
    }
  }

  show([]);
  return { element, choices, choose, show };
}
