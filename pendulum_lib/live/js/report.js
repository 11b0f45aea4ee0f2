/** The reader's work, on the page « Ma progression ». */

import { html } from "../../widgets/js/dom.js";
import { dated, folded } from "./keeping.js";
import { isLasting, lastExport, siteRoot, workUnder } from "./work.js";

const CLEARED = " Il peut l’effacer de lui-même\u00a0: Safari le fait après sept jours sans visite.";

/** Each piece with its text, which outlives its page. */
export async function workReport() {
  const pieces = (await workUnder("")).sort((a, b) => b.updated.localeCompare(a.updated));
  if (!pieces.length) return [];
  const exposed = pieces.filter(({ updated }) => updated > lastExport()).length;
  const risk = `Ce que vous avez écrit depuis votre dernier export n’existe que dans ce navigateur.${(await isLasting()) ? "" : CLEARED} Exportez-le ci-dessous.`;
  const items = pieces.map((piece) => {
    // An imported address may be anything: it is kept within the site.
    const link = html("a", { href: siteRoot() + piece.page }, "Ouvrir dans sa page");
    const shown = piece.text.startsWith("data:") ? { ...piece, text: "(photographie)" } : piece;
    return folded(`${piece.title}, ${dated(piece.updated)}`, shown, html("p", {}, link));
  });
  return [
    html("h2", {}, "Mon code, mes graphes et mes devoirs"),
    ...(exposed ? [html("p", { class: "pl-verdict", "data-outcome": "unclear" }, risk)] : []),
    html("details", {}, html("summary", {}, `Textes enregistrés\u00a0: ${pieces.length}`), ...items),
  ];
}
