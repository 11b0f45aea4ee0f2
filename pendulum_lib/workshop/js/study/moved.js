/** The sliders act on the simulation alone. Once one has left the text's value, the reader is told, and may keep it. */

import { button, html, setText } from "../../../widgets/js/dom.js";

/** @typedef {{name: string, typed: string}} Moved */

/** The line that gives a value, up to its comment. */
const lineOf = (/** @type {string} */ name) =>
  new RegExp(`^[^\\S\\n]*${name}[^\\S\\n]*=[^#\\n]*[^#\\s]`, "m");

/** @type {(text: string, name: string) => string | undefined} */
export const valueLine = (text, name) => lineOf(name).exec(text)?.[0];

/** @type {(text: string, moved: Moved) => string} */
function withValue(text, { name, typed }) {
  const line = `${name} = ${typed}`;
  if (valueLine(text, name)) return text.replace(lineOf(name), () => line);
  return text.replace(/\s*(\n#\s*positions\s*:.*\s*)?$/, (_, positions = "") => `\n${line}${positions}`);
}

/**
 * @param {(values: string) => string} sentence
 * @param {() => Moved[]} moved
 * @param {(change: (text: string) => string) => void} rewrite
 */
export function movedNotice(sentence, moved, rewrite) {
  const said = html("div", { class: "pl-study-text" });
  const keep = button("Reporter dans le texte", () => {
    element
      .closest(".pl-study")
      ?.querySelector(/** @type {"button"} */ ("[aria-selected=true]"))
      ?.focus();
    rewrite((text) => moved().reduce(withValue, text));
  });
  const actions = html("div", { class: "pl-actions" }, keep);
  const element = html("div", { class: "pl-study-moved", hidden: "" }, said, actions);
  return {
    element,
    update() {
      const values = moved().map(({ name, typed }) => `${name} = ${typed}`.replace(/ /g, "\u00a0"));
      element.hidden = !values.length;
      setText(said, values.length ? sentence(values.join("\u00a0; ")) : "");
    },
  };
}
