/** The links that open a bond graph in the workshop, for the drawings that a script shows. */

/** The workshop's address, or null where the page may not lead to it: see publishing/workshop.py. */
export function workshopAddress() {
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
