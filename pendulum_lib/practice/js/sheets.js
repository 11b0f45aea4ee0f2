/** Loads a mechanism and its exercises. A script does it, since a page opened from disk may not fetch. */

/** @import { Catalogue, Sheet } from "./types.js" */
import { html } from "../../widgets/js/dom.js";

/** @type {Map<string, Sheet>} */
const loaded = new Map();

/**
 * Gives nothing if the sheet cannot be had. Asking again then tries again.
 * @param {Catalogue} catalogue
 * @param {string} name
 */
export async function sheetOf({ folder, version }, name) {
  if (!loaded.has(name)) {
    const script = html("script", { src: `${folder}/${name}.js?v=${version}` });
    script.addEventListener("pl-sheet", (event) =>
      loaded.set(name, /** @type {CustomEvent} */ (event).detail),
    );
    await new Promise((settle) =>
      document.head.append(Object.assign(script, { onload: settle, onerror: settle })),
    );
    script.remove();
  }
  return loaded.get(name);
}
