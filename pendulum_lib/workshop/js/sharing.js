/** How a graph leaves the workshop: as a link, a drawing or a notebook. */

import { callPython } from "../../live/js/python.js";
import { button, download, html } from "../../widgets/js/dom.js";
import { fragmentOf } from "../../widgets/js/graph_link.js";

const SECONDS = 60;

/**
 * @param {{text: () => string, places: () => object, svg: () => string}} editor
 * @param {(outcome: "right" | "wrong" | "unclear", ...said: (Node | string)[]) => void} say
 */
export function sharingButtons(editor, say) {
  /** @type {(content: string, type: string, ending: string) => void} */
  const save = (content, type, ending) => {
    download(new Blob([content], { type }), `bond-graph.${ending}`);
    say("right", `Le fichier bond-graph.${ending} est dans vos téléchargements.`);
  };

  async function copyLink() {
    let link;
    try {
      link = new URL(fragmentOf(editor.text()), location.href).href;
    } catch (error) {
      return say("wrong", /** @type {RangeError} */ (error).message);
    }
    try {
      await navigator.clipboard.writeText(link);
      say("right", "Lien copié\u00a0: il ouvre l’atelier avec ce graphe et ses valeurs.");
    } catch {
      // A page served without HTTPS has no clipboard.
      const field = html("input", { readonly: "", value: link, "aria-label": "Lien de ce graphe" });
      say("unclear", "Copiez ce lien\u00a0: ", field);
      field.focus();
      field.select();
    }
  }

  async function saveNotebook() {
    notebook.disabled = true;
    say("unclear", "Python écrit le notebook…");
    const values = { text: editor.text(), places: editor.places() };
    const made = await callPython({
      target: "pendulum_lib.workshop.notebook:export",
      values,
      seconds: SECONDS,
    });
    notebook.disabled = false;
    if (made.notebook) save(made.notebook, "application/x-ipynb+json", "ipynb");
    else say("wrong", made.fault?.advice ?? "");
  }

  const notebook = button("Notebook", saveNotebook);
  const drawing = button("Image SVG", () => save(editor.svg(), "image/svg+xml", "svg"));
  notebook.title = "Télécharger un notebook Jupyter qui refait cette étude";
  drawing.title = "Télécharger le dessin du graphe";
  return [button("Copier le lien", copyLink), drawing, notebook];
}
