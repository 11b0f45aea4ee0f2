/** Python's blocks as elements. The reader's words only ever go in as text, and MathJax reads no text. */

/** @import { Block } from "./types.js" */
import { html } from "../../../widgets/js/dom.js";

/**
 * What outlasts an edit.
 * @typedef {object} Setting
 * @property {Set<string>} opened The titles of folds.
 * @property {(name: string, value: string) => void} choose
 * @property {(spec: any) => HTMLElement} player
 */

/**
 * @param {Block[]} blocks
 * @param {Setting} setting
 */
export function elementsOf(blocks, setting) {
  return blocks.map((block) => elementOf(block, setting));
}

/** @type {(block: Block, setting: Setting) => HTMLElement} */
function elementOf(block, setting) {
  switch (block.kind) {
    case "paragraph": {
      const title = block.title ? [html("strong", {}, block.title), " "] : [];
      return html("div", { class: "pl-study-text", "data-tone": block.tone }, ...title, block.text);
    }
    case "heading":
      return html("div", { class: "pl-study-heading", role: "heading", "aria-level": 2 }, block.text);
    case "formula": {
      // After an empty group, a leading sign keeps the spacing of an operator.
      const pieces = block.pieces.map((tex) => formula(`\\displaystyle {}${tex}`));
      return html("div", { class: "pl-study-formula" }, ...pieces);
    }
    case "legend": {
      const entry = (/** @type {{tex: string, text: string}} */ { tex, text }) =>
        html("li", {}, formula(tex), `\u00a0: ${text}`);
      return html("ul", { class: "pl-study-legend" }, ...block.entries.map(entry));
    }
    case "fold":
      return fold(block, setting);
    case "figure":
      // From pendulum_lib.plotting, which was given none of the reader's words.
      return Object.assign(html("div", { class: "pl-study-figure" }), { innerHTML: block.markup });
    case "player":
      return setting.player(block.spec);
  }
}

/** @param {string} tex */
function formula(tex) {
  return html("span", { "data-tex": tex });
}

/** @type {(block: Block & {kind: "fold"}, setting: Setting) => HTMLElement} */
function fold({ text, blocks, asks }, setting) {
  const { opened, choose } = setting;
  const element = html("details", {}, html("summary", {}, text), ...elementsOf(blocks, setting));
  element.open = opened.has(text);
  element.addEventListener("toggle", () => {
    opened[element.open ? "add" : "delete"](text);
    if (asks) choose(asks, element.open ? "open" : "");
    typeset(element);
  });
  return element;
}

/**
 * Sets the formulas in sight that are not set yet.
 * @param {HTMLElement} element
 */
export async function typeset(element) {
  const mathJax = /** @type {any} */ (window).MathJax;
  await mathJax?.startup?.promise;
  const waiting = [...element.querySelectorAll("[data-tex]:empty")].filter(
    (each) => !each.closest("details:not([open])"),
  );
  for (const each of waiting) each.textContent = `\\(${each.getAttribute("data-tex")}\\)`;
  if (!waiting.length) return;
  await mathJax?.typesetPromise?.(waiting);
  // Or MathJax would keep every formula of every edit.
  mathJax?.typesetClear?.(waiting);
  const rows = [...element.querySelectorAll(".pl-study-formula")];
  for (const row of rows.filter((each) => each.scrollWidth > each.clientWidth))
    row.setAttribute("tabindex", "0");
}
