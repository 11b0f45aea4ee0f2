/** What a run shows: text, formulas, figures, widgets, and its fault. */

/** @import { Fault, Output } from "./types.js" */
import { html } from "../../widgets/js/dom.js";
import { showOpenings } from "../../widgets/js/opening.js";
import { mount } from "../../widgets/js/player/player.js";

export function screen() {
  const element = html("div", { class: "pl-screen" });
  let players = new AbortController();
  const mathJax = () => /** @type {any} */ (window).MathJax;

  /** @param {Output} output */
  function add({ kind, content }) {
    const last = element.lastElementChild;
    if (kind === "text") {
      if (last instanceof HTMLPreElement) last.append(content);
      else element.append(html("pre", { tabindex: 0 }, content));
      return;
    }
    const block = element.appendChild(html("div", { class: `pl-shown-${kind}` }));
    if (kind === "latex") Object.assign(block, { textContent: `\\[${content}\\]`, tabIndex: 0 });
    // Only from code that the reader has asked to run: outputs are never stored.
    else block.innerHTML = content;
    showOpenings(block);
    for (const root of block.querySelectorAll("[data-player]")) {
      root.removeAttribute("id");
      const described = JSON.parse(root.querySelector("script")?.textContent ?? "");
      mount(/** @type {HTMLElement} */ (root), described, { signal: players.signal });
    }
    mathJax()?.typesetPromise?.([block]);
  }

  return {
    element,
    add: (/** @type {Output[]} */ outputs) => outputs.forEach(add),
    clear() {
      players.abort();
      players = new AbortController();
      mathJax()?.typesetClear?.([element]);
      element.replaceChildren();
    },
  };
}

/**
 * @param {Fault} fault
 * @param {Node | string} place Where its line lies, if not in the cell that was run.
 */
export function faultBox({ advice, line, code, python }, place = "") {
  const where = line ? [html("b", {}, `Ligne ${line}`, place, "\u00a0: "), html("code", {}, code ?? "")] : [];
  const original = html(
    "details",
    {},
    html("summary", {}, "Le message de Python"),
    html("code", { lang: "en" }, python ?? ""),
  );
  return html(
    "div",
    { class: "pl-fault mathjax_ignore" },
    ...(line ? [html("div", {}, ...where)] : []),
    html("div", {}, advice),
    ...(python ? [original] : []),
  );
}
