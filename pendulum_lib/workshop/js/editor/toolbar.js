/** The palette, undo and redo, and the folded help. */

import { button, html, icon, setAttribute } from "../../../widgets/js/dom.js";
import { PALETTE, isJunction, isTwoPort } from "./kinds.js";
import { htmlText, run, unbroken } from "./maths.js";
import { add } from "./wiring.js";

/** @import { Session } from "./session.js" */

const ICONS = {
  undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "m15 5 5 5-5 5m5-5H10a5 5 0 0 0 0 10h3",
  arrange: "M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h6v6h-6z",
};
const HELP = {
  Ajouter:
    "Touchez un élément de la palette. Il se relie à la jonction sélectionnée, ou s’insère sur le lien sélectionné. Pour le poser seul, touchez d’abord le fond du dessin.",
  Relier: "Faites glisser un élément sur un autre. Ou bien touchez-le, puis « Relier », puis l’autre.",
  Déplacer: "Faites glisser l’élément vers une place libre. « Ranger » refait toute la disposition.",
  Écrire:
    "Dans le texte, A > B est un lien dont la demi-flèche pointe vers B. Une jonction garde son nom d’une ligne à l’autre.",
  "Au clavier":
    "Dans le dessin, les flèches (ou Page suivante) parcourent le graphe, et Maj + flèche déplace. Les touches 0, 1, I, C, R, E (Se), F (Sf), T et G ajoutent. L commence un lien, et Entrée le termine. Sinon, Entrée modifie l’élément ou retourne le lien. Suppr efface, Échap désélectionne, Ctrl + Z annule et Ctrl + Y rétablit.",
};

/** @type {(picture: Node, caption: string, action: () => void, name?: string) => HTMLButtonElement} */
function tool(picture, caption, action, name) {
  const element = button("", action);
  element.append(picture, " ", html("small", {}, caption));
  if (name) element.title = name;
  if (name) setAttribute(element, "aria-label", `${element.textContent} (${name.toLowerCase()})`);
  return element;
}

/** @param {Session} session */
export function toolbar(session) {
  const palette = PALETTE.map(({ kind, title, caption }) => {
    const symbol = htmlText([run(kind, isJunction({ kind }) ? "bold" : "upright")]);
    const name = `Ajouter ${isTwoPort({ kind }) ? "un" : "une"} ${title}`;
    const element = tool(symbol, caption, () => session.edit((draft, item) => add(draft, item, kind)), name);
    element.dataset.add = kind;
    return element;
  });
  const undo = tool(icon(ICONS.undo), "Annuler", () => session.travel("past"));
  const redo = tool(icon(ICONS.redo), "Rétablir", () => session.travel("future"));
  const arrange = tool(icon(ICONS.arrange), "Ranger", () => session.arrange());
  const attributes = { class: "pl-bg-tools", role: "group", "aria-label": "Palette" };

  // Not `disabled`, which would take the focus away from the last undo.
  function show() {
    setAttribute(undo, "aria-disabled", !session.history.past.length);
    setAttribute(redo, "aria-disabled", !session.history.future.length);
    setAttribute(arrange, "aria-disabled", !session.state.outline.nodes.length);
  }
  return { element: html("div", attributes, ...palette, undo, redo, arrange), show };
}

export function help() {
  const entries = Object.entries(HELP).map(([title, text]) =>
    html("li", {}, html("b", {}, `${title}. `), unbroken(text)),
  );
  return html(
    "details",
    { class: "pl-bg-help" },
    html("summary", {}, "Mode d’emploi"),
    html("ul", {}, ...entries),
  );
}
