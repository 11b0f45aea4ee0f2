/** A row of tabs, which the arrow keys go through. */

import { button, html, setAttribute } from "../../../widgets/js/dom.js";

let made = 0;

/**
 * @param {{title: string, element: HTMLElement}[]} pages
 * @param {number} first
 * @param {(rank: number) => void} turned
 */
export function tabs(pages, first, turned) {
  const prefix = `etude-${++made}`;
  const buttons = pages.map(({ title, element }, rank) => {
    const tab = Object.assign(
      button(title, () => (show(rank), turned(rank))),
      { id: `${prefix}-onglet-${rank}` },
    );
    element.id = `${prefix}-page-${rank}`;
    for (const [name, value] of Object.entries({ role: "tab", "aria-controls": element.id }))
      tab.setAttribute(name, value);
    for (const [name, value] of Object.entries({ role: "tabpanel", "aria-labelledby": tab.id }))
      element.setAttribute(name, value);
    tab.addEventListener("keydown", (event) => {
      const to = { ArrowLeft: rank - 1, ArrowRight: rank + 1, Home: 0, End: -1 }[event.key];
      if (to === undefined) return;
      // The theme would turn the page of the book.
      event.stopPropagation();
      event.preventDefault();
      buttons.at(to % pages.length)?.focus();
      buttons.at(to % pages.length)?.click();
    });
    return tab;
  });

  /** @param {number} shown */
  function show(shown) {
    buttons.forEach((tab, rank) => {
      setAttribute(tab, "aria-selected", rank === shown);
      tab.tabIndex = rank === shown ? 0 : -1;
      pages[rank].element.hidden = rank !== shown;
    });
  }

  show(first);
  return html(
    "div",
    { class: "pl-study-tabs", role: "tablist", "aria-label": "Étude du graphe" },
    ...buttons,
  );
}
