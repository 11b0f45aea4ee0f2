/** The links that open a bond graph in the workshop, for the drawings that a script shows. */

/** @import { Opening } from "./player/types.js" */
import { html, icon } from "./dom.js";
import { LONGEST_TEXT, fragmentOf } from "./graph_link.js";

const PENCIL = "M4 20l1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5";
const VALUE = /^(\S+) = -?\d[\d,]*(?:e[-+]\d+)?(?= |$)/gm;

/** The workshop's address, or null where the page may not lead to it: see publishing/workshop.py. */
function workshopAddress() {
  return document.querySelector("meta[name=workshop]")?.getAttribute("content") ?? null;
}

/**
 * Does for an output what the build does for a page.
 * @param {Element} output
 */
export function showOpenings(output) {
  const address = workshopAddress();
  if (!address) return;
  for (const each of output.querySelectorAll("template")) {
    if (!each.hasAttribute("data-opening")) continue;
    for (const link of each.content.querySelectorAll("a"))
      link.setAttribute("href", address + link.getAttribute("href"));
    each.replaceWith(each.content);
  }
}

/**
 * For a player. It carries the values that are on the sliders when it is followed.
 * @param {Opening | null} opening
 * @param {() => number[]} firstSample
 */
export function openingLink(opening, firstSample) {
  const [address, title] = [workshopAddress(), "Ouvrir ce graphe dans l’atelier"];
  // Half, since its numbers may get longer.
  if (!address || !opening || opening.text.length > LONGEST_TEXT / 2) return "";
  const attributes = { class: "pl-opening", title, "aria-label": title };
  const link = html("a", attributes, icon(PENCIL), html("span", {}, "atelier"));
  const aim = () => {
    const text = opening.text.replace(VALUE, (line, name) => {
      const value = firstSample()[opening.slots[name]];
      if (!Number.isFinite(value)) return line;
      return `${name} = ${Number(value.toPrecision(15))}`.replace(".", ",");
    });
    link.href = address + fragmentOf(text);
  };
  for (const type of ["pointerdown", "focus", "click"]) link.addEventListener(type, aim);
  aim();
  return link;
}
